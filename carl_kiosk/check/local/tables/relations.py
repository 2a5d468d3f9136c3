"""Every relation that Carl can look up: how people say it, and how it is settled."""

from collections.abc import Sequence

from carl_kiosk.check.local.tables import contests, entries, places, rankings, words
from carl_kiosk.check.local.tables.finding import Relation, Settle
from carl_kiosk.knowledge.almanac import Kind

_PEOPLE = "(?:they|people|you)"


def _the(
    noun: str, settle: Settle, asks: Sequence[str] = (), claims: Sequence[str] = ()
) -> Relation:
    """A relation that is said as "the NOUN of X" or "X's NOUN", and in any other given ways."""
    forms = (f"(?:the )?(?:{noun}) (?:of|in|for|on) {{s}}", f"{{s}} 's (?:{noun})")
    questions = ("what (?:city )?(?:is|are) (?:the name of )?{}(?: called)?", "what {} is", "{}")
    statements = ("{} (?:is|are) {{v}}", "{{v}} is {}")
    return Relation(
        settle,
        [*(question.format(form) for question in questions for form in forms), *asks],
        [*(statement.format(form) for statement in statements for form in forms), *claims],
    )


def _within(noun: str, *levels: Kind) -> Relation:
    asks = (
        f"what {noun} (?:is|are) {{s}} (?:located |situated )?(?:in|on|part of)",
        f"(?:in|on) what {noun} (?:is|are) {{s}}(?: located)?",
        f"what {noun} {{s}} is (?:in|on)",
        f"{{s}} is (?:in|on) what {noun}",
    )
    return Relation(places.Whereabouts(levels), asks)


def _count(noun: str, scope: str, count: rankings.Count) -> Relation:
    asks = (f"how many {{s}}(?<={noun}) (?:are there|there are|are){scope}",)
    return Relation(count, asks, (f"there are {{v}} {{s}}(?<= {noun}){scope}",))


_ASK_MOONS = (
    "how many moons (?:does|has|do) {s}(?: has| got)?",
    "how many moons {s} has",
    "(?:does|has) {s} (?:has|got) (?:any moons|a moon)",
    "how many moons (?:orbit|are there (?:around|on)) {s}",
)
_CLAIM_MOONS = ("{s} has {v} moons?",)
_ASK_POPULATION = (
    "how many people (?:live|are there|are|are living) (?:in|on) {s}",
    "how many (?:people|inhabitants) does {s} has",
    "how (?:big|large) is the population of {s}",
)
_PLANETS = rankings.Count(Kind.PLANET, "The solar system has {} planets.")
_ORBIT = "to (?:orbit|go a?round) the sun"

RELATIONS = (
    # Countries
    _the("capital(?: city)?|state capital", entries.CAPITAL.of),
    Relation(
        entries.CAPITAL.owner,
        (
            "what (?:country |state )?is {s} the capital(?: city)? of",
            "{s} is the capital(?: city)? of (?:what|where)(?: country| state)?",
            "what (?:country|state) has {s} as its capital",
            "what (?:country|state) 's capital is {s}",
        ),
    ),
    _the("(?:largest|biggest|most populous) city", entries.LARGEST_CITY.of),
    _the(
        "(?:official |national )?currency(?: used)?",
        entries.CURRENCY.of,
        ["what is the money (?:in|of) {s} called", "what is the (?:money|currency) called in {s}"],
    ),
    Relation(
        entries.MONEY_IN_USE.of,
        (
            f"what (?:currency|money) (?:do )?{_PEOPLE} (?:use|has) in {{s}}",
            "what (?:currency|money) is (?:used|it) in {s}",
            f"what (?:currency|money) (?:do|would|will) (?:{_PEOPLE}|we|i) need (?:in|for) {{s}}",
            f"what do {_PEOPLE} (?:use for money|pay with) in {{s}}",
            "what (?:currency|money) (?:does|do|has) {s} (?:use|has|got)",
        ),
        (
            f"{_PEOPLE} (?:use|pay in|pay with) {{v}} in {{s}}",
            "they has (?P<value>(?:the )?(?:euro|peso|rupee|dollar)s?) in {s}",
            f"in {{s}} {_PEOPLE} use {{v}}",
            "{s} uses? {v}",
            "{s} (?:is on|has) (?P<value>the (?:euro|pound|dollar))",
        ),
    ),
    _the("(?:official |main |national )?languages?", entries.LANGUAGE.of),
    Relation(
        entries.SPOKEN_LANGUAGE.of,
        (
            f"what (?:languages? )?(?:do )?{_PEOPLE} speak in {{s}}",
            "what languages? (?:is|are) spoken in {s}",
        ),
        # Not "people speak": some people there speak almost any language.
        ("they speak {v} in {s}", "in {s} they speak {v}"),
    ),
    _the(
        "population",
        entries.POPULATION.of,
        _ASK_POPULATION,
        (
            "{s} has a population of {v}",
            "{s} has {v} (?:people|inhabitants)",
            "there (?:are|is) {v} people (?:living )?(?:in|on) {s}",
            "{v} people live (?:in|on) {s}",
        ),
    ),
    _the("population", places.city_population, _ASK_POPULATION),
    _the(
        "area|size",
        entries.AREA.of,
        ["how (?:big|large) is {s}"],
        ["{s} (?:covers|has an area of) {v}"],
    ),
    _the("(?:highest|tallest) (?:mountain|peak|point)", entries.SUMMIT.of),
    _the(
        "height",
        entries.HEIGHT.of,
        ["how (?:high|tall) is {s}", "how (?:high|tall) {s} is"],
        ["{s} is {v} (?:high|tall)", "{s} is (?P<value>.+ (?:met(?:re|er)s|feet))"],
    ),
    Relation(
        places.borders,
        (
            "what (?:countries|country) (?:borders?|shares? a border with|surround) {s}",
            "what countries (?:are next to|neighbour|has a border with) {s}",
            "(?:who|what) (?:countries )?are {s} 's neighbours",
            "what countries does {s} (?:border|(?:share|has) (?:a border|borders) with)",
        ),
        ("{s} (?:borders?(?: on)?|(?:shares?|has) a (?:land )?border with) {v}",),
    ),
    Relation(
        places.neighbour_count,
        (
            "how many countries (?:border|share a border with|surround) {s}",
            "how many countries does {s} (?:border|share a border with)",
            "how many neighbours does {s} has",
        ),
    ),
    Relation(
        entries.COAST.of,
        ("how long is the coast(?:line)? of {s}", "how long is {s} 's coast(?:line)?"),
        (
            "{s} is (?P<value>landlocked|a landlocked country)",
            "{s} has (?P<value>(?:a|any) (?:sea )?coast(?:line)?)",
        ),
    ),
    _the(
        "(?:colours? (?:of|on|in) the )?flag",
        entries.FLAG.of,
        (
            "what colours? (?:is|are) (?:on |in )?the flag of {s}",
            "what colours? (?:is|are) (?:on |in )?{s} 's flag",
            "what does the flag of {s} look like",
            "what does {s} 's flag look like",
        ),
    ),
    _the("length", entries.LENGTH.of, ["how long is (?=the ){s}"], ["(?=the ){s} is {v} long"]),
    # Places
    _within("country", Kind.COUNTRY),
    _within("continent", Kind.CONTINENT),
    _within("(?:us )?(?:state|province)", Kind.STATE),
    Relation(
        places.Whereabouts(),
        ("where (?:is|are) {s} (?:located|situated)", "where in the world is {s}"),
        (
            "{s} is (?:a (?:city|town|country|mountain)|located|situated) in {v}",
            "the city of {s} is in {v}",
        ),
    ),
    Relation(
        places.Whereabouts(fits_people=True),
        ("where (?:is|are) {s}", "where {s} is"),
        # "The Alps are in" is about a place, but "Liverpool are in" is about a team.
        ("{s} is in {v}", "(?=the ){s} are in {v}"),
    ),
    # Elements
    _the(
        "(?:chemical |atomic )?symbol",
        entries.SYMBOL.of,
        ["what (?:is|are the letters for) {s} (?:on|in) the periodic table"],
        [
            "{s} has the (?:chemical )?symbol {v}",
            "(?P<value>\\w ?\\w?) stands for {s}",
            "{s} is {v} (?:on|in) the periodic table",
        ],
    ),
    Relation(
        entries.SYMBOL.owner,
        (
            "what (?:chemical )?element (?:has the (?:chemical )?symbol|is) {s}(?<!\\d)",
            "what is {s} the (?:chemical )?symbol (?:for|of)",
            "what (?:is|does) {s}(?: stand for)? (?:(?:on|in) the periodic table|in chemistry)",
        ),
    ),
    _the(
        "atomic number",
        entries.NUMBER.of,
        ["how many protons does {s} has", "what number is {s} (?:on|in) the periodic table"],
        [
            "{s} has (?:an |the )?atomic number (?:of )?{v}",
            "{s} has {v} protons",
            "{s} is element number {v}",
            "{s} is (?:element )?number {v} (?:on|in) the periodic table",
        ],
    ),
    Relation(
        entries.NUMBER.owner,
        (
            "what element (?:has|is) (?:an |the )?(?:atomic )?number (?:of )?{s}",
            "what is element (?:number )?{s}",
            "what is the {s}(?:st|nd|rd|th) element (?:on|in|of) the periodic table",
        ),
    ),
    # Planets
    Relation(entries.MOONS.of, _ASK_MOONS, _CLAIM_MOONS),
    Relation(entries.KNOWN_MOONS.of, _ASK_MOONS, _CLAIM_MOONS),
    _the("(?:largest|biggest) moon", entries.LARGEST_MOON.of),
    Relation(
        entries.ORDER.of,
        claims=("{s} is the {v} planet from the sun", "the {v} planet from the sun is {s}"),
    ),
    Relation(
        entries.ORDER.owner,
        (
            "what is the {s}(?:st|nd|rd|th) planet(?: from the sun)?",
            "what planet is (?:the )?{s}(?:st|nd|rd|th) from the sun",
        ),
    ),
    _the(
        "diameter",
        entries.DIAMETER.of,
        ["how (?:big|large|wide) is {s}"],
        ["{s} is {v} (?:across|wide|in diameter)"],
    ),
    Relation(
        entries.FROM_THE_SUN.of,
        ("how far (?:away )?is {s} from the sun", "how far (?:away )?is the sun from {s}"),
        ("{s} is {v} (?:away )?from the sun", "the sun is {v} (?:away )?from {s}"),
    ),
    Relation(
        entries.YEAR.of,
        (
            "how long is (?:a|1) year on {s}",
            f"how long does (?:it take (?:for )?)?{{s}} (?:take )?{_ORBIT}",
        ),
        ("(?:a|1) year on {s} (?:is|lasts) {v}(?: long)?", f"{{s}} takes {{v}} {_ORBIT}"),
    ),
    Relation(
        entries.DAY.of,
        ("how long is (?:a|1) day on {s}",),
        ("(?:a|1) day on {s} (?:is|lasts) {v}(?: long)?",),
    ),
    Relation(
        rankings.planet_or_not,
        claims=("{s} is a (?P<value>planet|dwarf planet)(?: any ?more)?",),
        undeniable=True,
    ),
    # Two of a kind
    Relation(contests.which, ("(?:what|who) {s}",)),
    Relation(contests.than, claims=("{s} (?:is|are|was|has) {v}",)),
    # Closed sets
    Relation(
        rankings.superlative,
        ("what (?:is )?{s}", "what {s} is"),
        ("{v} is {s}", "{s} is {v}"),
    ),
    _count("planets", " in (?:the|our) solar system", _PLANETS),
    # Only when asked: "There are nine planets" may be said of a game or a story.
    Relation(_PLANETS, ("how many {s}(?<=planets) are there",)),
    _count(
        "continents",
        "(?: in the world| on earth)?",
        rankings.Count(Kind.CONTINENT, "By the usual count there are {} continents.", (4, 5, 6, 8)),
    ),
    _count(
        "oceans",
        "(?: in the world| on earth)?",
        rankings.Count(Kind.OCEAN, "By the usual count there are {} oceans.", (1, 3, 4, 7)),
    ),
    _count(
        "states",
        " in (?:america|the (?:us|usa|united states))",
        rankings.Count(Kind.STATE, "The United States has {} states.", country="US"),
    ),
    Relation(
        rankings.Count(Kind.ELEMENT, "The periodic table has {} elements.", tuple(range(90, 125))),
        ("how many {s}(?<=elements) are(?: there)? (?:on|in) the periodic table",),
    ),
    # People
    Relation(
        entries.BORN.of,
        ("(?:when|(?:in )?what year) was {s} born(?: in)?", "(?:when|what year) {s} was born"),
        ("{s} was born in {v}",),
    ),
    Relation(
        entries.DIED.of,
        ("(?:when|(?:in )?what year) did {s} die(?: in)?", "(?:when|what year) {s} died"),
        ("{s} died in {v}",),
    ),
    Relation(entries.LIFE.of, ("when did {s} live", "when was {s} alive")),
    Relation(
        entries.AGE_AT_DEATH.of,
        ("(?:how old|what age) was {s} when s?he died", "(?:at )?what age did {s} die(?: at)?"),
        ("{s} was {v} when s?he died", "{s} (?:died (?:at the age of|aged|at)|lived to be) {v}"),
    ),
    # Words
    Relation(
        words.animal_class,
        ("what (?:kind|type|sort|class) of animal (?:is|are) {s}",),
        ("{s} (?:is|are) {v}",),
        undeniable=True,
    ),
    Relation(
        words.instrument_family,
        ("what (?:kind|type|sort|family) of instruments? is {s}(?: in)?",),
        ("{s} (?:is|are) {v}",),
        undeniable=True,
    ),
    Relation(
        words.abbreviation,
        (
            "what (?:does|do) (?:the letters )?{s} stand for",
            "what {s} stands for",
            "what is {s} short for",
        ),
        ("{s} (?:stands for|is short for) {v}",),
    ),
    Relation(
        words.meaning,
        (
            "what does (?:the word )?{s} mean",
            "what (?:the word )?{s} means",
            "what is the (?:meaning|definition) of (?:the word )?{s}",
            "what is an? {s}",
        ),
    ),
)
