"""The screen: from a scene to pixels, and from a key or a tap to an event.

The "stage" is the area above the status strip, where banners and other views are drawn.
"""

import os
from typing import Protocol

from carl_kiosk.core.events import Event
from carl_kiosk.core.scene import Scene

# pygame greets on stdout, which carries JSON. This runs before any module here imports it.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


class Screen(Protocol):
    """Only the main thread may use a screen."""

    def show(self, scene: Scene, now: float) -> None:
        """Make the screen look like this. Costs next to nothing if it already does."""

    @property
    def moving(self) -> bool:
        """Whether an animation is under way, and `show` should be called again soon."""

    @property
    def trouble(self) -> str | None:
        """The plain sentence for why nobody can see the screen now. None when all is well."""

    def inputs(self) -> list[Event]:
        """What people did since the last call: taps and keys."""

    def close(self) -> None: ...
