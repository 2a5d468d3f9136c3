import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.spot.llm.notes import MAX_NOTES, MAX_TEXT_CHARS, Note, parse

PAIR = [Note(1, "Who wrote Emma?", "Dickens wrote Emma.")]


@pytest.mark.parametrize(
    "layout",
    [
        "Q1: {q}\nA1: {a}",
        "**Q1:** {q}\r\n**A1**: {a}",
        "- **Q1: {q}**\n  * *A1:* _{a}_",
        "Here are the notes:\n```text\nq 1 :{q}\n\n a1:   {a}\n```\nAnything else?",
        "### Q1\n{q}\n### A1: {a}",
        "1. Q1: {q}\n2. A1: {a}",
        "Ｑ１：{q}\nA1：{a}",
        "Q1: {q} A1: {a}",
        "Q1: {q} | **A1:** {a}",
        'Question 1. "{q}"\nAnswer 1) {a}',
        "A1: {a}\nQ1: {q}",
        "Q1: {q}\nA1: Austen.\nQ1: {q}\nA1: {a}",
        "<think>\nQ7: Is this one?\n</think>\nQ1: {q}\nA1: {a}",
    ],
)
def test_any_layout_gives_the_same_note(layout):
    assert parse(layout.format(q=PAIR[0].question, a=PAIR[0].answer)) == PAIR


@pytest.mark.parametrize(
    "nothing",
    ["", "(none)", "unknown", "N/A", "[no answer given]", "—", "?", "*None yet.*", "Not stated"],
)
def test_a_placeholder_is_no_answer(nothing):
    assert parse(f"Q1: Why?\nA1: {nothing}\nThat is all.") == [Note(1, "Why?")]


@pytest.mark.parametrize(
    "reply", ["NONE", "Q: Why?", "A4 paper is 297 mm long.", "I would write Q1: Why?", "Q1: None"]
)
def test_everything_else_is_ignored(reply):
    assert parse(reply) == []


@pytest.mark.parametrize(
    "text",
    ["What is 2*3*4?", "Is 2 * 3 * 4 = 2**5?", "Which is larger than A4: A3 or A5?", "-40 is cold"],
)
def test_the_words_are_kept(text):
    assert parse(f"Q1: {text}") == [Note(1, text)]


def test_a_number_used_twice_gives_two_notes():
    assert parse("Q1: Why?\nQ1: Where?\nA1: Peru") == [Note(1, "Why?"), Note(1, "Where?", "Peru")]


def test_a_runaway_reply_is_bounded():
    notes = parse("Q1: " + "very " * 200 + "".join(f"\nA{n}: Claim {n}." for n in range(2, 9000)))
    assert [note.number for note in notes] == list(range(2, MAX_NOTES + 2))


SCRAPS = st.sampled_from(["Q1", "a2", "A1", ":", "：", "*", "**", "\n", " ", "?", "(", ")", "why"])


@given(st.lists(SCRAPS | st.text(max_size=5)).map("".join))
def test_any_reply_gives_only_sound_notes(reply):
    for note in parse(reply):
        texts = [text for text in (note.question, note.answer) if text is not None]
        assert texts
        assert all(len(text.splitlines()) == 1 and len(text) <= MAX_TEXT_CHARS for text in texts)


@given(
    st.lists(st.from_regex(r"Is [a-zäé火]{1,9}( [0-9]{1,4})?\?", fullmatch=True), max_size=6),
    st.sampled_from(["Q{n}: {q}", "* **q{n}**：{q}", "> `Q {n}: {q}`", "## Q{n} - {q}"]),
)
def test_every_question_is_found_in_order(questions, layout):
    reply = "\n".join(layout.format(n=n, q=q) for n, q in enumerate(questions, 1))
    assert parse(reply) == [Note(*each) for each in enumerate(questions, 1)]
