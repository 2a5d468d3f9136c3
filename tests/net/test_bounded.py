import gzip
from contextlib import closing

import pytest

from carl_kiosk.net.bounded import BoundedClient
from carl_kiosk.net.outage import Outage
from tests.rigs.web import Reply, Site


def get(page, **options):
    options = {"seconds": 30, "most_bytes": 1000} | options
    with Site() as site, closing(BoundedClient("Site", {}, **options)) as client:
        site.pages = {"/": page, "/moved": Reply("here")}
        reply = client.request(site.url)
    return reply.status, reply.body


def test_a_reply_is_read_up_to_its_limit_and_an_errors_page_is_not():
    assert get(Reply(bytes(1000))) == (200, bytes(1000))
    assert get(Reply(bytes(5000), 503)) == (503, b"")


@pytest.mark.parametrize(
    "page",
    [Reply(bytes(1001)), Reply(gzip.compress(bytes(100_000)), 200, {"Content-Encoding": "gzip"})],
)
def test_a_longer_reply_is_an_outage(page):
    with pytest.raises(Outage, match="not answering"):
        get(page)


def test_a_reply_that_is_cut_short_is_an_outage():
    with pytest.raises(Outage, match="check the network"):
        get(Reply(bytes(500), cut_at=100))


def test_a_redirect_is_followed_only_on_request():
    moved = Reply("Moved", 302, {"Location": "/moved"})
    assert get(moved) == (302, b"")
    assert get(moved, follows_redirects=True) == (200, b"here")


def test_a_search_on_this_computer_goes_through_no_proxy(monkeypatch):
    with Site() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert get(Reply("here")) == (200, b"here")
    assert not proxy.requests
