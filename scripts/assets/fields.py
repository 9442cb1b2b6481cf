"""Equirectangular fields: arrays whose rows run from north to south, and whose columns start at 180°W."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.floating[Any]]


def opened(data: bytes, mode: str) -> Field:
    return np.asarray(Image.open(io.BytesIO(data)).convert(mode), np.float32) / 255


def linear(srgb: Field) -> Field:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def encoded(light: Field) -> Field:
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * np.maximum(light, 0) ** (1 / 2.4) - 0.055)


def ramp(low: float, high: float, value: Field) -> Field:
    return np.clip((value - low) / (high - low), 0, 1)


def halved(field: Field) -> Field:
    return np.asarray((field[::2, ::2] + field[1::2, ::2] + field[::2, 1::2] + field[1::2, 1::2]) / 4)


def save(folder: Path, name: str, field: Field, quality: int, keep_rgb: bool = False) -> None:
    picture = Image.fromarray(np.round(np.clip(field, 0, 1) * 255).astype(np.uint8))
    path = folder / f"{name}-{field.shape[1]}.jpg"
    picture.save(path, quality=quality, subsampling=0, optimize=True, keep_rgb=keep_rgb)


def latitudes(width: int) -> Field:
    """Each row's, in degrees, as a column."""
    return (90 - (np.arange(width // 2, dtype=np.float32)[:, None] + 0.5) * 360 / width).astype(np.float32)


def longitudes(width: int) -> Field:
    return ((np.arange(width, dtype=np.float32) + 0.5) * 360 / width - 180).astype(np.float32)


def unit(lat: Field | float, lon: Field | float) -> Field:
    """Points of the unit sphere, along a last axis."""
    north, east = np.broadcast_arrays(np.radians(lat), np.radians(lon))
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], -1)


def sampled(field: Field, points: Field) -> Field:
    """A field's values at points of the unit sphere, interpolated linearly."""
    height, width = field.shape
    x = (np.arctan2(points[..., 1], points[..., 0]) / (2 * np.pi) + 0.5) * width - 0.5
    y = np.clip(np.arccos(np.clip(points[..., 2], -1, 1)) / np.pi * height - 0.5, 0, height - 1.001)
    left, top = np.floor(x).astype(int), y.astype(int)
    upper, lower = (
        field[row, left % width] * (1 - x + left) + field[row, (left + 1) % width] * (x - left)
        for row in (top, top + 1)
    )
    return np.asarray(upper + (lower - upper) * (y - top))
