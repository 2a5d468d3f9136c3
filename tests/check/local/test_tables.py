from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.check.local.tables.lookup import Lookup, grammar
from carl_kiosk.config.paths import cache_dir
from carl_kiosk.core.facts import Outcome
from carl_kiosk.knowledge.almanac import Almanac, Kind
from carl_kiosk.knowledge.starter.install import starter_knowledge
from tests.rigs.facts import asked, stated
from tests.rigs.phrasings import sample

CANBERRA = "The capital of Australia is Canberra."


@pytest.fixture(scope="module")
def knowledge():
    return starter_knowledge(cache_dir(), print)


@pytest.fixture(scope="module")
def lookup(knowledge):
    return Lookup(knowledge)


def judge(lookup, claim):
    return lookup.settle(stated(claim))


@pytest.mark.parametrize(
    ("question", "banner"),
    [
        ("whats the capital of holland", "The capital of the Netherlands is Amsterdam."),
        ("Do you know what the capital of Kazakstan is?", "The capital of Kazakhstan is Astana."),
        ("What's Bolivia's capital?", "The capitals of Bolivia are La Paz and Sucre."),
        ("Which country is Nairobi the capital of?", "The capital of Kenya is Nairobi."),
        ("Isn't Sydney the capital of Australia?", CANBERRA),
        ("What money do they use in Japan?", "The currency of Japan is the yen."),
        ("What do they speak in Iran?", "The official language of Iran is Persian."),
        ("Where are the Andes?", "The Andes are in South America."),
        ("Where is Corsica?", "Corsica is in France."),
        ("Where are the Falklands?", "The Falkland Islands are in South America."),
        ("Where is Marrakesh?", "Marrakesh is in Morocco."),
        ("Which continent is Peru in?", "Peru is in South America."),
        ("What countries border the US?", "The United States borders Canada and Mexico."),
        (
            "When was Anne Hathaway born?",
            "Anne Hathaway (wife of William Shakespeare) was born in 1556.",
        ),
        ("What's the currency of Hong Kong?", "The currency of Hong Kong is the Hong Kong dollar."),
        ("Is a hedgehog a rodent?", "A hedgehog is a mammal, but not a rodent."),
        ("What's Asia's biggest country?", "Russia is the largest country in Asia by area."),
        ("How many people live in London?", "London has about 9 million people."),
        ("What's the capital of the Ukraine?", "The capital of Ukraine is Kyiv."),
        ("What's the highest mountain?", "The highest point of Earth is Mount Everest."),
        ("Which planet has the most moons?", "Saturn is the planet with the most known moons."),
        ("how tall is everest", "Mount Everest is 8,849 metres (29,032 feet) high."),
        ("What's the biggest city in Turkey?", "The largest city in Turkey is Istanbul."),
        ("Which planet is closest to the sun?", "Mercury is the closest planet to the Sun."),
        ("Which element has the symbol K?", "The chemical symbol for potassium is K."),
        ("What element has atomic number six?", "The atomic number of carbon is 6."),
        ("How many moons has Mars got?", "Mars has two moons."),
        ("When did Beethoven die?", "Ludwig van Beethoven died in 1827."),
        ("when did henry the eighth die", "Henry VIII died in 1547."),
        ("Are dolphins fish?", "A dolphin is a mammal, not a fish."),
        ("What does DNA stand for?", "DNA stands for deoxyribonucleic acid."),
        ("What's the Swiss capital?", "The capital of Switzerland is Bern."),
        ("Is the capital of Australia Perth or Sydney?", CANBERRA),
        ("Is a whale a fish or a mammal?", "A whale is a mammal."),
        ("Is Bolivia landlocked?", "Bolivia is landlocked."),
        ("Which of the oceans is the biggest?", "The Pacific Ocean is the largest ocean."),
        ("What's the longest river in Asia?", "The Yangtze is the longest river in Asia."),
        (
            "What colours are on the Italian flag?",
            "The flag of Italy has three equal vertical bands of green, white, and red.",
        ),
        (
            "Who was born first, Beethoven or Mozart?",
            "Wolfgang Amadeus Mozart was born in 1756, and Ludwig van Beethoven in 1770.",
        ),
        ("How tall is Everest in feet?", "Mount Everest is 29,032 feet high."),
        ("How high is Everest in miles?", "Mount Everest is 5.5 miles high."),
        ("What is France in square miles?", "The area of France is about 213,000 square miles."),
        ("What's the population of London, Ontario?", "London, Ontario has about 420,000 people."),
        ("How many people live in Perth in Scotland?", "Perth, Scotland has about 47,000 people."),
        ("What's the capital of Georgia, USA?", "The capital of Georgia is Atlanta."),
        ("Where is Paris, Texas?", "Paris, Texas is in the United States."),
        ("How many planets are there?", "The solar system has eight planets."),
    ],
)
def test_answers(lookup, question, banner):
    verdict = lookup.settle(asked(question))
    assert (verdict.outcome, verdict.text) == (Outcome.ANSWER, banner)
    assert verdict.sources[0].as_of
    assert verdict.passage


@pytest.mark.parametrize(
    "question",
    [
        "What's the capital of Georgia?",
        "What was the capital of Brazil?",
        "What state is Springfield in?",
        "Which country is the Danube in?",
        "Where's the turkey?",
        "How big is the turkey?",
        "How big is the Vatican?",
        "Which is bigger, Monaco or the Vatican?",
        "What is Cat short for?",
        "What does MOT stand for?",
        "When was Henry born?",
        "Which continent is Georgia in?",
        "How long is the snake?",
        "Which is bigger, mine or yours?",
        "What does bank mean?",
        "What does Dad mean?",
        "What's the population of London (Peru)?",
        "How tall is Everest in kilos?",
        "Which city is bigger, Mexico or Panama?",
        "What does cat mean?",
        "What's the capital of " + "very " * 1000 + "old France?",
    ],
    ids=lambda question: question[:40],
)
def test_leaves_doubtful_questions(lookup, question):
    assert lookup.settle(asked(question)) is None


@pytest.mark.parametrize(
    ("question", "reply", "outcome"),
    [
        ("What's the capital of Australia?", "It's Sydney, isn't it", Outcome.CORRECTION),
        ("What's the capital of Australia?", "Perth is Australia's capital.", Outcome.CORRECTION),
        ("What's the capital of Australia?", "canbera", Outcome.CORRECT),
        ("What's the capital of Australia?", "No idea.", None),
        ("What's the capital of Australia?", "Not Sydney.", None),
        ("Is Istanbul the capital of Turkey?", "Yes, it is.", Outcome.CORRECTION),
        ("Is Istanbul the capital of Turkey?", "No.", Outcome.CORRECT),
        ("Isn't Istanbul the capital of Turkey?", "Yes.", Outcome.CORRECTION),
        ("Is a whale not a fish?", "No.", None),
        ("Which country is Nairobi the capital of?", "Uganda", Outcome.CORRECTION),
        ("Is a whale a fish or a mammal?", "A fish.", Outcome.CORRECTION),
        ("Is a whale a fish or a mammal?", "A mammal.", Outcome.CORRECT),
        ("Which is bigger, Venus or Jupiter?", "Venus", Outcome.CORRECTION),
        ("Which is bigger, Venus or Jupiter?", "Jupiter", Outcome.CORRECT),
        ("Which country is Lisbon in?", "Spain", Outcome.CORRECTION),
        ("How many moons does Mars have?", "three", Outcome.CORRECTION),
        ("How tall is Everest in feet?", "29,000", Outcome.CORRECT),
        ("How tall is Everest in feet?", "Twenty-nine", None),
        ("How tall is Everest in feet?", "20,000", Outcome.CORRECTION),
        ("What's the symbol for iron?", "F E", Outcome.CORRECT),
        ("What's the symbol for iron?", "S E", None),
    ],
)
def test_judges_replies(lookup, question, reply, outcome):
    verdict = lookup.settle(asked(question, reply))
    assert (verdict and verdict.outcome) == outcome


@pytest.mark.parametrize(
    ("claim", "banner"),
    [
        ("I think Sydney's the capital of Australia", CANBERRA),
        ("They use euros in Sweden", "The currency of Sweden is the Swedish krona."),
        ("They speak Spanish in Brazil", "The official language of Brazil is Portuguese."),
        ("canada has ninety million people", "The population of Canada is about 39 million."),
        ("Germany borders Italy", "Germany has no land border with Italy."),
        ("The Eiffel Tower is in Italy", "The Eiffel Tower is in France."),
        ("Mexico is in South America", "Mexico is in North America."),
        ("Glasgow is in England", "Glasgow is in Scotland, in the United Kingdom."),
        ("The symbol for gold is Ag", "The chemical symbol for gold is Au."),
        ("Mars is the third planet from the sun", "Mars is the fourth planet from the Sun."),
        (
            "Canada is the biggest country on earth",
            "Russia is the largest country in the world by area.",
        ),
        ("There are fifty two states in America", "The United States has 50 states."),
        ("Whales aren't mammals", "A whale is a mammal."),
        ("Bats are rodents", "A bat is a mammal, but not a rodent."),
        ("A saxophone is a brass instrument", "The saxophone is a woodwind instrument."),
        ("Guyana is an African country", "Guyana is in South America."),
        ("Frogs are reptiles", "A frog is an amphibian, not a reptile."),
    ],
)
def test_corrects(lookup, claim, banner):
    verdict = judge(lookup, claim)
    assert (verdict.outcome, verdict.text) == (Outcome.CORRECTION, banner)


@pytest.mark.parametrize(
    "claim",
    [
        "Cape Town is the capital of South Africa",
        "The Hague is the capital of the Netherlands",
        "Peking is the capital of China",
        "Atlanta is the capital of Georgia",
        "Vienna is the capital of Australia",
        "Bonn was the capital of Germany",
        "Sydney isn't the capital of Australia",
        "Milan is the fashion capital of Italy",
        "The capital of France is nice",
        "Paris is in the garden",
        "Florence is in Spain",
        "Cairo is in Illinois",
        "Belfast is in Ireland",
        "Edinburgh is in the UK",
        "Toronto is in America",
        "Hong Kong is in China",
        "Egypt is in Asia",
        "Everest is in China",
        "The Nile is in Ethiopia",
        "France borders Brazil",
        "They speak English in Holland",
        "They use dollars in Cambodia",
        "Canada has about thirty million people",
        "India has over a billion people",
        "Georgia has eleven million people",
        "Everest is 29,000 feet high",
        "Mauna Kea is the tallest mountain on earth",
        "Nigeria is the biggest country in Africa",
        "France is the biggest country",
        "Jupiter has 79 moons",
        "A day on Venus is 117 days",
        "There are six continents",
        "Napoleon was born in 2016",
        "Newton was born in 1643",
        "Lawyers are reptiles",
        "Kids are reptiles",
        "Liverpool are in Spain",
        "Amazon is in Washington",
        "The population of France is sixty-eight",
        "Penguins are reptiles",
        "Norway isn't in Europe",
        "Whales aren't fish",
        "Hedgehogs aren't rodents",
        "China is the biggest country in Asia",
        "Japan is bigger than Australia",
        "Jordan is bigger than Victoria",
        "The Amazon is the longest river in the world",
        "Lake Superior is the largest lake in the world",
        "Kazakhstan has a coast",
        "A saxophone is brass",
        "The piano is a percussion instrument",
    ],
)
def test_never_corrects_what_is_true_defensible_or_misheard(lookup, claim):
    verdict = judge(lookup, claim)
    assert verdict is None or verdict.outcome is not Outcome.CORRECTION


@pytest.mark.parametrize(
    ("before", "question", "ending"),
    [
        ("We drove from Florida up to Georgia.", "What is the capital of Georgia?", "Atlanta."),
        ("Let's do American states.", "What is the capital of Georgia?", "Atlanta."),
        ("We went to Athens, Georgia.", "How many people live in Athens?", "127,000 people."),
        ("We went to Athens, Greece.", "How many people live in Athens?", "660,000 people."),
        ("We flew from New York to London.", "Which country is London in?", "Kingdom."),
        ("We flew from Sydney to Perth.", "Which country is Perth in?", "Australia."),
        ("I like American coffee.", "Which country is Athens in?", "Greece."),
        ("She moved to Michigan.", "What is the capital of Holland?", "Amsterdam."),
    ],
)
def test_the_turn_before_says_which_place_is_meant(lookup, before, question, ending):
    assert lookup.settle(asked(question, after=before)).text.endswith(ending)


@pytest.mark.parametrize(
    ("before", "question", "reply"),
    [
        ("We drove up to Perth from Edinburgh.", "Which country is Perth in?", None),
        ("They live in Lisbon, Texas.", "How many people live in Lisbon?", None),
        ("We went to Athens, Georgia.", "Which country is Athens in?", "Italy"),
    ],
)
def test_a_place_that_the_talk_puts_in_doubt_is_settled_as_silence(lookup, before, question, reply):
    verdict = lookup.settle(asked(question, reply, after=before))
    assert (verdict.outcome, verdict.text) == (Outcome.UNVERIFIABLE, "")


def test_the_talk_never_makes_a_true_reply_wrong(lookup):
    fact = asked("What is the capital of Georgia?", "Tbilisi", after="We drove through Florida.")
    assert lookup.settle(fact).outcome is Outcome.CORRECT


@given(st.randoms(use_true_random=True))
def test_any_sentence_in_the_grammar_gives_silence_or_a_whole_banner(lookup, random):
    words = ["peru", "mars", "georgia", "perth", "gold", "mozart", "3rd", "9 km", "swiss", "0"]
    question, claim = (sample(grammar(), each, random, words) for each in ("question", "claim"))
    for fact in (asked(question, after="In Texas."), asked(question, "9"), stated(claim)):
        verdict = lookup.settle(fact)
        assert not (verdict and verdict.text) or verdict.text.endswith(".")


def test_agrees_with_its_own_answers_from_any_thread(lookup, knowledge):
    def disagrees(question):
        answer = lookup.settle(asked(question))
        verdict = answer and lookup.settle(asked(question, answer.text))
        return verdict and verdict.outcome != Outcome.CORRECT

    questions = [
        f"What is the {relation} of {country.name}?"
        for country in Almanac(knowledge).every(Kind.COUNTRY)
        for relation in ("capital", "currency", "population", "language", "highest point")
    ]
    with ThreadPoolExecutor(2) as pool:
        verdicts = zip(questions, pool.map(disagrees, questions), strict=True)
        assert [question for question, wrong in verdicts if wrong] == []


@given(st.text(max_size=30), st.sampled_from(["", "Mars has ", "Rome is in ", "What is the "]))
def test_any_text_gives_silence_or_a_whole_banner(lookup, text, start):
    for verdict in (lookup.settle(asked(start + text)), judge(lookup, start + text)):
        assert verdict is None or (verdict.text.endswith(".") and len(verdict.text) <= 200)
