"""A tile of detail for close views: cloud in red, ground in green, and lamps in blue."""

from pathlib import Path

import numpy as np

from .clouds import picture
from .fields import Field, ranks, save

SIDE = 512
RANDOM = np.random.default_rng(0)
# Cycles across the tile.
FREQUENCY = np.maximum(np.hypot(*np.meshgrid(*[np.fft.fftfreq(SIDE, 1 / SIDE)] * 2)), 0.1)


def filtered(tile: Field, gain: Field) -> Field:
    """With no wave much over a twelfth of the tile, which keeps its repeats from showing, and a deviation of 1."""
    kept = np.fft.ifft2(np.fft.fft2(tile) * gain * (1 - np.exp(-((FREQUENCY / 12) ** 2)))).real
    return np.asarray(kept / kept.std())


def fractal() -> Field:
    return filtered(RANDOM.standard_normal((SIDE, SIDE)), FREQUENCY**-1.1)


def cloud() -> Field:
    """Cloud looks alike at every scale, so this is the South Pacific's, in four windows that fade into each other."""
    clouds = ranks(picture())
    window = np.sin(np.pi * (np.arange(SIDE) + 0.5) / SIDE)
    tile = np.zeros((SIDE, SIDE))
    for turn, (top, left) in enumerate([(950, 200), (980, 620), (1000, 2650), (900, 1650)]):
        part = np.rot90(clouds[top : top + SIDE, left : left + SIDE], turn)
        shift = (turn % 2 * SIDE // 2, turn // 2 * SIDE // 2)
        tile += np.roll((part - part.mean()) * np.outer(window, window), shift, (0, 1))
    return filtered(tile, np.exp(-((FREQUENCY / 260) ** 2)))


def lamps() -> Field:
    """Villages of every size, which cluster. Their mean is a quarter."""
    crowding = np.exp(0.9 * fractal())
    points = (RANDOM.random((SIDE, SIDE)) < 0.07 * crowding) * RANDOM.lognormal(0, 0.8, (SIDE, SIDE))
    glow = np.fft.ifft2(np.fft.fft2(points) * np.exp(-((FREQUENCY / 200) ** 2))).real
    shown = np.sqrt(np.maximum(glow, 0) + 0.012 * crowding)
    return np.asarray(0.25 * shown / shown.mean())


def build(assets: Path) -> None:
    save(assets / "maps", "grain", np.stack([0.5 + cloud() / 6, 0.5 + fractal() / 6, lamps()], -1), 70, keep_rgb=True)
