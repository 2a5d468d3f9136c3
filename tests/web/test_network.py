"""Wi-Fi and the clock from a phone, with stand-ins for NetworkManager and systemd."""

import logging
import os
import re
import time
from contextlib import closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from carl_kiosk.appliance import systemd
from carl_kiosk.appliance.network import whereabouts, worker
from carl_kiosk.config import clock
from carl_kiosk.core.events import PairingWanted
from carl_kiosk.web import page
from carl_kiosk.web.address import Address
from carl_kiosk.web.pairings import Scope
from tests.rigs.network_manager import ENTERPRISE, WPA3, NetworkManager, Router
from tests.rigs.phone import Phone, chromium
from tests.rigs.served import Client, Served, until

HOME, PASSWORD = ' <b>Our</b> "home";{0} ', " it's $(open) \\sesame "
ROUTERS = [
    Router(HOME.encode(), PASSWORD),
    Router(HOME.encode(), PASSWORD, strength=20),
    Router(b"Caf\xe9", flags=0, strength=50),
    Router(b"New", "three is safer", WPA3, strength=30),
    Router(b"Office", flags=ENTERPRISE, strength=10),
    Router(b"Attic", "out of sight", is_hidden=True),
]
APPLE = {"headers": {"Host": "captive.apple.com"}, "allow_redirects": False}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def pi(tmp_path, tmp_path_factory, monkeypatch):
    calls = tmp_path / "calls"
    calls.touch()
    for name in ("systemctl", "timedatectl"):
        (tmp_path / name).write_text(f'#!/bin/sh\nshift $(($# - 1))\necho "$1" >>{calls}\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(systemd, "is_appliance", lambda: True)
    monkeypatch.setattr(whereabouts, "_ROOT", tmp_path)
    monkeypatch.setattr(worker, "_REPLY_SECONDS", 0)
    monkeypatch.setattr(worker, "_TICK_SECONDS", 0.1)
    # The page stays on loopback, where it counts as being on every address.
    monkeypatch.setattr(Address, "is_everywhere", property(lambda each: each.is_loopback))
    monkeypatch.setattr("carl_kiosk.web.address._home_address", lambda: None)
    monkeypatch.setattr(page, "_PORTAL", Address("127.0.0.1", 0))
    with NetworkManager(tmp_path_factory.mktemp("bus"), ROUTERS) as system:
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", system.address)
        with Served(tmp_path) as carl:
            assert carl.port
            yield SimpleNamespace(system=system, carl=carl, calls=lambda: calls.read_text().split())


def shown(pi, pattern):
    def found():
        invitation = pi.carl.bridge.scene.invitation
        text = invitation and " ".join((invitation.url, invitation.news or "", *invitation.lines))
        return text and re.search(pattern, text)

    return until(found, 30)


def open_hotspot(pi):
    """A phone that has scanned the code."""
    pi.carl.bridge.post(PairingWanted())
    assert shown(pi, r"^WIFI:T:WPA;S:(.+);P:(.{12});; ").groups() == pi.system.hotspot
    return Client(until(lambda: pi.carl.page._portal, 30).address.port)


def join(client, name, password=""):
    reply = client.post("/page/network/join", json={"name": name, "password": password})
    assert reply.status_code == 202, reply.text
    until(lambda: client.get("/page/network").json()["stage"] != "joining", 30)
    return client.get("/page/network").json()


def test_a_phone_sets_up_a_new_carl_at_the_second_try(pi, browser, caplog):
    caplog.set_level(logging.DEBUG)
    portal, hotspot = open_hotspot(pi), pi.system.hotspot
    assert portal.get("/hotspot-detect.html", **APPLE).headers["Location"] == "http://192.0.2.1/"
    phone = Phone(browser, timezone_id="Asia/Calcutta")
    with closing(phone.context):
        phone.page.goto(portal.url)
        expect(phone.page.get_by_label("Country")).to_have_value("IN")
        expect(phone.page.get_by_label("Office")).to_be_disabled()
        phone.page.get_by_label(HOME.strip()).tap()
        phone.page.get_by_label("Wi-Fi password").fill("wrong password")
        phone.button("Join").tap()
        expect(phone.page.get_by_text(f"The password for {HOME} was wrong.")).to_be_visible()
        shown(pi, "^WIFI:.* was wrong")
        assert (pi.system.hotspot, pi.system.on_the_card()) == (hotspot, set())

        phone.page.get_by_label("Wi-Fi password").fill(PASSWORD)
        phone.button("Join").tap()
        code = shown(pi, r"/pair#(\S+) Carl is on ")[1]
        assert phone.errors == []
    assert pi.carl.client(None).post("/pair", json={"code": code}).ok
    assert (pi.system.hotspot, pi.system.on_the_card()) == (None, {(HOME.encode(), PASSWORD)})
    until(lambda: not pi.carl.page._portal)

    (seconds,) = re.findall(r"carl-clock@(\d+)\.service", " ".join(pi.calls()))
    assert abs(int(seconds) - time.time()) < 240
    assert {"carl-portal.socket", "Asia/Kolkata", "carl-country@IN.service"} < set(pi.calls())
    assert not re.search(f"sesame|wrong password|{hotspot[1]}", caplog.text)


def test_the_whole_page_over_the_hotspot_alone(pi):
    portal = open_hotspot(pi)
    for path in ("/page/settings", "/api/history", "/page/pairings"):
        assert portal.get(path, allow_redirects=False).headers["Location"] == "/"
    foreign = {"Origin": "http://example.com"}
    assert portal.post("/page/network/alone", headers=foreign).status_code == 403
    assert portal.post("/page/network/alone").ok
    shown(pi, rf"^https://192\.0\.2\.1:{pi.carl.port}/pair#")
    assert "Success" in portal.get("/hotspot-detect.html", **APPLE).text
    assert portal.get("/generate_204", **APPLE).status_code == 204

    pi.system.cable = "192.168.1.21"
    until(lambda: not pi.system.profiles)


@pytest.mark.parametrize("has_manager", [True, False])
def test_with_a_cable_or_no_network_manager_pairing_is_as_ever(pi, monkeypatch, has_manager):
    if has_manager:
        pi.system.cable = "192.168.1.21"
    else:
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"{pi.system.address}-gone")
    pi.carl.bridge.post(PairingWanted())
    shown(pi, "/pair#")
    assert (pi.system.profiles, pi.calls()) == ({}, [])


def test_networks_are_changed_later_and_a_slip_loses_none(pi, browser):
    owner = pi.carl.client()
    nearby = owner.post("/page/network/scan").json()["nearby"]
    assert [each["name"] for each in nearby] == [HOME, "Caf\ufffd", "New", "Office"]
    assert join(owner, HOME, PASSWORD)["current"] == HOME
    for name, trouble in ((HOME, "was wrong"), ("Nowhere", "could not find Nowhere")):
        state = join(owner, name, "wrong password")
        assert (trouble in state["trouble"], state["current"]) == (True, HOME)
        assert pi.system.on_the_card() == {(HOME.encode(), PASSWORD)}
    others = [("Caf\ufffd", ""), ("New", "three is safer"), ("Attic", "out of sight")]
    for name, password in [*others, (HOME, PASSWORD.replace("'", "’"))]:
        assert join(owner, name, password)["current"] == name
    assert len(pi.system.saved) == 4

    phone = Phone(browser)
    with closing(phone.context):
        phone.page.goto(f"{owner.url}/pair#{pi.carl.pairings.invite()}")
        phone.button("Pair this phone").tap()
        group = phone.group("Wi-Fi and clock")
        expect(group).to_contain_text(f"Carl is on {HOME}.")
        phone.button("Forget: Attic").tap()
        phone.confirm("Forget")
        expect(group).not_to_contain_text("Attic")
        expect(group.get_by_label("Country").locator(":checked")).to_have_text("Not chosen")
        group.get_by_label("Country").select_option("DE")
        until(lambda: "carl-country@DE.service" in pi.calls())
        assert phone.errors == []
    assert len(pi.system.saved) == 3


def test_bad_input_is_refused_and_changes_nothing(pi):
    owner = pi.carl.client()
    owner.post("/page/network/scan")
    for asked in (
        {},
        {"name": 7},
        {"name": "é" * 17},
        {"name": "Office", "password": PASSWORD},
        {"name": HOME},
        {"name": HOME, "password": "x" * 64},
        {"name": HOME, "password": "open\nsesame"},
        {"name": HOME, "password": PASSWORD, "country": "XX"},
    ):
        assert owner.post("/page/network/join", json=asked).status_code == 400, asked
    times = ({"time": each} for each in (0, True, "now", 1e18, 1e9))
    for asked in (*times, {"zone": "../../etc/passwd"}, {"zone": "--help"}, {"country": "gb"}):
        assert owner.patch("/page/clock", json=asked).status_code == 400, asked
    assert owner.post("/page/network/alone").status_code == 400
    assert owner.post("/page/network/forget", json={"name": HOME}).status_code == 404
    assert pi.carl.client(Scope.SCRIPT).get("/page/network").status_code == 403
    assert (pi.system.profiles, pi.calls()) == ({}, [])


def test_a_pi_believes_a_clock_that_a_phone_has_set(tmp_path, monkeypatch):
    for name in ("_TIMESYNC", "_BOARD"):
        monkeypatch.setattr(clock, name, tmp_path)
    monkeypatch.setattr(clock, "_SET_BY_PHONE", tmp_path / "set")
    assert clock.now() is None
    (tmp_path / "set").touch()
    assert clock.now()
