"""Fixtures and helpers for every test."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
TESSERA = str(Path(sys.executable).with_name("tessera"))
