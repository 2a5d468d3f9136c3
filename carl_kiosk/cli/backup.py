"""`carl backup` and `carl restore`."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import IO

from carl_kiosk.app.changes import try_out
from carl_kiosk.app.privacy import privacy_line
from carl_kiosk.app.settings import load
from carl_kiosk.appliance.backup.archive import is_backup
from carl_kiosk.appliance.backup.making import back_up
from carl_kiosk.appliance.backup.restoring import unpacked
from carl_kiosk.cli.terminal import agrees, say, tell
from carl_kiosk.config.saved import Saved
from carl_kiosk.config.saving import replacing
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake


def backup(args: Namespace, settings: Settings) -> int:
    path: Path = args.file
    try:
        if path.exists() and not (path.is_file() and (not path.stat().st_size or is_backup(path))):
            raise Mistake(f"{path} is there already, and is not a backup: give another name.")
        # On a new card, `backup` typed for `restore` would be the end of the only copy.
        asks = path.exists() and sys.stdin and sys.stdin.isatty()
        if asks and not agrees(f"Replace the earlier backup in {path}?"):
            return 1
        with open(args.draft, "wb") if args.draft else replacing(path.resolve()) as file:  # noqa: PTH123
            contents = back_up(settings, file)
    except OSError as error:
        failure = Mistake if isinstance(error, FileNotFoundError | NotADirectoryError) else Fault
        raise failure(f"Cannot back up to {path}: {error.strerror}.") from error
    tell("\n".join(contents.notes))
    say(f"Backed up the settings, {contents} to {path}. It holds no key.")
    return 0


def restore(args: Namespace, settings: Settings) -> int:
    """Exits 1 if the owner says no."""

    def settle(saved: Saved) -> Settings:
        after = load(args.config, offline=args.offline, saved=saved)
        try_out(settings, after)
        return after

    with _opened(args.file) as file, unpacked(file, str(args.file), settings.state_dir) as found:
        if not args.yes:
            tell(found.warning)
            if not agrees("Restore it?"):
                return 1
        found.restore(settle, settings.state_dir)
    tell("\n".join(found.contents.notes))
    restored = load(args.config, offline=args.offline)
    say(f"Restored the settings, {found.contents}.", privacy_line(restored))
    return 0


def _opened(path: Path) -> IO[bytes]:
    try:
        if path.exists() and not path.is_file():
            raise Mistake(f"{path} is not a file. If the backup was unzipped, zip it again.")
        return path.open("rb")
    except OSError as error:
        raise Mistake(f"Cannot read {path}: {error.strerror}.") from error
