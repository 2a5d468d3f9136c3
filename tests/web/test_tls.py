"""The page as another computer meets it. Here 127.0.0.2 counts as being off loopback."""

import errno
import hashlib
import json
import os
import re
import socket
import ssl
import struct
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from carl_kiosk.config import clock
from carl_kiosk.core.events import PairingWanted
from carl_kiosk.web import address, certificate, exchange, server
from carl_kiosk.web.application import application
from carl_kiosk.web.certificate import CertificateStore, read_certificate
from carl_kiosk.web.feed import Feed
from carl_kiosk.web.pairings import Scope
from carl_kiosk.web.site import Site
from tests.rigs.served import MARS, Client, Served, until

HOME = "127.0.0.2"
PAGE = {"X-Requested-With": "carl"}
TODAY = datetime.now(UTC)


@pytest.fixture(autouse=True)
def _home_network(monkeypatch):
    for module in (address, exchange):
        monkeypatch.setattr(module, "is_loopback_host", lambda host: host == "127.0.0.1")
    monkeypatch.setattr(clock, "now", lambda: datetime.now(UTC))


@pytest.fixture
def carl(tmp_path):
    with Served(tmp_path, CARL_WEB_BIND=HOME) as served:
        yield served


def presented(carl):
    return ssl.get_server_certificate((HOME, carl.port), timeout=30)


def plain(carl, token=None):
    return Client(carl.port, token, f"http://{HOME}")


def secure(carl, token=None):
    """It trusts only Carl's certificate, and checks its names and dates."""
    trusted = carl.config.with_name("trusted.pem")
    trusted.write_text(presented(carl))
    client = Client(carl.port, token, f"https://{HOME}")
    client.verify = str(trusted)
    return client


def fill_the_card(patch):
    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    patch.setattr(os, "fsync", refuse)


def public(store):
    return x509.load_pem_x509_certificate(store.current.pem.encode())


def test_the_screen_prepares_the_owner_and_the_phone_pairs_over_tls(carl):
    phone = secure(carl)
    carl.bridge.post(PairingWanted())
    invitation = until(lambda: carl.bridge.scene.invitation)
    url, code = invitation.url.split("#")
    assert url == f"{phone.url}/pair"
    assert "browser will warn" in invitation.lines[0]
    digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(presented(carl))).digest()
    assert invitation.lines[-1].replace("\xa0", " ").endswith(digest[:8].hex(" ").upper())

    reply = phone.post("/pair", json={"code": code}, headers={"Origin": phone.url})

    assert {"Secure", "HttpOnly", "SameSite=Strict"} <= set(reply.headers["Set-Cookie"].split("; "))
    assert "Strict-Transport-Security" not in reply.headers
    assert phone.get("/").ok
    assert list(phone.cookies.keys()) == ["__Host-carl"]
    with phone.events("/page/feed") as feed:
        assert next(feed)[0] == "state"
    for origin, status in ((phone.url, 200), (plain(carl).url, 403), (f"https://{HOME}:1", 403)):
        assert phone.post("/page/dismiss", headers=PAGE | {"Origin": origin}).status_code == status


def test_plain_http_takes_no_cookie_code_or_key_and_serves_nothing_of_the_owners(carl):
    token = carl.pairings.issue("Phone", Scope.OWNER)[1]
    browser, script = plain(carl), plain(carl, token)
    browser.headers.update(PAGE, Cookie=f"carl={token}; __Host-carl={token}")
    rules = application(Site(carl.bridge, Feed(), carl.load, str)).url_map.iter_rules()
    body = {"code": carl.pairings.invite(), "key": "a-key-of-the-owners"}
    for rule in rules:
        path = re.sub(r"<.*?>", "1", rule.rule.replace("/keys/<name>", "/keys/GEMINI_API_KEY"))
        if path == "/overlay" or path.startswith("/static/"):
            continue
        for how in rule.methods:
            is_page = how in ("GET", "HEAD") and path in ("/", "/pair")
            reply = browser.request(how, path, json=body, allow_redirects=False)
            assert reply.status_code == (302 if is_page else 401), (how, path)
            assert "Set-Cookie" not in reply.headers
            if path.startswith("/page/"):
                assert script.request(how, path, json=body).status_code == 403, (how, path)
    assert "GEMINI_API_KEY" not in carl.load().secrets
    assert len(carl.pairings.all()) == 1
    assert f"https://{HOME}:{carl.port}/page/about" in script.get("/page/about").json()["error"]
    assert secure(carl, token).get("/page/about").ok


@pytest.mark.parametrize(
    ("host", "location"), [("localhost:8225", "localhost:8225"), ("[::1]", "[::1]:80")]
)
def test_an_old_bookmark_leads_to_the_same_name_and_port(carl, host, location):
    reply = plain(carl).get("/", headers={"Host": host}, allow_redirects=False)
    assert reply.headers["Location"] == f"https://{location}/"
    for foreign in ("other.example", "localhost:99999"):
        reply = plain(carl).get("/", headers={"Host": foreign}, allow_redirects=False)
        assert reply.status_code == 400


def test_scripts_and_the_overlay_keep_plain_http(carl):
    tokens = {scope: carl.pairings.issue("Script", scope)[1] for scope in Scope}
    for scope in (Scope.SCRIPT, Scope.OWNER):
        assert plain(carl, tokens[scope]).ask().json()["text"] == MARS.text
    assert plain(carl, tokens[Scope.READ]).get("/api/state").ok
    assert secure(carl, tokens[Scope.READ]).get("/api/state").ok

    made = secure(carl, tokens[Scope.OWNER]).post("/page/overlay").json()["url"]
    url, token = made.split("#")
    assert url == f"http://{HOME}:{carl.port}/overlay"
    for path in ("/overlay", "/static/overlay.js"):
        assert plain(carl).get(path, allow_redirects=False).status_code == 200
    with plain(carl, token).events("/overlay/ratings") as ratings:
        assert next(ratings)[1] == {"rating": None, "before": None}


def test_a_cookie_that_has_crossed_in_the_clear_is_exchanged_once(carl, monkeypatch):
    pairing, old = carl.pairings.issue("Kitchen", Scope.OWNER)
    phone = secure(carl)
    phone.cookies.set("carl", old, domain=HOME, path="/")
    with monkeypatch.context() as patch:
        fill_the_card(patch)
        assert phone.get("/").ok
        assert phone.cookies.get_dict() == {"carl": old}

    assert phone.get("/").ok

    assert list(phone.cookies.keys()) == ["__Host-carl"]
    assert phone.get("/page/about").ok
    assert carl.pairings.all() == [pairing]
    for copy in (f"carl={old}", f"__Host-carl={old}"):
        assert secure(carl).get("/api/state", headers={"Cookie": copy}).status_code == 401
    assert plain(carl, old).get("/api/state").status_code == 401

    carl.pairings.revoke(pairing.id)
    assert phone.get("/page/about").status_code == 401
    assert not phone.cookies


def test_a_stalled_handshake_is_a_stranger_like_any_other(carl, monkeypatch):
    owner = secure(carl, carl.pairings.issue("Phone", Scope.OWNER)[1])
    monkeypatch.setattr(server, "_PATIENCE_SECONDS", 600)
    strangers = carl.page._server._cheroot.strangers
    until(lambda: not strangers)
    with ExitStack() as stack:

        def stall():
            line = socket.create_connection((HOME, carl.port), 5, ("127.0.0.3", 0))
            stack.enter_context(line)
            return line

        lines = [stall() for _ in range(12)]
        for line in lines:
            line.sendall(b"\x16\x03\x01")
        assert stall().recv(1) == b""
        assert owner.get("/page/about").ok
        strangers.update(dict.fromkeys(strangers.copy(), time.monotonic()))
        assert [line.recv(1) for line in lines] == [b""] * 12


def test_broken_handshakes_leave_the_page_serving(carl):
    for sent in (b"", b"\x16", b"\x16" + b"nonsense" * 9) * 20:
        with socket.create_connection((HOME, carl.port), 5, ("127.0.0.3", 0)) as line:
            # It closes with a reset, as a browser does that has refused the certificate.
            line.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            line.send(sent)
    assert secure(carl).get("/pair").ok


def test_on_a_full_card_it_is_still_tls_and_the_certificate_is_saved_later(tmp_path, monkeypatch):
    monkeypatch.setattr(certificate, "_RETRY_SECONDS", 0)
    with monkeypatch.context() as patch:
        fill_the_card(patch)
        with Served(tmp_path, CARL_WEB_BIND=HOME) as carl:
            assert secure(carl).get("/pair").ok
            assert plain(carl).get("/pair", allow_redirects=False).status_code == 302
            assert read_certificate(carl.state_dir) is None
            first = presented(carl)
            patch.undo()
            until(lambda: read_certificate(carl.state_dir))
    with Served(tmp_path, CARL_WEB_BIND=HOME) as carl:
        assert presented(carl) == first
    assert (carl.state_dir / "certificate.json").stat().st_mode & 0o777 == 0o600


def test_on_loopback_no_certificate_is_made(tmp_path):
    with Served(tmp_path) as carl:
        assert carl.client().get("/page/about").json()["addresses"] == [carl.client().url]
    assert read_certificate(carl.state_dir) is None


def test_the_certificate_suits_apple_and_outlives_a_new_name_and_address(tmp_path):
    made = public(CertificateStore(tmp_path, ["192.0.2.7", "carl.local", "küche_pi.local"]))
    names = made.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert [str(name.value) for name in names] == ["localhost", "192.0.2.7", "carl.local"]
    usage = made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert list(usage) == [ExtendedKeyUsageOID.SERVER_AUTH]
    assert made.not_valid_after_utc - made.not_valid_before_utc < timedelta(days=825)
    assert public(CertificateStore(tmp_path, ["192.0.2.8", "ada.local"])) == made


@pytest.mark.parametrize("years", [-3, 30])
def test_one_made_by_a_wrong_clock_is_replaced_when_the_clock_is_set(tmp_path, monkeypatch, years):
    monkeypatch.setattr(clock, "now", lambda: TODAY + timedelta(days=365 * years))
    wrong = public(CertificateStore(tmp_path, []))
    monkeypatch.setattr(clock, "now", lambda: None)
    store = CertificateStore(tmp_path, [])
    assert public(store) == wrong

    monkeypatch.setattr(clock, "now", lambda: TODAY)
    store.refresh()

    assert public(store).not_valid_before_utc < TODAY < public(store).not_valid_after_utc
    assert read_certificate(tmp_path).pem == store.current.pem


def test_one_made_with_no_clock_dates_from_the_install(tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: None)
    monkeypatch.setattr(time, "time", lambda: 0.0)
    assert public(CertificateStore(tmp_path, [])).not_valid_before_utc.year > 2025


def test_a_damaged_certificate_is_replaced(tmp_path):
    good, other = (CertificateStore(tmp_path / name, []).current.pem for name in "ab")
    start = "-----BEGIN CERTIFICATE"
    mismatched = good[: good.index(start)] + other[other.index(start) :]
    altered = good[:-80] + good[-80:-45].swapcase() + good[-45:]
    damaged = (3, "", good[:-90], good[90:], mismatched, altered)
    records = [{"version": 1, "pem": pem} for pem in damaged]
    for text in ("", "[]", '{"version": 1}', *map(json.dumps, records)):
        (tmp_path / "certificate.json").write_text(text)
        assert read_certificate(tmp_path) is None
        assert CertificateStore(tmp_path, []).current.pem == read_certificate(tmp_path).pem
