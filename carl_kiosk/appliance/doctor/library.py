"""The knowledge that the owner added."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from shlex import quote

from carl_kiosk.appliance.doctor.finding import Finding, Health
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry

_PART = "library"


def examine_library(settings: Settings, *, thorough: bool) -> Iterator[Finding]:
    catalogue = Catalogue(settings.state_dir)
    try:
        entries = catalogue.entries()
    except Fault as fault:
        yield Finding(_PART, Health.FAILED, str(fault))
        return
    is_whole = cache(catalogue.is_whole if thorough else lambda v: (catalogue.folder / v).exists())
    articles = 0
    for entry in entries:
        if entry.volume and not is_whole(entry.volume):
            yield _damaged(entry)
        elif entry.kind == "zim" and (trouble := _zim_trouble(entry)):
            yield trouble
        else:
            articles += entry.articles
    if articles:
        yield Finding(_PART, Health.OK, f"Articles and documents added: {articles:,}.")
    elif not entries:
        mend = "`carl knowledge get auto` fetches an encyclopedia."
        yield Finding(_PART, Health.OK, "Nothing has been added.", mend)


def _damaged(entry: Entry) -> Finding:
    text = f"Carl's copy of {entry.title} is damaged"
    if Path(entry.path).exists():
        return Finding(_PART, Health.FAILED, f"{text}.", f"Run {_command('add', entry)}.")
    mend = f"Put it back at {entry.path}, or run {_command('remove', entry)}."
    return Finding(_PART, Health.FAILED, f"{text}, and the original is gone.", mend)


def _zim_trouble(entry: Entry) -> Finding | None:
    from carl_kiosk.knowledge.zim.search import Zim

    try:
        Zim(Path(entry.path))
    except (Fault, Mistake) as failure:
        mend = f"Plug in its disk, or run {_command('remove', entry)}."
        return Finding(_PART, Health.FAILED, str(failure), mend)
    return None


def _command(action: str, entry: Entry) -> str:
    persona = f" --persona {quote(entry.persona)}" if entry.persona else ""
    return f"`carl knowledge {action} {quote(entry.path)}{persona}`"
