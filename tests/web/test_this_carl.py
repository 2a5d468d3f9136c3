"""The LED, a USB disk and giving Carl away, from the phone."""

import pytest
from playwright.sync_api import expect

from carl_kiosk.appliance import systemd
from carl_kiosk.knowledge.library.catalogue import Catalogue
from tests.rigs.disks import UUID, System, drive, part
from tests.rigs.kiwix import publish, small_wikipedia
from tests.rigs.phone import Phone, chromium
from tests.rigs.served import Served, until
from tests.rigs.web import Site

MARKUP = "<b>Gran's"


@pytest.fixture
def system(tmp_path, monkeypatch):
    monkeypatch.setattr(systemd, "is_appliance", lambda: True)
    system = System(tmp_path, monkeypatch)
    system.plug(drive(part(label=MARKUP)))
    return system


@pytest.fixture
def kiwix():
    with Site() as site:
        yield site


@pytest.fixture
def carl(tmp_path, kiwix):
    with Served(tmp_path, CARL_KIWIX_CATALOGUE_URL=kiwix.url) as served:
        yield served


def test_an_owner_fits_an_led_uses_a_disk_and_gives_carl_away(carl, system):
    zim = small_wikipedia(system.contents)
    zim.with_name(f"._{zim.name}").write_text("a Mac's twin")
    owner = carl.client()
    with chromium() as browser:
        phone = Phone(browser, extra_http_headers={"Authorization": owner.headers["Authorization"]})
        phone.page.goto(owner.url)
        light = phone.group("Button and light").get_by_label("The light (LED)", exact=True)
        light.select_option(label="Pin 13 (GPIO 27), the usual")
        until(lambda: carl.load().button.led_pin == 27)

        group = phone.group("USB disk")
        phone.button(f"Use: {MARKUP}").tap()
        expect(group).to_contain_text("From this disk Carl reads")
        expect(group).not_to_contain_text("._")
        phone.button("Stop using the disk").tap()
        phone.confirm("Stop using it")
        expect(group).to_contain_text("Choose a disk")
        assert zim.exists()
        assert not Catalogue(carl.state_dir).entries()

        phone.group("Give Carl away")
        phone.button("Erase everything…").tap()
        expect(phone.page.get_by_role("dialog")).to_contain_text("every paired phone")
        assert not any("reset" in call for call in system.calls)
        phone.confirm("Erase everything")
        expect(phone.page.get_by_role("dialog")).to_contain_text("Leave Carl switched on")
        assert system.calls[-1] == "start --no-ask-password --no-block carl-reset.service"
        assert phone.errors == []


def test_wikipedia_goes_to_the_disk_and_never_to_the_card_instead(carl, system, kiwix, tmp_path):
    def downloaded():
        owner.post("/page/knowledge/wikipedia", json={"edition": "top-leads"})
        return until(lambda: owner.get("/page/knowledge").json()["jobs"][-1]["text"])

    owner = carl.client()
    publish(kiwix, small_wikipedia(tmp_path).read_bytes())
    owner.put("/page/disk", json={"id": UUID})
    assert downloaded().startswith("Added")
    assert len(list(system.place.glob("carl/*.zim"))) == 1

    system.pull()
    assert "USB disk is unplugged" in downloaded()
    assert not list(carl.state_dir.glob("zim/*"))
    assert owner.get("/page/disk").json().items() >= {"chosen": True, "free_bytes": None}.items()


def test_what_cannot_be_used_is_named(carl, system):
    owner = carl.client()
    for wanted in ("", "none", "AAAA-0000", "../x"):
        assert owner.put("/page/disk", json={"id": wanted}).status_code == 404
    assert system.calls == []

    (system.contents / "half.zim").write_text("cut short")
    (refused,) = owner.put("/page/disk", json={"id": UUID}).json()["refused"]
    assert "half.zim" in refused
    system.refuse()
    assert "Shut Carl down" in owner.delete("/page/disk").json()["error"]


def test_off_the_appliance_there_is_no_disk_or_reset(carl):
    owner = carl.client()
    assert owner.get("/page/disk").status_code == 404
    assert owner.post("/page/reset?confirmed").status_code == 404
