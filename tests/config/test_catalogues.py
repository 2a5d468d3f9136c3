"""No catalogue lacks a sentence, and no sentence reaches the screen without going past them."""

import ast
import re
from pathlib import Path

import polib
import pytest

import carl_kiosk
from assets.translations.update import sentences
from carl_kiosk.config.catalogues import FOLDER, TRANSLATED, catalogue
from carl_kiosk.core.wording import Catalogue, Phrase
from carl_kiosk.net.outage import Cause, Outage
from tests.rigs.languages import placeholders, with_examples

PACKAGE = Path(carl_kiosk.__file__).parent
#: What is typed or run, and so is the same in any language.
VERBATIM = re.compile(r"`.+?`|--offline|\[\w+\] \w+_\w+|\b[A-Z]+_[A-Z_]+\b|\w+\.(?:txt|json|sh)\b")
#: For each thing that carries words to the screen, which of its arguments they are.
CARRIERS = {"Banner": 2, "Broken": 0, "Fault": 0, "Faulted": 1, "Message": 0, "Waiting": 0}
#: Where a fault is only ever for the terminal or the phone.
OFF_SCREEN = """
    cli web app/exam.py app/loop/batch_loop.py appliance/doctor appliance/reset history/store.py
    appliance/disk knowledge/kiwix knowledge/library/changes.py knowledge/library/revision.py
    appliance/backup appliance/network/manager.py appliance/network/whereabouts.py
    knowledge/personas.py models/tuning.py providers/openai/provider.py screen/window.py
"""


@pytest.fixture(scope="module")
def wanted():
    return sentences()


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalogue_has_every_sentence_and_no_other(wanted, language):
    forms = catalogue(language).forms
    assert forms.keys() == wanted.keys(), "Run python -m assets.translations.update"
    assert {one for one in forms if len(forms[one]) == 2} == {one for one in wanted if wanted[one]}


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translation_keeps_its_placeholders_and_what_must_be_typed(language):
    for english, forms in catalogue(language).forms.items():
        for form in forms:
            assert placeholders(form).keys() == placeholders(english).keys(), form
            assert all(each in form for each in VERBATIM.findall(english)), form
            assert with_examples(form)


def test_each_catalogue_is_in_use_and_says_that_a_model_translated_it():
    assert {path.name for path in FOLDER.glob("*.?o")} == {f"{each}.po" for each in TRANSLATED}
    for language in TRANSLATED:
        header = (FOLDER / f"{language}.po").read_text("utf-8").partition("\n\n")[0]
        assert polib.pofile(header).metadata["Last-Translator"] == "model-translated"


def test_any_other_language_gets_english():
    assert catalogue("ja") == catalogue("en") == Catalogue()


def test_a_fault_is_english_in_the_log_and_can_still_be_translated():
    outage = Outage(Phrase("the Wyoming server"), Cause.BUSY)
    assert f"{outage}" == "The Wyoming server is not answering at the moment."
    assert catalogue("de").say(str(outage)) == "Der Wyoming-Server antwortet gerade nicht."


def test_what_people_say_is_neither_translated_nor_taken_for_a_template():
    heard = Phrase("Heard “{words}”", words="Good {words} {0}")
    assert catalogue("de").say(heard) == "Gehört: „Good {words} {0}“"
    assert catalogue("de").say("Good") == "Good"


def unmarked(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Call):
            at = CARRIERS.get(ast.unparse(node.func).rpartition(".")[2], len(node.args))
            if any(isinstance(each, ast.Constant | ast.JoinedStr) for each in node.args[at:][:1]):
                yield f"{path.relative_to(PACKAGE)}:{node.lineno}"


def test_no_words_for_the_screen_are_written_as_plain_text():
    carries = re.compile(rf"\b(?:{'|'.join(CARRIERS)})\(")
    paths = [
        path
        for path in PACKAGE.rglob("*.py")
        if not any(path.is_relative_to(PACKAGE / each) for each in OFF_SCREEN.split())
        and carries.search(path.read_text("utf-8"))
    ]
    assert [place for path in paths for place in unmarked(path)] == []
