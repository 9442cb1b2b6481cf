"""Writes desktop/daylit.png: daylit's own picture of the Earth, with space cut away."""

import io
import subprocess
from pathlib import Path

from PIL import Image, ImageDraw

SIDE, DRAWN = 256, 1024
ZOOM = 1.04
SCENE = "--time 2024-06-21T17:00Z --center 24,8 --exposure 1.2 --ambient 0.1 --hide stars,moon,sun"
# The air reaches this far, in Earth radii.
LIMB = 1.005


def build(assets: Path) -> None:
    daylit = ["cargo", "run", "--quiet", f"--manifest-path={assets.parent / 'Cargo.toml'}", "--"]
    render = f"render {SCENE} --zoom {ZOOM} --size {DRAWN}x{DRAWN} -o -".split()
    icon = Image.open(io.BytesIO(subprocess.run(daylit + render, check=True, stdout=subprocess.PIPE).stdout))
    disc = Image.new("L", icon.size)
    ImageDraw.Draw(disc).circle((DRAWN / 2 - 0.5, DRAWN / 2 - 0.5), 0.45 * ZOOM * LIMB * DRAWN, 255)
    icon.putalpha(disc)
    icon.reduce(DRAWN // SIDE).save(assets / "desktop" / "daylit.png", optimize=True)
