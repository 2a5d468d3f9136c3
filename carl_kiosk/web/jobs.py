"""Work that outlasts its request, such as reading a document or fetching Wikipedia."""

import logging
import secrets
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum

from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.web.story import Json

log = logging.getLogger(__name__)

#: The lane of the jobs that fetch Wikipedia.
DOWNLOADS = "downloads"

_MOST_OPEN = 20
_MOST_REMEMBERED = 40
_POLL_SECONDS = 0.2


class Progress(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Job:
    def __init__(self, title: str, lane: str) -> None:
        self.id = secrets.token_hex(4)
        self.title = title
        self.lane = lane
        self.cancel = threading.Event()
        #: With the sentence that says how it ended.
        self.state: tuple[Progress, str | None] = (Progress.WAITING, None)
        self._step: tuple[str | None, int, int] = (None, 0, 0)

    @property
    def is_open(self) -> bool:
        return self.state[0] in (Progress.WAITING, Progress.RUNNING)

    def advance(self, phase: str, done: int, total: int) -> None:
        """Raises Fault once the job is cancelled."""
        if self.cancel.is_set():
            raise Fault("It was cancelled.")
        self._step = phase, done, total

    def as_json(self) -> Json:
        (state, text), (phase, done, total) = self.state, self._step
        named = {"id": self.id, "title": self.title, "lane": self.lane}
        return {**named, "state": state, "text": text, "phase": phase, "done": done, "total": total}


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lanes: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        #: Guards both of those.
        self._lock = threading.Lock()

    def start(
        self,
        title: str,
        lane: str,
        work: Callable[[Job], str],
        tidy: Callable[[], object] = lambda: None,
    ) -> Job:
        """The jobs of one lane take turns. `tidy` runs at the end, even if `work` never did.

        Raises Fault if too many are open.
        """
        job = Job(title, lane)
        with self._lock:
            ended = [each.id for each in self._jobs.values() if not each.is_open]
            if len(self._jobs) - len(ended) >= _MOST_OPEN:
                raise Fault("Carl has too much in hand: wait until some of it is done.")
            if len(self._jobs) >= _MOST_REMEMBERED:
                del self._jobs[ended[0]]
            self._jobs[job.id] = job
            arguments = job, self._lanes[lane], work, tidy
        threading.Thread(target=_run, args=arguments, name="web job", daemon=True).start()
        return job

    def all(self, lane: str | None = None) -> list[Job]:
        with self._lock:
            return [job for job in self._jobs.values() if lane in (None, job.lane)]

    def open(self, lane: str) -> list[Job]:
        return [job for job in self.all(lane) if job.is_open]

    def dismiss(self, job_id: str) -> bool:
        """Cancel an open job, or forget one that has ended."""
        with self._lock:
            if job := self._jobs.get(job_id):
                job.cancel.set()
                if not job.is_open:
                    del self._jobs[job_id]
            return job is not None

    def cancel_all(self) -> None:
        for job in self.all():
            job.cancel.set()


def _run(
    job: Job, lane: threading.Lock, work: Callable[[Job], str], tidy: Callable[[], object]
) -> None:
    ending: tuple[Progress, str | None] = (Progress.CANCELLED, None)
    try:
        while not job.cancel.is_set():
            if lane.acquire(timeout=_POLL_SECONDS):
                try:
                    job.state = Progress.RUNNING, None
                    ending = Progress.DONE, work(job)
                    break
                finally:
                    lane.release()
    except Exception as error:
        if job.cancel.is_set():
            pass
        elif isinstance(error, Mistake | Fault):
            ending = Progress.FAILED, str(error)
        else:
            log.exception("A job of the phone page failed")
            ending = Progress.FAILED, "Something went wrong: Carl's log has the cause."
    finally:
        # On a card that has turned read-only, the job must still end.
        with suppress(OSError):
            tidy()
        job.state = ending
