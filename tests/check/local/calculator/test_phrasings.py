from datetime import date

import pytest

from carl_kiosk.check.local.calculator.calculator import Calculator
from carl_kiosk.core.facts import Outcome, Source
from tests.rigs.facts import asked, stated

CALCULATOR = Calculator(lambda: date(2025, 3, 10))


def rows(table):
    lines = table.strip().splitlines()
    return [tuple(line.split(" | ")) if " | " in line else line for line in lines]


def claimed(sentence):
    return CALCULATOR.settle(stated(sentence))


QUESTIONS = """
Is fifty-one prime? | 51 is not a prime number: it is 3 times 17.
What's the average of ten, fifteen and twenty? | The average of 10, 15 and 20 is 15.
Which is longer, a mile or a kilometre? | 1 mile is more than 1 km: it is about 1.61 km.
What's forty minutes after half past twelve? | 40 minutes after 12:30 is 1:10.
What's two hours before 1 pm? | 2 hours before 1:00 pm is 11:00 am.
How long is it from 11:30 to quarter to two? | From 11:30 to 1:45 is 2 hours 15 minutes.
How long does it take to drive 90 miles at 60? | 90 miles at 60 mph takes 1 hour 30 minutes.
The recipe says 200 grams for four, how much for six? | 200 g for 4 is 300 g for 6.
What's 200 in a fan oven? | 200°C is about 180°C in a fan oven.
If the bill's 84 pounds, what's ten percent? | 10% of £84 is £8.40.
What century was 1900 in? | 1900 is in the 19th century.
whats seven eights | 7 times 8 is 56.
Does anyone know what 12 times 12 is? | 12 times 12 is 144.
what is 1,200 x 12 | 1,200 times 12 is 14,400.
what is two plus three times four | 2 plus (3 times 4) is 14.
what is ten minus three minus two | 10 minus 3 minus 2 is 5.
What's 144/12? | 144/12 is 12.
what's 100 divided by 7 | 100 divided by 7 is about 14.29.
how many times does 8 go into 96 | 96 divided by 8 is 12.
square root of 2 | The square root of 2 is about 1.414.
What's the cube root of 27? | The cube root of 27 is 3.
what's thirteen squared | 13 squared is 169.
what is 2 to the 100th power | 2 to the power of 100 is about 1.268 × 10^30.
what's a half plus a third | 1/2 plus 1/3 is 5/6.
what's three eighths as a decimal | 3/8 is 0.375.
What's 15% of $240? | 15% of $240 is $36.
What's 20% off £85? | 20% off £85 is £68.
what's an 18% tip on an $86 bill | 18% of $86 is $15.48.
what's 200 plus ten percent | 200 plus 10% is 220.
a fifteen percent tip on eighty-four pounds | 15% of £84 is £12.60.
What percent of 80 is 20? | 20 out of 80 is 25%.
what's seventeen out of twenty as a percentage | 17 out of 20 is 85%.
what's the percentage increase from 80 to 100 | The rise from 80 to 100 is 25%.
Split 130 pounds four ways | £130 divided by 4 is £32.50.
The bill's $187 and there are six of us, how much each? | $187 divided by 6 is about $31.17.
If we split 90 between 4, what do we each pay? | 90 divided by 4 is 22.5.
130 km/h in mph | 130 km/h is about 81 mph.
what's seventy miles an hour in kilometers per hour | 70 mph is about 113 km/h.
what's twelve stone six in kilograms | 12 stone 6 pounds is about 78.9 kg.
What's 5'11 in centimeters? | 5 feet 11 inches is 180.34 cm.
How tall is 180 cm in feet and inches? | 180 cm is about 5.91 feet (5 feet 11 inches).
what's nine stone in metric | 9 stone is about 57.2 kg.
How many miles is a 10k? | 10 km is about 6.21 miles.
what's a mile and a half in metres | 1.5 miles is about 2,414 metres.
What's 350°F in Celsius? | 350°F is about 177°C.
what's 180 degrees in fahrenheit | 180°C is 356°F.
what's minus forty celsius in fahrenheit | -40°C is -40°F.
What's gas mark six in Celsius? | Gas mark 6 is 200°C (400°F).
what gas mark is 350 | 350°F is gas mark 4.
How many feet are in a mile? | 1 mile is 5,280 feet.
how many square feet in an acre | 1 acre is 43,560 square feet.
how many minutes in two and a half hours | 2.5 hours is 150 minutes.
how many megabytes in a gigabyte | 1 gigabyte is 1,000 megabytes.
what's 500 calories in kilojoules | 500 food calories is 2,092 kJ.
how many pints in a gallon | 1 gallon is 8 pints.
how many ml in a pint | 1 UK pint is about 568 ml, and 1 US pint is about 473 ml.
How many ml in a US pint? | 1 US pint is about 473 ml.
how many litres in a gallon in the UK | 1 UK gallon is about 4.55 litres.
how many teaspoons in a tablespoon | 1 tablespoon is 3 teaspoons.
double two thirds of a cup | Double 2/3 cup is 1 1/3 cups.
what's half of a third of a cup | Half of 1/3 cup is 1/6 cup.
How many grams is a cup of flour? | 1 US cup of flour is about 125 g.
how much does a stick of butter weigh | 1 stick of butter is about 114 g.
what day was july 20th, 1969 | 20 July 1969 was a Sunday.
What day is Christmas this year? | 25 December 2025 is a Thursday.
how many days until Christmas | It is 290 days until 25 December 2025.
how many weeks till new year's eve | It is 42 weeks and 2 days until 31 December 2025.
how many days between March 3rd and June 10th | From 3 March 2025 to 10 June 2025 is 99 days.
what's the date 90 days from today | 90 days after 10 March 2025 is Sunday 8 June 2025.
how long ago was nineteen sixty-nine | 1969 was 56 years ago.
If I was born in 1970, how old am I? | Someone born in 1970 turns 55 in 2025.
Is 2100 a leap year? | 2100 is not a leap year.
when's the next leap year | The next leap year is 2028.
When is Easter this year? | Western Easter falls on 20 April 2025.
how many days in February | February has 28 days, or 29 in a leap year.
what's 1994 in Roman numerals | 1994 in Roman numerals is MCMXCIV.
What is MCMLXXXIV in numbers? | The Roman numeral MCMLXXXIV is 1984.
What's 1 Gb in MB? | 1 gigabit is 125 megabytes.
What's 500Mb in megabytes? | 500 megabits is 62.5 megabytes.
what's 2 gb in mb | 2 gigabytes is 2,000 megabytes.
What's 20% of 30k? | 20% of 30,000 is 6,000.
What's half of £3m? | Half of £3 million is £1.5 million.
What's 5k in miles? | 5 km is about 3.11 miles.
What's 1.8m in feet? | 1.8 metres is about 5.91 feet (5 feet 11 inches).
What's £60 less a quarter? | £60 minus 1/4 of it is £45.
What's 200 grams plus a half? | 200 g plus 1/2 of it is 300 g.
What's $90 reduced by a third? | $90 minus 1/3 of it is $60.
What's three plus a half? | 3 plus 1/2 is 3 1/2.
How many degrees Fahrenheit per degree Celsius? | A change of 1°C is 1.8°F.
What's a rise of 2 degrees Celsius in Fahrenheit? | A change of 2°C is 3.6°F.
What's ten degrees warmer in Fahrenheit? | A change of 10°C is 18°F.
What's one degree Celsius in Fahrenheit? | 1°C is 33.8°F, and a change of 1°C is 1.8°F.
What's ninety minutes before half seven? | 1 hour 30 minutes before 7:30 is 6:00.
What's 7.30 plus 45 minutes? | 45 minutes after 7:30 is 8:15.
What's 6 pm minus an hour and a half? | 1 hour 30 minutes before 6:00 pm is 4:30 pm.
How long is it from 8:00 to 21:00? | From 8:00 am to 9:00 pm is 13 hours.
What is 10-3? | 10 minus 3 is 7.
Is a mile two kilometres? | 1 mile is about 1.61 km.
How many days is 18 years? | 18 years is about 6,574 days.
How many hours in a month? | 1 month is about 730 hours.
How many days in a year? | 1 year is 365 days.
How much does a litre of water weigh? | 1 litre of water is about 1,000 g.
How many grams of sugar in a teaspoon? | 1 teaspoon of sugar is about 4.2 g.
How many pints in a litre? | 1 litre is about 1.76 UK pints, or about 2.11 US pints.
What's two pounds ten times three? | £2.10 times 3 is £6.30.
What's 7 pounds 6 in kilos? | 7 pounds 6 ounces is about 3.35 kg.
What's ten below zero in Fahrenheit? | -10°C is 14°F.
What's 3 fifths of 40? | 3/5 of 40 is 24.
What's 5 less than 20? | 20 minus 5 is 15.
How many millions in a billion? | 1 billion divided by 1 million is 1,000.
What's bigger, a third or a quarter? | 1/3 is more than 1/4.
What's bigger, 0.9 or 0.11? | 0.9 is more than 0.11.
Which is hotter, 30 Celsius or 80 Fahrenheit? | 30°C is more than 80°F: it is 86°F.
How many days from Christmas to today? | From 25 December 2024 to 10 March 2025 is 75 days.
What was ten days after Christmas? | 10 days after 25 December 2024 is Saturday 4 January 2025.
What's the date tomorrow? | 11 March 2025 is a Tuesday.
How many days are left in the year? | It is 296 days until 31 December 2025.
How many days until April? | It is 22 days until 1 April 2025.
How many years until 2050? | From 2025 to 2050 is 25 years.
How many days in this month? | March 2025 has 31 days.
Is it a leap year? | 2025 is not a leap year.
What's 2 hours after 12 in the evening? | 2 hours after 12:00 am is 2:00 am.
How long from 11 at night to 7 in the morning? | From 11:00 pm to 7:00 am is 8 hours.
"""

FALSE_CLAIMS = """
Seven eights are fifty-four. | 7 times 8 is 56.
A hundred between four of us, that's thirty each. | 100 divided by 4 is 25.
15% of 240 is 40 | 15% of 240 is 36.
17 out of 20 is 75% | 17 out of 20 is 85%.
the square root of 144 is 14 | The square root of 144 is 12.
A mile is about two kilometres. | 1 mile is about 1.61 km.
There are 14 ounces in a pound | 1 pound is 16 ounces.
There are 360 days in a year | 1 year is 365 days.
There are 13 months in a year | 1 year is 12 months.
A tablespoon is two teaspoons | 1 tablespoon is 3 teaspoons.
30 degrees Celsius is 100 Fahrenheit | 30°C is 86°F.
Gas mark 4 is 220 | Gas mark 4 is 180°C (350°F).
1900 was a leap year | 1900 is not a leap year.
July 4th 1776 was a Monday | 4 July 1776 was a Thursday.
September has 31 days | September has 30 days.
A stone is twelve pounds | 1 stone is 14 pounds.
L is 100 in Roman numerals | The Roman numeral L is 50.
"""

NEAR_MISSES = """
A kilo's two pounds
A pint's half a litre
there are 31 million seconds in a year
180 Celsius is 350 Fahrenheit
Gas mark 6 is 180
30 Celsius is 54 Fahrenheit
A mile is 1.55 kilometres
An ounce is 25 grams
There are 28 days in a month
A day is 23 hours 56 minutes
1988 was 35 years ago
"""

FAIR_CLAIMS = """
Nine sevens are sixty-three
A third of fifty is about seventeen
20% off 50 is 10
A pint is 16 ounces
a pint is 20 fluid ounces
there are 52 weeks in a year
A cup is 250 ml
a ton is 1000 kilos
a gigabyte is 1024 megabytes
six foot is 180 cm
£80 minus a quarter is £60
One degree Celsius is 1.8 degrees Fahrenheit
One kelvin is one degree Celsius
A Gb is 1000 MB
five pounds ten times two is ten pounds twenty
five miles is roughly eight kilometres
"""

NOT_SURE = """
Seven eights aren't fifty-four
A mile is not two kilometres
a mile is more than one kilometre
a pound is 1.3 dollars
what's 20 pounds in dollars
what's half seven
what's ten to five
what's 9/11
what's 20% of 3m
what's 5k plus 3 km
what's 60 less a quarter
what's two cups plus a half
what's 5 feet plus 3
what's 30 C minus 20 C in Fahrenheit
what's 20 C plus 10 F
ten is smaller than eight
How long is a foot?
it was 3-1
seventeen out of twenty
put two and two together
three times a week
twice a day
two plus three times four is twenty
seventy between four is seventeen fifty
a tenth of two million is two hundred
half of an hour is thirty
ten percent is five pounds
A pint is three pounds
A kilo of sugar is one pound
A tonne is 80 pounds
There are 100 grams of sugar in a litre
A litre of milk has 50 grams
How many grams of sugar in a pint?
20 degrees is 20 Celsius
A minute is faster than an hour
what's nineteen ninety-nine times three
what's 7-11
a day is eight hours
How many calories in a pint?
what day was 14 October 1066
what day was the 30th of February 2020
what is 5 divided by 0
what's 9 to the power of 999999
what's 99 to the 99 to the 99
what's the square root of minus one
"""


@pytest.mark.parametrize(("question", "banner"), rows(QUESTIONS))
def test_a_question_is_answered(question, banner):
    verdict = CALCULATOR.settle(asked(question))
    assert (verdict.outcome, verdict.text) == (Outcome.ANSWER, banner)
    assert verdict.sources == (Source("Calculated"),)


@pytest.mark.parametrize(("claim", "banner"), rows(FALSE_CLAIMS))
def test_a_false_claim_is_corrected(claim, banner):
    verdict = claimed(claim)
    assert (verdict.outcome, verdict.text) == (Outcome.CORRECTION, banner)


@pytest.mark.parametrize("claim", rows(FAIR_CLAIMS))
def test_a_fair_claim_stands(claim):
    assert claimed(claim).outcome is Outcome.CORRECT


@pytest.mark.parametrize("claim", rows(NEAR_MISSES))
def test_a_near_miss_gets_the_fact_and_no_ruling(claim):
    verdict = claimed(claim)
    assert (verdict.outcome, verdict.sources) == (Outcome.UNVERIFIABLE, (Source("Calculated"),))
    assert verdict.text


@pytest.mark.parametrize("text", rows(NOT_SURE))
def test_what_is_not_surely_a_calculation_is_never_corrected(text):
    assert claimed(text) is None


@pytest.mark.parametrize("text", [t for t in rows(NOT_SURE) if " is " not in t[5:]])
def test_what_is_not_surely_a_calculation_is_not_answered(text):
    assert CALCULATOR.settle(asked(text)) is None


@pytest.mark.parametrize(
    ("question", "reply", "outcome"),
    [
        ("What's seven eights?", "fifty-four", Outcome.CORRECTION),
        ("What's seven eights?", "No, it's fifty-six, isn't it?", Outcome.CORRECT),
        ("What's seven eights?", "Seven eights are fifty-four.", Outcome.CORRECTION),
        ("What's seven eights?", "not 54", None),
        ("What's seven eights?", "hang on, one second", None),
        ("What's seven eights?", "I", None),
        ("What's 12 stone in kilos?", "about 75 kilos", Outcome.CORRECT),
        ("What's 12 stone in kilos?", "It's 90.", Outcome.CORRECTION),
        ("What's 12 stone in kilos?", "168 pounds", None),
        ("What's 20 C in Fahrenheit?", "80 degrees", Outcome.CORRECTION),
        ("How many ounces in a pint?", "twenty", Outcome.CORRECT),
        ("Is 2024 a leap year?", "No.", Outcome.CORRECTION),
        ("What day was 9 November 1989?", "a Friday", Outcome.CORRECTION),
        ("How old is someone born in 1985?", "39", Outcome.UNVERIFIABLE),
        ("What's 40 in Roman numerals?", "XL", Outcome.CORRECT),
        ("How many moons has Mars?", "two", None),
    ],
)
def test_a_reply_is_judged_under_its_question(question, reply, outcome):
    verdict = CALCULATOR.settle(asked(question, reply))
    assert (verdict and verdict.outcome) == outcome


@pytest.mark.parametrize(
    ("before", "banner"),
    [
        ("Turn it down by twenty degrees Celsius.", "A change of 20°C is 36°F."),
        ("It's twenty degrees colder there.", "A change of 20°C is 36°F."),
        ("It went up to twenty degrees.", "20°C is 68°F."),
        ("It rose by five degrees to twenty.", "20°C is 68°F."),
        ("It's twenty degrees outside.", "20°C is 68°F."),
        ("Lower the oven twenty degrees.", ""),
    ],
)
def test_the_turn_before_tells_a_difference_from_a_temperature(before, banner):
    verdict = CALCULATOR.settle(asked("What is 20 degrees Celsius in Fahrenheit?", after=before))
    assert verdict.text == banner


def test_a_name_is_no_roman_numeral():
    assert CALCULATOR.settle(asked("What number is Liv?")) is None


def test_without_a_clock_only_fixed_dates_are_settled():
    unset = Calculator(lambda: None)
    assert unset.settle(asked("How many days until Christmas?")) is None
    assert unset.settle(asked("How long ago was 1969?")) is None
    assert (
        unset.settle(asked("What day was 20 July 1969?")).text == "20 July 1969 falls on a Sunday."
    )
