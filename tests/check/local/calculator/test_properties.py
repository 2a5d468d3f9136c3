import operator
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carl_kiosk.check.local.calculator.calculator import Calculator, grammar
from carl_kiosk.core.facts import Outcome
from tests.rigs.facts import asked, stated
from tests.rigs.phrasings import sample
from tests.rigs.spelling import spell

TODAY = date(2025, 3, 10)
CALCULATOR = Calculator(lambda: TODAY)
OPERATIONS = {"plus": operator.add, "times": operator.mul, "minus": operator.sub}
WORDS = ["0", "1", "2", "7", "29", "400", "1969", "2.5", "3/4", "0/1", "3rd", "8s", "xiv", "9" * 18]


def said(random, phrase):
    return sample(grammar(), phrase, random, [*WORDS, "may", "monday", "6:30"])


def claimed(sentence):
    return CALCULATOR.settle(stated(sentence))


def assert_well_formed(verdict):
    assert verdict is None or re.fullmatch(r"[^a-z].*\.", verdict.text)


@given(st.text(), st.none() | st.text())
def test_any_text_is_accepted(question, answer):
    assert_well_formed(CALCULATOR.settle(asked(question, answer)))


@settings(max_examples=400)
@given(st.randoms(use_true_random=True))
def test_any_sentence_in_the_grammar_is_accepted(random):
    question = said(random, "question")
    assert_well_formed(CALCULATOR.settle(asked(question)))
    assert_well_formed(CALCULATOR.settle(asked(question, said(random, "answer"))))
    assert_well_formed(claimed(said(random, "claim")))


@given(st.integers(0, 9999), st.sampled_from(list(OPERATIONS)), st.integers(0, 9999), st.booleans())
def test_a_true_sum_stands(left, name, right, in_words):
    say = spell if in_words else str
    result = OPERATIONS[name](left, right)
    sentence = f"{say(left)} {name} {say(right)} is {'minus ' * (result < 0)}{say(abs(result))}"
    assert claimed(sentence).outcome is Outcome.CORRECT


@given(st.integers(2, 90), st.integers(2, 90), st.integers(1, 9))
def test_a_false_product_is_corrected(left, right, error):
    assert claimed(f"{left} times {right} is {left * right + error}").outcome is Outcome.CORRECTION


@given(st.integers(1, 3999))
def test_a_roman_numeral_comes_back(number):
    numeral = CALCULATOR.settle(asked(f"What's {number} in Roman numerals?")).text.split()[-1][:-1]
    assert CALCULATOR.settle(asked(f"What number is {numeral}?")).text.endswith(f" is {number}.")


@pytest.mark.parametrize("text", ["what is " + "1 plus " * 10**5 + "1", "what is " + "(" * 290])
def test_long_input_is_refused(text):
    assert CALCULATOR.settle(asked(text)) is None


def test_threads_may_share_it():
    questions = [f"What's {yards} yards in feet?" for yards in range(2, 30)]
    with ThreadPoolExecutor(4) as pool:
        texts = pool.map(lambda question: CALCULATOR.settle(asked(question)).text, questions)
    assert list(texts) == [f"{yards} yards is {yards * 3} feet." for yards in range(2, 30)]
