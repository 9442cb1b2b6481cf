"""The Milky Way: the square root of its radiance, by J2000 right ascension and declination.

Five outlines give its shape. They are made into one smooth slope, which is frayed and mottled as dust does it. The
Magellanic Clouds and the Andromeda Galaxy are added from their catalogued places and sizes."""

import json
from pathlib import Path

import numpy as np

from .fields import Field, blurred, latitudes, longitudes, noise, ramp, sampled, save, unit
from .sources import npm
from .stars import PACKAGE

WIDTH = 2048
POINTS = unit(latitudes(WIDTH), longitudes(WIDTH))
GALACTIC_POLE = unit(27.128, 192.859)
# Declination, right ascension, the deviations along and across in degrees, the position angle, and the peak.
GALAXIES = [
    (-69.5, 80.5, 1.9, 1.6, 170, 0.45),
    (-69.6, 80.3, 1.0, 0.35, 115, 0.45),
    (-72.8, 13.2, 0.95, 0.55, 45, 0.55),
    (41.27, 10.68, 0.55, 0.17, 35, 0.6),
]


def inside(rings: list[list[list[float]]]) -> Field:
    """Whether an odd number of edges lie between each texel and the north pole, which no outline holds."""
    crossings = np.zeros((WIDTH // 2 + 1, WIDTH))
    for ring in rings:
        lon, lat = np.array(ring).T
        x = (np.unwrap(lon, period=360) + 180) * WIDTH / 360 - 0.5
        y = (90 - lat) * WIDTH / 360 - 0.5
        for x0, x1, y0, y1 in zip(x, x[1:], y, y[1:], strict=False):
            columns = np.arange(np.ceil(min(x0, x1)), np.ceil(max(x0, x1)))
            rows = np.ceil(y0 + (y1 - y0) * (columns - x0) / (x1 - x0))
            crossings[rows.astype(int), columns.astype(int) % WIDTH] += 1
    return np.asarray(np.cumsum(crossings, 0)[:-1] % 2)


def galaxy(lat: float, lon: float, along: float, across: float, angle: float, peak: float) -> Field:
    north, east, turn = unit(lat + 90, lon), unit(0, lon + 90), np.radians(angle)
    axes = np.stack([north * np.cos(turn) + east * np.sin(turn), east * np.cos(turn) - north * np.sin(turn)], -1)
    radius = np.linalg.norm(POINTS @ axes / np.radians([along, across]), axis=-1)
    return np.asarray(peak * np.exp(-0.8 * radius**1.4) * (POINTS @ unit(lat, lon) > 0))


def build(assets: Path) -> None:
    outlines = json.loads(npm(*PACKAGE, "data/mw.json"))["features"]
    masks = [inside(outline["geometry"]["coordinates"][0]) for outline in outlines]
    # The faintest outline is the edge of a long slope, and the brighter ones are the edges of clouds.
    slopes = zip(masks, [2.2, 1.1, 0.7, 0.5, 0.45], [0.075, 0.12, 0.18, 0.26, 0.36], strict=True)
    smooth = sum(step * (0.3 * blurred(mask, 0.3 * reach) + 0.7 * blurred(mask, reach)) for mask, reach, step in slopes)
    frayed = POINTS + np.radians(0.17) * np.stack([noise(WIDTH, 1.5, 3, seed) for seed in (1, 2, 3)], -1)
    light = sampled(np.asarray(smooth), frayed / np.linalg.norm(frayed, axis=-1, keepdims=True))

    latitude = np.degrees(np.arcsin(POINTS @ GALACTIC_POLE))
    light = light + 0.25 * blurred(light, 6) + 0.012 * np.exp(-((latitude / 20) ** 2))
    lanes = ramp(0.45, 0, np.abs(noise(WIDTH, 6, 5, 4))) * ramp(-0.8, 1.2, noise(WIDTH, 9, 2, 5))
    dust = (0.45 * lanes + 0.13 * noise(WIDTH, 2.5, 5, 6)) * np.exp(-((latitude / 13) ** 2))
    light = light * np.exp(-dust) + sum(galaxy(*row) for row in GALAXIES)
    grain = 0.07 * noise(WIDTH, 0.35, 2, 7) * ramp(0.01, 0.15, light)
    save(assets / "maps", "milky-way", np.sqrt(np.maximum(light * (1 + grain), 0) / 1.2), 88)
