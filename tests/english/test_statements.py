import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.english.questions import Wanted, parse
from carl_kiosk.english.statements import state


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        ("Who wrote Emma?", "Jane Austen", "Jane Austen wrote Emma."),
        ("Who was it that wrote Emma?", "Jane Austen", "Jane Austen wrote Emma."),
        ("Which gland makes tears?", "the lacrimal gland", "The lacrimal gland makes tears."),
        ("Which planet is closest to the Sun?", "Mercury", "Mercury is closest to the Sun."),
        ("What's the largest planet?", "Jupiter", "The largest planet is Jupiter."),
        ("What's brass made of?", "copper and zinc", "Brass is made of copper and zinc."),
        ("What do you call a young goat?", "a kid", "A young goat is called a kid."),
        ("What country is Petra actually in?", "Jordan", "Petra is in Jordan."),
        ("In which city was Mozart born?", "Salzburg", "Mozart was born in Salzburg."),
        ("When was Mozart born?", "27 January 1756", "Mozart was born on 27 January 1756."),
        ("When did the Titanic sink?", "1912", "The Titanic sank in 1912."),
        ("When did the Berlin Wall fall?", "in 1989", "The Berlin Wall fell in 1989."),
        ("Where does paella come from?", "Spain", "Paella comes from Spain."),
        ("What does a barometer measure?", "pressure", "A barometer measures pressure."),
        ("How many moons has Mars got?", "2", "Mars has two moons."),
        ("How many sides has a hexagon?", "6", "A hexagon has six sides."),
        ("How many time zones does Peru have?", "one", "Peru has one time zone."),
        (
            "How many holes are there in a recorder?",
            "eight",
            "There are eight holes in a recorder.",
        ),
        ("How tall is Big Ben?", "96 m", "Big Ben is 96 m tall."),
        ("How far is the Moon from Earth?", "384,400 km", "The Moon is 384,400 km from Earth."),
        ("How long do elephants live?", "70 years", "Elephants live for 70 years."),
        ("How long does it take Mars to spin?", "25 hours", "It takes Mars 25 hours to spin."),
    ],
)
def test_a_question_and_its_answer_make_a_statement(question, answer, statement):
    assert state(parse(question), answer) == statement


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What causes malaria?", "parasites"),
        ("What is Rome the seat of?", "a bishop"),
        ("When was there a flood in Florence?", "1966"),
        ("What has Latin been replaced with?", "Italian"),
        ("What is the name of the dog that went to space?", "Laika"),
    ],
)
def test_doubtful_grammar_makes_no_statement(question, answer):
    assert state(parse(question), answer) is None


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("what year did it start", Wanted.TIME),
        ("Whom did Odysseus marry?", Wanted.PERSON),
        ("Where's Lima?", Wanted.PLACE),
        ("How many people died at Pompeii?", Wanted.COUNT),
        ("How deep is Loch Ness?", Wanted.MEASURE),
        ("Which bird lays the largest egg?", Wanted.THING),
    ],
)
def test_the_opening_says_what_is_wanted(question, wanted):
    assert parse(question).wanted is wanted


@pytest.mark.parametrize(
    "text", ["", "What?", "Who is?", "Why is it cold?", "Is Lima in Peru?", "Who is " + "a" * 300]
)
def test_other_talk_is_not_parsed(text):
    assert parse(text) is None


WORDS = [
    "is",
    "did",
    "the",
    "of",
    "in",
    "it",
    "take",
    "made",
    "Mars",
    "have",
    "there",
    "from",
    "first",
]


@given(
    st.sampled_from(
        ["Who", "What", "When", "Where", "In which", "How many", "How long", "How far"]
    ),
    st.lists(st.sampled_from(WORDS), max_size=7),
)
def test_any_statement_holds_its_answer(opening, words):
    question = parse(" ".join([opening, *words]))
    statement = question and state(question, "Zed")
    assert statement is None or ("Zed" in statement and statement.endswith("."))
