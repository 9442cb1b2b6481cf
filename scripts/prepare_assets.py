#!/usr/bin/env python3
"""Rebuilds the built-in data from pinned packages. Needs numpy, pillow, pip, npm and, on Debian 12, apt.

usage: prepare_assets.py [NAME...]    where NAME is a module in scripts/assets; all of them by default
"""

import importlib
import sys
from pathlib import Path

NAMES = ["borders", "cities", "colors", "delta_t", "maps", "moon", "stars"]

if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        importlib.import_module(f"assets.{name}").build(Path(__file__).resolve().parents[1] / "assets")
