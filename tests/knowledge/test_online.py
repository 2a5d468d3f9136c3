from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from carl_kiosk.app.engines import Engines
from carl_kiosk.appliance.doctor.online import examine_services
from carl_kiosk.config.conflicts import conflicts
from carl_kiosk.config.kinds import CONTACT
from carl_kiosk.config.settings import VECTARA_KEY, Online, Settings
from carl_kiosk.core.commands import Erase, StartListening, StopListening
from carl_kiosk.core.events import Sending
from carl_kiosk.core.facts import Source
from carl_kiosk.core.scene import Leaving
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.online.configured import online_sources
from carl_kiosk.knowledge.online.searches import Searches
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.local.engines import LocalEngines
from tests.rigs.web import Reply, Site

KEY = "zqt_secret"
CHECK = Query(("Red Planet",), ("moons",), "How many moons does the Red Planet have?")
PATHS = {"wikipedia": "/w/api.php", "searxng": "/search", "vectara": "/v2/query"}
MARS = {
    "index": 1,
    "title": "Mars",
    "extract": "Mars is the fourth planet.\nIt has two moons.",
    "fullurl": "https://en.wikipedia.org/wiki/Mars",
    "revisions": [{"timestamp": "2026-11-05T10:00:00Z"}],
    "redirects": [{"title": "Red Planet"}, {"title": "Sol IV"}],
}


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def settings(site):
    online = Online("owner@example.org", site.url, site.url, "notes", site.url, wait_seconds=10)
    return Settings(online=online, secrets={VECTARA_KEY: KEY})


def search(settings, name, query=CHECK):
    return online_sources(settings)[name].search(query)


def test_each_is_off_until_set_up_and_offline(settings, monkeypatch):
    monkeypatch.setattr(LocalEngines, "checker", lambda _: None)
    off = [Settings(secrets={VECTARA_KEY: KEY}), replace(settings, offline=True)]
    for each, names in [(settings, list(PATHS)), *((each, []) for each in off)]:
        events = []
        Engines(each, print, events.append).checker()
        assert list(online_sources(each)) == names
        assert (Sending("evidence", Leaving.TEXT) in events) == bool(names)


def test_half_a_set_up_is_refused(settings):
    assert VECTARA_KEY in next(conflicts(replace(settings, secrets={})))
    for contact in ("me", "me@example.org\r\nX: 1", "mé@example.org", "https://example.org/(a)"):
        with pytest.raises(ValueError, match=r"."):
            CONTACT.parse(contact)


def test_wikipedia_gives_leads_in_its_own_order_and_remembers_them(settings, site):
    moon = {"index": 2, "title": "Phobos", "extract": "Phobos is a moon."}
    senses = {"title": "Red", "extract": "Red is many things.", "pageprops": {"disambiguation": ""}}
    site.pages["/w/api.php"] = Reply({"query": {"pages": [moon, senses, MARS]}})
    wikipedia = online_sources(settings)["wikipedia"]
    found = wikipedia.search(CHECK)
    assert [(p.title, p.position) for p in found] == [("Mars", 0), ("Mars", 1), ("Phobos", 0)]
    assert found[0].source == Source("Wikipedia", MARS["fullurl"], "2026-11-05")
    assert found[0].aliases == ("Red Planet",)
    assert wikipedia.search(CHECK) == found
    (request,) = site.requests
    assert request.query["gsrsearch"] == "red planet moons"
    assert "(owner@example.org)" in request.headers["user-agent"]


@pytest.mark.parametrize(
    ("command", "requests"), [(StartListening(), 1), (Erase(300), 2), (StopListening(), 2)]
)
def test_searches_are_forgotten_with_the_talk(settings, site, command, requests):
    site.pages["/w/api.php"] = Reply({"query": {"pages": [MARS]}})
    engines = Engines(settings, print, print)
    wikipedia = online_sources(settings, searches=engines._builder.local.searches)["wikipedia"]
    wikipedia.search(CHECK)
    engines.obey(command)
    wikipedia.search(CHECK)
    assert len(site.requests) == requests


def test_a_reply_that_comes_after_the_forgetting_is_not_remembered():
    searches = Searches()
    searches.results("secret", lambda _: searches.forget() or ["late"])
    assert searches.results("secret", lambda _: ["fresh"]) == ["fresh"]


def test_searxng_gives_only_whole_sentences_with_a_web_address(settings, site):
    result = {
        "url": "https://www.nasa.gov/mars",
        "title": "Moons of Mars - NASA",
        "content": "Nov 5, 2024 — Mars has two moons. Round? It is a myth that ... are big.",
        "publishedDate": "2024-11-05T00:00:00",
    }
    site.pages["/search"] = Reply({"results": [result | {"url": "javascript:x"}, result]})
    (found,) = search(settings, "searxng", replace(CHECK, text="!g How many moons?"))
    assert (found.text, found.title) == ("Mars has two moons.", "Moons of Mars")
    assert found.source == Source("nasa.gov", result["url"], "2024-11-05")
    assert site.requests[0].query["q"] == "g How many moons?"


def test_vectara_gets_its_key_in_a_header_and_no_redirect_does(settings, site):
    about = {"title": "Mars", "publisher": "ESA", "url": "https://esa.int/m", "date": "2025-03"}
    result = {"text": "It has two.", "document_metadata": about, "part_metadata": {"page": 7}}
    site.pages["/v2/query"] = Reply({"search_results": [result, {}]})
    (found,) = search(settings, "vectara")
    assert (found.source, found.page) == (Source("ESA", about["url"], "2025-03"), 7)
    (request,) = site.requests
    assert (request.headers["x-api-key"], request.query) == (KEY, {})
    assert request.body["search"]["corpora"] == [{"corpus_key": "notes"}]

    site.pages["/v2/query"] = Reply(status=307, headers={"Location": f"{site.url}/elsewhere"})
    with pytest.raises(Outage):
        search(settings, "vectara")
    assert {each.path for each in site.requests} == {"/v2/query"}


@pytest.mark.parametrize("name", PATHS)
def test_bad_replies_are_outages_and_odd_ones_are_empty(settings, site, name, caplog):
    assert (search(settings, name, replace(CHECK, text="")), site.requests) == ([], [])
    for reply in (Reply("<p>Log in"), Reply(KEY, 500), Reply({}, cut_at=1), Reply(" " * 3_000_000)):
        site.pages[PATHS[name]] = reply
        with pytest.raises(Outage):
            search(settings, name)
    odd = [None, 3, {"title": 1, "url": "http://[", "text": [], "extract": {}}]
    site.pages[PATHS[name]] = Reply(
        {"query": {"pages": odd}, "results": odd, "search_results": odd}
    )
    assert search(settings, name) == []
    assert KEY not in caplog.text
    assert "moons" not in caplog.text


def test_retry_after_is_read_as_seconds_or_a_date(settings, site):
    for header in ("600", format_datetime(datetime.now(UTC) + timedelta(seconds=600), usegmt=True)):
        site.pages["/w/api.php"] = Reply(status=429, headers={"Retry-After": header})
        with pytest.raises(Outage) as raised:
            search(settings, "wikipedia")
        assert raised.value.cause is Cause.MINUTE_QUOTA
        assert raised.value.retry_seconds == pytest.approx(600, abs=60)


def test_the_doctor_tries_each_and_says_how_to_mend_it(settings, site):
    site.pages["/w/api.php"] = Reply({"query": {"pages": [MARS]}})
    site.pages["/search"] = site.pages["/v2/query"] = Reply(status=403)
    wikipedia, searxng, vectara = examine_services(settings)
    assert wikipedia.text.startswith("found 2 passages")
    assert "search.formats" in searxng.mend
    assert VECTARA_KEY in vectara.mend
