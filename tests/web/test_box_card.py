import io

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from tests.rigs.carl import carl
from tests.rigs.phone import chromium


def card(**settings):
    done = carl("card", env={f"CARL_{name}": value for name, value in settings.items()})
    assert done.returncode == 0, done.stderr
    return done.stdout


def words(page):
    return " ".join(BeautifulSoup(page, "lxml").body.get_text(" ").split())


def test_it_says_what_to_say_what_the_button_does_and_what_is_kept():
    text = words(card())
    assert "“Carl, who’s right?”" in text
    assert "Hold for 5 seconds Switches off" in text
    assert "Only checked facts are kept. Nothing leaves this device." in text
    assert "for 90 days" in text
    assert "pair a phone" not in text, "by default no phone can reach the page"


def test_it_is_true_to_the_name_and_the_settings():
    page = card(CARL_NAME="Zoë", CARL_MANNER="when_asked", BUTTON_PIN="", HISTORY_KEEP="nothing")
    text = words(page)
    assert page.isascii()
    assert "“Zoë, forget that.”" in text
    assert "Tap the screen" in text
    assert "Nothing is kept" in text
    assert not [each for each in ("Carl", "button", "Hold for", "90 days") if each in text]
    assert "one wrong" not in text
    assert "shut down" not in text, "only the appliance's screen does"


def test_a_mode_that_takes_no_requests_offers_none():
    text = words(card(CARL_MODE="debate"))
    assert "rates every claim" in text
    assert "“Carl" not in text


@pytest.fixture(scope="module")
def printer():
    with chromium() as browser:
        yield browser.new_page()


@pytest.mark.parametrize("name", ["Wolfgang Max", " ".join(["Wolfeschlegelsteinha"] * 3)])
def test_the_fullest_card_is_one_page_of_either_paper(printer, name):
    servers = {"ONLINE_SEARXNG_URL": "http://127.0.0.1:1", "HISTORY_KEEP": "transcript"}
    printer.set_content(card(CARL_NAME=name, WEB_BIND="0.0.0.0", **servers))
    for paper in ("A4", "Letter"):
        assert len(PdfReader(io.BytesIO(printer.pdf(format=paper))).pages) == 1
