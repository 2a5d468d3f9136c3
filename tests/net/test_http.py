import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from carl_kiosk.core.errors import Fault
from carl_kiosk.net.http import Cancelled, Client
from carl_kiosk.net.http_connection import Limits
from carl_kiosk.net.outage import Cause, Outage
from tests.rigs.streaming import (
    DROP,
    Hold,
    Pause,
    Reply,
    StreamingServer,
    certificate,
    portal,
    redirect,
)

PATIENT = Limits(silence_seconds=20, total_seconds=20)
A, B = {"a": 1}, {"b": 2}


class Echo(StreamingServer):
    def refuse(self, request):
        return None

    def unscripted(self):
        return [A]


@pytest.fixture
def server():
    with Echo() as server:
        yield server


def client(limits=PATIENT, key="secret"):
    return Client("Acme", {"x-key": key}, limits)


def fetch(client, url, body=A, cancelled=None):
    with client.post(url, body, cancelled or threading.Event()) as reply:
        return [event.value for event in reply.events()]


def cause(client, url):
    with pytest.raises(Outage) as caught:
        fetch(client, url)
    return caught.value.cause


@pytest.mark.parametrize("chunked", [True, False])
def test_an_event_comes_while_the_rest_is_held(server, chunked):
    hold = Hold()
    server.say(Reply([A, hold, B], chunked=chunked))
    with client().post(server.url, A, threading.Event()) as reply:
        events = reply.events()
        assert next(events).value == A
        hold.release()
        assert [event.value for event in events] == [B]


@pytest.mark.parametrize("secure", [False, True])
@pytest.mark.parametrize(("before", "chunked"), [([], True), ([A], True), ([A], False)])
def test_cancelling_hangs_up(before, chunked, secure, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    tls = certificate(tmp_path / "ca.pem") if secure else None
    hold, cancelled = Hold(), threading.Event()
    with Echo(tls=tls) as server, ThreadPoolExecutor() as pool:
        server.say(Reply([*before, hold], chunked=chunked))
        call = pool.submit(fetch, client(), server.url, cancelled=cancelled)
        assert hold.reached.wait(10)
        cancelled.set()
        assert isinstance(call.exception(10), Cancelled)
        assert server.requests[0].hung_up.wait(10)


def test_a_connection_is_used_again_unless_it_was_cut(server):
    acme = client()
    server.say([A], [A, Hold()])
    fetch(acme, server.url)
    with acme.post(server.url, A, threading.Event()) as reply:
        next(reply.events())
    assert fetch(acme, server.url) == [A]
    first, second, third = (request.client_port for request in server.requests)
    assert first == second != third


def test_only_a_kept_connection_gets_a_second_try(server):
    acme = client()
    server.say([DROP], [A], [DROP], [B])
    assert cause(acme, server.url) is Cause.NETWORK
    assert fetch(acme, server.url) == [A]
    assert fetch(acme, server.url) == [B]


def test_threads_each_get_their_own_reply(server):
    acme = client()
    server.respond = lambda request: Reply([request.body] * 2, split_bytes=3)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda n: fetch(acme, server.url, {"n": n}), range(40)))
    assert replies == [[{"n": n}] * 2 for n in range(40)]


@pytest.mark.parametrize("before", [[], [A]])
def test_silence_is_an_outage(server, before):
    server.say([*before, Hold()])
    assert cause(client(Limits(silence_seconds=0.5, total_seconds=20)), server.url) is Cause.BUSY


def test_a_reply_that_never_ends_is_an_outage(server):
    server.say([A, Pause(0.05)] * 400)
    assert cause(client(Limits(20, total_seconds=0.3)), server.url) is Cause.SLOW


@pytest.mark.parametrize(
    ("steps", "limits", "ending"),
    [
        ([b"x" * 1000] * 100, Limits(20, 20, reply_bytes=5000), "was too long"),
        ([b"data: {oops\n\n"], PATIENT, "could not be read"),
    ],
)
def test_a_reply_has_limits(server, steps, limits, ending):
    server.say(steps)
    with pytest.raises(Fault, match=f"The reply from Acme {ending}."):
        fetch(client(limits), server.url)


@pytest.mark.parametrize("page", [portal(200), portal(403), portal(404), portal(511)])
def test_a_captive_portal_is_the_network(server, page):
    server.say(page)
    assert cause(client(), server.url) is Cause.NETWORK


def test_a_redirect_is_not_followed(server):
    with Echo() as elsewhere:
        server.say(redirect(elsewhere.url))
        assert cause(client(), server.url) is Cause.NETWORK
        assert not elsewhere.requests


def test_a_server_that_goes_away_and_comes_back():
    acme = client()
    with Echo() as server:
        fetch(acme, server.url)
    assert cause(acme, server.url) is Cause.NETWORK
    with Echo(port=server.port):
        assert fetch(acme, server.url) == [A]


def test_a_certificate_from_the_future_means_an_unset_clock(tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    with Echo(tls=certificate(tmp_path / "ca.pem", valid_in_days=30)) as server:
        assert cause(client(), server.url) is Cause.CLOCK


def test_an_untrusted_server_is_not_given_the_key(tmp_path):
    with Echo(tls=certificate(tmp_path / "ca.pem")) as server:
        assert cause(client(), server.url) is Cause.NETWORK
        assert not server.requests


@pytest.mark.parametrize("key", ["two\nlines", " spaced", "“quoted”"])
def test_a_key_that_fits_no_header_is_a_bad_key(server, key):
    assert cause(client(key=key), server.url) is Cause.BAD_KEY


def test_no_reader_outlives_its_request(server):
    server.say([*[A] * 2000, Hold()])
    before = set(threading.enumerate())
    with client().post(server.url, A, threading.Event()) as reply:
        next(reply.events())
        [reader] = [each for each in set(threading.enumerate()) - before if each.name == "http"]
    reader.join(10)
    assert not reader.is_alive()


def test_talk_for_this_computer_goes_through_no_proxy(server, monkeypatch):
    with Echo() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert fetch(client(), server.url) == [A]
    assert not proxy.requests


def test_talk_that_was_given_up_during_a_slow_look_up_is_not_sent_after_it(monkeypatch):
    cancelled, has_left, look_up = threading.Event(), threading.Event(), socket.getaddrinfo

    def slowly(*arguments):
        cancelled.set()
        has_left.wait(20)
        return look_up(*arguments)

    with socket.create_server(("127.0.0.1", 0)) as host:
        monkeypatch.setattr(socket, "getaddrinfo", slowly)
        with pytest.raises(Cancelled):
            fetch(client(), f"http://127.0.0.1:{host.getsockname()[1]}", "private", cancelled)
        has_left.set()
        with host.accept()[0] as link, link.makefile("rb") as received:
            assert b"private" not in received.read()
