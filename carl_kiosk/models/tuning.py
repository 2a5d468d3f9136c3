"""The record of which Whisper size `carl setup --tune` chose for this machine."""

from pathlib import Path

from carl_kiosk.config.saving import read_record, save_record
from carl_kiosk.config.settings import WHISPER_SIZES
from carl_kiosk.core.errors import Fault

UNTUNED = "base"
_VERSION = 1
_NAME = "tuning.json"


def whisper_size(setting: str, cache_dir: Path) -> str:
    """The size that `[local] whisper` stands for."""
    if setting != "auto":
        return setting
    size = read_record(cache_dir / _NAME, _VERSION).get("whisper")
    return str(size) if size in WHISPER_SIZES else UNTUNED


def remember(size: str, cache_dir: Path) -> None:
    try:
        save_record(cache_dir / _NAME, _VERSION, {"whisper": size})
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise Fault(f"Could not save the choice of model in {cache_dir}: {cause}.") from error
