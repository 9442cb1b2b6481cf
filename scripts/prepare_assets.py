#!/usr/bin/env python3
"""Rebuilds the built-in data from pinned packages.

Needs numpy, pillow, h5py, pyerfa, jplephem, npm and Debian 12's apt.

usage: prepare_assets.py [NAME...]    where NAME is a module in scripts/assets; all of them by default
"""

import importlib
import pkgutil
import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
HELPERS = ("climate", "fields", "sources")
NAMES = [module.name for module in pkgutil.iter_modules([str(SCRIPTS / "assets")]) if module.name not in HELPERS]

if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        importlib.import_module(f"assets.{name}").build(SCRIPTS.parent / "assets")
