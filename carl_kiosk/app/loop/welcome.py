"""Remembering that the first start's lesson has been given."""

import logging
import threading
from pathlib import Path

from carl_kiosk.config.saving import read_record, save_record
from carl_kiosk.core.commands import Command, Welcomed

log = logging.getLogger(__name__)

_VERSION = 1
_SAVE_SECONDS = 2.0


class Welcome:
    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / "welcomed.json"
        self._saving = threading.Thread(target=self._save, name="welcome", daemon=True)

    @property
    def is_over(self) -> bool:
        return bool(read_record(self._path, _VERSION))

    def obey(self, command: Command) -> None:
        if isinstance(command, Welcomed):
            self._saving.start()

    def close(self) -> None:
        if self._saving.is_alive():
            self._saving.join(_SAVE_SECONDS)

    def _save(self) -> None:
        try:
            save_record(self._path, _VERSION, {})
        except OSError as error:
            log.warning("The welcome will be shown again: %s", error.strerror)
