"""The statement to be checked, whether it was made, given as a reply, or put as a question."""

import re
from dataclasses import dataclass

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.english.inflection import can_be, conjugate

_MAX_CHARS = 220
_AUXILIARY = r"is|are|was|were|has|have|had|does|do|did|can|cannot|could|will"
_NEGATION = re.compile(r"\b(?:not|never|no|none|nobody|nothing|neither|cannot|without)\b")
_PLAINER = (
    (r"\bcan't\b", "cannot"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"(?<=\w)'s got\b", " has"),
    (r"(?<=\w)'s (?=(?:an?|the|in|on|from|not|about|made) )", " is "),
    (
        r" (?:actually|really|definitely|basically|obviously|lovely|in all|in total|altogether)\b",
        "",
    ),
)
_AFTERTHOUGHT = re.compile(r", (?:that|which|so|same|is not|was not|right|I|you|if|apparently)\b.*")
#: An afterthought that claims nothing.
_TAG = re.compile(r", (?:(?:is|was) not \w+|right|I (?:think|reckon|believe)|you know|apparently)")
#: Who or what these stand for is lost with the talk around them.
_UNRESOLVED = re.compile(
    r"^(?:He|She|It|They|His|Her|Its|Their|This|That|These|Those|Your?)\b"
    r"|^I\b|\b[a-z]+ I\b|\b(?:[Ww]e|[Mm]y|[Oo]ur|me|us)\b"
)
_NAME = r"[A-Z][\w.'-]*(?: (?:(?:of|the|da|de|van|von) )*[A-Z][\w.'-]*)*"
_BEING = re.compile(
    rf"(is|are|was|were|has|have) ((?:the |an? )?(?:{_NAME}|(?:\w+ ){{0,3}}?\w+)"
    rf"(?: of (?:the )?(?:{_NAME}|\w+))?)"
    r" ((?:(?:an?|the|in|on|from|made|born|[a-z]+ed|[A-Z]\w+)\b.*)|\w+(?: than .+)?)"
)
_YES = re.compile(r"(?:yes|yeah|yep)\W*", re.IGNORECASE)
_NO = re.compile(r"(?:no|nope|nah)\W*", re.IGNORECASE)

DEED = (
    r"wrote|written|painted|composed|directed|invented|discovered|founded|created|designed|built"
    r"|sculpted|developed|came up with|assassinated"
)
_SOLE = re.compile(
    rf"(?:{DEED}) (?!an? |many |some |about |in |for |with )(?:the |[A-Z]|\w+[^s]$)"
    r"|(?:is|was) the (?!same)"
)
_PAST = re.compile(r"was|were|had|did|could")
_CHANGING = re.compile(
    r"\b(?:population|inhabitants|people live|records?|prices?|costs?|worth|current\w*|now"
    r"|nowadays|today|still|alive|dead|latest|newest|recent\w*|(?:this|last|next) (?:year|week))\b"
)
_CHANGING_IF_PRESENT = re.compile(
    r"\b(?:the|'s) (?:\w+[ -])?(?:(?!west|forest)\w{3,}est|most|best)\b|\b(?:president"
    r"|prime minister|king|queen|pope|chancellor|mayor|governor|senator|leader|manager|coach|ceo"
    r"|champions?|married|wife|husband|owns?|owned|plays for|works|lives|years old|members?"
    r"|capital|currency|ha(?:s|ve) (?:\w+ed|won|been|made|sold|written|never|not))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Claim:
    #: With no full stop.
    text: str
    #: Where its main verb begins.
    verb_at: int
    #: What the table takes it to be. None if somebody only asked.
    believed: bool | None = True
    #: False if more was claimed than `text` holds.
    is_whole: bool = True

    @property
    def is_negated(self) -> bool:
        return is_negated(self.text)

    @property
    def is_past(self) -> bool:
        verb = self.text[self.verb_at :].split()[0]
        return bool(_PAST.fullmatch(verb)) or can_be(verb, "VBD")

    @property
    def is_a_possibility(self) -> bool:
        """Whether it says only what can be so: "Sapphires can be pink"."""
        return bool(re.search(r"\b(?:can|could|may|might|[Ss]ome|sometimes|used to)\b", self.text))

    @property
    def fits_one_subject(self) -> bool:
        """Whether only one subject can fit the predicate: "wrote Emma", but not "was French"."""
        return bool(_SOLE.match(self.text, self.verb_at))

    @property
    def may_have_changed(self) -> bool:
        """Whether a source of some years ago could be out of date."""
        if re.match(r"ha(?:s|ve) never ", self.text[self.verb_at :]):
            # What has happened once has happened for good.
            return False
        lately = not self.is_past and _CHANGING_IF_PRESENT.search(self.text)
        return bool(lately or _CHANGING.search(self.text))

    def affirmed(self) -> str | None:
        """What a plain denial denies: "Bats do not fly" gives "Bats fly"."""
        subject, said = self.text[: self.verb_at], self.text[self.verb_at :]
        if found := re.fullmatch(r"(do|does|did) not (\w+)(.*)", said):
            said = conjugate(found[2], found[1]) + found[3]
        else:
            said = re.sub(r"^(\w+?)(?: ?not| never)\b", r"\1", said)
        text = subject.removesuffix("never ") + said
        return None if is_negated(text) or re.search(r"\b(?:any\w*|all|ever)\b", text) else text


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text.lower())) or "n't" in text


def read_claim(question: str, answer: str | None) -> Claim | None:
    """The claim in a question and its answer. None unless it is whole and needs no context."""
    if len(question) > _MAX_CHARS or len(answer or "") > _MAX_CHARS:
        return None
    question, reply = _tidy(question), _tidy(answer or "")
    believed: bool | None = True
    if not reply or _YES.fullmatch(reply) or _NO.fullmatch(reply):
        text, believed = _as_statement(question), bool(_YES.fullmatch(reply)) if reply else None
    else:
        text = re.sub(r"^(?:yes|yeah|no|well), ", "", reply, flags=re.IGNORECASE)
    for spoken, plain in _PLAINER:
        text = re.sub(spoken, plain, text)
    rest = _AFTERTHOUGHT.search(text)
    is_whole = not rest or bool(_TAG.fullmatch(rest[0]))
    text = _AFTERTHOUGHT.sub("", text[:1].upper() + text[1:])
    verb_at = _verb_at(text)
    if not verb_at or _UNRESOLVED.search(text):
        return None
    return Claim(text, verb_at, believed, is_whole)


def _tidy(text: str) -> str:
    return " ".join(text.replace("’", "'").split()).rstrip(".?! ")


def _as_statement(question: str) -> str:
    """What a question of yes or no asks about. Empty for any other question."""
    question = question[:1].lower() + question[1:]
    if found := re.fullmatch(r"is (?:it true that|this true:) (.+)", question):
        return found[1]
    if re.search(r"\bor\b", question):
        return ""
    if found := re.fullmatch(r"(do|does|did|can) (.+)", question):
        words = found[2].split()
        verbs = [
            at
            for at in range(1, len(words))
            if can_be(words[at], "VB") and words[at - 1] not in ("a", "an", "the", "of")
        ]
        if not verbs:
            return ""
        # In "do polar bears have", the noun could be a verb too.
        at = next((at for at in verbs if words[at] == "have"), verbs[0])
        return " ".join([*words[:at], conjugate(words[at], found[1]), *words[at + 1 :]])
    found = _BEING.fullmatch(question)
    return f"{found[2]} {found[1]} {found[3]}" if found else ""


def _verb_at(text: str) -> int:
    """Where the main verb begins, or 0. Verb forms that are seldom nouns are tried first."""
    words = list(re.finditer(r"(?<!\b[Tt]he)(?<!\b[Aa])(?<!\b[Aa]n)(?<!\bof) ([a-z]+)\b", text))
    clause = re.search(r" (?:that|who|which|when|because) ", text)
    for tags in (("VBD",), ("VBZ", "VBP")):
        for word in words:
            if clause and word.start() > clause.start() and tags == ("VBD",):
                break
            if re.fullmatch(_AUXILIARY, word[1]) or _is(word[1], tags):
                return word.start(1)
    return 0


@talk_cache(4096)
def _is(word: str, tags: tuple[str, ...]) -> bool:
    return can_be(word, *tags)
