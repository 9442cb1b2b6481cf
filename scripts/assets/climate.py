"""The usual weather of each month, from the boundary conditions of the jcm climate model."""

import io

import h5py
import numpy as np

from .fields import Field, blurred, resized, spread
from .sources import pypi

PACKAGE = ("jcm", "3.0.0")
# The middle of each month, in radians from the new year.
MONTHS = 2 * np.pi * (np.arange(12) + 0.5) / 12
WIDTH = 768
KELVIN_PER_KM = 6.0


def cells(name: str) -> Field:
    """A variable on its grid of 1.875°, with any months last. Each cell becomes a square of texels."""
    with h5py.File(io.BytesIO(pypi(*PACKAGE, "jcm/data/bc/t63/forcing.nc"))) as file:
        grid: Field = np.swapaxes(file[name][()], 0, 1)[::-1]
    side = WIDTH // grid.shape[1]
    return np.roll(grid.repeat(side, 0).repeat(side, 1), (WIDTH - side) // 2, 1)


def on_land(name: str) -> Field:
    """A variable of the land, smoothed until no cell shows and carried on out to sea."""
    return spread(cells(name), (cells("lsm") > 0.5) * (1 - cells("glac")), 1.0)


def celsius_by_month() -> Field:
    return blurred(cells("stl"), 1.0) - 273.15


def celsius(km: Field, month: int | None = None) -> Field:
    """The ground's temperature at the size of a map of heights, in a month from 0 or else in its warmest."""
    months = celsius_by_month()
    coarse = months.max(-1) if month is None else months[..., month]
    cell_km = blurred(resized(km, WIDTH), 1.2)
    return resized(coarse + KELVIN_PER_KM * cell_km, km.shape[1]) - KELVIN_PER_KM * km


def yearly_wave(months: Field) -> tuple[Field, Field]:
    """The amplitudes of the cosine and the sine of the time of year."""
    return months @ np.cos(MONTHS) / 6, months @ np.sin(MONTHS) / 6
