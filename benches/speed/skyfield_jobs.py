"""Prints the milliseconds that Skyfield takes for a series, a year's rises and sets, and a year's whole almanac.

Start-up and loading are left out, and nothing is formatted. Needs `pip install skyfield skyfield-data`.

usage: skyfield_jobs.py ROWS LAT LON
"""

import statistics
import sys
import timeit
from importlib.resources import files

import numpy as np
from skyfield import almanac, api

rows, lat, lon = int(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3])
bodies = api.load_file(str(files("skyfield_data") / "data" / "de421.bsp"))
scale = api.load.timescale()
observer = bodies["earth"] + api.wgs84.latlon(lat, lon)
year = scale.utc(2024), scale.utc(2025)


def series() -> None:
    observer.at(scale.utc(2024, 1, 1, 0, np.arange(rows))).observe(bodies["sun"]).apparent().altaz()


def rises_and_sets(body: str = "sun", horizon: float | None = -0.8333) -> None:
    almanac.find_risings(observer, bodies[body], *year, horizon_degrees=horizon)
    almanac.find_settings(observer, bodies[body], *year, horizon_degrees=horizon)


def whole_almanac() -> None:
    for horizon in (-0.8333, -6, -12, -18):
        rises_and_sets("sun", horizon)
    rises_and_sets("moon", None)
    almanac.find_transits(observer, bodies["sun"], *year)


for job in (series, rises_and_sets, whole_almanac):
    print(1000 * statistics.median(timeit.repeat(job, number=1, repeat=3)))
