"""The window on SDL's dummy driver, where its pixels and its event queue are within reach."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import Lifted, Quit, Touched
from carl_kiosk.core.scene import Choice, Scene, State
from carl_kiosk.screen.look import AMBER, FAINT, GREEN, GROUND, INK, QUIET, TEAL
from carl_kiosk.screen.painter import Painter
from carl_kiosk.screen.typeface import Typeface
from carl_kiosk.screen.window import Window
from tests.screen.samples import MARS, scenes, screen_sizes

ROTATIONS = [0, 90, 180, 270]


@pytest.fixture(autouse=True, scope="module")
def _dummy_driver():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SDL_VIDEODRIVER", "dummy")
        yield


def window(rotation=0, margin_percent=0, **more):
    return closing(
        Window(
            fullscreen=False, rotation=rotation, margin_percent=margin_percent, font=None, **more
        )
    )


def rows():
    return pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)


@pytest.mark.parametrize("rotation", ROTATIONS)
@pytest.mark.parametrize(("size", "zoom"), [((800, 480), 1), ((3840, 2160), 2)])
def test_the_picture_turns_clockwise_and_so_does_a_repainted_strip(rotation, size, zoom):
    scene = Scene(State.LISTENING, level=6, banner=MARS)
    with window(rotation) as screen:
        pygame.display.set_mode(size)
        screen.show(replace(scene, level=0), 0)
        screen.show(scene, 0)
        upright = np.rot90(rows()[::zoom, ::zoom], rotation // 90)
    painter = Painter(upright.shape[1::-1], Typeface())
    painter.paint(scene, 0)
    assert np.array_equal(upright, pygame.surfarray.array3d(painter.canvas).swapaxes(0, 1))


@settings(max_examples=40)
@given(screen_sizes, st.sampled_from(ROTATIONS), st.integers(0, 20), scenes, st.floats(0, 1e6))
def test_only_the_bar_touches_the_margin(size, rotation, margin_percent, scene, now):
    with window(rotation, margin_percent) as screen:
        pygame.display.set_mode(size)
        screen.show(replace(scene, banner=None), now)
        screen.show(replace(scene, opacity=1, unread=None), now)
        pixels = np.rot90(rows(), rotation // 90)
    top, left = (round(side * (margin_percent / 100)) for side in pixels.shape[:2])
    for band in (pixels[: top + 3], pixels[-top - 3 :], pixels[:, :left], pixels[:, -left - 3 :]):
        assert (band == GROUND).all()
    assert set(map(tuple, pixels[:, left])) <= {GROUND, GREEN, TEAL, QUIET}


CLICK = pygame.Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, touch=False, pos=(9, 9))
TOUCH_AS_CLICK = pygame.Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, touch=True)
WHEEL = pygame.Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_WHEELUP, touch=False)


def finger(kind, number=1, x=0.5, y=0.5):
    return pygame.Event(kind, finger_id=number, x=x, y=y)


FINGER = finger(pygame.FINGERDOWN)
SECOND_FINGER = [finger(pygame.FINGERDOWN, 2), finger(pygame.FINGERUP, 2)]


@pytest.mark.parametrize(
    ("posted", "events"),
    [
        ([CLICK], [Touched()]),
        ([TOUCH_AS_CLICK, FINGER], [Touched()]),
        ([FINGER, *SECOND_FINGER], [Touched()]),
        ([FINGER, *SECOND_FINGER, finger(pygame.FINGERUP)], [Touched(), Lifted()]),
        ([WHEEL, pygame.Event(pygame.KEYDOWN, key=pygame.K_a)], []),
        ([pygame.Event(pygame.QUIT)], [Quit()]),
    ],
)
def test_inputs(posted, events):
    with window() as screen:
        for event in posted:
            pygame.event.post(event)
        assert screen.inputs() == events


@pytest.mark.parametrize("rotation", ROTATIONS)
@pytest.mark.parametrize(
    ("size", "both_sides", "margin"),
    [((480, 320), False, 0), ((801, 481), True, 5), ((2600, 700), False, 5)],
)
def test_a_finger_gets_the_target_that_is_drawn_under_it(rotation, size, both_sides, margin):
    fills = {Choice.PAIR: INK, Choice.SHUT_DOWN: AMBER, Choice.CANCEL: FAINT}
    with window(rotation, margin, both_sides=both_sides) as screen:
        pygame.display.set_mode(size)
        screen.show(Scene(State.PAUSED, menu=tuple(Choice)), 0)
        pixels, felt = rows(), {choice: [] for choice in (*Choice, None)}
        for y in range(0, size[1], size[1] // 20):
            for x in range(0, size[0], size[0] // 20):
                pygame.event.post(pygame.Event(CLICK.type, CLICK.dict, pos=(x, y)))
                felt[screen.inputs()[0].choice].append((x, y))
        for choice, fill in fills.items():
            assert len(felt[choice]) > 40, "each target covers a tenth of the screen"
            assert np.mean([tuple(pixels[y, x]) == fill for x, y in felt[choice]]) > 0.7
        assert not any(tuple(pixels[y, x]) == AMBER for x, y in felt[None])
        x, y = felt[Choice.SHUT_DOWN][len(felt[Choice.SHUT_DOWN]) // 2]
        pygame.event.post(finger(pygame.FINGERDOWN, x=(x + 0.5) / size[0], y=(y + 0.5) / size[1]))
        assert screen.inputs() == [Touched(Choice.SHUT_DOWN)]


def test_the_display_is_left_alone_until_it_is_exposed():
    with window() as screen:
        screen.inputs()
        screen.show(Scene(), 0)
        painted = rows()
        pygame.display.get_surface().fill("red")
        screen.show(Scene(), 1)
        assert (rows() == (255, 0, 0)).all()

        pygame.event.post(pygame.Event(pygame.WINDOWEXPOSED))
        screen.inputs()
        screen.show(Scene(), 2)
        assert np.array_equal(rows(), painted)


def test_a_driver_that_fails_is_a_fault(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "slate")
    with pytest.raises(Fault, match="slate not available"):
        window()


@pytest.mark.parametrize("rotation", ROTATIONS)
@pytest.mark.parametrize(("size", "zoom"), [((800, 480), 1), ((801, 481), 1), ((3840, 2160), 2)])
def test_both_sides_read_the_same_picture_each_on_the_near_half(rotation, size, zoom):
    scene = Scene(State.LISTENING, level=6, banner=MARS, notice="The network is down.")
    with window(rotation, both_sides=True) as screen:
        pygame.display.set_mode(size)
        screen.show(replace(scene, level=0), 0)
        screen.show(scene, 0)
        seen = np.rot90(rows()[::zoom, ::zoom], rotation // 90)
    height, width = len(seen) // 2, seen.shape[1]
    painter = Painter((width, height), Typeface())
    painter.paint(scene, 0)
    expected = pygame.surfarray.array3d(painter.canvas).swapaxes(0, 1)
    assert np.array_equal(seen[-height:], expected)
    assert np.array_equal(np.rot90(seen, 2)[-height:], expected)
