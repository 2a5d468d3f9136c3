"""Carl as a service, with things going wrong around it."""

import socket
import subprocess
import sys

import pytest

from carl_kiosk.config.saved import Saved, amend_saved, saved_path
from carl_kiosk.config.schema import Key
from tests.rigs.carl import Running
from tests.rigs.microphone import VirtualMicrophone
from tests.rigs.voice import moons_question, write_wav


@pytest.fixture
def systemd(tmp_path):
    """The socket on which systemd would listen. Its name is abstract, as a path may be too long."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
        line.bind("")
        line.settimeout(60)
        yield line


def as_service(line):
    return {"NOTIFY_SOCKET": "@" + line.getsockname()[1:].decode()}


def fault(running, words):
    while words not in running.next("fault")["text"]:
        pass


def test_every_microphone_fault_has_its_sentence_and_heals(tmp_path):
    question = write_wav(tmp_path / "q.wav", moons_question())

    def hears():
        microphone.wait_until_open()
        microphone.play(question)
        return "Mars" in running.next("heard")["text"]

    with VirtualMicrophone(48_000, 2, hiss=True) as microphone:
        microphone.unplug()
        with Running("--headless", env=microphone.env) as running:
            fault(running, "There is no microphone")
            running.wait_for_log("ready")
            microphone.replug()
            running.tap()
            assert hears()

            microphone.unplug()
            fault(running, "no microphone")
            microphone.replug()
            assert hears()

            microphone.stall()
            fault(running, "not responding")
            microphone.resume()
            assert hears()

            microphone.mute(True)
            fault(running, "muted")
            microphone.mute(False)
            assert hears()


def test_a_long_hold_asks_systemd_to_switch_off_and_a_refusal_is_shown(tmp_path, systemd):
    asked = tmp_path / "asked"
    systemctl = tmp_path / "systemctl"
    systemctl.write_text(f'#!/bin/sh\necho "$1" > {asked}\nexit 1\n')
    systemctl.chmod(0o755)
    env = {"PATH": str(tmp_path), "CARL_BUTTON_POWER_OFF_SECONDS": "3"} | as_service(systemd)
    with Running("--headless", env=env) as running:
        assert b"READY=1" in systemd.recv(99)
        assert systemd.recv(99) == b"WATCHDOG=1"
        running.send("press")
        fault(running, "could not switch the power off")
    assert asked.read_text() == "poweroff\n"


def test_a_service_waits_for_damaged_settings_to_be_mended(tmp_path, systemd):
    saved_path(tmp_path).write_text("{")
    env = {"CARL_STATE_DIR": str(tmp_path)} | as_service(systemd)
    with Running("--headless", env=env) as running:
        for _ in range(2):
            assert b"WATCHDOG=1" in systemd.recv(99)
        assert running.log.count("is damaged") == 1
        saved_path(tmp_path).unlink()
        running.wait_for_log("ready")


def test_the_first_frame_waits_for_no_heavy_library():
    code = "import sys, carl_kiosk.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "av", "onnxruntime", "ctranslate2", "requests", "gpiozero"} & set(loaded)


def test_saved_settings_apply_without_a_restart_and_listening_goes_on(tmp_path):
    question = write_wav(tmp_path / "q.wav", moons_question())
    with VirtualMicrophone(hiss=True) as microphone:
        env = {"CARL_STATE_DIR": str(tmp_path)} | microphone.env
        with Running("--headless", "--listen", env=env) as running:
            microphone.wait_until_open()
            microphone.play(question)
            assert running.next("verdict")["outcome"] == "answer"
            amend_saved(tmp_path, Saved({Key("carl", "manner"): "when_asked"}))
            running.wait_for_log("the settings have changed")
            microphone.wait_until_open()
            microphone.play(question)
            assert running.next("heard")["utterance"] == 2
            running.tap()
            microphone.wait_until_closed()
            assert "fact 2" not in running.log
