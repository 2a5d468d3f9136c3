"""What Carl knows. Every change is a job, which the page follows by asking again."""

import hashlib
from functools import partial
from pathlib import Path

from flask import Blueprint, abort, request

from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.kiwix import install as kiwix
from carl_kiosk.knowledge.kiwix import offer
from carl_kiosk.knowledge.kiwix.editions import ABOUT, NAMES
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry
from carl_kiosk.knowledge.library.encyclopedia import drop_pending
from carl_kiosk.knowledge.library.originals import ENDINGS
from carl_kiosk.knowledge.personas import seen_by
from carl_kiosk.web import uploads
from carl_kiosk.web.exchange import expect_file, site, text_field, waiting
from carl_kiosk.web.jobs import DOWNLOADS, Job
from carl_kiosk.web.routes.personas import identified
from carl_kiosk.web.story import Json

routes = Blueprint("knowledge", __name__, url_prefix="/page/knowledge")

_ENTRY_FIELDS = ("title", "kind", "articles", "as_of", "persona")
_PART_FIELDS = ("edition", "size_bytes")
_EDITION_FIELDS = ("name", "about", "month", "size_bytes")


@routes.get("")
def show() -> Json:
    # The jobs first: one that is seen to be done then has its entry too.
    jobs = [job.as_json() for job in site().jobs.all()]
    listed, persona = Catalogue(site().state_dir).entries(), site().in_force().assist.persona
    in_use = set(seen_by(persona, listed))
    entries = [
        {"id": _id(entry), "file": Path(entry.path).name, **_picked(entry, _ENTRY_FIELDS)}
        | {"add_again": entry.is_outdated and not entry.can_be_reread, "in_use": entry in in_use}
        for entry in listed
    ]
    parts = [
        {"id": part.path.name, "about": ABOUT[part.edition]} | _picked(part, _PART_FIELDS)
        for part in ([] if site().jobs.open(DOWNLOADS) else _parts())
    ]
    limits = {"accept": ENDINGS, "most_bytes": uploads.MOST_BYTES}
    return {"entries": entries, "parts": parts, "jobs": jobs, "persona": persona, **limits}


@routes.get("/files/<path:filename>")
def look(filename: str) -> Json:
    """Before a file is sent, so that the page can ask what is to become of its namesake."""
    name = uploads.safe_name(filename)
    return {"name": name, "taken": uploads.Uploads(site().state_dir, _persona()).has(name)}


@routes.put("/files/<path:filename>")
def upload(filename: str) -> tuple[Json, int]:
    name, most = uploads.safe_name(filename), uploads.MOST_BYTES
    size_bytes = expect_file(most, f"A file may be {most // 1_000_000} MB at most.")
    persona, replaces, here = _persona(), "replace" in request.args, site()
    folder = uploads.Uploads(site().state_dir, persona)
    with waiting():
        draft = folder.receive(request.stream, size_bytes)
    discard = partial(draft.unlink, missing_ok=True)

    def read(job: Job) -> str:
        # Only now, since the job before may have brought a file of this name.
        kept_as = name if replaces else folder.name_for(draft, name)
        verb = ("Replaced" if replaces else "Carl already has") if folder.has(kept_as) else "Added"
        entry = folder.add(draft, kept_as, lambda _, *step: job.advance("Reading", *step))
        if persona:
            return f"{verb} {entry.title} for {persona}."
        in_use = here.bridge.settings.assist.persona
        if entry.key in {each.key for each in seen_by(in_use, Catalogue(here.state_dir).entries())}:
            return f"{verb} {entry.title}."
        return f"{verb} {entry.title}, but Carl does not read it while {in_use} is in use."

    try:
        if draft.stat().st_size < size_bytes:
            raise Mistake("Only part of the file arrived.")
        return site().jobs.start(name, "files", read, discard).as_json(), 202
    except (Fault, Mistake):
        discard()
        raise


@routes.delete("/entries/<entry_id>")
def remove(entry_id: str) -> tuple[Json, int]:
    state_dir = site().state_dir
    entry = next((each for each in Catalogue(state_dir).entries() if _id(each) == entry_id), None)
    if entry is None:
        abort(404)

    def forget(job: Job) -> str:
        job.advance("Removing", 0, 0)
        uploads.Uploads(state_dir).remove(entry)
        return f"Removed {entry.title}."

    return site().jobs.start(entry.title, "files", forget).as_json(), 202


@routes.delete("/parts/<name>")
def discard_part(name: str) -> Json:
    offer.discard(next((part for part in _parts() if part.path.name == name), None) or abort(404))
    drop_pending(site().state_dir)
    return {}


@routes.get("/wikipedia")
def editions() -> Json:
    with waiting():
        offered = kiwix.offered(site().bridge.settings)
    return {"editions": [_picked(edition, _EDITION_FIELDS) for edition in offered]}


@routes.post("/wikipedia")
def download() -> tuple[Json, int]:
    settings, name = site().bridge.settings, text_field("edition", 40)
    if name not in NAMES:
        raise Mistake(f"The editions are {', '.join(NAMES)}.")
    title = f"Wikipedia ({name})"
    if any(job.title == title for job in site().jobs.open(DOWNLOADS)):
        abort(409, "That edition is on its way already.")

    def fetch(job: Job) -> str:
        edition = next((each for each in kiwix.offered(settings) if each.name == name), None)
        if edition is None:
            raise Fault(f"Kiwix does not offer {name} at the moment.")
        entry = kiwix.get(settings, edition, progress=job.advance, cancel=job.cancel)
        return f"Added {entry.title}, with {entry.articles:,} article{'s' * (entry.articles != 1)}."

    return site().jobs.start(title, DOWNLOADS, fetch).as_json(), 202


@routes.delete("/jobs/<job_id>")
def dismiss(job_id: str) -> Json:
    if any(job.id == job_id for job in site().jobs.open(DOWNLOADS)):
        # What the owner has called off, the next upgrade must not carry on with.
        drop_pending(site().state_dir)
    if not site().jobs.dismiss(job_id):
        abort(404)
    return {}


def _persona() -> str | None:
    return identified(request.args["persona"]).name if "persona" in request.args else None


def _parts() -> list[offer.Part]:
    return offer.own_parts(site().state_dir)


def _id(entry: Entry) -> str:
    """The page never names a path."""
    return hashlib.sha256(ascii(entry.key).encode()).hexdigest()[:16]


def _picked(value: object, names: tuple[str, ...]) -> Json:
    return {name: getattr(value, name) for name in names}
