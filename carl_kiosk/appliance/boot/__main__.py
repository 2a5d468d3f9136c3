"""Run by carl-import.service. It exits 0 after a mistake too: Carl must start, to show it."""

import logging
from pathlib import Path

from carl_kiosk.appliance.boot.card import import_card

if __name__ == "__main__":
    logging.basicConfig(format="%(levelname)s %(message)s", level=logging.INFO)
    import_card(Path("/"))
