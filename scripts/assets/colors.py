"""Writes colors.txt: X11's colour names, and the few that CSS added to them."""

from pathlib import Path

from .sources import debian

CSS = {
    "aqua": "00ffff",
    "crimson": "dc143c",
    "fuchsia": "ff00ff",
    "indigo": "4b0082",
    "lime": "00ff00",
    "olive": "808000",
    "rebeccapurple": "663399",
    "silver": "c0c0c0",
    "teal": "008080",
}


def build(assets: Path) -> None:
    [table] = debian("x11-common", "1:7.7+23", ["etc/X11/rgb.txt"])
    rows = [line.lower().split() for line in table.decode().splitlines() if not line.startswith("!")]
    colors = CSS | {"".join(row[3:]): bytes(map(int, row[:3])).hex() for row in rows}
    lines = [f"{name} {digits}\n" for name, digits in sorted(colors.items())]
    (assets / "colors.txt").write_text("".join(lines), encoding="utf-8", newline="\n")
