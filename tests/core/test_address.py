import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.core.table.address import addressed
from carl_kiosk.core.table.voice_commands import VoiceCommand


@pytest.mark.parametrize(
    ("text", "name", "wish", "words"),
    [
        ("Hey Karl, how far is the Moon?", "Carl", VoiceCommand.ASK, "how far is the Moon?"),
        ("Oh, I forget. Carl what's a quark", "Carl", VoiceCommand.ASK, "what's a quark"),
        ("So how old is the Earth, Carl?", "Carl", VoiceCommand.ASK, "how old is the Earth?"),
        ("Carl, ¿es verdad?", "Carl", VoiceCommand.VERIFY, "¿es verdad?"),
        ("Carl, 東京の人口は？", "Carl", VoiceCommand.ASK, "東京の人口は？"),
        ("Carl, could you say that again please", "Carl", VoiceCommand.AGAIN, None),
        ("Carl?", "Carl", VoiceCommand.ATTENTION, ""),
        ("Filip, again.", "Philip", VoiceCommand.AGAIN, None),
        ("Mr Know All, who was Bach?", "Mr Know-All", VoiceCommand.ASK, "who was Bach?"),
    ],
)
def test_requests(text, name, wish, words):
    request = addressed(text, name)
    assert (request.wish, request.is_sure) == (wish, True)
    assert words in (None, request.words)


@pytest.mark.parametrize(
    "text",
    [
        "Carl Sagan wrote Cosmos.",
        "Who's driving? Carl.",
        "Carl, he never rings.",
        "Carl, the one with the beard, rang.",
        "Do you remember our old neighbour, Carl?",
        "Carlos, what's the time?",
        "Don't forget that Carl",
        "Cool, what's for pudding?",
    ],
)
def test_talk_that_is_not_for_carl(text):
    assert addressed(text, "Carl") is None


def test_a_name_that_is_only_like_carls_is_not_sure():
    assert not addressed("Carol, where's the salt?", "Carl").is_sure
    assert addressed("Carl, what's a quark?", "Jeeves") is None


@given(st.lists(st.sampled_from(["Carl", "um", ",", ".", "?", " ", "é", "that", "\n"]) | st.text()))
def test_any_text_gives_no_more_words_than_it_had(parts):
    text = "".join(parts)
    request = addressed(text, "Carl")
    assert request is None or len(request.words) <= len(text)
