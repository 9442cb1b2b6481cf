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


def indices(nested: Any) -> Iterator[int]:
    if isinstance(nested, int):
        yield nested if nested >= 0 else ~nested
    else:
        for part in nested:
            yield from indices(part)


def shared_arcs(topology: Topology) -> list[Line]:
    """The arcs with a country on either side."""
    countries = defaultdict(set)
    for number, country in enumerate(topology.objects["countries"]["geometries"]):
        for index in indices(country.get("arcs", [])):
            countries[index].add(number)
    return [arc for index, arc in enumerate(topology.arcs) if len(countries[index]) > 1]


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
    for line in shared_arcs(Topology(npm("world-atlas", "2.0.2", "countries-10m.json"))):
        ratios = significance(line) / FINEST_RADIANS
        levels = np.log2(ratios[ratios >= 1]).clip(0, LEVELS - 1).astype(int)
        steps = np.diff(np.round(line[ratios >= 1] * STEPS_PER_DEGREE).astype(int), axis=0, prepend=0)
        data += varint(len(steps))
        for (east, north), level in zip(steps.tolist(), levels.tolist(), strict=True):
            data += varint(zigzag(east)) + varint(zigzag(north) * LEVELS + level)
    (assets / "borders.bin").write_bytes(data)
