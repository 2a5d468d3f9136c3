"""Finding the owner's file on the boot partition, and removing it once all of it has been saved.

Each step can be done twice and the removal comes last, so a power cut only repeats the import.
"""

import logging
import re
from pathlib import Path

from carl_kiosk.config.paths import BOOT_NOTICE
from carl_kiosk.config.saving import save, sync
from carl_kiosk.core.errors import Mistake

log = logging.getLogger(__name__)

_PARTITION = "boot/firmware"
#: Windows and macOS hide the ending that they add. A document is found so as to be refused aloud.
_NAME = re.compile(r"carl(\.(txt|text|rtf|docx|odt|pages)){0,3}", re.IGNORECASE)


def import_card(root: Path) -> None:
    """`root` is that of the file system. What goes wrong is left as a sentence for the screen."""
    notice = root / BOOT_NOTICE.relative_to("/")
    try:
        if file := _find(root / _PARTITION):
            _import(file, root)
    except Mistake as mistake:
        log.warning("%s", mistake)
        save(notice, f"{mistake}\n")
        notice.chmod(0o644)
        notice.parent.chmod(0o755)
    else:
        notice.unlink(missing_ok=True)


def _find(partition: Path) -> Path | None:
    named = (path for path in sorted(partition.glob("*")) if _NAME.fullmatch(path.name))
    files = [path for path in named if path.is_file()]
    if len(files) > 1:
        raise Mistake(f"The card has both {files[0].name} and {files[1].name}: keep only one.")
    return files[0] if files else None


def _import(file: Path, root: Path) -> None:
    # Most boots find no file, and the first frame waits for this process.
    from carl_kiosk.appliance.boot.keeping import keep
    from carl_kiosk.appliance.boot.note import read_note
    from carl_kiosk.appliance.boot.wifi import set_up_wifi

    try:
        note = read_note(file)
        set_up_wifi(note, root)
        keep(note, root)
    except OSError as error:
        raise Mistake(f"Carl could not import {file.name}: {_cause(error)}.") from error
    try:
        file.unlink()
        sync(file.parent)
    except OSError as error:
        raise Mistake(
            f"Carl imported {file.name} but cannot remove it: {_cause(error)}."
        ) from error
    log.info("Imported and removed %s.", file)


def _cause(error: OSError) -> str:
    return (error.strerror or type(error).__name__).lower()
