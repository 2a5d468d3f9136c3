"""The offer of Wikipedia to a Carl that has no encyclopedia. Showing it asks Kiwix nothing."""

from flask import Blueprint

from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.kiwix import offer
from carl_kiosk.knowledge.kiwix.editions import ABOUT, USUAL_BYTES
from carl_kiosk.knowledge.kiwix.install import folder_for
from carl_kiosk.modes.registry import mode_of
from carl_kiosk.net.download import Phase
from carl_kiosk.web.exchange import site
from carl_kiosk.web.jobs import DOWNLOADS, Job, Progress
from carl_kiosk.web.story import Json

routes = Blueprint("offer", __name__, url_prefix="/page/knowledge")

_FIELDS = ("edition", "about", "size_bytes", "begun", "progress", "job", "problem")


@routes.get("/offer")
def show() -> Json:
    settings = site().bridge.settings
    # The jobs first: a download that is seen to be over then has its entry too.
    download = _download(settings, site().jobs.all(DOWNLOADS))
    if settings.offline or mode_of(settings).uses_documents or not offer.is_due(settings):
        return {"offer": None}
    choice = {} if "progress" in download else _choice(settings)
    return {"offer": dict.fromkeys(_FIELDS) | download | choice}


def _download(settings: Settings, jobs: list[Job]) -> Json:
    """How this page's download goes or failed, or else how the installer's or a terminal's goes."""
    if job := next((each for each in jobs if each.is_open), None):
        step = job.as_json()
        return {"job": job.id, "progress": {key: step[key] for key in ("phase", "done", "total")}}
    if jobs and jobs[-1].state[0] is not Progress.DONE:
        return {"problem": jobs[-1].state[1]}
    if part := offer.arriving(settings):
        total = max(part.size_bytes, USUAL_BYTES[part.edition])
        return {"progress": {"phase": Phase.DOWNLOADING, "done": part.size_bytes, "total": total}}
    return {}


def _choice(settings: Settings) -> Json:
    try:
        name = offer.best(USUAL_BYTES, settings)
    except (Fault, Mistake) as failure:
        return {"problem": str(failure)}
    begun = any(part.edition == name for part in offer.parts(folder_for(settings, None)))
    return {"edition": name, "about": ABOUT[name], "size_bytes": USUAL_BYTES[name], "begun": begun}
