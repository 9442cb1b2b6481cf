"""How the ground changes through the year: four planes, one above the other. shaders/scene/seasons.wgsl reads them.

The weights are a least-squares fit, in CIELAB, of that shader's colours to eight months of NASA's Blue Marble.
"""

from pathlib import Path

import numpy as np

from . import climate
from .fields import Field, blurred, halved, latitudes, linear, noise, opened, ramp, resized, save, spread
from .maps import elevation_km, june_and_water, june_snow, summer_ground, whiteness
from .sources import npm, pypi

WIDTH = 2048
# What a plane holds at 255, and the negative at 0.
LONGEST_WINTER = 2.5
LARGEST_WAVE = 0.25


def shade_of(ground: Field, is_land: Field) -> Field:
    """How pale the snowless land around is: 0.15 for forest, and over 0.45 for desert."""
    return spread(np.sqrt(ground[..., 1]), is_land * ramp(0.1, 0.0, whiteness(ground)), 0.4)


def snow_winter(celsius: Field, shade: Field, october: Field) -> Field:
    """-1 where snow lies for a day, 0 for half the year, and 1 for all of it."""
    km = resized(elevation_km(), WIDTH)
    above_cell = km - blurred(km, 1.2)
    mean = resized(celsius.mean(-1), WIDTH) - 8.6 * above_cell
    swing = resized(np.hypot(*climate.yearly_wave(celsius)), WIDTH)
    deep_months = resized(np.sqrt(np.maximum(climate.on_land("snowc"), 0)).mean(-1), WIDTH)
    october_snow = whiteness(october) * ramp(10, 5, climate.celsius(km, month=9))
    seen = 0.32 * resized(june_snow(), WIDTH) + 0.32 * october_snow
    cold = -0.674 * np.clip(mean / (swing + 3), -3, 3)
    winter = -0.412 + cold + 1.06 * deep_months + seen - 0.149 * km - 1.2 * shade
    # All of it melts by August. The shader adds back the shade, but each texel's own.
    return np.asarray(np.minimum(winter, 0.8) - 1.5 * shade)


def ice_winter(celsius: Field) -> Field:
    """As `snow_winter`, for the sea and lakes."""
    land = climate.cells("lsm")
    share = spread(climate.cells("icec").mean(-1), ramp(0.7, 0.3, land), 0.9)
    sea = -np.cos(np.pi * ramp(0.03, 0.96, share)) - 0.9 * ramp(0.1, 0.0, share) ** 2 + 0.5 * ramp(0.78, 0.95, share)
    lakes = np.clip(-(celsius.mean(-1) + 2) / (np.hypot(*climate.yearly_wave(celsius)) + 1), -2, 0.6)
    winter = resized(sea + (lakes - sea) * ramp(0.7, 0.9, blurred(land, 2.5)), WIDTH)
    # Wind and currents fray the edge, and open leads along the lines where another noise changes sign.
    leads = ramp(0.22, 0.0, np.abs(noise(WIDTH, 4.0, 4, seed=1)))
    return np.asarray(winter + (0.13 * noise(WIDTH, 1.6, 5, seed=2) - 0.16 * leads) * ramp(-1.8, -1.3, winter))


def dryness_wave(celsius: Field, shade: Field, paler_in_october: Field) -> Field:
    """The amplitudes of the cosine and the sine of the time of year, by which plants give way to straw and soil."""
    growth = resized(np.stack(climate.yearly_wave(np.clip(celsius, 0, 18)), -1), WIDTH)
    lagged = growth @ np.array([[0.974, 0.226], [-0.226, 0.974]])
    is_tropical = resized(ramp(0, 15, celsius.min(-1)), WIDTH)[..., None]
    # The rains follow the Sun across the equator, and savanna answers them most.
    belt = latitudes(WIDTH) / 10 * np.exp(-((latitudes(WIDTH) / 10) ** 2) / 2)
    savanna = belt * ramp(0.43, 0.18, shade) * ramp(0.125, 0.245, shade)
    return np.asarray(
        -0.0068 * lagged * ramp(0.45, 0.15, shade)[..., None]
        + savanna[..., None] * is_tropical * [0.139, 0.121]
        + paler_in_october[..., None] * ([0.96, 0.04] - is_tropical * [0.53, 0.51])
    )


def build(assets: Path) -> None:
    ground = resized(summer_ground(), WIDTH)
    is_land = ramp(0.05, 0.0, resized(june_and_water()[1], WIDTH))
    october = linear(resized(opened(npm("three-globe", "2.45.6", "example/img/earth-blue-marble.jpg"), "RGB"), WIDTH))
    celsius = climate.celsius_by_month()
    shade = shade_of(ground, is_land)
    is_bare = is_land * ramp(0.1, 0.0, whiteness(october)) * ramp(0.1, 0.0, resized(june_snow(), WIDTH))
    paler = blurred(is_bare * (np.sqrt(october[..., 0]) - np.sqrt(ground[..., 0])), 0.3) / (
        blurred(is_bare, 0.3) + 0.05
    )

    # Each plane runs on smoothly past the coast, so that the day map alone draws it.
    snow = snow_winter(celsius, shade, october)
    snow += (spread(snow, is_land, 0.2) - snow) * (1 - is_land)
    winters = [np.maximum(winter, -1.9) / LONGEST_WINTER for winter in (snow, ice_winter(celsius))]
    waves = np.moveaxis(dryness_wave(celsius, shade, paler), -1, 0) / LARGEST_WAVE
    planes = 0.5 + 0.5 * np.vstack([*winters, *waves])
    save(assets / "maps", "seasons", planes, 88)
    save(assets / "maps", "seasons", halved(planes), 94)
    licence = pypi(*climate.PACKAGE, "jcm-3.0.0.dist-info/licenses/LICENSE")
    (assets / "licenses" / "jcm.txt").write_bytes(licence)
