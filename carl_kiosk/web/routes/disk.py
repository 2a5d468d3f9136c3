"""A USB disk for the encyclopedia: which there are, and starting or ceasing to use one."""

import os
import shutil
from pathlib import Path

from flask import Blueprint, abort

from carl_kiosk.appliance import systemd
from carl_kiosk.appliance.disk.survey import FORMATS, disks
from carl_kiosk.config import paths
from carl_kiosk.core.errors import Fault
from carl_kiosk.knowledge.library import changes
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry
from carl_kiosk.web.exchange import only_on_the_appliance, site, text_field, waiting
from carl_kiosk.web.jobs import DOWNLOADS
from carl_kiosk.web.story import Json

routes = Blueprint("disk", __name__, url_prefix="/page")
routes.before_request(only_on_the_appliance)


@routes.get("/disk")
def show() -> Json:
    found = disks()
    is_writable = os.access(paths.USB_DISK / paths.USB_FOLDER, os.W_OK)
    return {
        "disks": [
            {"id": disk.uuid, "name": disk.name, "format": FORMATS.get(disk.file_system)}
            | {"size_bytes": disk.size_bytes, "in_use": disk.in_use}
            for disk in found
        ],
        "chosen": os.path.lexists(paths.USB_DISK),
        "free_bytes": shutil.disk_usage(paths.USB_DISK).free if is_writable else None,
        "encyclopedias": [entry.title for entry in _entries()],
    }


@routes.put("/disk")
def use() -> Json:
    """For the disk in use, this only looks for encyclopedias again."""
    wanted, found = text_field("id", 40), disks()
    disk = next((each for each in found if wanted and each.uuid == wanted), None)
    if disk is None:
        abort(404, "That disk is not plugged in.")
    if not disk.in_use:
        _mount(disk.uuid, "Carl could not open that disk. Have a computer check it for errors.")
        _forget([entry for entry in _entries() if not os.path.lexists(entry.path)])
    with waiting():
        refused = changes.add(site().state_dir, _zim_files()).refused
    return show() | {"refused": [each.replace(f"{paths.USB_DISK}/", "") for each in refused]}


@routes.delete("/disk")
def let_go() -> Json:
    _mount("none", "Carl could not let go of the disk. Shut Carl down before you unplug it.")
    _forget(_entries())
    return show()


def _mount(instance: str, otherwise: str) -> None:
    if site().jobs.open(DOWNLOADS):
        abort(409, "Wikipedia is being downloaded. Wait for it, or cancel it under Knowledge.")
    try:
        with waiting():
            systemd.start(f"carl-disk@{instance}.service", wait=True)
    except Fault as fault:
        raise Fault(otherwise) from fault


def _entries() -> list[Entry]:
    listed = Catalogue(site().state_dir).entries()
    return [entry for entry in listed if Path(entry.path).is_relative_to(paths.USB_DISK)]


def _forget(entries: list[Entry]) -> None:
    if entries:
        changes.forget(site().state_dir, entries)


def _zim_files() -> list[Path]:
    """At the top, or one folder down. A Mac leaves a hidden twin beside each."""
    found = (*paths.USB_DISK.glob("*.[Zz][Ii][Mm]"), *paths.USB_DISK.glob("[!.$]*/*.[Zz][Ii][Mm]"))
    return sorted(file for file in found if not file.name.startswith("."))
