"""Telling whether files are still as they were written."""

import zlib
from pathlib import Path


def checksum(*paths: Path) -> str:
    """A CRC: the enemy is a worn card, and it is quick enough to take at every start."""
    crc = 0
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                crc = zlib.crc32(block, crc)
    return f"{crc:08x}"
