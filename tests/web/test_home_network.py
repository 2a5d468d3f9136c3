"""Chromium and the real `carl run`, at an address that is not loopback.

A browser trusts all of 127.0.0.0/8 as it does TLS, so the test has a network namespace of its own.
"""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import Error, expect

from carl_kiosk.web.pairings import Pairings, Scope
from tests.rigs.carl import Running, carl
from tests.rigs.display import Display
from tests.rigs.gemini import Gemini
from tests.rigs.phone import Phone, chromium, scan
from tests.rigs.served import Client

HOME = "192.0.2.7"
PLAIN, SECURE = f"http://{HOME}:8225", f"https://{HOME}:8225"
_ALONE = ("unshare", "--map-root-user", "--net", "sh", "-c")
_NETWORK = f"PATH=$PATH:/usr/sbin; ip link set lo up && ip address add {HOME} dev lo"


def run_in_a_namespace(test):
    if subprocess.run([*_ALONE, _NETWORK], capture_output=True).returncode:
        pytest.skip("this system allows no network namespace")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test.nodeid]
    done = subprocess.run(
        [*_ALONE, f'{_NETWORK} && exec "$@"', "sh", *command],
        cwd=test.config.rootpath,
        env=os.environ | {"HAS_OWN_NETWORK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def pass_the_warning(phone, url):
    with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
        phone.page.goto(url)
    phone.button("Advanced").tap()
    phone.page.locator("#proceed-link").tap()


def test_a_new_phone_and_an_old_bookmark_both_reach_the_page_over_tls(request, tmp_path):
    if "HAS_OWN_NETWORK" not in os.environ:
        run_in_a_namespace(request.node)
        return
    old = Pairings(tmp_path).issue("Old phone", Scope.OWNER)[1]
    env = {"CARL_STATE_DIR": str(tmp_path), "CARL_WEB_BIND": HOME}
    env |= {f"CARL_ENGINES_{stage}": "gemini" for stage in ("HEAR", "SPOT", "CHECK")}
    with Gemini() as gemini, Display((480, 320)) as display, chromium() as browser:
        env |= gemini.env | {"DISPLAY": display.name, "SDL_VIDEODRIVER": "x11"}
        with Running(env=env) as running:
            running.wait_for_log(f"the phone page is at {SECURE}")
            running.wait_for_log("ready")
            display.xdotool("mousemove", 10, 10, "key", "p")
            new = Phone(browser)
            pass_the_warning(new, scan(display.wait_for(scan)))
            new.button("Pair this phone").tap()
            expect(new.page.locator("#state")).to_have_text("Paused")
            assert all(url.startswith(SECURE) for url in new.requests if url.startswith("http"))

            new.group("Debate and overlay")
            new.button("Make an overlay address").tap()
            address = new.page.get_by_label("Overlay address")
            expect(address).to_be_visible()
            with new.page.expect_response(f"{PLAIN}/overlay/ratings") as ratings:
                opened = new.page.goto(address.input_value())
            assert ratings.value.ok
            assert "cookie" not in opened.request.all_headers()

            upgraded = Phone(browser)
            upgraded.context.add_cookies(
                [{"name": "carl", "value": old, "url": PLAIN, "sameSite": "Strict"}]
            )
            pass_the_warning(upgraded, PLAIN)
            expect(upgraded.page.locator("#state")).to_have_text("Paused")
            assert [each["secure"] for each in upgraded.context.cookies()] == [True]
            assert Client(8225, old, f"http://{HOME}").get("/api/state").status_code == 401
            assert new.errors + upgraded.errors == []

            pairing = carl("pair", env=env)
            assert f"{SECURE}/pair#" in pairing.stdout
            assert "browser will warn" in pairing.stderr
            assert "SHA-256 begins" in pairing.stderr
            assert carl("pair", "--overlay", env=env).stdout.startswith(f"{PLAIN}/overlay#")
            token = carl("pair", "--token", env=env)
            assert PLAIN in token.stderr
            assert Client(8225, token.stdout.strip(), f"http://{HOME}").get("/api/state").ok
