"""Writes delta_t.bin: TT - UT1 in seconds, as little-endian f32, on every tenth day from 1962-01-01."""

import struct
from pathlib import Path

from .sources import pypi

PACKAGE = ("astropy-iers-data", "0.2026.12.28.0.32.20")
FIRST_MJD = 37665
STEP_DAYS = 10
TT_MINUS_TAI = 32.184

# Before 1972, TAI - UTC drifted: (from MJD, seconds, reference MJD, seconds a day), from the IERS's table.
DRIFTS = [
    (37665, 1.845858, 37665, 0.0011232),
    (38334, 1.945858, 37665, 0.0011232),
    (38395, 3.240130, 38761, 0.001296),
    (38486, 3.340130, 38761, 0.001296),
    (38639, 3.440130, 38761, 0.001296),
    (38761, 3.540130, 38761, 0.001296),
    (38820, 3.640130, 38761, 0.001296),
    (38942, 3.740130, 38761, 0.001296),
    (39004, 3.840130, 38761, 0.001296),
    (39126, 4.313170, 39126, 0.002592),
    (39887, 4.213170, 39126, 0.002592),
]


def lines(name: str) -> list[str]:
    return pypi(*PACKAGE, f"astropy_iers_data/data/{name}").decode().splitlines()


def rows(name: str) -> list[list[str]]:
    return [line.split() for line in lines(name) if line.strip() and not line.startswith("#")]


def build(assets: Path) -> None:
    steps = DRIFTS + [(int(float(row[0])), float(row[4]), 0, 0.0) for row in rows("Leap_Second.dat")]

    # Bulletin A reaches a year ahead; the final C04 series replaces it wherever that exists.
    bulletin = lines("finals2000A.all")
    ut1_minus_utc = {int(float(line[7:15])): float(line[58:68]) for line in bulletin if line[58:68].strip()}
    ut1_minus_utc |= {int(float(row[4])): float(row[7]) for row in rows("eopc04.1962-now")}

    table = bytearray()
    for mjd in range(FIRST_MJD, max(ut1_minus_utc) + 1, STEP_DAYS):
        _, seconds, reference, drift = max(step for step in steps if step[0] <= mjd)
        table += struct.pack("<f", TT_MINUS_TAI + seconds + (mjd - reference) * drift - ut1_minus_utc[mjd])
    (assets / "delta_t.bin").write_bytes(table)
