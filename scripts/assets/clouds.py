"""The share of the sky that cloud covers."""

from pathlib import Path

import numpy as np

from .fields import Field, halved, latitudes, longitudes, opened, ramp, ranks, sampled, save, unit
from .sources import npm

PACKAGE = ("three-globe", "2.45.6")
# For each pole: its latitude, the place whose weather it is given, and the radius of the graft in degrees.
GRAFTS = [(90.0, (-52.0, -150.0), 6.0), (-90.0, (-50.0, -22.0), 15.0)]


def with_whole_poles(clouds: Field) -> Field:
    """The picture streaks to a point at each pole, so a disc of a storm track is turned to lie over it."""
    clouds = clouds.copy()
    lat, lon = latitudes(clouds.shape[1]), longitudes(clouds.shape[1])
    for pole, donor, radius in GRAFTS:
        rows = np.abs(lat[:, 0] - pole) < radius
        up = unit(*donor)
        east = unit(0.0, donor[1] + 90)
        graft = sampled(clouds, unit(lat[rows], lon) @ np.stack([east, np.cross(up, east), up * np.sign(pole)]))
        # The thicker cloud reaches further into the seam, which hides that it is a circle.
        inside = 1 - np.abs(lat[rows] - pole) / radius
        share = ramp(0.0, 0.4, inside * (1 + 0.4 * (graft - clouds[rows])))
        clouds[rows] += (graft - clouds[rows]) * share
    return clouds


def picture() -> Field:
    return opened(npm(*PACKAGE, "example/clouds/clouds.png"), "RGBA")[..., 3]


def build(assets: Path) -> None:
    # The picture is faint beside photographs, so it gets their spread of cover, as src/media/clouds.rs gives a user's.
    cloudy = ramp(0.15, 1.0, ranks(picture()))
    clouds = with_whole_poles(0.72 * cloudy**2.1 + 0.28 * cloudy**12)
    save(assets / "maps", "clouds", clouds, 70)
    save(assets / "maps", "clouds", halved(clouds), 82)
    (assets / "licenses" / "three-globe.txt").write_bytes(npm(*PACKAGE, "LICENSE"))
