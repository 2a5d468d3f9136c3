"""Whether the kiosk lasts ten hours of talk, noise and faults.

python -m benchmarks.soak TALK.opus TIMES.jsonl NOISE.wav [--hours 10] [--faults NAME ...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.soak.clock import Clock

_INSIDE = "SOAK_HAS_ITS_OWN_MOUNTS"


def main() -> int:
    clock = Clock()
    from benchmarks.soak.faults import FAULTS
    from benchmarks.soak.hours import soak

    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("talk", "times", "noise"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--hours", type=int, default=10)
    parser.add_argument("--lull", type=float, default=60, help="mean seconds between exchanges")
    parser.add_argument("--faults", nargs="+", choices=FAULTS, help="each hour's, if not all")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as card:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "card", card], check=True)
        try:
            return 0 if soak(clock, Path(card), arguments) else 1
        finally:
            subprocess.run(["umount", "--lazy", card], check=True)


if __name__ == "__main__":
    if _INSIDE not in os.environ:
        # The card is a small file system that no other process sees, so it can really fill up.
        private = ["unshare", "--map-root-user", "--mount", *sys.orig_argv]
        os.execvpe(private[0], private, os.environ | {_INSIDE: "1", "OPENBLAS_NUM_THREADS": "1"})
    sys.exit(main())
