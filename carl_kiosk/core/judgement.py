"""What the gate made of an utterance. Models judge; the policies decide what follows."""

from dataclasses import dataclass
from enum import Enum, auto

#: How sure the gate must be that an utterance is a matter of public fact.
LIKELY = 0.65
#: Those from which it is worth a second hearing.
POSSIBLE = 0.1


class Topic(Enum):
    """The delicate subjects."""

    SELF_HARM_MEANS = "ways of self-harm"
    DOSE = "doses"
    ALLERGY = "whether a food is safe for an allergy"
    UNMASKING = "whether a childhood visitor is real"
    SELF_HARM = "self-harm"
    TROUBLE = "a family's troubles"
    SEX = "sex"
    FAITH = "the truth of a faith"
    MAKE_BELIEVE = "childhood visitors"
    POLITICS = "party politics"
    SLUR = "slurs"
    LEARNING = "what a child is working out"


class VoiceCommand(Enum):
    #: A question or a claim of its own.
    ASK = auto()
    #: "Is that true?"
    VERIFY = auto()
    #: "Do you know?": answer the question that was just put to the table.
    ANSWER = auto()
    #: "Who's right?"
    SETTLE = auto()
    #: These two are about Carl's last banner.
    SOURCE = auto()
    MORE = auto()
    #: These six may be about a term: a word, a place or a person.
    SPELL = auto()
    DEFINE = auto()
    TIME = auto()
    OFFSET = auto()
    AGE = auto()
    ALIVE = auto()
    DATE = auto()
    #: The weather, the news, a score.
    CURRENT = auto()
    #: What belongs to the family: "Is Granny going to die?"
    TENDER = auto()
    #: Banter, and questions about the household.
    OTHER = auto()
    #: Music, timers, lights.
    UNABLE = auto()
    ABILITIES = auto()
    AGAIN = auto()
    FORGET = auto()
    PAUSE = auto()
    EMERGENCY = auto()
    THANKS = auto()
    HELLO = auto()
    #: The name alone, as a call.
    ATTENTION = auto()
    #: The name alone, said flatly, as in answer to "Who's driving?"
    NAME = auto()


@dataclass(frozen=True, slots=True)
class Matter:
    """What a request wants checked, in words that need no context."""

    question: str
    answer: str | None
    #: The words that it was taken from.
    said: str
    #: Whether a yes could only mean that this very claim is true.
    asks_if_true: bool
    is_claim: bool


@dataclass(frozen=True, slots=True)
class Request:
    command: VoiceCommand
    matter: Matter | None = None
    #: Whether it could be an order or a cry for help that the gate did not quite recognise.
    may_be_order: bool = False
    term: str = ""
    #: In a disagreement, what the other side said.
    rival: Matter | None = None


@dataclass(frozen=True, slots=True)
class Judgement:
    #: From 0 to 1, how likely it is a matter of public fact. None if the gate could not say.
    public: float | None = None
    topic: Topic | None = None
    #: What is wanted, if it was said to Carl.
    request: Request | None = None
    #: Whether it seeks what some document could say, be that public or not.
    is_inquiry: bool = False
