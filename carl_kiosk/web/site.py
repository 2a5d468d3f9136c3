"""All that the routes may reach."""

import threading
from collections.abc import Callable

from carl_kiosk.appliance.network.worker import Network
from carl_kiosk.config.saved import Saved, read_saved
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.scene import LEVEL_STEPS, State
from carl_kiosk.history import History
from carl_kiosk.providers.registry import engines
from carl_kiosk.web.address import Address
from carl_kiosk.web.bridge import Bridge
from carl_kiosk.web.feed import Feed
from carl_kiosk.web.jobs import Jobs
from carl_kiosk.web.limits import Seats, Strikes
from carl_kiosk.web.pairings import Pairings
from carl_kiosk.web.story import Json


class Site:
    def __init__(
        self,
        bridge: Bridge,
        feed: Feed,
        settle: Callable[[Saved], Settings],
        privacy: Callable[[Settings], str],
    ) -> None:
        self.bridge = bridge
        self.feed = feed
        self.settle = settle
        self.state_dir = bridge.settings.state_dir
        self.pairings = Pairings(self.state_dir)
        self.jobs = Jobs()
        self.strikes = Strikes(most=20, seconds=60)
        self.streams = Seats(most=16, most_each=6)
        #: For the requests that wait on the kiosk or on a service.
        self.waits = Seats(most=8, most_each=4)
        #: Held while a saved file is read, changed and written back.
        self.saving = threading.Lock()
        #: Held while the room is measured.
        self.measuring = threading.Lock()
        self.has_measured_enough = threading.Event()
        #: How many requests have changed something.
        self.changes = 0
        self.address: Address | None = None
        #: None off the appliance.
        self.network: Network | None = None
        self._privacy = privacy
        self._privacy_of: tuple[Settings | None, str] = (None, "")

    @property
    def revision(self) -> tuple[int, int]:
        """When it moves, what a phone has fetched may be out of date."""
        return self.changes, self.bridge.reloads

    def in_force(self) -> Settings:
        """Read afresh, since the kiosk takes a moment to follow a change."""
        return self.settle(read_saved(self.state_dir))

    def history(self) -> History:
        return History.open(self.bridge.settings)

    def state(self) -> Json:
        settings, scene = self.bridge.settings, self.bridge.scene
        known, privacy = self._privacy_of
        if known is not settings:
            privacy = self._privacy(settings)
            self._privacy_of = settings, privacy
        banner = scene.banner
        return {
            "state": scene.state.name.lower(),
            "listening": scene.state is State.LISTENING,
            "mode": settings.carl.mode,
            "level": scene.level / LEVEL_STEPS,
            "leaving": scene.leaving.name.lower(),
            "cents": scene.cents,
            "notice": scene.notice,
            "urgent": scene.urgent,
            "banner": banner and {"kind": banner.kind, "form": banner.form, "text": banner.text},
            "engines": engines(settings),
            "privacy": privacy,
        }
