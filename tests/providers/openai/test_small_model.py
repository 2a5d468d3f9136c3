"""What a small model writes. The real replies are SmolLM2-1.7B-Instruct's, some abridged."""

import itertools
import json
from dataclasses import replace
from datetime import date
from threading import Event
from types import SimpleNamespace

import pytest

from carl_kiosk.check import Progress
from carl_kiosk.check.llm.bearing import bearing_out
from carl_kiosk.check.llm.checker import ModelChecker
from carl_kiosk.check.llm.referee import Referee
from carl_kiosk.check.llm.research import Research
from carl_kiosk.check.local.calculator.calculator import Calculator
from carl_kiosk.config import paths
from carl_kiosk.config.prompts import Prompts
from carl_kiosk.core.facts import Fact, Source, Spot, Talk
from carl_kiosk.core.judgement import Judgement
from carl_kiosk.core.ratings import Label
from carl_kiosk.core.talk import Utterance
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.knowledge.semantic.finder import Found
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.catalog import ENTAILER
from carl_kiosk.models.entailer import Entailer
from carl_kiosk.modes.assist.llm_prompter import ModelPrompter
from carl_kiosk.modes.debate.check_state import Timing
from carl_kiosk.modes.debate.llm_judge import ModelJudge
from carl_kiosk.modes.debate.rater import Rater
from carl_kiosk.net.language_model import Prompt, Words
from carl_kiosk.providers.openai.chat import OpenAIModel
from carl_kiosk.spot.llm.spotter import ModelSpotter
from tests.rigs.agents import Scripted, agent_pool, check, item
from tests.rigs.carl import carl
from tests.rigs.openai_chat import MODEL, OpenAIChat

CELLO = 'Q1: "How many strings does a cello have?"\n\nA1: A cello has six strings.'
CLAVIER = "Who composed The Well-Tempered Clavier?"
BACH = "The Well-Tempered Clavier was composed by Johann Sebastian Bach."
GROOVE = "What is the name of the groove between your nose and your top lip?"
HOOP = "A regulation basketball hoop is twelve feet up, uh, ten. Ten feet."
VENEZUELA = "Trujillo was dictator of Venezuela for about thirty years."
DOMINICAN = "Trujillo was dictator of the Dominican Republic."


class Model:
    def __init__(self, reply):
        self.reply, self.prompts = reply, []

    def stream(self, prompt, cancelled):
        self.prompts.append(prompt)
        return map(Words, self.reply)


def passage(text, title="A book"):
    return Passage(text, title, Source(title))


def fact(text):
    return Fact(1, text, None, Utterance(text))


@pytest.fixture
def prompts(tmp_path):
    return Prompts(tmp_path)


@pytest.mark.parametrize(
    ("said", "reply", "expected"),
    [
        # Real.
        ("You've got gravy just there.", CELLO, []),
        ("how many sides has a decagon", "A1: A decagon has ten sides.", []),
        (CLAVIER, f"Q1: {CLAVIER}\n\nA1: {BACH}", [CLAVIER]),
        (
            "It's got a name, that, the groove between your nose and your top lip.",
            f'Q2: "{GROOVE}"\n\nA2: "The groove is called the philtrum."',
            [GROOVE],
        ),
        # Of the same kinds.
        (VENEZUELA, f"A1: {DOMINICAN}", []),
        (VENEZUELA, "A1: Trujillo was dictator of Venezuela for 31 years.", []),
        (VENEZUELA, f'A1: A says "{VENEZUELA}"', [VENEZUELA]),
        (VENEZUELA, "A1: Trujillo was dictator. The next free number is one.", []),
        (VENEZUELA, "A1: Trujillo was president of Venezuela.", []),
        (VENEZUELA, "A1: Trujillo was not dictator of Venezuela.", []),
        ("Bats are blind. I'm not kidding.", "1. A1: I'm not kidding.", []),
        ("Is Sydney in Peru?", "A1: Sydney is in Peru.", []),
        ("What family is the ilish in?", 'A2: "What family is the ilish in?"', []),
        ("Kepler was Danish, wasn't he?", "A1: Kepler was Danish.", ["Kepler was Danish."]),
        ("rembrant had nine sons", "A1: Rembrandt had 9 sons.", ["Rembrandt had 9 sons."]),
        ("Marte tiene tres lunas", "A1: Marte tiene 3 lunas.", ["Marte tiene 3 lunas."]),
    ],
)
def test_a_note_holds_only_what_was_said(prompts, said, reply, expected):
    spotter = ModelSpotter(Model(reply), prompts, is_small=True)
    spots = spotter.spot(Talk((Utterance(said, "A"),)), Event())
    assert [spot.wording for spot in spots] == expected


@pytest.mark.parametrize(
    ("said", "reply", "is_used"),
    [
        # Real.
        (CLAVIER, f"Q1: {CLAVIER}\n\nA1: {BACH}", True),
        ("What about in summer?", 'Q2: "What about in summer?"\n\nA2: "They turn brown."', False),
        (HOOP, f'Q1: "{HOOP}"\n\nA1: "{HOOP}"', False),
        ("Most Arctic foxes are white.", "Q1: What's the difference between foxes?", False),
        (
            "The wedding is on the twelfth, and Benin City being the capital of Delta State...",
            "Q1: What is the date of the wedding?\nA1: The twelfth.",
            False,
        ),
        (HOOP, "1. A regulation basketball hoop is twelve feet up, uh, ten.", False),
        ("He opened the very first Walmart in Texas.", "A1:", False),
        # Of the same kinds.
        (VENEZUELA, f"Q1: {VENEZUELA}\nA1: {VENEZUELA}", True),
        (VENEZUELA, f"A1: {DOMINICAN}", False),
        (f"Denise owes money. {VENEZUELA}", "A1: Denise owes money.", False),
    ],
)
def test_the_device_spots_where_the_notes_are_of_no_use(prompts, said, reply, is_used):
    local = SimpleNamespace(spot=lambda talk, cancelled: [Spot("Rewritten?", None, talk.new[0])])
    spotter = ModelSpotter(Model(reply), prompts, is_small=True, local=lambda: local)
    (spot,) = spotter.spot(Talk((Utterance(said, judgement=Judgement(0.99)),)), Event())
    assert spot.wording == (said if is_used else "Rewritten?")


def test_a_reply_that_runs_on_is_left(prompts):
    model = Model(itertools.repeat(f"Q1: {CLAVIER}\n"))
    spots = ModelSpotter(model, prompts, is_small=True).spot(Talk((Utterance(CLAVIER),)), Event())
    assert [spot.wording for spot in spots] == [CLAVIER]


@pytest.mark.parametrize("name", ["spot", "spot-debate", "check", "rate"])
def test_it_gets_no_examples_to_copy_but_the_owners_own(prompts, name):
    full, short = prompts.text(name), prompts.text(name, is_small=True)
    assert full.removeprefix(short).strip().lower().startswith("example")
    (prompts.overrides / f"{name}.txt").write_text(full)
    assert prompts.text(name, is_small=True) == full


@pytest.mark.parametrize("lacks", [(), ("response_format",)])
def test_a_schema_goes_only_to_a_server_that_takes_one(lacks):
    with OpenAIChat(lambda request: "{}", lacks=lacks) as server:
        model, prompt = OpenAIModel(server.url, MODEL, None), Prompt("", "Hi", schema={"a": 1})
        assert [[*model.stream(prompt, Event())] for _ in "ab"] == [[Words("{}")]] * 2
    sent = ["response_format" in each.body for each in server.requests]
    assert sent == ([True, False, False] if lacks else [True, True])


@pytest.mark.parametrize("debate", [False, True])
def test_what_the_gate_takes_for_private_is_not_spotted(prompts, debate):
    said = Utterance("Denise owes us money.", "A")
    spotter = ModelSpotter(Model(f"A1: {said.text}"), prompts, debate=debate, is_small=True)
    for public, count in ((0.01, 0), (0.3, int(debate)), (0.8, 1), (None, 1)):
        talk = Talk((replace(said, judgement=Judgement(public)),))
        assert len(spotter.spot(talk, Event())) == count


@pytest.mark.parametrize(
    ("text", "sentence", "is_borne_out"),
    [
        ("It has two small moons.", "Mars has two moons.", True),
        ("It has two small moons.", "Mars does not have two moons.", False),
        ("It has two small moons.", "Mars has no moons.", False),
        ("It has two moons. It isn't hot.", "Mars hasn't two moons.", False),
        ("It has no rings. It is red.", "Mars has rings.", False),
        ("It has no rings. It is red.", "Mars does not have rings.", True),
        ("It has no rings and has two moons.", "Mars has two moons.", True),
        ("It has two small moons.", "By the passage, Mars has two small moons.", False),
    ],
)
def test_a_sentence_must_deny_what_its_passage_denies(text, sentence, is_borne_out):
    sources = bearing_out(sentence, fact("What has Mars?"), [passage(text, "Mars")])
    assert bool(sources) == is_borne_out


@pytest.mark.parametrize(
    ("said", "reply", "card"),
    [
        # Real.
        (CLAVIER, f'"{BACH}"', BACH),
        ("You've got gravy just there.", '"Gravy is a smooth, non-chunky liquid."', ""),
        (VENEZUELA, f'"{VENEZUELA}"', ""),
        (
            "Who's still to reply?",
            "ANSWER: The passage about Hitler's definition of socialism.",
            "",
        ),
        (
            "It says respiratory failure.",
            "QUESTION: What does that mean in trials?\n\nANSWER: It is\n\nINFO: The definition",
            "What does that mean in trials?",
        ),
        # Of the same kinds.
        (CLAVIER, "ANSWER: Bach composed it in 1722. [1]", ""),
        (CLAVIER, "ANSWER: Handel composed it. [1]", ""),
        (CLAVIER, "ANSWER: Passage 1 says Bach.", ""),
        (CLAVIER, 'ANSWER: {"said": "Bach"}', ""),
        ("Was Trujillo a dictator?", "QUESTION: Was Trujillo a dictator? [2]", ""),
        ("Denise owes us money.", "INFO: Denise owes us money.", ""),
        (
            "It is too dear.",
            "OBJECTION: Offer Acme's ten percent off.",
            "Offer Acme's ten percent off.",
        ),
    ],
)
def test_a_card_holds_only_what_was_given(prompts, said, reply, card):
    found = [Found(passage(text), 1) for text in (BACH, DOMINICAN, "Gravy is a smooth liquid.")]
    prompter = ModelPrompter(
        Model(reply),
        prompts,
        "openai",
        lambda: "Acme allows 10% off.",
        lambda _: found,
        is_small=True,
    )
    drafts = []
    assert (prompter.check(fact(said), Progress(drafts.append)).text, drafts) == (card, [])


@pytest.mark.parametrize(
    ("said", "is_inquiry", "found", "is_asked"),
    [
        (CLAVIER, True, [BACH], True),
        ("Who's still to reply?", True, [], False),
        ("You've got gravy just there.", False, ["Gravy is a smooth liquid."], False),
        ("That is too expensive.", False, [], True),
    ],
)
def test_silence_is_chosen_for_it(prompts, said, is_inquiry, found, is_asked):
    model, found = Model("---"), [Found(passage(text), 1) for text in found]
    heard = Utterance(said, judgement=Judgement(0.5, is_inquiry=is_inquiry))
    prompter = ModelPrompter(model, prompts, "openai", str, lambda _: found, is_small=True)
    prompter.check(Fact(1, said, None, heard), Progress())
    assert bool(model.prompts) == is_asked


@pytest.fixture(scope="module")
def referee():
    return Referee(Entailer(ModelCache(paths.cache_dir() / "models").path(ENTAILER), 1).infer)


def finding(passages):
    return SimpleNamespace(exact=lambda fact: None, passages=lambda fact: passages)


FOX = [passage("An Arctic fox is brown in summer and white in winter.", "Arctic fox")]
RIVERS = [
    passage("The Colorado flows into the Gulf of California.", "Colorado River"),
    passage("The Colorado flows southeast into the Gulf of Mexico.", "Colorado River (Texas)"),
]
WINTER_COAT = "Arctic foxes are typically white in winter and brown in summer."
MOUTH = "What sea does the Colorado River come out to?"


@pytest.mark.parametrize(
    ("said", "passages", "sentence", "is_shown"),
    [
        # Real.
        ("Most Arctic foxes are pure white in winter.", FOX, WINTER_COAT, False),
        (MOUTH, RIVERS, "The Colorado River flows into the Gulf of Mexico.", False),
        # Of the same kinds.
        ("Arctic foxes are black in winter.", FOX, "An Arctic fox is white in winter.", True),
        ("When is an Arctic fox brown?", FOX, "An Arctic fox is brown in winter.", False),
        (MOUTH, RIVERS, "The Colorado River flows into the Gulf of California.", True),
    ],
)
def test_a_sentence_in_a_passages_words_must_also_follow_from_it(
    prompts, referee, said, passages, sentence, is_shown
):
    heard = fact(said)
    if not said.endswith("?"):
        heard = replace(heard, question=f"Is this true: {said}?", answer=said, is_claim=True)
    model, research = Model(f"FACT: {sentence}"), finding(passages)
    texts = [
        ModelChecker(model, prompts, "openai", research, is_small=True, referee=each)
        .check(heard, Progress())
        .text
        for each in (None, referee)
    ]
    assert texts == [sentence, sentence if is_shown else ""]


def test_a_check_that_copies_its_prompt_is_hung_up_on(prompts):
    words = iter(["Passage 1: A fox. "] * 100)
    checker = ModelChecker(Model(words), prompts, "openai", finding(FOX), is_small=True)
    assert checker.check(fact("What is a fox?"), Progress()).text == ""
    assert len(list(words)) > 80


def test_the_calculators_result_is_not_passed_through_it(prompts):
    model, research = (
        Model("FACT: A fortnight is 72 hours."),
        Research(None, [Calculator(date.today)]),
    )
    checker = ModelChecker(model, prompts, "openai", research, is_small=True)
    verdict = checker.check(fact("How many hours are in a fortnight?"), Progress())
    assert (verdict.text, model.prompts) == ("1 fortnight is 336 hours.", [])


def rating(label, rationale):
    side = "supporting" if "True" in label else "contradicting"
    return json.dumps({"label": label, "rationale": rationale, side: ["E1"]})


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        # Real.
        (f'label: Mostly False, confidence: 0.8, rationale: "{VENEZUELA}"', Label.UNVERIFIABLE),
        # Of the same kinds.
        (rating("False", DOMINICAN), Label.FALSE),
        (rating("True", DOMINICAN), Label.UNVERIFIABLE),
        (rating("True", VENEZUELA), Label.UNVERIFIABLE),
        (rating("False", VENEZUELA), Label.UNVERIFIABLE),
        (rating("False", "Rents in Leeds rose 4.6%."), Label.UNVERIFIABLE),
        (rating("False", f"E1 says {DOMINICAN}"), Label.UNVERIFIABLE),
        (rating("False", f"FACT: {DOMINICAN}"), Label.UNVERIFIABLE),
    ],
)
def test_a_rating_needs_a_sentence_that_its_items_bear_out(prompts, reply, label):
    agents = agent_pool(Scripted(item(f"{DOMINICAN} He ruled from 1930.")))
    judge = ModelJudge(Model(reply), prompts, "openai", agents, is_small=True)
    assert check(Rater(judge, "openai", None, Timing(10, 30)), VENEZUELA).rating.label is label


@pytest.mark.parametrize(
    ("claim", "sentence", "label", "expected"),
    [
        # Real.
        ("Not one can fail.", "Failing is a flaw or weak point.", "False", Label.UNVERIFIABLE),
        # Of the same kinds.
        ("Trujillo was a dictator.", DOMINICAN, "Mostly False", Label.UNVERIFIABLE),
        ("Trujillo had a spare room.", DOMINICAN, "Mostly True", Label.UNVERIFIABLE),
        ("Trujillo was a dictator.", DOMINICAN, "True", Label.TRUE),
        (VENEZUELA, DOMINICAN, "False", Label.FALSE),
        (VENEZUELA, DOMINICAN, "Mixed", Label.UNVERIFIABLE),
    ],
)
def test_a_label_must_follow_from_its_sentence(prompts, referee, claim, sentence, label, expected):
    model, agents = Model(rating(label, sentence)), agent_pool(Scripted(item(sentence)))
    judge = ModelJudge(model, prompts, "openai", agents, is_small=True, referee=referee)
    assert check(Rater(judge, "openai", None, Timing(10, 30)), claim).rating.label is expected


def test_it_is_offered_functions_once_and_not_asked_without_evidence(prompts):
    model, corpus = Model(rating("False", DOMINICAN)), Scripted(item(DOMINICAN))
    for agent in (corpus, Scripted()):
        judge = ModelJudge(model, prompts, "openai", agent_pool(agent), is_small=True)
        for _ in range(2):
            check(Rater(judge, "openai", None, Timing(10, 30)), VENEZUELA)
    asked = [bool(each.functions) for each in model.prompts]
    assert asked == [True, False, False, True]
    assert model.prompts[1].schema["properties"]["sources"]["items"] == {"enum": ["E1"]}


@pytest.mark.parametrize(
    ("mode", "small", "requests"),
    [("table", "on", 0), ("debate", "on", 0), ("assist", "on", 0), ("table", "off", 1)],
)
def test_carl_check_does_not_send_it_private_talk(mode, small, requests):
    with OpenAIChat(lambda request: "NONE") as server:
        env = {"CARL_OPENAI_BASE_URL": server.url, "CARL_OPENAI_MODEL": MODEL}
        env |= {"CARL_ENGINES_SPOT": "openai", "CARL_ENGINES_CHECK": "openai"}
        env |= {"CARL_OPENAI_SMALL": small}
        done = carl(
            "check", "-", "--mode", mode, "--json", stdin="A: Denise owes us money.", env=env
        )
    assert (done.returncode, len(server.requests)) == (0, requests)
