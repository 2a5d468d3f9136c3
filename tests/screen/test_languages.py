"""The screen in each language: nothing is left in English, and nothing is cut short."""

from dataclasses import replace

import pytest

from assets.translations.update import sentences
from carl_kiosk.config.catalogues import TRANSLATED, catalogue
from carl_kiosk.core.facts import Form, Source
from carl_kiosk.core.ratings import Alignment, Exhibit, Label, Rating
from carl_kiosk.core.scene import (
    Banner,
    BannerKind,
    Choice,
    Debate,
    Invitation,
    Leaving,
    Message,
    Rated,
    Recap,
    Scene,
    SpeakerPanel,
    State,
)
from carl_kiosk.core.suggestions import SuggestionType, Turn
from carl_kiosk.core.wording import Catalogue, Phrase, counted
from carl_kiosk.screen.direction import bare
from carl_kiosk.screen.painter import Painter
from carl_kiosk.screen.typeface import Typeface
from carl_kiosk.web.page import BROWSER_WARNING, FINGERPRINT
from tests.rigs.languages import with_examples

SMALLEST_SCREEN = (480, 320)
#: Somebody else's words. They have no letters, so that all letters on the screen are Carl's.
WORDS = "1234 5678"
SOURCE = Source("0", as_of="2022-10-05")
ANSWER = Banner(1, BannerKind.ANSWER, WORDS, (SOURCE,))
SIDES = tuple(Exhibit("0", None, None, WORDS, each, 1) for each in Alignment)
ON = Scene(State.LISTENING)
OFF = Scene(State.PAUSED)


def rating(label, **details):
    rated = Rated(Phrase("Speaker"), WORDS, Rating(label, **details), 0.85)
    panels = (SpeakerPanel(Phrase("Speaker"), tally=((label, 2),)), SpeakerPanel("0"))
    banner = replace(ANSWER, kind=BannerKind.RATING, rated=rated)
    return replace(ON, banner=banner, debate=Debate(panels, analyzing=2))


def card(kind):
    turns = (Turn(WORDS, is_own=True), Turn(WORDS, type=kind))
    return replace(
        ON, banner=replace(ANSWER, kind=BannerKind.SUGGESTION, type=kind), timeline=turns
    )


PAIRING = (BROWSER_WARNING, "192.168.1.20:8443", FINGERPRINT.format(digits="12\xa034\xa0" * 3))
SCENES = [
    Scene(),
    OFF,
    replace(OFF, button_works=False),
    replace(OFF, menu=tuple(Choice)),
    replace(OFF, notice=Phrase("Paused after a long silence.")),
    replace(OFF, countdown=3),
    replace(OFF, countdown=0),
    replace(OFF, invitation=Invitation("https://carl.local:8443/#" + "x" * 40, PAIRING)),
    replace(OFF, recap=Recap(counted("{n} answer", "{n} answers", 2), (WORDS,) * 4)),
    replace(OFF, recap=Recap(WORDS, ()), button_works=False),
    *(
        replace(scene, leaving=leaving, transcribing=is_kept, cents=123)
        for scene in (ON, OFF)
        for leaving in Leaving
        for is_kept in (False, True)
    ),
    replace(ON, banner=ANSWER, message=Message(Phrase("Still there?"), Phrase("Good"))),
    replace(ON, banner=replace(ANSWER, kind=BannerKind.CORRECTION, heard=WORDS)),
    replace(ON, banner=ANSWER, unread=replace(ANSWER, form=Form.CLOSEST)),
    replace(ON, banner=replace(ANSWER, form=Form.CLOSEST)),
    replace(ON, banner=replace(ANSWER, grounded=True, queries=(WORDS,))),
    replace(ON, banner=replace(ANSWER, sources=(Source("Carl's own tables (model-written)"),))),
    *map(rating, Label),
    rating(Label.UNVERIFIABLE, timed_out=True, warnings=(WORDS,)),
    rating(Label.MIXED, exhibits=SIDES),
    replace(ON, banner=ANSWER, unread=rating(Label.TRUE).banner),
    *map(card, SuggestionType),
]


class Watched(Typeface):
    def __init__(self):
        super().__init__()
        self.drawn, self.cut = [], []

    def fit(self, text, box, **sizes):
        block = super().fit(text, box, **sizes)
        if "".join(bare(block.text).split()) != "".join(bare(text).split()):
            self.cut.append(text)
        return block

    def render(self, block, *args, **kwargs):
        self.drawn.append(" ".join(bare(block.text).split()))
        return super().render(block, *args, **kwargs)


@pytest.fixture(scope="module")
def typeface():
    return Watched()


def painted(typeface, scenes, language, **options):
    typeface.drawn, typeface.cut = [], []
    painter = Painter(SMALLEST_SCREEN, typeface, **options)
    for scene in scenes:
        painter.paint(replace(scene, catalogue=language), 0)
    return typeface


def test_every_word_of_the_screens_own_comes_from_the_catalogue(typeface):
    wordless = Catalogue("none", dict.fromkeys(sentences(), ("#", "#")))
    drawn = painted(typeface, SCENES, wordless).drawn
    assert [text for text in drawn if any(map(str.isalpha, text))] == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_no_view_cuts_its_words_short(typeface, language):
    assert painted(typeface, SCENES, catalogue(language)).cut == []
    assert painted(typeface, SCENES, catalogue(language), large_print=True).cut == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_longest_sentences_fit_wherever_a_sentence_goes(typeface, language):
    said = [with_examples(each) for forms in catalogue(language).forms.values() for each in forms]
    longest = sorted(said, key=len)[-8:]
    scenes = [
        scene
        for each in longest
        for scene in (
            replace(ON, banner=Banner(1, BannerKind.REPLY, each, heard=WORDS)),
            replace(ON, banner=ANSWER, notice=each),
            replace(ON, message=Message(each, each)),
        )
    ]
    assert painted(typeface, scenes, catalogue(language)).cut == []


def test_a_change_of_language_shows_at_once_with_dates_in_its_manner(typeface):
    painter = Painter(SMALLEST_SCREEN, typeface)
    for language, credit in (("en", "0, 5 Oct 2022"), ("de", "0, 5. Okt. 2022")):
        painter.paint(replace(ON, banner=ANSWER, catalogue=catalogue(language)), 0)
        assert credit in typeface.drawn[-8:]
