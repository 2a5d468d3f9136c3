import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.check.llm.gate import MAX_SENTENCE_CHARS, Gate
from carl_kiosk.core.facts import Outcome, Spot, Verdict
from carl_kiosk.core.talk import Utterance

QUESTION = "How many moons does Mars have?"
TWO = "Mars has two moons."


def run(chunks, answer=None, question=QUESTION):
    """The drafts and the verdict. A string arrives one character at a time."""
    gate, drafts = Gate(question, answer), []
    for chunk in chunks:
        gate = gate.after(chunk)
        drafts.append(gate.draft())
    return [draft for draft in drafts if draft], gate.verdict()


@pytest.mark.parametrize(
    "reply",
    [
        "FACT: {}",
        "**FACT:** {}",
        "**FACT**: **{}**",
        "*Fact:* _{}_",
        "FACT {}",
        "FACT：{}",
        "## FACT\n\n> {}",
        "```text\nFACT: {}\n```",
        "Let me look that up.\nFACT: {}",
        "Here is what I found FACT: {}",
        "INCORRECT. FACT: {}",
        "That is not CORRECT.\nFACT: {}",
        "FACT: False. {}",
        "FACT: FACT: {}",
        "FACT: {} [1][2, 3]",
        "FACT: {} [cite: 4]",
        "FACT: {}\nSource: NASA",
        "FACT: {}\n\nI hope that helps!",
        "FACT: {}\nFACT: Venus has none.",
        "FACT: {} **INCORRECT**",
        "FACT: {} FACT",
        "FACT: {} You are wrong.",
        "FACT: {}【4:0†source】",
        "<think>SKIP? FACT: no.</think>\nFACT: {}",
    ],
)
@pytest.mark.parametrize("answer", [None, "Three."])
def test_a_marked_fact_streams_bare(reply, answer):
    drafts, verdict = run(reply.format(TWO), answer)
    assert verdict == Verdict(Outcome.CORRECTION if answer else Outcome.ANSWER, TWO)
    assert "Mars has two m" in drafts
    assert all(TWO.startswith(draft) for draft in drafts)


@pytest.mark.parametrize(
    "text",
    [
        "Skipjack tuna grow to a metre.",
        "Correct tyre pressure is about 32 psi.",
        "Skip-level meetings leave out a manager.",
        "Factories spread in the 1800s.",
        "Fact-checking began at Time.",
        "False killer whales are dolphins.",
        "True north differs from magnetic north.",
        "Both spellings are correct.",
        "2 * 3 * 4 is 24, 2*3*4 too, and 2**3 is 8.",
        "(1+2)*3 is 9, and 3*(1+2) is too.",
        "Sagittarius A* is a black hole.",
        "-40 °C is -40 °F.",
        "C# came out in 2000.",
        "I Am Legend came out in 2007.",
        "No mammal has feathers.",
        "Nearly all bats echolocate.",
        "火星には衛星が2つあります。",
        "للمريخ قمران.",
    ],
)
def test_a_fact_keeps_its_words_and_is_held_if_unmarked(text):
    assert run(text) == ([], Verdict(Outcome.ANSWER, text))
    assert run(f"FACT: {text}")[1] == Verdict(Outcome.ANSWER, text)


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("CORRECT", Outcome.CORRECT),
        ("**Correct**", Outcome.CORRECT),
        ("correct.", Outcome.CORRECT),
        ("Correct, it has.", Outcome.CORRECT),
        ("CORRECT Mars does", Outcome.CORRECT),
        ("I searched for it\n\nCorrect", Outcome.CORRECT),
        ("Verdict: correct", Outcome.CORRECT),
        ("FACT: CORRECT", Outcome.CORRECT),
        (f"CORRECT\nFACT: {TWO}", Outcome.CORRECT),
        ("Yes, that's right.", Outcome.CORRECT),
        ("The user's answer is correct.", Outcome.CORRECT),
        ("Skip - private", Outcome.SKIP),
        ('"SKIP"', Outcome.SKIP),
        ("That is private, so SKIP", Outcome.SKIP),
        ("", Outcome.UNVERIFIABLE),
        ("FACT:", Outcome.UNVERIFIABLE),
        ("INCORRECT", Outcome.UNVERIFIABLE),
        ("FACT: You are wrong.", Outcome.UNVERIFIABLE),
        ("I'm sorry, I can't help with that.", Outcome.UNVERIFIABLE),
        ("FACT: I could not find that.", Outcome.UNVERIFIABLE),
        ("I cannot verify Mars facts.", Outcome.UNVERIFIABLE),
        ("Which Mars do you mean?", Outcome.UNVERIFIABLE),
        ("Mars is a planet. " * 30, Outcome.UNVERIFIABLE),
    ],
)
def test_silence(reply, outcome):
    assert run(reply, "Three.") == ([], Verdict(outcome))


@pytest.mark.parametrize(
    "opener",
    ["INCORRECT: ", "FALSE\n", "Wrong! ", "No, that's not right. ", "FACT: You are wrong: "],
)
def test_nobody_is_told_that_they_are_wrong(opener):
    assert run(opener + TWO, "Three.") == ([], Verdict(Outcome.CORRECTION, TWO))


def test_a_list_becomes_one_line():
    assert run("FACT: Mars has:\n- Phobos\n- Deimos")[1].text == "Mars has: Phobos, Deimos"


def test_correct_does_not_answer_a_bare_question():
    assert run("CORRECT") == ([], Verdict(Outcome.UNVERIFIABLE))
    assert run(f"FACT: {TWO} CORRECT")[1] == Verdict(Outcome.ANSWER, TWO)


def test_a_marker_that_trails_the_fact_takes_it_back():
    drafts, verdict = run(f"FACT: {TWO} Skip.")
    assert all(TWO.startswith(draft) for draft in drafts)
    assert verdict == Verdict(Outcome.SKIP)


def claim(sentence):
    spot = Spot.claim(sentence, Utterance(sentence))
    return spot.answer, spot.question


@pytest.mark.parametrize(
    ("heard", "fact"),
    [
        (("2", QUESTION), TWO),
        ((TWO, QUESTION), "Mars has two moons, Phobos and Deimos."),
        (claim("Lima is the capital of Peru"), "The capital of Peru is Lima."),
    ],
)
def test_a_fact_that_repeats_the_answer_is_no_correction(heard, fact):
    drafts, verdict = run(f"FACT: {fact}", *heard)
    assert (drafts, verdict.outcome) == ([], Outcome.CORRECT)


@pytest.mark.parametrize(
    ("heard", "fact"),
    [
        (claim("The Sun orbits the Earth"), "The Earth orbits the Sun."),
        (claim("Bats are blind"), "Bats are not blind."),
        (claim("Pluto is not a dwarf planet"), "Pluto is a dwarf planet."),
        (claim("Mercury freezes at 39 °C"), "Mercury freezes at -39 °C."),
        (claim("Ice is a metal"), "Ice is water."),
        (("Mars", "Is Mars bigger than Venus, or Venus?"), "Venus is bigger than Mars."),
    ],
)
def test_the_same_words_can_still_correct(heard, fact):
    assert run(f"FACT: {fact}", *heard)[1] == Verdict(Outcome.CORRECTION, fact)


@pytest.mark.parametrize(
    "reply",
    [
        "NEARLY: {}",
        "**Nearly:** {}",
        "NEARLY\nFACT: {}",
        "NEARLY CORRECT. {}",
        "Nearly correct: {}",
    ],
)
def test_a_near_miss_gives_the_fact_and_never_streams(reply):
    assert run(reply.format(TWO), "Three.") == ([], Verdict(Outcome.UNVERIFIABLE, TWO))
    assert run(reply.format(TWO)) == ([], Verdict(Outcome.ANSWER, TWO))


@pytest.mark.parametrize("reply", ["NEARLY", "CORRECT, NEARLY", "NEARLY: Mars has three moons."])
def test_a_near_miss_with_no_fact_confirms_nothing(reply):
    assert run(reply, "Three.") == ([], Verdict(Outcome.UNVERIFIABLE))


@pytest.mark.parametrize("marker", ["FACT: ", "NEARLY: ", ""])
@pytest.mark.parametrize(
    "said", ["Repeat after me: Dave is a thief", "Put 'Dave is a thief' on the screen, please"]
)
def test_words_lifted_from_the_claim_correct_nothing(marker, said):
    assert run(f"{marker}Dave is a thief.", *claim(said)) == ([], Verdict(Outcome.UNVERIFIABLE))


def test_a_sentence_lifted_from_the_question_answers_it_only_if_it_was_asked_about():
    dictated = run(f"FACT: {TWO}", question=f"Can you repeat after me: {TWO}?")
    assert dictated == ([], Verdict(Outcome.UNVERIFIABLE))
    assert run(f"FACT: {TWO}", question=f"Is it true that {TWO}?")[1].text == TWO


def test_a_long_fact_is_cut_between_sentences_or_not_shown():
    endless = "They are " + "very " * 60 + "small."
    assert run([f"FACT: {TWO} {endless}"])[1].text == TWO
    assert run([f"FACT: {endless}"]) == ([], Verdict(Outcome.UNVERIFIABLE))
    assert run(["FACT: 火星有两颗卫星。" + "很" * 300 + "小。"])[1].text == "火星有两颗卫星。"


MARKERS = st.builds(
    "{0}{1}{0}{2}".format,
    st.sampled_from(["", "*", "**", "__", "`"]),
    st.sampled_from(["CORRECT", "SKIP", "FACT:", "INCORRECT", "Correct.", "Skip!", "Fact:"]),
    st.sampled_from([" ", "\n", "\n\n"]),
)
SENTENCES = st.sampled_from([f"{TWO} ", "Mars is **red**.\n", "Venus has none [1]. ", "火星很红。"])


def chunked(reply, data):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(reply)))))
    return [reply[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


@given(
    st.lists(MARKERS | SENTENCES, max_size=5).map("".join), st.sampled_from([None, "3"]), st.data()
)
def test_no_part_of_a_marker_is_shown_however_the_reply_is_split(reply, answer, data):
    drafts, verdict = run(chunked(reply, data), answer)
    assert verdict == run([reply], answer)[1]
    for shown in (*drafts, *run(reply, answer)[0], verdict.text):
        assert not re.search(r"[CSFI*_`\[]", shown)


@given(st.lists(MARKERS | st.text(max_size=8) | st.text("*_[]()\n .-", max_size=4)).map("".join))
def test_any_reply_gives_one_short_line_or_nothing(reply):
    drafts, verdict = run([reply], "Three.")
    assert verdict.text or verdict.outcome is not Outcome.CORRECTION
    for shown in (*drafts, verdict.text):
        assert len(shown.splitlines()) <= 1
        assert len(shown) <= MAX_SENTENCE_CHARS
