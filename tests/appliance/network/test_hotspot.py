import pytest

from carl_kiosk.appliance.network.hotspot import (
    HOST,
    OPEN_SECONDS,
    Close,
    Hotspot,
    Join,
    Open,
    Pair,
    Scan,
    Show,
    Stage,
)
from carl_kiosk.core.errors import Mistake

OWN, OTHER = Open("Carl-1234", "abcdefghjkmn"), Open("Carl-5678", "pqrstuvwxyza")
HOME = Join("Home", "open sesame")


@pytest.fixture
def hotspot():
    hotspot = Hotspot()
    assert hotspot.ask(0, OWN)[-1] == Scan()
    assert hotspot.scanned(0, is_online=False)[0] == OWN
    return hotspot


def test_a_network_that_comes_during_the_scan_needs_no_hotspot():
    hotspot = Hotspot()
    hotspot.ask(0, OWN)
    assert Scan() not in hotspot.ask(1, OTHER)
    assert hotspot.scanned(5, is_online=True) == [Close(), Pair()]


def test_it_closes_by_itself_once_it_is_no_longer_used(hotspot):
    hotspot.used(100)
    assert hotspot.tick(OPEN_SECONDS + 99, {HOST}) == []
    assert hotspot.tick(OPEN_SECONDS + 100, {HOST}) == [Close(), Show(None)]
    hotspot.ask(2 * OPEN_SECONDS, OTHER)
    assert hotspot.own == OTHER


def test_asking_again_shows_the_same_code_even_after_the_owner_chose_no_network(hotspot):
    assert hotspot.stay_alone(1) == [Pair(HOST)]
    (shown,) = hotspot.ask(2, OTHER)
    assert shown.invitation.url == "WIFI:T:WPA;S:Carl-1234;P:abcdefghjkmn;;"


def test_a_slow_refusal_still_brings_the_same_hotspot_back(hotspot):
    hotspot.choose(OPEN_SECONDS - 1, HOME)
    assert hotspot.tick(OPEN_SECONDS + 30, set()) == []
    with pytest.raises(Mistake, match="busy"):
        hotspot.choose(OPEN_SECONDS + 31, HOME)
    opened, shown = hotspot.refused(OPEN_SECONDS + 60, "Wrong.")
    assert (opened, shown.invitation.news) == (OWN, "Wrong.")
    assert hotspot.tick(OPEN_SECONDS + 120, {HOST}) == []


def test_a_refusal_opens_no_hotspot_that_nobody_asked_for():
    hotspot = Hotspot()
    hotspot.choose(0, HOME)
    assert [type(order) for order in hotspot.refused(9, "Wrong.")] == [Close, Show]
    assert (hotspot.stage, hotspot.trouble) == (Stage.IDLE, "Wrong.")


def test_a_cable_ends_it_with_the_code_for_pairing(hotspot):
    assert hotspot.tick(1, {HOST, "192.168.1.20"}) == [Close(), Pair()]


def test_the_screen_does_not_go_on_showing_a_hotspot_that_has_gone(hotspot):
    _, shown = hotspot.tick(1, set())
    assert (shown.invitation.url, hotspot.stage) == ("", Stage.IDLE)
