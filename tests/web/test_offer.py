"""The phone's offer of Wikipedia, against a loopback Kiwix."""

import shutil
import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from carl_kiosk.knowledge.library import encyclopedia
from tests.rigs.kiwix import NAME, publish, serving, small_wikipedia
from tests.rigs.phone import Phone, chromium
from tests.rigs.served import Served
from tests.rigs.web import Reply, Site


@pytest.fixture
def disk(monkeypatch):
    disk = SimpleNamespace(free=4e9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    return disk


@pytest.fixture
def kiwix():
    with Site() as site:
        yield site


@pytest.fixture
def carl(tmp_path, kiwix, disk):
    with Served(tmp_path, CARL_KIWIX_CATALOGUE_URL=kiwix.url) as served:
        yield served


def offered(carl):
    return carl.client().get("/page/knowledge/offer").json()["offer"]


def test_one_button_gets_it_through_a_failure_and_a_change_of_mind(carl, kiwix, tmp_path):
    data, go_on = small_wikipedia(tmp_path).read_bytes(), threading.Event()
    encyclopedia.save_pending(carl.state_dir, encyclopedia.Pending("auto"))
    owner = carl.client()
    with chromium() as browser:
        token = {"Authorization": owner.headers["Authorization"]}
        phone = Phone(browser, extra_http_headers=token)
        phone.page.goto(owner.url)
        card = phone.page.get_by_role("complementary")
        expect(card).to_contain_text("Carl has no encyclopedia yet")
        phone.button("Listen").tap()
        expect(card).to_be_hidden()
        phone.button("Pause").tap()
        assert kiwix.requests == []

        kiwix.pages["/entries"] = Reply("<p>Log in<br>")
        phone.button("Get Wikipedia · about 330 MB").tap()
        expect(card.get_by_role("alert")).to_contain_text("does the Wi-Fi want a log-in?")

        publish(kiwix, data)
        kiwix.pages["/near"] = lambda request: (go_on.wait(60), serving(data)(request))[-1]
        phone.button("Try again · about 330 MB").tap()
        expect(card).to_contain_text("Downloading: 0 MB of 1 MB")
        expect(card.get_by_role("progressbar")).to_be_visible()
        knowledge = phone.visit("Knowledge")
        with phone.page.expect_response(lambda reply: reply.request.method == "DELETE"):
            phone.button("Cancel").tap()
        go_on.set()
        assert encyclopedia.read_pending(carl.state_dir) is None

        phone.button("Carry on · about 330 MB").tap()
        expect(knowledge).to_contain_text("Best of Wikipedia")
        expect(card).to_be_hidden()
        assert phone.errors == []
    assert offered(carl) is None


def test_the_offer_follows_the_card_and_the_installers_download(carl, disk):
    disk.free = 9e9
    assert offered(carl)["edition"] == "top"
    disk.free = 1e9
    assert offered(carl)["edition"] is None
    assert "the card has 1.0 GB" in offered(carl)["problem"]

    (carl.state_dir / "zim").mkdir()
    (carl.state_dir / "zim" / f"{NAME}.part").write_bytes(bytes(1000))
    assert offered(carl)["progress"] == {"phase": "Downloading", "done": 1000, "total": 330_000_000}


def test_there_is_no_offer_offline_or_once_it_is_declined(carl, kiwix):
    carl.bridge.settings = replace(carl.load(), offline=True)
    assert offered(carl) is None
    assert carl.client().patch("/page/settings", json={"kiwix.wanted": "off"}).ok
    carl.bridge.settings = carl.load()
    assert (offered(carl), kiwix.requests) == (None, [])
