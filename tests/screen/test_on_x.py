"""The real window, in a process of its own, on a virtual X display."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from carl_kiosk.screen.look import GREEN, GROUND, INK
from tests.rigs.display import Display


@contextmanager
def kiosk(env, *flags):
    with subprocess.Popen(
        [sys.executable, "-m", "tests.screen.kiosk", *flags],
        cwd=Path(__file__).parents[2],
        env={name: value for name, value in env.items() if not name.startswith("PYGAME_")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def fills(size):
    """Whether a screenshot has the banner in a window of this size, at the top left."""

    def looks_right(picture):
        width, height = size
        return (
            picture.getpixel((1, height // 2)) == GREEN
            and picture.getpixel((width - 1, height - 1)) == GROUND
            and (np.asarray(picture)[::4, ::4] == INK).all(axis=2).sum() > width * height / 2000
        )

    return looks_right


@pytest.mark.parametrize(("size", "key"), [((480, 320), "q"), ((3840, 2160), "Escape")])
def test_fullscreen_shows_the_banner_and_takes_keys_and_clicks(size, key):
    with Display(size) as display, kiosk(display.env) as process:
        display.wait_for(fills(size))
        display.press("space")
        display.click()
        display.press(key)
        output, _ = process.communicate(timeout=30)
    assert output.split() == ["Pressed()", "Touched(choice=None)", "Lifted(choice=None)", "Quit()"]
    assert process.returncode == 0


def test_a_window_refits_when_resized_and_leaves_signals_alone():
    with Display((1280, 720)) as display, kiosk(display.env, "--windowed") as process:
        display.wait_for(lambda picture: picture.getpixel((640, 100)) == GROUND)
        any_window = ("search", "--onlyvisible", "--class", ".")
        display.xdotool(*any_window, "windowmove", "%@", 0, 0, "windowsize", "%@", 1280, 720)
        display.wait_for(fills(display.size))
        process.terminate()
        assert process.wait(timeout=30) == -signal.SIGTERM


@pytest.mark.skipif(Path("/dev/dri").exists(), reason="SDL would find this machine's own screen")
def test_no_display_is_a_fault():
    with kiosk({"PATH": os.environ["PATH"]}) as process:
        output, errors = process.communicate(timeout=30)
    assert output == ""
    assert "Fault: Carl cannot open a screen: no display is connected." in errors
