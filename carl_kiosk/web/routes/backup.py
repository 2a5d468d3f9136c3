"""Saving a backup on the phone, and restoring one."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from flask import Blueprint, Response, request, send_file

from carl_kiosk.appliance.backup.archive import MOST_BYTES, TOO_LARGE
from carl_kiosk.appliance.backup.making import back_up
from carl_kiosk.appliance.backup.restoring import unpacked
from carl_kiosk.config import clock
from carl_kiosk.config.saved import Saved
from carl_kiosk.config.schema import Key
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.web.exchange import Unconfirmed, expect_file, in_turn, is_confirmed, site, waiting
from carl_kiosk.web.form import lock_on
from carl_kiosk.web.routes.banners import amend
from carl_kiosk.web.story import Json

routes = Blueprint("backup", __name__, url_prefix="/page/backup")

#: They go in a header, as the body is the file.
_MOST_NOTES = 10


@routes.get("")
def save() -> Response:
    with ExitStack() as stack, _needing_room():
        file = stack.enter_context(_scratch())
        contents = back_up(site().in_force(), file)
        size_bytes = file.tell()
        file.seek(0)
        response = send_file(file, "application/zip")
        # The response closes it.
        stack.pop_all()
    name = f"carl-backup-{clock.today() or 'undated'}.zip"
    response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
    response.headers["Carl-Notes"] = json.dumps(contents.notes[:_MOST_NOTES])
    response.content_length = size_bytes
    return response


@routes.put("")
def restore() -> Json:
    size_bytes = expect_file(MOST_BYTES, f"That file {TOO_LARGE}.")
    state_dir = site().state_dir
    with _needing_room(), _scratch() as file:
        if shutil.disk_usage(state_dir).free < 2 * size_bytes:
            raise Fault("Carl has no room for that file.")
        shutil.copyfileobj(request.stream, file)
        with unpacked(file, "that file", state_dir) as found:
            if not is_confirmed():
                raise Unconfirmed(found.warning)
            with in_turn():
                found.restore(_settle, state_dir, _locked(site().in_force()))
    # So that the phones, too, hide what is now blocked.
    amend(lambda vetoes: vetoes)
    return {"text": f"Restored the settings, {found.contents}.", "notes": found.contents.notes}


def _settle(saved: Saved) -> Settings:
    settings = site().settle(saved)
    site().bridge.try_out(site().bridge.settings, settings)
    return settings


def _locked(settings: Settings) -> set[Key]:
    """A file from a phone may not set an address that the phone may not."""
    kinds = settings.kinds().items()
    return {key for key, kind in kinds if kind.is_location and lock_on(key, kind, settings)}


def _scratch() -> IO[bytes]:
    """It has no name, so a power cut leaves nothing. /tmp may be memory."""
    return tempfile.TemporaryFile(dir=site().state_dir)


@contextmanager
def _needing_room() -> Iterator[None]:
    try:
        with waiting():
            yield
    except OSError as error:
        raise Fault(f"Carl cannot write the file: {error.strerror or error}.") from error
