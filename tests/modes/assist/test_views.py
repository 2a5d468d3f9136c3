"""Cards and the timeline on the screen, on a phone and in the history."""

import csv
import io
import json
from contextlib import closing

import pygame
import pytest
from playwright.sync_api import expect

from carl_kiosk.core import commands
from carl_kiosk.core.events import Heard, Listen
from carl_kiosk.core.facts import Fact, Outcome, Source, Verdict
from carl_kiosk.core.scene import Banner, BannerKind, Scene, State
from carl_kiosk.core.suggestions import SuggestionType, Turn
from carl_kiosk.core.talk import Utterance
from carl_kiosk.history.export import export
from carl_kiosk.history.recorder import Recorder
from carl_kiosk.history.store import History
from carl_kiosk.screen.painter import Painter
from carl_kiosk.screen.small_print import SUGGESTION_COLOURS
from carl_kiosk.screen.typeface import Typeface
from tests.rigs.phone import Phone, chromium
from tests.rigs.served import Served, until

OFFER = Verdict(
    Outcome.ANSWER, "Offer a trial.", (Source("Prices, p. 2"),), type=SuggestionType.OBJECTION
)


@pytest.mark.parametrize("size", [(800, 480), (1920, 1080), (480, 800), (800, 240), (60, 40)])
def test_each_type_has_its_colour_above_any_talk(size):
    painter = Painter(size, Typeface())
    talk = (Turn("word " * 900, "A" * 90), Turn("Card.", type=SuggestionType.INFO), Turn("\0"))
    for kind in SuggestionType:
        card = Banner(1, BannerKind.SUGGESTION, OFFER.text, OFFER.sources, type=kind)
        painter.paint(Scene(State.LISTENING, banner=card, timeline=talk), 0)
        bar = pygame.mask.from_threshold(painter.canvas, SUGGESTION_COLOURS[kind], (1, 1, 1))
        assert bar.count() or size == (60, 40)


def test_the_history_keeps_a_cards_type_and_document(tmp_path):
    settings = Served(tmp_path, CARL_CARL_MODE="assist").load()
    fact = Fact(1, "That is too dear.", None, Utterance("That is too dear."))
    with closing(Recorder(settings, lambda _: None)) as recorder:
        recorder(commands.ReportVerdict(fact, OFFER), None)
    history = History.open(settings)
    text = {form: "".join(export(history, form)) for form in ("json", "csv", "markdown")}
    assert json.loads(text["json"])["facts"][0]["type"] == "objection"
    (row,) = csv.DictReader(io.StringIO(text["csv"]))
    assert (row["type"], row["sources"]) == ("objection", "Prices, p. 2")
    assert "suggestion (objection)" in text["markdown"]
    assert "Based on: Prices, p. 2" in text["markdown"]


def test_the_phone_follows_the_newest_unless_scrolled_up(tmp_path):
    environ = {"CARL_CARL_MODE": "assist", "CARL_ASSIST_OWN_VOICE": "Ann"}
    with Served(tmp_path, **environ) as carl, chromium() as browser:

        def say(*texts, speaker="Ann"):
            for text in texts:
                carl.bridge.post(Heard(Utterance(text, speaker)))
            until(lambda: texts[-1] in [turn.text for turn in carl.bridge.scene.timeline])

        carl.verdict = OFFER
        carl.bridge.post(Listen(on=True))
        for batch in range(5):
            say(*(f"Remark {100 * batch + n}" for n in range(100)))
        token = carl.client().headers["Authorization"]
        phone = Phone(browser, extra_http_headers={"Authorization": token})
        page = phone.page
        page.goto(f"http://127.0.0.1:{carl.port}/")
        say("That is <b>too dear.", speaker="Bob")
        card = page.locator("#timeline .card.objection")
        expect(card).to_be_in_viewport(ratio=0.9)
        expect(card).to_contain_text("Objection Based on Prices, p. 2")
        expect(page.locator("#timeline > *")).to_have_count(500)
        expect(page.locator("#timeline b")).to_have_count(0)

        reading = page.get_by_text("Remark 300")
        reading.scroll_into_view_if_needed()
        expect(phone.button("Newest")).to_be_visible()
        place = reading.bounding_box()["y"]
        say("One more.", "And the last.")
        expect(page.get_by_text("And the last.")).to_be_attached()
        assert reading.bounding_box()["y"] == pytest.approx(place, abs=2)
        phone.button("Newest").tap()
        say(*(f"Closing {n}" for n in range(30)), "Goodbye now.")
        expect(page.get_by_text("Goodbye now.")).to_be_in_viewport()
        expect(card).to_be_in_viewport(ratio=0.9)

        carl.bridge.post(Heard(Utterance("Carl, forget that.")))
        expect(page.locator("#timeline :is(.remark, .objection)")).to_have_count(0)
        assert not phone.errors
