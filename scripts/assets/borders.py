"""Writes borders.bin from Natural Earth's 1:10m countries; src/render/overlay/borders.rs describes it."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .sources import Line, Topology, npm

STEPS_PER_DEGREE = 400
FINEST_RADIANS = 5e-5
LEVELS = 8
# Coasts are kept to about 6 km, the size of a texel of the built-in map.
COAST_COARSENESS = 19


def indices(nested: Any) -> Iterator[int]:
    if isinstance(nested, int):
        yield nested if nested >= 0 else ~nested
    else:
        for part in nested:
            yield from indices(part)


def lines(topology: Topology) -> Iterator[tuple[Line, bool]]:
    """Each line, and whether it is a coast: one with a country on one side only."""
    countries = defaultdict(set)
    for number, country in enumerate(topology.objects["countries"]["geometries"]):
        for index in indices(country.get("arcs", [])):
            countries[index].add(number)
    for index, arc in enumerate(topology.arcs):
        # Outlines are closed along the edges of the map, where there is no coast.
        on_edge = (np.abs(arc[:, 0]) > 179.999) | (np.abs(arc[:, 1]) > 89.9)
        for part in np.split(arc, np.flatnonzero(on_edge[:-1] & on_edge[1:]) + 1):
            yield part, len(countries[index]) < 2


def significance(line: Line) -> NDArray[np.float64]:
    """The tolerance, in radians, below which Douglas-Peucker simplification keeps each point."""
    lon, lat = np.radians(line).T
    points = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=1)
    found = np.full(len(line), np.inf)
    spans = [(0, len(line) - 1, np.inf)]
    while spans:
        first, last, limit = spans.pop()
        if last - first > 1:
            chord, offsets = points[last] - points[first], points[first + 1 : last] - points[first]
            along = np.clip(offsets @ chord / max(chord @ chord, 1e-30), 0, 1)
            distances = np.linalg.norm(offsets - np.outer(along, chord), axis=1)
            furthest = first + 1 + int(distances.argmax())
            found[furthest] = min(distances.max(), limit)
            spans += [(first, furthest, found[furthest]), (furthest, last, found[furthest])]
    return found


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def zigzag(number: int) -> int:
    return 2 * number if number >= 0 else -2 * number - 1


def build(assets: Path) -> None:
    data = bytearray()
    for line, is_coast in lines(Topology(npm("world-atlas", "2.0.2", "countries-10m.json"))):
        ratios = significance(line) / FINEST_RADIANS
        kept = ratios >= (COAST_COARSENESS if is_coast else 1)
        levels = np.log2(ratios[kept]).clip(0, LEVELS - 1).astype(int)
        points = np.round(line[kept] * STEPS_PER_DEGREE).astype(int)
        if len(points) < (4 if (points[0] == points[-1]).all() else 2):
            continue
        data += varint(2 * len(points) + is_coast)
        for (east, north), level in zip(np.diff(points, axis=0, prepend=0).tolist(), levels.tolist(), strict=True):
            data += varint(zigzag(east)) + varint(zigzag(north) * LEVELS + level)
    (assets / "borders.bin").write_bytes(data)
