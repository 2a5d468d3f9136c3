"""The update button, with the real helpers in a pretend system, started when the test says."""

import pytest
from playwright.sync_api import expect

from carl_kiosk.appliance import systemd, update
from carl_kiosk.web.pairings import Scope
from tests.rigs.installer import Box
from tests.rigs.phone import Phone, chromium
from tests.rigs.served import Served, until

MARKUP = "<img src=x onerror=alert(1)><b>Bolder</b> banners."


class Appliance(Box):
    def begin(self, unit, wait):
        (self / "run" / unit.removesuffix(".service")).mkdir()

    def running(self):
        return [path for path in (self / "run").iterdir() if path.is_dir()]

    def finish(self, **trouble):
        (folder,) = until(self.running)
        self.start(f"{folder.name}.service", **trouble)
        folder.rmdir()


@pytest.fixture
def box(tmp_path, monkeypatch):
    box = Appliance(tmp_path / "box")
    monkeypatch.setattr(systemd, "PROGRAM", box / "opt/carl")
    monkeypatch.setattr(systemd, "is_appliance", lambda: True)
    monkeypatch.setattr(systemd, "start", box.begin)
    monkeypatch.setattr(update, "RUNNING", box / "run")
    box.publish("1.0")
    box.install()
    return box


@pytest.fixture
def carl(tmp_path):
    with Served(tmp_path) as served:
        yield served


def test_the_phone_follows_an_update_through_a_failure_and_a_restart(box, carl):
    box.publish("1.1", f"\n## 1.1\n\n- {MARKUP}\n")
    owner = carl.client()
    with chromium() as browser:
        phone = Phone(browser, extra_http_headers={"Authorization": owner.headers["Authorization"]})
        phone.page.goto(owner.url)
        group = phone.group("Update")
        expect(group).to_contain_text("Installed: Carl 1.0")
        assert box.running() == []

        phone.button("Look for an update").tap()
        expect(group.get_by_role("progressbar")).to_be_visible()
        box.finish()
        expect(group.get_by_label("What is new")).to_have_text(f"1.1 • {MARKUP}")

        def install():
            phone.button("Install the update").tap()
            phone.confirm("Install")
            expect(group.get_by_role("progressbar")).to_be_visible()

        install()
        box.finish(CRASHING="1")
        expect(group).to_contain_text("The new version did not start. Carl is as it was")

        install()
        phone.page.route("**/page/update", lambda route: route.abort())
        expect(group).to_contain_text("Carl is restarting")
        box.finish()
        phone.page.unroute("**/page/update")
        expect(group).to_contain_text("The update is installed.")
        expect(group).to_contain_text("Installed: Carl 1.1")
        with phone.page.expect_event("load"):
            phone.button("Finish").tap()
        assert phone.errors == []


def test_only_the_owner_installs_and_only_what_was_shown(box, carl):
    owner = carl.client()

    def install(commit, client=owner):
        return client.post("/page/update/install", json={"commit": commit}).status_code

    shown = box.publish("1.1")
    assert (install(shown), install(""), install(None)) == (409, 409, 400)
    owner.post("/page/update/check")
    box.finish()

    latest = box.publish("1.2")
    assert owner.post("/page/update/check").json()["busy"] == "checking"
    assert install(shown) == 409
    box.finish()
    assert (install(shown), install(latest, carl.client(Scope.SCRIPT))) == (409, 403)
    assert box.running() == []
    assert install(latest) == 202
    assert owner.post("/page/update/check").status_code == 409


def test_off_the_appliance_there_is_no_update(carl):
    assert carl.client().post("/page/update/check").status_code == 404
