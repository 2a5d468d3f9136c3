"""How debaters talk: of policy and figures, in the first person, and with much opinion."""

from carl_kiosk.english import quantities as figures
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.spot.local import private
from carl_kiosk.spot.local import vocabulary as v
from carl_kiosk.spot.local.words import is_content, is_year, pattern, plain

_POLICY = v.with_plurals("""
    tax taxes taxation taxpayer budget deficit debt spending funding revenue subsidy subsidies
    tariff trade export import inflation price wage income earning pay salary salaries pension
    benefit welfare poverty economy gdp growth recession productivity investment business
    businesses manufacturing job unemployment employment worker crime murder homicide burglary
    robbery shooting violence police officer prison gun drug overdose immigration immigrant
    migration migrant asylum refugee border deportation visa school teacher pupil student tuition
    university universities education literacy hospital nurse doctor patient healthcare health
    insurance nhs medicare medicaid waiting vaccine abortion housing home rent mortgage
    homelessness emission carbon climate pollution energy electricity coal oil gas solar nuclear
    renewable defence defense military army troop war treaty sanction aid law bill act
    legislation regulation ban reform policy policies programme program government
    council congress senate parliament election vote voter turnout referendum fare railway road
    infrastructure
""")
#: What a government or a party does, and the record shows.
_DEEDS = """cut|raised|voted|passed|signed|vetoed|banned|abolished|repealed|scrapped|closed|opened
    |built|hired|recruited|spent|borrowed|created|introduced|funded|froze|privati[sz]ed|balanced
    |nationali[sz]ed|legali[sz]ed|doubled|tripled|halved|increased|reduced|lowered|slashed|deported
    |opposed|blocked|invested|bans|requires|allows|abolishes"""
_DEED = pattern(rf"\b(?:{_DEEDS})\b")
_BY_A_PARTY = pattern(rf"^(?:they|he|she) (?:(?:has|have|had|never|also|even) )*(?:{_DEEDS})\b")
_COMPARISON = pattern(r"""
    \b(?:(?:high|low|larg|small|bigg|fast|slow|long|short)est|record|all.time|than|twice|half
    |majority|ranks?|ranked|the most|the fewest|the least)\b
""")
_TREND = pattern(r"^\w+ (?:is|are|was|were) (?:up|down)$")
_OPINION = pattern(r"""
    \b(?:should|ought|deserves?|would|could|might|shall|will|going to|promise to|plan to|want|hope
    |(?:we|you|they|I) (?:must|need|have to|cannot afford)|believe in|it is time|let us
    |matters|cares? about
    |(?:is|are|was|were|been) (?:(?:an?|the|so|simply|just|absolutely|totally|completely|far) )*
    (?:too \w+|best|worst|better|worse|good|bad|great|wrong|right|fair|unfair|terrible|awful|proud
    |disgrace\w*|disast\w+|shame\w*|scandal\w*|joke|mess|failure|immoral|evil|reckless|broken
    |ridiculous|outrageous|unacceptable|important|dangerous|liar|lying|out of control))\b
""")
#: Rating these words would credit them to the one who only quotes them.
_REPORTED = pattern(r"""
    ^(?:(?:my|the) (?:\w+ )?(?:opponents?|friend|colleague|side|opposition)|he|she|they|you)
    \s(?:\w+ )?(?:says?|said|claims?|claimed|tells?|told|argues?|argued|pretends?)\b
""")
#: The running of the debate, and the speaker's own life.
_ASIDE = pattern(r"""
    \b(?:thanks?|tonight|this evening|(?:I|you|we) (?:each )?have (?:\w+ ){1,2}
    (?:minutes?|seconds?|points?|questions?|things?|reasons?|arguments?))\b
""")
_FAMILY = pattern(rf"\b(?:my|I have(?: \w+)?) (?:\w+ )?{v.either(v.KIN)}\b")
_SENTENCE_WORDS = 6


def is_about_policy(text: str) -> bool:
    return not _POLICY.isdisjoint(plain(text))


def is_opinion(text: str) -> bool:
    """Whether it judges, urges or forecasts, with no figure or date that could be checked."""
    said = _OPINION.search(text)
    # "We spent ten billion on a scheme that is a disgrace" has made its claim by then.
    return said is not None and not _has_figure(text[: said.start()])


def is_beside_the_point(text: str) -> bool:
    return bool(_REPORTED.match(text) or _ASIDE.search(text) or _FAMILY.search(text))


def is_by_a_party(text: str) -> bool:
    """Whether its "they" or "she" is the other side, and not what was last mentioned."""
    return bool(_BY_A_PARTY.match(text))


def is_on_the_record(text: str) -> bool:
    """Whether it states a figure, or a deed, trend or comparison in a matter of policy."""
    if private.is_empty(text) and not _TREND.match(text):
        return False
    changes = figures.RISING.search(text) or figures.FALLING.search(text) or _DEED.search(text)
    if is_about_policy(text):
        return bool(changes or _has_figure(text) or _COMPARISON.search(text))
    amount = figures.quantity(to_digits(text))
    if amount is None:
        return bool(changes) and any(map(is_year, to_digits(text).split()))
    is_large = amount.unit in ("percent", "times") or amount.value >= 1000
    return bool(changes or is_large) and sum(map(is_content, text.split())) > 2


def is_statistic(text: str) -> bool:
    """Whether it is long enough to be a sentence, and gives a figure or a rank about policy."""
    is_measured = _has_figure(text) or _COMPARISON.search(text) or _DEED.search(text)
    return len(text.split()) >= _SENTENCE_WORDS and is_about_policy(text) and bool(is_measured)


def _has_figure(text: str) -> bool:
    digits = to_digits(text)
    return bool(figures.quantity(digits)) or any(map(is_year, digits.split()))
