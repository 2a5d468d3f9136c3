import re
import socket
from contextlib import ExitStack
from dataclasses import replace

import pytest

from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.core.events import PairingWanted
from carl_kiosk.web import pairings, server
from carl_kiosk.web.address import Address, is_own_host, read_note
from carl_kiosk.web.application import application
from carl_kiosk.web.bridge import Bridge
from carl_kiosk.web.feed import Feed
from carl_kiosk.web.pairings import Pairings, Scope
from carl_kiosk.web.site import Site
from tests.rigs.served import Client, Served, until

PAGE = {"X-Requested-With": "carl"}


@pytest.fixture
def carl(tmp_path):
    with Served(tmp_path) as served:
        yield served


def paired(carl):
    phone = carl.client(None)
    assert phone.post("/pair", json={"code": carl.pairings.invite()}).ok
    return phone


def test_the_code_on_the_screen_pairs_one_phone_once(carl, caplog):
    caplog.set_level("DEBUG", "carl_kiosk")
    phone = carl.client(None)
    carl.bridge.post(PairingWanted())
    url, code = until(lambda: carl.bridge.scene.invitation).url.split("#")
    assert url == f"{phone.url}/pair"

    reply = phone.post("/pair", json={"code": code, "name": "Kitchen\x1b phone"})

    assert {"HttpOnly", "SameSite=Strict"} <= set(reply.headers["Set-Cookie"].split("; "))
    (listed,) = phone.get("/page/pairings").json()["pairings"]
    assert (listed["name"], listed["scope"], listed["current"]) == ("Kitchen phone", "owner", True)
    assert carl.client(None).post("/pair", json={"code": code}).status_code == 401
    until(lambda: carl.bridge.scene.invitation is None)
    kept = (carl.state_dir / "pairings.json").read_text() + caplog.text
    assert code not in kept
    assert phone.cookies["carl"] not in kept


@pytest.mark.parametrize("later", [pairings.CODE_SECONDS + 1, -60])
def test_a_code_dies_with_age_and_with_a_clock_put_back(tmp_path, monkeypatch, later):
    book = Pairings(tmp_path)
    code, then = book.invite(), pairings.time.time()
    monkeypatch.setattr(pairings.time, "time", lambda: then + later)
    assert book.redeem(code, "Phone") is None


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "pairings": 3}', '{"version": 2}'])
def test_a_damaged_file_admits_nobody_and_pairing_mends_it(tmp_path, text):
    book = Pairings(tmp_path)
    _, token = book.issue("Script", Scope.SCRIPT)
    (tmp_path / "pairings.json").write_text(text)
    assert book.find(token) is None
    assert book.find(book.redeem(book.invite(), "Phone")[1])


def test_every_route_but_pairing_and_static_files_needs_a_token(carl):
    rules = application(
        Site(Bridge(carl.load(), Inbox()), Feed(), carl.load, str)
    ).url_map.iter_rules()
    routes = [(how, re.sub(r"<.*?>", "1", rule.rule)) for rule in rules for how in rule.methods]
    routes += [("GET", "/nowhere"), ("OPTIONS", "/api/ask"), ("PUT", "/pair")]
    stranger = carl.client(None)
    passed = {path for how, path in routes if stranger.request(how, path).status_code != 401}
    assert passed == {"/pair", "/overlay", "/static/1"}
    assert carl.client().get("/nowhere").status_code == 404
    assert stranger.get("/static/..%2fpairings.py").status_code == 404


def test_a_token_does_no_more_than_its_scope(carl):
    paths = ("/api/state", "/api/history", "/page/settings")
    for scope, allowed in ((Scope.READ, 1), (Scope.SCRIPT, 2), (Scope.OWNER, 3)):
        client = carl.client(scope)
        statuses = [client.get(path).status_code for path in paths]
        assert statuses == [200] * allowed + [403] * (3 - allowed)
    assert carl.client(Scope.READ).ask().status_code == 403


def test_revoking_ends_the_open_streams_too(carl):
    phone = paired(carl)
    with phone.events("/page/feed") as feed:
        next(feed)
        Pairings(carl.state_dir).revoke(carl.pairings.all()[0].id)
        assert [name for name, _ in feed] == ["banners"]
    assert phone.get("/api/state").status_code == 401
    assert "carl" not in phone.cookies


def test_the_cookie_works_only_from_the_page_itself(carl):
    phone = paired(carl)
    for headers, status in [
        (PAGE | {"Origin": phone.url}, 200),
        ({}, 403),
        (PAGE | {"Origin": "http://other.example"}, 403),
        (PAGE | {"Origin": "http://127.0.0.1:1"}, 403),
        (PAGE | {"Origin": "null"}, 403),
        (PAGE | {"Sec-Fetch-Site": "same-site"}, 403),
    ]:
        assert phone.post("/page/dismiss", headers=headers).status_code == status, headers
    code = {"code": carl.pairings.invite()}
    assert phone.post("/pair", json=code, headers={"Origin": "null"}).status_code == 403


def test_a_foreign_host_is_refused_even_with_a_token(carl):
    owner = carl.client()
    for host in ("other.example", "localhost.other.example", "192.0.2.7", "[", ""):
        assert owner.get("/api/state", headers={"Host": host}).status_code == 400, host
    reply = owner.get("/api/state", headers={"Host": f"{socket.gethostname()}.local:8225"})
    assert "default-src 'self'" in reply.headers["Content-Security-Policy"]
    assert reply.ok
    assert is_own_host("192.0.2.7", reached_at="::ffff:192.0.2.7")


def test_a_guesser_is_stopped_and_the_owner_beside_it_is_not(carl):
    owner, guesser = paired(carl), Client(carl.port, "wrong")
    assert [guesser.get("/api/state").status_code for _ in range(21)] == [401] * 20 + [429]
    assert guesser.post("/pair", json={"code": "wrong"}).status_code == 429
    assert owner.get("/api/state").ok


def test_a_body_is_limited_however_it_is_sent(carl):
    owner = carl.client()
    for data in (b" " * 200_000, iter([b" " * 132_000])):
        reply = owner.post("/api/ask", data=data)
        assert (reply.status_code, reply.json()) == (413, {"error": "The request is too large."})
    assert carl.client(None).post("/pair", data=iter([b"{}"])).status_code == 411


def test_one_phone_cannot_hold_all_the_streams(carl):
    greedy = carl.client()
    with ExitStack() as streams:
        for _ in range(6):
            streams.enter_context(greedy.events("/api/events"))
        assert greedy.get("/api/events").status_code == 429
        with carl.client().events("/page/feed") as feed:
            assert next(feed)[0] == "state"
    until(lambda: greedy.head("/api/events").ok)


def test_a_request_that_never_ends_is_cut_off(carl, monkeypatch):
    owner = carl.client()
    monkeypatch.setattr(server, "_PATIENCE_SECONDS", 0.5)
    with (
        owner.events("/api/events") as events,
        socket.create_connection(("127.0.0.1", carl.port), timeout=5) as dawdler,
    ):
        dawdler.sendall(b"GET / HTTP/1.1\r\nHost: loc")
        assert dawdler.recv(1) == b""
        monkeypatch.undo()
        owner.ask()
        assert next(events)[1]["event"] == "heard"


def test_a_named_port_that_is_taken_is_one_sentence_until_it_is_free(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with Served(tmp_path, CARL_WEB_PORT=str(port)) as carl:
            assert until(lambda: carl.bridge.scene.notice) == (
                f"The phone page cannot use port {port} of 127.0.0.1: Address already in use."
            )
            other.close()
            assert carl.port == port
            until(lambda: carl.bridge.scene.notice is None)


def test_the_page_follows_its_settings_and_leaves_word_of_where_it_is(tmp_path):
    with Served(tmp_path) as carl, socket.create_server(("127.0.0.1", 0)) as other:
        owner, taken = carl.client(), other.getsockname()[1]
        assert read_note(carl.state_dir) == Address("127.0.0.1", carl.port)

        carl.environ["CARL_WEB_BIND"] = ""
        carl.bridge.settings = carl.load()
        carl.bridge.post(PairingWanted())
        assert "switched off" in until(lambda: carl.bridge.scene.notice)
        assert read_note(carl.state_dir) is None

        # With no origin, the port counts as the default.
        carl.environ |= {"CARL_WEB_BIND": "localhost", "CARL_WEB_PORT": str(taken)}
        carl.bridge.settings = replace(carl.load(), origins={})
        assert carl.port != taken
        owner.url = read_note(carl.state_dir).urls()[0]
        assert owner.get("/api/state").ok


def test_the_home_network_is_given_both_the_address_and_the_name():
    name = socket.gethostname().partition(".")[0].lower()
    home = Address("192.0.2.7", 80)
    assert home.urls() == ["https://192.0.2.7:80", f"https://{name}.local:80"]
    assert home.plain_urls() == ["http://192.0.2.7:80", f"http://{name}.local:80"]
    assert "0.0.0.0" not in Address("0.0.0.0", 80).urls()[0]
