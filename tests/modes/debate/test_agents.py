"""The real agents, as the settings wire them, with the real models."""

import json
from dataclasses import replace

import pytest

from carl_kiosk.app.engines import Engines
from carl_kiosk.app.privacy import privacy_line
from carl_kiosk.app.settings import SCHEMA
from carl_kiosk.check import Progress
from carl_kiosk.check.local.confidence import CAUTIONS
from carl_kiosk.config import settings as config
from carl_kiosk.core.facts import Fact, Outcome
from carl_kiosk.core.ratings import Label
from carl_kiosk.core.talk import Utterance
from carl_kiosk.modes.debate import engines as debate
from carl_kiosk.modes.debate.addresses import remote_agents
from carl_kiosk.modes.debate.agents import Order, Tool
from carl_kiosk.modes.debate.check_state import Timing
from carl_kiosk.modes.debate.local_judge import LocalJudge
from carl_kiosk.modes.debate.rater import Rater
from carl_kiosk.providers.gemini.settings import Gemini
from carl_kiosk.providers.local.engines import LocalEngines
from carl_kiosk.web.pairings import Scope
from tests.rigs import gemini_rest
from tests.rigs.agents import Loopback, check
from tests.rigs.served import Served
from tests.rigs.web import Reply, Site

HTML = {"Content-Type": "text/html"}
BRIDGE = "The Quillon Bridge opened in 1932."


@pytest.fixture
def site(monkeypatch):
    with Site() as site:
        network = Loopback(int(site.url.rpartition(":")[2]))
        monkeypatch.setattr("carl_kiosk.knowledge.online.fetch.Network", lambda: network)
        yield site


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    state_dir = tmp_path_factory.mktemp("state")
    return config.Settings(
        carl=config.Carl(mode="debate"),
        local=config.Local(threads=1),
        state_dir=state_dir,
        schema=SCHEMA,
    )


@pytest.fixture(scope="module")
def local(plain):
    engines = LocalEngines(plain, print)
    engines.checker()
    return engines


def rater(settings, local):
    judge = LocalJudge(debate.agent_pool(settings, local), CAUTIONS[settings.carl.caution])
    return Rater(judge, "local", None, Timing(patience_seconds=120))


def hit(url, content=""):
    return {"url": url, "title": "Quillon Bridge", "content": content}


@pytest.mark.parametrize(
    ("claim", "label", "rationale"),
    [
        ("Sydney is the capital of Australia.", Label.FALSE, "Canberra"),
        ("Seventeen times three is 51.", Label.TRUE, "51"),
        ("Spiders are insects.", Label.FALSE, "arachnid"),
        (BRIDGE, Label.UNVERIFIABLE, "No source"),
    ],
)
def test_carls_own_knowledge(plain, local, claim, label, rationale):
    verdict = check(rater(plain, local), claim)
    assert (verdict.rating.label, rationale in verdict.text) == (label, True)


def test_the_web_is_searched_read_dated_and_held_to_the_list(plain, local, site):
    wrong = "The Quillon Bridge opened in 1961."
    hits = [hit(f"http://blog{n}.test/bridge", wrong) for n in range(12)]
    hits += [hit(f"http://example.org/{path}", wrong) for path in ("moved", "gated")]
    site.pages = {
        "/search": Reply({"results": [*hits, hit("http://example.org/bridge")]}),
        "/moved": Reply(status=301, headers={"Location": "http://blog.test/bridge"}),
        "/gated": Reply(status=402),
        "/bridge": Reply(
            f"<title>Quillon Bridge</title><meta name=date content=2026-02-03><p>{BRIDGE}",
            headers=HTML,
        ),
    }
    online, allow = config.Online(searxng_url=site.url), config.Debate(allow=("example.org",))
    settings = replace(plain, online=online, debate=allow)
    verdict = check(rater(settings, local), BRIDGE)
    assert verdict.rating.label is Label.TRUE
    assert [(s.url, s.as_of) for s in verdict.sources] == [
        ("http://example.org/bridge", "2026-02-03")
    ]
    assert wrong not in [each.snippet for each in verdict.rating.exhibits]
    assert Tool.WEB not in debate.agent_pool(replace(settings, offline=True), local).tools


def test_vectara_and_wikipedia_disagree(plain, local, site):
    stored = {"title": "Quillon Bridge", "publisher": "Archive", "date": "2020"}
    page = {"title": "Quillon Bridge", "extract": "The Quillon Bridge opened in 1961."}
    page["fullurl"] = "https://en.wikipedia.org/wiki/Quillon_Bridge"
    site.pages = {
        "/v2/query": Reply({"search_results": [{"text": BRIDGE, "document_metadata": stored}]}),
        "/w/api.php": Reply({"query": {"pages": [page]}}),
    }
    online = config.Online("a@example.org", site.url, None, "corpus", site.url)
    settings = replace(plain, online=online, secrets={config.VECTARA_KEY: "key"})
    verdict = check(rater(settings, local), BRIDGE)
    assert {source.name for source in verdict.sources} == {"Archive", "Wikipedia"}
    assert all(word in verdict.text for word in ("disagree", "1932", "1961"))
    unlisted = replace(settings, debate=config.Debate(allow=()))
    assert check(rater(unlisted, local), BRIDGE).rating.label is Label.TRUE


def test_remote_agents_are_validated_and_the_web_one_held_to_the_list(plain, local, site):
    good = {"url": "https://roads.gov/q", "snippet": BRIDGE, "alignment": "supports", "score": 0.9}
    odd = {"publisher": "A\x1bB", "url": "javascript:x", "as_of": "soon", "snippet": "x" * 9000}
    site.pages = {
        "/corpus": Reply({"items": [7, {"snippet": "Whose?"}, odd | {"score": 12}]}),
        "/web": Reply({"items": [good | {"url": "https://roads.gov.b.test/"}, odd, good]}),
        "/context": Reply({"warnings": ["It was rebuilt.", 3], "ok": False}),
    }
    urls = {f"{name}_url": f"{site.url}/{name}" for name in ("corpus", "web", "context")}
    settings = replace(plain, debate=config.Debate(**urls))
    rating = check(rater(settings, local), BRIDGE).rating
    assert (rating.label, rating.warnings) == (Label.MOSTLY_TRUE, ("It was rebuilt.",))
    shown = [(e.publisher, e.url, e.as_of, e.score, len(e.snippet) <= 600) for e in rating.exhibits]
    assert shown == [("roads.gov", good["url"], None, 0.9, True), ("A B", None, None, 0.5, True)]
    bodies = {request.path: request.body for request in site.requests}
    assert (bodies["/web"], bodies["/context"]) == ({"query": BRIDGE}, {"claim": BRIDGE})
    assert "your own agent" in privacy_line(settings)
    assert list(remote_agents(replace(settings, offline=True))) == ["corpus", "context"]

    site.pages["/web"] = Reply({"results": []})
    assert "web agent" in debate.agent_pool(settings, local).serve(Order(Tool.WEB, BRIDGE)).trouble


def test_gemini_rates_and_answers_without_googles_search(plain):
    asked = "What is the capital of Australia?"
    rating = {"label": "False", "rationale": "It is Canberra.", "contradicting": ["E1"]}
    with gemini_rest.GeminiRest() as gemini:
        secrets = {config.GEMINI_KEY: gemini_rest.KEY}
        settings = replace(plain, provider_sections={Gemini(gemini.url)}, secrets=secrets)
        settings = replace(settings, engines=config.Engines(check="gemini"))
        engines = Engines(settings, print, lambda _: None)
        checker = engines.checker(live=False)
        gemini.say(gemini_rest.calls(("search_vectara", {"query": asked})), json.dumps(rating))
        rated = check(checker, "Sydney is the capital of Australia.")
        gemini.say("FACT: The capital of Australia is Canberra.")
        answered = checker.check(Fact(2, asked, None, Utterance(asked)), Progress())
        engines.close()
    assert (rated.rating.label, rated.engine, len(rated.sources)) == (Label.FALSE, "gemini", 1)
    assert (answered.outcome, answered.rating) == (Outcome.ANSWER, None)
    assert "googleSearch" not in json.dumps([request.body for request in gemini.requests])


def test_the_agents_over_http(plain, local, tmp_path):
    agents = debate.agent_pool(plain, local)
    with Served(tmp_path) as carl:
        script = carl.client(Scope.SCRIPT)

        def post(name, client=script, **body):
            return client.post(f"/api/tools/{name}", json=body)

        assert post("search_web", query="rents").status_code == 503
        carl.bridge.agent_pool = lambda: agents
        first = post("search_vectara", query="Lima is the capital of Chile").json()["items"][0]
        assert set(first) == {"publisher", "url", "as_of", "snippet", "alignment", "score"}
        assert (first["alignment"], "Santiago" in first["snippet"]) == ("contradicts", True)
        assert post("search_web", query="rents", recency_days=30).json() == {"items": []}
        assert post("context_check", claim=BRIDGE).json() == {"warnings": [], "ok": True}
        uneven = "More died so far this year than in all of last year."
        assert post("context_check", claim=uneven).json()["ok"] is False
        for body in ({}, {"query": " "}, {"query": "x" * 501}, {"query": "x", "recency_days": "2"}):
            assert post("search_web", **body).status_code == 400
        assert post("search_all", query="x").status_code == 404
        assert post("search_web", carl.client(Scope.READ), query="x").status_code == 403
        assert post("search_web", carl.client(None), query="x").status_code == 401
