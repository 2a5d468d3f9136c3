import ssl
import threading
from email.message import Message

import pytest
import trustme

from carl_kiosk.knowledge.online.allowlist import AllowList
from carl_kiosk.knowledge.online.fetch import Barred, Fetcher, Page, Unread, is_public
from carl_kiosk.knowledge.online.webpage import read_page
from tests.rigs.agents import Loopback
from tests.rigs.web import Reply, Site

ALLOWED = AllowList(["example.org"])
HTML = {"Content-Type": "text/html"}
PAGE = "http://data.example.org/page"


@pytest.fixture
def site():
    with Site() as site:
        site.pages["/page"] = Reply("Hello", headers=HTML)
        site.network = Loopback(int(site.url.rpartition(":")[2]))
        site.fetch = lambda url=PAGE, seconds=10: site.fetcher.fetch(url, seconds)
        site.fetcher = Fetcher(ALLOWED, site.network)
        yield site


def paths(site):
    return [request.path for request in site.requests]


def moved(url):
    return Reply(status=302, headers={"Location": url})


def test_the_list_goes_by_the_host():
    good = ["https://a.gov/x", "http://A.Example.ORG.:80", "https://example.org?q=@b.test"]
    bad = [
        *("https://a.gov.b.test/", "https://notexample.org/", "https://b.test/a.gov", "a.gov"),
        *("https://a.gov@b.test/", "https://b.test\\@a.gov/", "https://b.test#.gov", "ftp://a.gov"),
        *("https://a.gov:8225/", "https://a\n.gov/", "https://[a.gov/", "https://gov/", "", None),
    ]
    assert [url for url in (*good, *bad) if ALLOWED.admits(url)] == good


def test_the_address_that_was_checked_is_the_one_used(site):
    assert site.fetch().body == site.fetch().body == b"Hello"
    assert paths(site) == ["/robots.txt", "/page", "/page"]
    assert site.network.asked_for == [(Loopback.PUBLIC, 80)] * len(site.network.resolved)
    assert site.requests[-1].headers["host"] == "data.example.org"


def test_only_public_addresses_are_public():
    private = ["127.0.0.1", "10.0.0.1", "192.168.1.2", "100.64.0.1", "224.0.0.1", "0.0.0.0"]
    private += ["::1", "fd00::1", "fe80::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"]
    assert list(filter(is_public, [*private, Loopback.PUBLIC])) == [Loopback.PUBLIC]


def test_a_name_with_any_private_address_is_never_connected_to(site):
    site.network.addresses["data.example.org"] = [Loopback.PUBLIC, "127.0.0.1"]
    with pytest.raises(Barred):
        site.fetch()
    assert site.network.asked_for == []


@pytest.mark.parametrize(
    "target", ["http://b.test/next", "http://home.example.org/next", "/login?next=1", "//[/next"]
)
def test_every_hop_is_held_to_the_same_rules(site, target):
    site.network.addresses["home.example.org"] = ["127.0.0.1"]
    site.pages["/page"] = moved(target)
    with pytest.raises((Barred, Unread)):
        site.fetch()
    assert paths(site) == ["/robots.txt", "/page"]
    assert "b.test" not in site.network.resolved


def test_redirects_within_the_list_are_followed_but_not_for_ever(site):
    site.pages |= {"/old": moved("http://www.example.org/page"), "/loop": moved("/loop")}
    assert site.fetch("http://example.org/old").url == "http://www.example.org/page"
    assert paths(site) == ["/robots.txt", "/old", "/robots.txt", "/page"]
    with pytest.raises(Unread):
        site.fetch("http://example.org/loop")


@pytest.mark.parametrize(
    "robots",
    [
        Reply("User-agent: *\nDisallow: /pa*e$"),
        Reply("\ufeffUser-agent: Carl\nDisallow: /\n\nUser-agent: *\nAllow: /"),
        Reply(status=503),
        Reply(status=403),
    ],
)
def test_robots_keep_out(site, robots):
    site.pages["/robots.txt"] = robots
    with pytest.raises(Unread):
        site.fetch()
    assert paths(site) == ["/robots.txt"]


@pytest.mark.parametrize("status", [401, 402, 403])
def test_a_gate_bars_the_page(site, status):
    site.pages["/page"] = Reply("Pay up", status, HTML)
    with pytest.raises(Barred):
        site.fetch()


def test_limits_of_size_kind_and_time(site):
    released = threading.Event()
    site.pages["/big"] = Reply(b"x" * 3_000_000, headers=HTML)
    site.pages["/film"] = Reply(b"x", headers={"Content-Type": "video/mp4"})
    site.pages["/slow"] = lambda _: released.wait(20) and Reply("Late", headers=HTML)
    assert 0 < len(site.fetch("http://example.org/big").body) < 1_000_000
    assert site.fetch("http://example.org/film").body == b""
    with pytest.raises(Unread):
        site.fetch("http://example.org/slow", 0.2)
    released.set()


def test_the_certificate_must_be_for_the_name():
    authority, site = trustme.CA(), Site()
    served = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("example.org").configure_cert(served)
    site.secure(served)
    site.pages["/"] = Reply("Hello", headers=HTML)
    network = Loopback(int(site.url.rpartition(":")[2]))
    authority.configure_trust(network.tls)
    with site:
        assert Fetcher(ALLOWED, network).fetch("https://example.org", 10).body == b"Hello"
        with pytest.raises(Unread, match="SSLCert"):
            Fetcher(ALLOWED, network).fetch("https://other.example.org", 10)


def read(html, listed=None, encoding="utf-8"):
    return read_page(Page(PAGE, 200, Message(), html.encode(encoding)), listed)


RENTS = "<p>Rents in the town rose by 5% to £900.</p>"


@pytest.mark.parametrize(
    ("html", "as_of"),
    [
        ('<meta property="article:modified_time" content="2026-03-04T10:00:00Z">', "2026-03-04"),
        (
            '<script type="application/ld+json">{"datePublished": "2025-02-01"}</script>',
            "2025-02-01",
        ),
        ("<footer>Last updated: 4 March 2026</footer>", "2026-03-04"),
        ('<meta name="date" content="2026-05-01"><nav>Data as of Sept. 2025</nav>', "2025-09"),
        ('<time datetime="2024-06-30">June</time>', "2024-06-30"),
        ('<meta name="date" content="2999-01-01">', "2020"),
    ],
)
def test_the_date_is_the_pages_own(html, as_of):
    assert [each.source.as_of for each in read(html + RENTS, listed="2020")] == [as_of]


def test_a_page_is_read_without_its_furniture():
    menu = "<nav>Go to the home page or log in <input type=password></nav>"
    html = f"<meta charset=latin-1><title>Rents | Office</title>{menu}<h1>Rents</h1>{RENTS}"
    [passage] = read(f"{html}<script>var a = 'b c d e f';</script>", encoding="latin-1")
    assert (passage.title, passage.text) == ("Rents", "Rents in the town rose by 5% to £900.")
    assert (passage.source.name, passage.source.url) == ("data.example.org", PAGE)
    assert read("") == []


@pytest.mark.parametrize(
    "gate",
    ["<form><input type=password></form>", '<script>{"isAccessibleForFree": false}</script>'],
)
def test_a_page_that_turns_out_to_be_gated_is_not_read(gate):
    with pytest.raises(Barred):
        read(RENTS + gate)
