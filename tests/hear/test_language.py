from threading import Event

import pytest

from carl_kiosk.check import Progress
from carl_kiosk.core.facts import Fact, Outcome, Talk, Verdict
from carl_kiosk.core.talk import Utterance
from carl_kiosk.hear.language import labelled, language_of
from carl_kiosk.providers.local.english_only import EnglishChecker
from tests.rigs.talk import engines


@pytest.mark.parametrize(
    "text",
    [
        "Is Buenos Aires in Argentina?",
        "Ljubljana is in Slovakia.",
        "Leonardo da Vinci painted Guernica.",
        "What does je ne sais quoi mean?",
        "100 fahrenheit in celsius",
        "capital of peru",
        "Reykjavik.",
        "12 x 12",
        "",
    ],
)
@pytest.mark.parametrize("languages", [["en"], ["es", "en"]])
def test_foreign_names_and_words_leave_english_english(text, languages):
    assert language_of(text, languages) == "en"


@pytest.mark.parametrize(
    "text", ["Toronto es la capital de Canadá.", "¿Quién cantó The Wall?", "Carl, ¿es verdad?"]
)
def test_a_listed_language_is_recognised(text):
    assert language_of(text, ["en", "es"]) == "es"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Marte tiene tres lunas.", "es"),
        ("Wie hoch ist der Mount Everest?", "de"),
        ("Paris est la capitale de l'Italie.", "fr"),
        ("東京は中国の首都です", "ja"),
    ],
)
def test_an_unlisted_language_does_not_pass_for_english(text, language):
    assert language_of(text, ["en"]) == language


def test_the_recognisers_own_word_stands():
    assert labelled(Utterance("Sydney.", language="es"), ["en", "es"]).language == "es"


@pytest.mark.parametrize(("language", "spots"), [("en", 1), (None, 1), ("es", 0)])
def test_the_local_spotter_reads_only_english(language, spots):
    talk = Talk((Utterance("What is the capital of Peru?", language=language),))
    assert len(engines().spotter().spot(talk, Event())) == spots


class Corrector:
    def check(self, fact, progress):
        return Verdict(Outcome.CORRECTION, "Lima.")


@pytest.mark.parametrize(
    ("question", "language", "outcome"),
    [
        ("What is the capital of Peru?", "en", Outcome.CORRECTION),
        ("What is the capital of Peru?", "es", Outcome.UNVERIFIABLE),
        ("¿Cuál es la capital de Perú?", "en", Outcome.UNVERIFIABLE),
    ],
)
def test_the_local_checker_reads_only_english(question, language, outcome):
    fact = Fact(1, question, "Cusco.", Utterance("Cusco.", language=language))
    assert EnglishChecker(Corrector(), ["en", "es"]).check(fact, Progress()).outcome is outcome


@pytest.mark.parametrize("text", ["7 x 8", "2 x 3 = 6", "1989"])
def test_a_sum_is_in_the_language_of_the_table(text):
    assert language_of(text, ["es", "ca"]) == "es"
