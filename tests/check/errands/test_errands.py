"""Each errand, given as the gate would give it, over the starter knowledge."""

from dataclasses import replace
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from carl_kiosk.check import Progress
from carl_kiosk.check.errands import clock
from carl_kiosk.check.errands.checker import ErrandChecker
from carl_kiosk.check.local.lives import Lives
from carl_kiosk.core.facts import Errand, Fact, Form, Gap, Outcome, Source, Verdict
from carl_kiosk.core.judgement import Matter, VoiceCommand
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.knowledge.passage import Article, Passage

SUMMER = datetime(2027, 7, 2, 19, 5, tzinfo=ZoneInfo("Europe/London"))
PASSED_ON = Verdict(Outcome.SKIP, engine="gemini")


class Engine:
    def __init__(self, *verdicts):
        self.verdicts, self.asked = list(verdicts), []

    def check(self, fact, progress):
        self.asked.append(fact.wording)
        return self.verdicts.pop(0) if self.verdicts else PASSED_ON


def fact(command, term="", **more):
    errand = Errand(VoiceCommand[command], term, **more)
    return Fact(1, "Well?", None, Utterance("Well?"), audience=Audience.CARL, errand=errand)


@pytest.fixture
def run(engines):
    def ran(fact, now=SUMMER, sources=engines.sources, engine=None):
        checker = ErrandChecker(engine or Engine(), lambda: now, engines.almanac, sources)
        return checker.check(fact, Progress())

    return ran


@pytest.mark.parametrize(
    ("command", "term", "text"),
    [
        ("TIME", "", "It is 7:05 pm."),
        ("DATE", "", "It is Friday 2 July 2027."),
        ("TIME", "tokyo", "It is 3:05 am on Saturday in Tokyo."),
        ("TIME", "Spain", "It is 8:05 pm in Spain."),
        ("TIME", "Birmingham", "It is 7:05 pm in Birmingham, England."),
        ("TIME", "Portland, Maine", "It is 2:05 pm in Portland, Maine."),
        ("TIME", "Washington DC", "It is 2:05 pm in Washington."),
        (
            "TIME",
            "Washington",
            "It is 11:05 am in the state of Washington and 2:05 pm in the city of Washington.",
        ),
        ("OFFSET", "India", "India is 4 hours 30 minutes ahead of us today."),
        ("OFFSET", "Lagos and Dubai", "Lagos is 3 hours behind Dubai today."),
        ("OFFSET", "Trinidad and Tobago", "Trinidad and Tobago is 5 hours behind us today."),
        ("OFFSET", "here and Portugal", "Portugal has the same time as us today."),
    ],
)
def test_the_clock(run, command, term, text):
    assert run(fact(command, term)).text == text


def test_a_country_with_several_times_gets_its_chief_cities(run):
    text = run(fact("TIME", "Australia")).text
    assert "4:05 am on Saturday in Sydney" in text
    assert "2:05 am on Saturday in Perth" in text


@pytest.mark.parametrize("place", ["Narnia", "Bali", "the oven", "Central"])
def test_a_place_whose_time_is_not_known_goes_to_the_engine(run, place):
    assert run(fact("TIME", place)) == PASSED_ON


def test_a_zone_that_the_system_lacks_goes_to_the_engine(run, monkeypatch):
    monkeypatch.setattr(clock, "ZoneInfo", lambda _: ZoneInfo("Atlantis/Poseidonia"))
    assert run(fact("TIME", "Tokyo")) == PASSED_ON


def test_a_clock_that_is_not_set_tells_no_time(run):
    assert run(fact("DATE"), now=None).gap is Gap.NO_CLOCK


@pytest.mark.parametrize(
    ("heard", "spelt"),
    [
        *(("rhythm", "rhythm"), ("Beautiful", "beautiful"), ("wednesday", "Wednesday")),
        *(("because", "because"), ("giraffes", "giraffes"), ("neccessary", "necessary")),
    ],
)
def test_a_spelling_is_the_dictionarys(run, heard, spelt):
    verdict = run(fact("SPELL", heard))
    assert (verdict.text, verdict.form) == (spelt, Form.SPELLING)


def test_no_obscenity_is_spelt_and_no_mere_guess(run):
    assert run(fact("SPELL", "fucking"), engine=(engine := Engine())).text == ""
    assert engine.asked == []
    assert run(fact("SPELL", "Zhivonne")) == PASSED_ON


BOOK = Source("Wikipedia: Otter", as_of="2023-07")
OTTER = "Otters are mammals. They eat fish. A den is called a holt.\nPups are born blind."
EATS = Verdict(Outcome.ANSWER, "Otters eat fish.", (BOOK,), article="Otter")
EATS = replace(EATS, passage=OTTER.splitlines()[0])


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        (EATS, "From Wikipedia, 2023: “They eat fish.”"),
        (replace(EATS, sources=()), "That came from a language model alone, with no source."),
        (replace(EATS, passage=None, sources=(Source("a.org"),)), "From a.org: Otters eat fish."),
        (
            Verdict(Outcome.ANSWER, "2 times 3 is 6.", (Source("Calculated"),)),
            "I worked it out: 2 times 3 is 6.",
        ),
    ],
)
def test_the_source_is_given_in_its_own_words(run, shown, text):
    assert run(fact("SOURCE", shown=(shown,))).text == text


def test_more_goes_on_through_the_article_and_then_ends(run, sources_of):
    film = Article("Otter (film)", "Otter is a film of 1979.", Source("Wikipedia: Otter (film)"))
    sources, shown = sources_of([Article("Otter", OTTER, BOOK), film]), (EATS,)
    while (more := run(fact("MORE", shown=shown), sources=lambda: sources)).text:
        shown += (more,)
    told = ["A den is called a holt.", "Pups are born blind.", "Otters are mammals."]
    assert [each.text for each in shown[1:]] == told
    assert more.gap is Gap.NO_MORE


def test_more_of_a_services_answer_is_asked_of_the_service(run):
    shown = Verdict(Outcome.ANSWER, "Otters eat fish.", (Source("a.org"),), "gemini")
    assert run(fact("MORE", shown=(shown,))) == PASSED_ON


def test_either_side_of_a_disagreement_can_settle_it(run):
    rival = Matter("Is this true: Rio is the capital?", "Rio is the capital.", "", False, True)
    engine = Engine(PASSED_ON, Verdict(Outcome.CORRECTION, "Brasília is the capital."))
    verdict = run(fact("SETTLE", rival=rival), engine=engine)
    assert (verdict.outcome, verdict.text) == (Outcome.ANSWER, "Brasília is the capital.")
    assert engine.asked == ["Well?", "Rio is the capital."]


BORN = ("Ada Obi (born July 3, 1950) is a poet.", "2026-08")
DEAD = ("Ada Obi (3 July 1950 – 2 July 2020) was a poet.", "2023")
LISTED = ("Ada Obi is a poet. Ada Obi was born in 1950.", "2006")


@pytest.mark.parametrize(
    ("command", "openings", "text"),
    [
        ("AGE", [BORN, LISTED], "Ada Obi is 76, born on 3 July 1950."),
        (
            "AGE",
            [LISTED],
            "Ada Obi was born in 1950, so is 76 or 77 if still living. My source is from 2006.",
        ),
        (
            "ALIVE",
            [LISTED],
            "Ada Obi was alive in 2006, when my source was written. I know no later.",
        ),
        (
            "ALIVE",
            [LISTED, DEAD],
            "Ada Obi was born on 3 July 1950 and died on 2 July 2020, aged 69.",
        ),
        ("ALIVE", [LISTED, ("Ada Obi was a poet.", "2026")], None),
        ("AGE", [BORN, ("Ada Obi (born 1 May 1990) is a runner.", "2026")], None),
        ("AGE", [("Ada Obi (1939–1960) was the name of a ship.", "2026")], None),
    ],
)
def test_an_age_is_worked_out_and_says_how_old_its_source_is(command, openings, text):
    found = [Passage(words, "Ada Obi", Source("Book", as_of=year)) for words, year in openings]
    lives = Lives(lambda _: found, lambda: date(2027, 7, 2), lambda name: name == "Ada")
    verdict = lives.settle(fact(command, "Ada Obi"))
    assert (verdict and verdict.text) == text
    assert lives.settle(fact(command, "Ada")) is None
