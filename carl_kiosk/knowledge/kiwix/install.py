"""Getting an edition of Wikipedia from Kiwix. Any thread may call these."""

from contextlib import suppress
from pathlib import Path
from threading import Event

from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.kiwix import editions
from carl_kiosk.knowledge.kiwix.editions import Edition
from carl_kiosk.knowledge.kiwix.transfer import Progress, download
from carl_kiosk.knowledge.library import changes
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry


def offered(settings: Settings) -> list[Edition]:
    """The editions in Kiwix's catalogue that suit Carl, the smallest first."""
    _refuse_offline(settings)
    return editions.offered(settings.kiwix.catalogue_url)


def get(
    settings: Settings,
    edition: Edition,
    folder: Path | None = None,
    *,
    progress: Progress = lambda *_: None,
    cancel: Event | None = None,
) -> Entry:
    """Download the edition and add it, in place of any older release of it.

    Raises Mistake, Fault, or Cancelled once `cancel` is set. Another call then carries on.
    """
    _refuse_offline(settings)
    if folder and not folder.is_dir():
        # To make it would fill the card when a disk has not been mounted.
        raise Mistake(f"There is no folder {folder}: is its disk mounted?")
    path = (folder or settings.state_dir / "zim").resolve() / edition.filename
    link = editions.metalink(edition)
    with suppress(OSError):
        for part in path.parent.glob("*.zim.part"):
            if edition.supersedes(part.stem):
                part.unlink()
    download(link, path, progress, cancel or Event())
    report = changes.add(settings.state_dir, [path])
    if report.refused:
        raise Fault(report.refused[0])
    entries = Catalogue(settings.state_dir).entries()
    older = {entry.path for entry in entries if edition.supersedes(Path(entry.path).name)}
    if unwanted := older - {entry.path for entry in entries if entry.persona}:
        changes.remove(settings.state_dir, unwanted)
    return (report.added + report.replaced + report.unchanged)[0]


def _refuse_offline(settings: Settings) -> None:
    if settings.offline:
        raise Mistake("Getting Wikipedia needs the network, which --offline forbids.")
