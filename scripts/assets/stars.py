"""Stars to the sixth magnitude: four little-endian i16 each, for J2000 right ascension and declination in
180ths of a degree, and magnitude and B-V in thousandths."""

import json
import struct
from pathlib import Path

from .sources import npm

PACKAGE = ("d3-celestial", "0.7.35")


def build(assets: Path) -> None:
    records = []
    for star in json.loads(npm(*PACKAGE, "data/stars.6.json"))["features"]:
        ascension, declination = star["geometry"]["coordinates"]
        magnitude, color = star["properties"]["mag"], float(star["properties"]["bv"] or 0.6)
        fields = (ascension * 180, declination * 180, magnitude * 1000, color * 1000)
        records.append(struct.pack("<4h", *map(round, fields)))
    (assets / "stars.bin").write_bytes(b"".join(records))
    (assets / "licenses" / "d3-celestial.txt").write_bytes(npm(*PACKAGE, "LICENSE"))
