"""Carl whole: real sound device, real models, real pixels."""

import signal

import numpy as np
import pygame

from carl_kiosk.core.facts import Source
from carl_kiosk.core.scene import Banner, BannerKind, Scene, State
from carl_kiosk.screen.look import GREEN, GROUND
from carl_kiosk.screen.painter import Painter
from carl_kiosk.screen.typeface import Typeface
from tests.rigs.carl import Running, carl, only
from tests.rigs.display import Display
from tests.rigs.microphone import VirtualMicrophone
from tests.rigs.voice import moons_question, write_wav

SIZE = (800, 480)


def on(display):
    return {"DISPLAY": display.name, "SDL_VIDEODRIVER": "x11"}


def has_banner(picture):
    return picture.getpixel((1, SIZE[1] // 2)) == GREEN


def drawn(text, sources):
    """What the screen would be with exactly this answer on it."""
    painter = Painter(SIZE, Typeface(None))
    banner = Banner(1, BannerKind.ANSWER, text, tuple(Source(**source) for source in sources))
    painter.paint(Scene(State.LISTENING, banner=banner), 0)
    return pygame.surfarray.array3d(painter.canvas).swapaxes(0, 1)


def words_of(pixels):
    """The lettering between the bar and the strip, wherever it has drifted to."""
    stage = pixels[: SIZE[1] * 5 // 6, SIZE[0] // 40 :]
    rows, columns = np.nonzero((stage != GROUND).any(axis=2))
    return stage[rows.min() : rows.max(), columns.min() : columns.max()]


def test_a_spoken_question_becomes_a_banner_on_the_screen(tmp_path):
    question = write_wav(tmp_path / "q.wav", moons_question())
    with (
        Display(SIZE) as display,
        VirtualMicrophone(48_000, 2, hiss=True) as microphone,
        Running("--input", microphone.name, env=on(display) | microphone.env) as running,
    ):
        display.wait_for(lambda picture: len(picture.getcolors(99_999)) > 1)
        running.wait_for_log("ready")
        assert not microphone.is_open()
        assert not running.is_lit()

        running.tap()
        microphone.wait_until_open()
        assert running.is_lit()
        microphone.play(question)
        banner = running.next("banner")
        assert banner["text"] == "Mars has two moons."
        assert banner["latency_s"] > 0
        seen = np.asarray(display.wait_for(has_banner))
        assert np.array_equal(words_of(seen), words_of(drawn(banner["text"], banner["sources"])))

        display.press("space")
        microphone.wait_until_closed()
        display.wait_for(lambda picture: not has_banner(picture))
        assert not running.is_lit()

        running.process.send_signal(signal.SIGTERM)
        assert running.process.wait(20) == 0


def test_the_demo_answers_a_question_corrects_a_claim_and_leaves_the_rest_alone():
    done = carl("demo", "--json", "--offline")
    assert done.returncode == 0
    banners = [(event["kind"], event["text"]) for event in only(done.events, "banner")]
    assert banners == [
        ("answer", "Mars has two moons."),
        ("correction", "The capital of Australia is Canberra."),
    ]
    assert "correct" in [event["outcome"] for event in only(done.events, "verdict")]
    assert len(only(done.events, "heard")) > len(only(done.events, "spotted"))


def test_a_misspelt_microphone_is_refused_with_the_names_of_the_others():
    with VirtualMicrophone() as microphone:
        done = carl("run", "--headless", "--input", "tablmic", env=microphone.env)
    assert done.returncode == 2
    assert microphone.name in done.stderr
