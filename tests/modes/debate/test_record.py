"""What is kept of a debate, and what the phone and the overlay show of it."""

import io
import json
from contextlib import closing
from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect

from carl_kiosk.app.settings import load
from carl_kiosk.cli.main import main
from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.facts import Spot
from carl_kiosk.core.ratings import Label
from carl_kiosk.core.talk import Utterance
from carl_kiosk.history.recorder import Recorder
from carl_kiosk.web.application import application
from carl_kiosk.web.feed import Feed
from carl_kiosk.web.pairings import Scope
from carl_kiosk.web.site import Site
from tests.rigs.debate import CRIME, DISPUTED, Debate, rated
from tests.rigs.phone import Phone, chromium
from tests.rigs.served import Served

MARKUP = "<img src=x onerror=alert(1)>"


def record(settings):
    debate = Debate()
    debate.claim("A", CRIME, said=f"I am glad to be here. {CRIME}")
    debate.conclude(DISPUTED)
    debate.claim("B", "Bats are blind.")
    debate.conclude(rated(Label.FALSE))
    debate.claim("B", "Rents rose by 9%.")
    debate.conclude(rated(Label.UNVERIFIABLE, timed_out=True))
    debate.claim("B", "Owls are wise.")
    debate.send(e.Pressed())
    waits = iter([1.0, 2.0, 8.5])
    with closing(Recorder(settings, print)) as recorder:
        for command in debate.commands:
            recorder(command, next(waits) if isinstance(command, c.ReportBanner) else None)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    (tmp_path / "config.ini").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CARL_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.setenv("CARL_CARL_MODE", "debate")

    def run(*arguments):
        assert main(list(arguments)) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("keep", ["facts", "transcript"])
def test_the_history_keeps_every_claim_and_reports_the_debate(command, monkeypatch, keep):
    monkeypatch.setenv("CARL_HISTORY_KEEP", keep)
    record(load(None))

    (listed,) = map(json.loads, command("history", "list", "--json").splitlines())
    assert listed["report"] == {
        "claims": 4,
        "checked": 3,
        "tally": {"A": {"Mixed": 1}, "B": {"False": 1, "Unverifiable (timeout)": 1}},
        "latency_p50_s": 2.0,
        "latency_p95_s": 8.5,
        "sources": {"Almanac": 2, "Chicago Police": 1, "FBI": 1},
    }
    whole = command("history", "show", "1", "--json")
    assert ("glad to be here" in whole) == (keep == "transcript")
    first, *_, last = json.loads(whole)["facts"]
    assert (first["speaker"], first["priority"], first["checkworthy"]) == ("A", "high", True)
    assert first["said"].endswith(CRIME)
    assert first["normal_form"]["place"] == "Chicago"
    assert [item["alignment"] for item in first["evidence"]] == ["supports", "contradicts"]
    assert first["warnings"] == ["One figure is for the year to date."]
    assert (last["answer"], last["outcome"]) == ("Owls are wise.", "dropped")
    assert "Claims checked: 3 of 4" in command("history")


def test_the_overlays_token_reads_ratings_and_nothing_else(command, tmp_path):
    token = command("pair", "--overlay").strip().partition("/overlay#")[2]
    with Served(tmp_path, CARL_CARL_MODE="debate") as carl:
        assert carl.pairings.find(token).scope is Scope.OVERLAY
        overlay = carl.client(Scope.OVERLAY)
        rules = application(Site(carl.bridge, Feed(), carl.load, str)).url_map.iter_rules()
        routes = {(how, rule.rule) for rule in rules for how in rule.methods if not rule.arguments}
        replies = {(how, path): overlay.request(how, path, stream=True) for how, path in routes}
        passed = {path for (_, path), reply in replies.items() if reply.status_code != 403}
        assert passed == {"/pair", "/overlay", "/overlay/ratings"}

        with overlay.events("/overlay/ratings") as events:
            assert next(events)[1] == {"rating": None, "before": None}
            assert carl.client().ask().json()["kind"] == "answer"
            carl.verdict = DISPUTED
            carl.client().ask(CRIME)
            shown = next(events)[1]
        assert (shown["rating"]["label"], shown["before"]) == ("Mixed", None)
        assert "16.7%" not in json.dumps(shown)


def test_in_a_browser_the_phone_makes_an_overlay_and_both_show_the_rating(tmp_path):
    with Served(tmp_path, CARL_CARL_MODE="debate") as carl, chromium() as browser:
        record(carl.load())
        origin, phone = f"http://127.0.0.1:{carl.port}", Phone(browser)
        phone.page.goto(f"{origin}/pair#{carl.pairings.invite()}")
        phone.button("Pair this phone").tap()
        phone.group("Debate and overlay")
        phone.button("Make an overlay address").tap()
        address = phone.page.get_by_label("Overlay address")
        expect(address).to_be_visible()
        overlay = browser.new_page(viewport={"width": 1920, "height": 1080})
        overlay.goto(address.input_value())

        carl.verdict = replace(DISPUTED, text=f"They differ. {MARKUP}")
        carl.spot = lambda talk, _: [Spot.claim(each.text, each) for each in talk.new]
        carl.client().post("/api/listening", json={"listening": True})
        carl.bridge.post(e.Heard(Utterance(CRIME, "A")))

        third, card = overlay.get_by_role("article"), phone.visit("Live").get_by_role("article")
        for words in ("Mixed", CRIME, MARKUP, "For", "Against", "FBI", "Note: One figure"):
            expect(third).to_contain_text(words)
            expect(card).to_contain_text(words)
        assert third.bounding_box()["y"] > 1080 * 2 / 3
        picture = Image.open(io.BytesIO(overlay.screenshot(omit_background=True)))
        assert picture.getchannel("A").crop((0, 0, 1920, 720)).getextrema() == (0, 0)
        history = phone.visit("History")
        expect(history).to_contain_text("Claim to verdict: 2.0 s (median), 8.5 s (p95)")
        expect(history.get_by_role("article").filter(has_text="Not checked")).to_have_count(1)

        carl.bridge.post(e.Dismissed())
        expect(third).to_have_count(0)
        assert not phone.errors
