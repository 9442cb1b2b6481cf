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


def ranks(field: Field) -> Field:
    """For each texel of a picture, the share of the Earth's area that is darker."""
    levels = np.round(field * 255).astype(int)
    areas = np.broadcast_to(np.cos(np.radians(latitudes(field.shape[1]))), field.shape)
    shares = np.bincount(levels.ravel(), areas.ravel()) / areas.sum(dtype=float)
    return np.asarray((np.cumsum(shares) - shares / 2)[levels])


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


def resized(field: Field, width: int) -> Field:
    """Averaged down, or interpolated up by cubics that go round the Earth."""
    if field.ndim == 3:
        return np.stack([resized(channel, width) for channel in np.moveaxis(field, -1, 0)], -1)
    height, old = field.shape
    padded = Image.fromarray(np.pad(field, ((0, 0), (4, 4)), "wrap").astype(np.float32))
    kernel = Image.Resampling.BOX if width < old else Image.Resampling.BICUBIC
    return np.asarray(padded.resize((width, width // 2), kernel, (4, 0, old + 4, height)))


def blurred(field: Field, degrees: float) -> Field:
    """By a Gaussian that is round on the sphere, with this standard deviation."""
    if field.ndim == 3:
        return np.stack([blurred(channel, degrees) for channel in np.moveaxis(field, -1, 0)], -1)
    height, width = field.shape

    def response(count: int, texels: Field | float) -> Field:
        """Of the discrete Gaussian, which never rings however narrow it is."""
        return np.asarray(np.exp(texels**2 * (np.cos(2 * np.pi * np.fft.rfftfreq(count)) - 1)))

    texels = degrees * width / 360
    along = response(width, texels / np.cos(np.radians(latitudes(width))))
    rows = np.fft.irfft(np.fft.rfft(field.astype(float)) * along, width)
    across = response(2 * height, texels)[:, None]
    return np.asarray(np.fft.irfft(np.fft.rfft(np.vstack([rows, rows[::-1]]), axis=0) * across, axis=0)[:height])


def spread(field: Field, known: Field, degrees: float) -> Field:
    """A blur of the values that are known, which reaches as far as it must where none is."""
    weight = known[..., None] if field.ndim == 3 else known
    reaches = [(degrees * 3**step, 0.02**step) for step in range(4)]
    total = sum(share * blurred(field * weight, reach) for reach, share in reaches)
    return np.asarray(total / np.maximum(sum(share * blurred(weight, reach) for reach, share in reaches), 1e-12))


def noise(width: int, coarsest: float, octaves: int, seed: int = 0) -> Field:
    """Value noise in space, so that it has no pinch. It has a deviation of 1, and cells from so many degrees down."""
    random = np.random.default_rng(seed)
    lattice = random.standard_normal((64, 64, 64), np.float32)
    points = unit(latitudes(width), longitudes(width))
    total = np.zeros(points.shape[:2])
    for octave in range(octaves):
        turned = points @ np.linalg.qr(random.standard_normal((3, 3)))[0] * 2**octave / np.radians(coarsest)
        cell, part = np.floor(turned).astype(int), turned % 1
        part = part * part * (3 - 2 * part)
        for corner in np.ndindex(2, 2, 2):
            x, y, z = np.moveaxis((cell + corner) % 64, -1, 0)
            total += 0.72**octave * lattice[x, y, z] * np.where(corner, part, 1 - part).prod(-1)
    return np.asarray(total / total.std())
