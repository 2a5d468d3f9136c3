"""The child process that mends the knowledge in the state folder that is its one argument."""

import os
import sys
from pathlib import Path

from carl_kiosk.core.errors import Fault
from carl_kiosk.knowledge.library.changes import mend

if __name__ == "__main__":
    os.nice(10)
    try:
        report = mend(Path(sys.argv[1]))
    except Fault as fault:
        sys.exit(str(fault))
    advice = "Carl does without it until it is added again."
    sys.exit("\n".join(f"{sentence} {advice}" for sentence in report.refused) or None)
