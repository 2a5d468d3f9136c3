"""The data in assets/phrasings/."""

import ast
from fractions import Fraction

import pint
import pytest

from carl_kiosk.check.local.calculator import calculator
from carl_kiosk.check.local.tables import lookup
from carl_kiosk.english.grammar import Parser
from carl_kiosk.english.units import Custom

GIVEN = {"text", "heard", "custom", "today", "almanac"}
BASES = {"m2": "m**2", "B": "byte", "h": "hour", "m/h": "m/hour"}
#: Where Pint has another name for a unit, or another size under its name.
IN_PINT = {"acre": "43560 ft**2", "stick": "cup / 2", "food calorie": "kcal", "km/h": "km/hour"}
IN_PINT |= {"leap year": "366 day", "year": "365 day", "month": "365 day / 12"}
IN_PINT |= {"furlong": "660 ft", "fathom": "6 ft"}
IN_PINT |= {"decade": "3650 day", "century": "36500 day", "UK ton": "long_ton"}


@pytest.mark.parametrize("grammar", [calculator.grammar, lookup.grammar])
def test_every_rule_names_only_what_exists(grammar):
    for rule in (rule for rules in grammar().values() for rule in rules):
        assert {item.phrase for item in rule.items} <= {None, "word", "words", *grammar()}
        named = {node.id for node in ast.walk(rule.meaning) if isinstance(node, ast.Name)}
        called = {node.func.id for node in ast.walk(rule.meaning) if isinstance(node, ast.Call)}
        values = GIVEN | {item.label for item in rule.items}
        assert called | (named - values) <= set(rule.names), ast.unparse(rule.meaning)


def test_each_unit_has_the_size_that_pint_gives_it():
    registry, checked = pint.UnitRegistry(), set()
    for custom in (Custom.UK, Custom.US):
        for rule in calculator.grammar()["simple_unit"]:
            words = [word for item in rule.items for word in (item.choices or [()])[0]]
            unit = Parser(calculator.grammar(), words, custom=custom).whole("simple_unit")
            if unit.kind not in ("degree", "£", "$", "€", "K"):
                name = unit.singular.replace("US ", "").replace("UK ", "imperial_")
                size = registry(IN_PINT.get(unit.singular, name.replace(" ", "_")))
                theirs = size.to(BASES.get(unit.kind, unit.kind)).m
                assert unit.size == pytest.approx(Fraction(theirs), rel=1e-9), unit
                checked.add(unit)
    assert len(checked) > 70
