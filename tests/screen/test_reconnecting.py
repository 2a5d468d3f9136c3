"""Real windows on SDL's dummy driver, behind connectors that the test plugs and unplugs."""

import os
from contextlib import closing
from unittest import mock

import pygame
import pytest

from carl_kiosk.app import first_frame
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import Pressed
from carl_kiosk.core.scene import Scene, State
from carl_kiosk.screen.drm import Connector
from carl_kiosk.screen.look import GREEN
from carl_kiosk.screen.reconnecting import POLL_SECONDS, RETRY_SECONDS, ReconnectingScreen
from carl_kiosk.screen.window import Window
from tests.screen.samples import MARS

EMPTY = Connector("HDMI-A-1", 1, False)
PLUGGED = Connector("HDMI-A-1", 1, True)


class Pi:
    def __init__(self):
        self.connectors = [PLUGGED]
        self.driver = "dummy"
        self.font = None
        self.cards_tried = []
        self.now = 0.0
        self.screen = ReconnectingScreen(self._open, lambda: self.connectors)

    def _open(self):
        self.cards_tried.append(os.environ.get("SDL_KMSDRM_DEVICE_INDEX"))
        os.environ["SDL_VIDEODRIVER"] = self.driver
        return Window(fullscreen=False, rotation=0, margin_percent=0, font=self.font)

    def after(self, seconds):
        self.now += seconds
        self.screen.show(Scene(State.LISTENING, banner=MARS), self.now)
        return self.screen.trouble


def banner_shows():
    display = pygame.display.get_surface()
    return display is not None and display.get_at((0, display.height // 2))[:3] == GREEN


@pytest.fixture(autouse=True)
def _environment():
    with mock.patch.dict(os.environ, SDL_VIDEODRIVER="kmsdrm"):
        for name in ("NOTIFY_SOCKET", "SDL_KMSDRM_DEVICE_INDEX"):
            os.environ.pop(name, None)
        yield


@pytest.fixture
def pi():
    pi = Pi()
    with closing(pi.screen):
        yield pi


def test_a_late_driver_and_then_a_late_screen(pi):
    pi.connectors = []
    assert pi.after(0) == "The graphics driver has not loaded."
    pi.connectors = [EMPTY]
    assert pi.after(POLL_SECONDS) == "No screen is connected."
    assert (pi.screen.inputs(), pi.screen.moving, pi.cards_tried) == ([], False, [])
    pi.connectors = [PLUGGED]
    assert pi.after(POLL_SECONDS) is None
    assert banner_shows()


def test_a_screen_that_is_replugged_gets_a_new_display_on_its_own_card(pi):
    assert (pi.after(0), pi.after(60)) == (None, None)
    pi.connectors = [EMPTY]
    assert pi.after(POLL_SECONDS) == "No screen is connected."
    pi.connectors = [EMPTY, Connector("DSI-1", 2, True)]
    assert pi.after(POLL_SECONDS) is None
    assert pi.cards_tried == ["1", "2"]
    assert banner_shows()
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_SPACE))
    assert pi.screen.inputs() == [Pressed()]


def test_a_display_that_will_not_open_is_retried_at_intervals_and_logged_once(pi, caplog):
    caplog.set_level("DEBUG", "carl_kiosk")
    pi.driver = "slate"
    for _ in range(16):
        assert "slate not available" in pi.after(RETRY_SECONDS / 8)
    assert len(pi.cards_tried) == 2
    assert caplog.text.count("keeps trying") == 1
    pi.driver = "dummy"
    assert pi.after(RETRY_SECONDS) is None


def test_an_error_in_mid_frame_heals(pi):
    with mock.patch("pygame.display.flip", side_effect=pygame.error("no page flip")):
        assert pi.after(0) == "The screen failed: no page flip."
    assert pi.after(RETRY_SECONDS) is None
    assert banner_shows()


def test_an_error_in_reading_inputs_heals(pi):
    pi.after(0)
    pygame.display.quit()
    assert pi.screen.inputs() == []
    assert pi.screen.trouble
    assert pi.after(RETRY_SECONDS) is None


def test_a_card_that_the_owner_named_is_kept():
    os.environ["SDL_KMSDRM_DEVICE_INDEX"] = "7"
    pi = Pi()
    with closing(pi.screen):
        pi.after(0)
    assert pi.cards_tried == ["7"]


def test_under_a_desktop_the_connectors_do_not_matter():
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pi = Pi()
    pi.connectors = []
    with closing(pi.screen):
        assert (pi.after(0), pi.after(60)) == (None, None)


def test_only_a_service_waits_for_its_screen():
    os.environ["SDL_VIDEODRIVER"] = "slate"
    with pytest.raises(Fault):
        first_frame.window(Settings(), fullscreen=True)
    os.environ["NOTIFY_SOCKET"] = "unused"
    with closing(first_frame.window(Settings(), fullscreen=True)) as screen:
        screen.show(Scene(), 0)
        assert "slate not available" in screen.trouble


def test_a_replugged_screen_does_not_say_that_it_is_missing(pi):
    def pixels(scene, now):
        pi.screen.show(scene, now)
        return pygame.image.tobytes(pygame.display.get_surface(), "RGB")

    pi.connectors = [EMPTY]
    missing = Scene(State.PAUSED, notice=pi.after(0), urgent=True)
    pi.connectors = [PLUGGED]
    assert pixels(missing, POLL_SECONDS) == pixels(Scene(State.PAUSED), POLL_SECONDS)


def test_a_font_that_cannot_be_read_does_not_end_carl(pi, tmp_path):
    pi.font = tmp_path / "font.ttf"
    pi.font.write_text("not a font")
    assert "is not a font" in pi.after(0)
