"""The real `carl run`, and an owner at its page."""

import json
import subprocess
from contextlib import contextmanager

from carl_kiosk.web.address import read_note
from carl_kiosk.web.pairings import Pairings, Scope
from tests.rigs.carl import Running, carl
from tests.rigs.served import Client, until


class Owner:
    """One state folder, which outlasts each Carl that is run on it."""

    def __init__(self, state_dir, **env):
        self.state_dir = state_dir
        self.env = {"CARL_STATE_DIR": str(state_dir), "CARL_WEB_PORT": "0"} | env
        self._token = Pairings(state_dir).issue("Test", Scope.OWNER)[1]

    @contextmanager
    def running(self, *arguments):
        with Running("--headless", *arguments, env=self.env) as self.carl:
            self.carl.wait_for_log("the phone page is at")
            self.page = Client(until(lambda: read_note(self.state_dir)).port, self._token)
            self.wait_until_ready()
            yield self
            self.carl.process.terminate()
            self.carl.process.wait(30)

    def wait_until_ready(self):
        until(lambda: self.state["state"] != "starting", 120)

    @property
    def state(self):
        return self.page.get("/api/state").json()

    def ask(self, text):
        return self.page.ask(text).json()

    def says(self, text):
        return self.ask(text)["text"]

    def history(self, count=None):
        """The facts, once there are so many."""

        def facts():
            return self.page.get("/api/history").json()["facts"]

        if count is not None:
            until(lambda: len(facts()) == count, 30)
        return facts()

    def cards(self):
        return self.wait_for_cards_without("\0")

    def wait_for_cards_without(self, word):
        # A stream that was closed keeps its seat until Carl next writes to it.
        until(lambda: self.page.head("/page/feed").ok, 30)
        with self.page.events("/page/feed") as events:
            lists = (data for name, data in events if name == "banners")
            return next(cards for cards in lists if word not in json.dumps(cards))

    def command(self, *arguments):
        return carl(*arguments, "--offline", env=self.env)

    def holds(self, word):
        """Whether the word is on the screen, on a phone, or comes back with "again"."""
        return word in json.dumps([self.state, self.cards(), self.says("again")])


@contextmanager
def small_card(folder):
    """A file system of one megabyte, or None if this user may not mount one."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=1m", "none", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        yield None
        return
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
