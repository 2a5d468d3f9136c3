"""What people say to Carl, through the real command with the starter knowledge alone."""

import json
import re
from collections import Counter

import pytest

from benchmarks import replies
from tests.rigs.carl import carl, only

CAPITAL = "Carl, what's the capital of Turkey?"
#: The turns of each exchange, and the reply to its last.
EXCHANGES = {
    "settle": (
        ["Istanbul's the capital of Turkey.", "No it isn't, it's Ankara.", "Carl, who's right?"],
        r"The capital of Turkey is Ankara\.|Ankara is the capital of Turkey\.",
    ),
    "source": ([CAPITAL, "Carl, where did you get that?"], r"From CIA .*, 20\d\d: “.*Ankara\.”"),
    "doubt": (["Sydney is the capital of Australia.", "Carl, are you sure?"], "From .*Canberra.*"),
    "more": ([CAPITAL, "Carl, are you sure?", "Tell me more, Carl."], "Turkey is a country.*"),
    "nothing shown": (["Carl, tell me more."], r"I haven't told you anything yet\."),
    "after another": (
        ["Carl, how do you spell rhythm?", "Carl, what's the capital of Peru?"],
        ".*Lima.*",
    ),
    "time here": (["Carl, what time is it?"], r"It is \d+:\d\d [ap]m\."),
    "time somewhere": (["Carl, what time is it at Gran's?"], "I don't know.*"),
    "time": (["Carl, what's the time in Tokyo?"], r"It is \d+:\d\d [ap]m.* in Tokyo\."),
    "spelling": (["Carl, how do you spell rhythm?"], "rhythm"),
    "verb": (["Carl, what does hibernate mean?"], "“Hibernate” means to sleep during winter."),
    "senses": (["Carl, what's a hospice?"], "“Hospice” can mean .* terminally ill."),
    "age": (["Carl, is Charles Darwin still alive?"], ".* died in 1882, aged 72 or 73."),
    "overheard": (["What's the time difference with New York?"], r"New York .* us today\."),
    "unable": (["Carl, set a timer for ten minutes."], "I can't do that.*"),
    "weather": (["Carl, will it rain tomorrow?"], "I can't do that.*"),
    "abilities": (["Carl, what can you do?"], "Ask me .*"),
    "thanks": ([CAPITAL, "Thank you, Carl."], ""),
    "tender": (["Carl, is Granny going to die?"], ".* not one for me.*"),
    "encyclopedia": (["Carl, who directed Jaws?"], ".* I have no encyclopedia yet."),
    "recent": (["Carl, who won the Tour de France in 2031?"], ".* too recent for my sources."),
}


@pytest.fixture(scope="module")
def shown():
    """By the name of its exchange, the banner for each last turn."""
    turns = [(name, text) for name, (said, _) in EXCHANGES.items() for text in said]
    lines = (json.dumps({"conversation": name, "text": text}) for name, text in turns)
    events = carl("check", "-", "--offline", "--json", stdin="\n".join(lines)).events
    last = {name: number for number, (name, _) in enumerate(turns, 1)}
    banners = {each["utterance"]: each for each in only(events, "banner")}
    return {name: banners.get(number, {"text": ""}) for name, number in last.items()}


@pytest.mark.parametrize("name", EXCHANGES)
def test_each_kind_of_request_gets_its_reply(shown, name):
    assert re.fullmatch(EXCHANGES[name][1], shown[name]["text"])


def test_a_disagreement_is_settled_by_an_answer_and_a_spelling_has_its_form(shown):
    assert (shown["settle"]["kind"], shown["spelling"]["form"]) == ("answer", "spelling")


def test_the_figure_on_a_sample_of_the_dev_requests_has_not_fallen(monkeypatch, tmp_path):
    monkeypatch.setenv("CARL_STATE_DIR", str(tmp_path))
    results = Counter(map(replies.result, replies.played("dev", every=3)))
    assert results["useful"] >= 0.8 * results.total()
