"""Articles in an SQLite file, found by name, by the sound of a name and by full text."""

import json
import sqlite3
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from itertools import accumulate, chain, combinations, zip_longest
from pathlib import Path
from typing import TypeVar

from carl_kiosk.core.errors import Fault
from carl_kiosk.core.facts import Source
from carl_kiosk.core.wording import Phrase
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.likeness import likest, sound, sounds_near
from carl_kiosk.knowledge.passage import SECTION_END, Article, Passage, cut, name_key

_T = TypeVar("_T")

_SCHEMA = (
    # An article's passages have consecutive ids, from first to last.
    """CREATE TABLE IF NOT EXISTS articles (
        id INTEGER PRIMARY KEY, title TEXT, aliases TEXT, lesser_aliases TEXT, source TEXT,
        url TEXT, as_of TEXT, prominence REAL, persona TEXT, first INTEGER, last INTEGER)""",
    """CREATE TABLE IF NOT EXISTS article_names (
        key TEXT, prominence REAL, article INTEGER,
        PRIMARY KEY (key, prominence, article)) WITHOUT ROWID""",
    """CREATE TABLE IF NOT EXISTS name_sounds (
        sound TEXT, prominence REAL, name TEXT,
        PRIMARY KEY (sound, prominence, name)) WITHOUT ROWID""",
    # A passage's names are its article's, and then any section's, after SECTION_END.
    """CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(
        names, text, article UNINDEXED, page UNINDEXED,
        tokenize = 'porter unicode61 remove_diacritics 2')""",
)

#: The share of an article's prominence that its lesser aliases have.
_LESSER = 0.3
MAX_SUBJECTS = 48
_MAX_KEYWORDS = 20
_FEW_KEYWORDS = 6
_MAX_ARTICLES = 8
_NAMESAKES = 3
_PER_ARTICLE = 8
_PER_SOUND = 40
_BY_KEYWORD = 30
#: The most passages that one keyword search ranks.
_POOL = 4_000


def write_articles(connection: sqlite3.Connection, articles: Iterable[Article]) -> range:
    """Add articles to a new or existing store, and give their ids. The caller commits."""
    for statement in _SCHEMA:
        connection.execute(statement)
    newest = connection.execute("SELECT id, last FROM articles ORDER BY id DESC LIMIT 1")
    number, last = newest.fetchone() or (0, 0)
    start = number + 1
    for article in articles:
        if not (texts := list(_paged(article))):
            continue
        number, first, last = number + 1, last + 1, last + len(texts)
        names = (article.title, *article.aliases)
        source = article.source
        aliases = (json.dumps(article.aliases), json.dumps(article.lesser_aliases))
        about = (article.title, *aliases, source.name, source.url, source.as_of)
        connection.execute(
            "INSERT INTO articles VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (number, *about, article.prominence, article.persona, first, last),
        )
        standing = dict.fromkeys(article.lesser_aliases, article.prominence * _LESSER)
        standing |= dict.fromkeys(names, article.prominence)
        connection.executemany(
            "INSERT OR IGNORE INTO article_names VALUES (?, ?, ?)",
            [(name_key(name), prominence, number) for name, prominence in standing.items()],
        )
        connection.executemany(
            "INSERT OR IGNORE INTO name_sounds VALUES (?, ?, ?)",
            [(sound(name), rank, name.partition(" (")[0]) for name, rank in standing.items()],
        )
        connection.executemany(
            "INSERT INTO passages (rowid, names, text, article, page) VALUES (?, ?, ?, ?, ?)",
            (
                (row, "; ".join(names) + (section and SECTION_END + section), text, number, page)
                for row, (section, text, page) in enumerate(texts, first)
            ),
        )
    return range(start, number + 1)


def _paged(article: Article) -> Iterator[tuple[str, str, int | None]]:
    for turned, page in enumerate(article.text.split("\f")):
        for line in page.splitlines():
            section, _, words = line.rpartition(SECTION_END)
            for text in cut(words):
                yield section, text, None if article.page is None else article.page + turned


@dataclass(frozen=True, slots=True)
class _Named:
    """An article on one of a query's subjects."""

    #: The subject's place in the query.
    subject: int
    prominence: float
    passages: list[Passage]


@dataclass(frozen=True, slots=True)
class Found:
    """One store's results, in a form that can be merged with another's."""

    named: list[_Named]
    by_keyword: list[Passage]


def merge(results: Sequence[Found]) -> list[Passage]:
    """What one store would have given, had it held the articles of all."""
    named = chain.from_iterable(found.named for found in results)
    best = sorted(named, key=lambda article: (article.subject, -article.prominence))
    # Scores from stores of different sizes cannot be compared, so the stores take turns.
    by_keyword = in_turns(found.by_keyword for found in results)
    passages = chain(*(each.passages for each in best[:_MAX_ARTICLES]), by_keyword[:_BY_KEYWORD])
    return list(dict.fromkeys(passages))


def in_turns(lists: Iterable[Sequence[_T]]) -> list[_T]:
    return [each for turn in zip_longest(*lists) for each in turn if each]


def keys_of(query: Query) -> list[str]:
    return [key for word in query.keywords[:_MAX_KEYWORDS] if (key := name_key(word))]


class Store:
    """Evidence from a file that `write_articles` filled. Each method may raise Fault."""

    def __init__(self, path: Path, own: Container[int] = ()) -> None:
        """`own` has the ids of the articles that are the owner's documents."""
        self._path = path
        self._own = own

    def search(self, query: Query) -> list[Passage]:
        return merge([self.find(query)])

    def find(self, query: Query) -> Found:
        keywords = keys_of(query)
        with self._open() as db:
            named = _by_subject(db, query.subjects[:MAX_SUBJECTS], keywords, self._own)
            return Found(named, [_passage(db, row, self._own) for row in _by_keyword(db, keywords)])

    def rows(self, ids: range) -> range:
        """The numbers of the passages of these articles."""
        ask = "SELECT min(first), max(last) + 1 FROM articles WHERE id >= ? AND id < ?"
        with self._open() as db:
            return range(*db.execute(ask, (ids.start, ids.stop)).fetchone())

    def passages(self, rows: Iterable[int]) -> list[Passage]:
        with self._open() as db:
            return [_passage(db, row, self._own) for row in rows]

    def names_like(self, name: str) -> list[str]:
        """Titles and aliases that sound or are spelt like the name, the likest first."""
        ask = "SELECT prominence, name FROM name_sounds WHERE sound = ? ORDER BY 1 DESC LIMIT ?"
        with self._open() as db:
            near = [row for s in sounds_near(name) for row in db.execute(ask, (s, _PER_SOUND))]
        return likest(name, dict.fromkeys(other for _, other in sorted(near, reverse=True)))

    def articles(self, ids: range) -> Iterator[Article]:
        """Articles from which `write_articles` makes the same passages again."""
        with self._open() as db:
            for title, aliases, lesser, *source, prominence, persona, first, last in db.execute(
                "SELECT title, aliases, lesser_aliases, source, url, as_of, prominence, persona, "
                "first, last FROM articles WHERE id >= ? AND id < ?",
                (ids.start, ids.stop),
            ):
                rows = db.execute(
                    "SELECT text, page, names FROM passages WHERE rowid BETWEEN ? AND ?",
                    (first, last),
                ).fetchall()
                pages = [page or 0 for _, page, _ in rows]
                turns = (page - before for page, before in zip(pages, [pages[0], *pages]))  # noqa: B905
                lines = (_section(names) + SECTION_END + text for text, _, names in rows)
                text = "\n".join("\f" * n + line for n, line in zip(turns, lines, strict=True))
                about = (_names(aliases), prominence, rows[0][1], persona, _names(lesser))
                yield Article(title, text, Source(*source), *about)

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return reading(self._path)


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection opens in well under a millisecond, so threads need not share one."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
            yield db
    # A damaged file can also give rows of the wrong shape.
    except (sqlite3.Error, ValueError, TypeError, LookupError) as error:
        raise Fault(
            Phrase("The knowledge in {path} cannot be read: {error}.", path=path, error=error)
        ) from error


def _by_subject(
    db: sqlite3.Connection, subjects: Sequence[str], keywords: Sequence[str], own: Container[int]
) -> list[_Named]:
    named: dict[int, _Named] = {}
    for place, key in enumerate(map(name_key, subjects)):
        for first, last, prominence in db.execute(
            "SELECT first, last, n.prominence FROM article_names n JOIN articles ON id = article "
            "WHERE key = ? ORDER BY n.prominence DESC, article LIMIT ?",
            (key, _NAMESAKES),
        ):
            if first not in named and len(named) < _MAX_ARTICLES:
                rows = _within(db, first, last, set(keywords).difference(key.split()))
                named[first] = _Named(place, prominence, [_passage(db, row, own) for row in rows])
    return list(named.values())


def _within(db: sqlite3.Connection, first: int, last: int, keywords: set[str]) -> list[int]:
    """An article's opening, and its passages that hold the most keywords."""
    weights = dict.fromkeys(range(first, last + 1), 0.0)
    for keyword in sorted(keywords) if len(weights) > _PER_ARTICLE else ():
        hits = db.execute(
            "SELECT rowid FROM passages WHERE text MATCH ? AND rowid BETWEEN ? AND ?",
            (_quoted(keyword), first, last),
        ).fetchall()
        for (row,) in hits:
            # A word that is all over the article says little about any one passage.
            weights[row] += len(hits) ** -0.5
    del weights[first]
    return [first, *sorted(weights, key=weights.__getitem__, reverse=True)[: _PER_ARTICLE - 1]]


def _by_keyword(db: sqlite3.Connection, keywords: Sequence[str]) -> list[int]:
    """The best passages with any rare keyword or every common one, so that the work is bounded."""
    count = "SELECT count(*) FROM (SELECT 1 FROM passages WHERE passages MATCH ? LIMIT ?)"
    counts = {
        term: db.execute(count, (term, _POOL)).fetchone()[0] for term in map(_quoted, keywords)
    }
    terms = sorted(filter(counts.get, counts), key=counts.__getitem__)
    cheap = sum(total < _POOL for total in accumulate(counts[term] for term in terms))
    rare, common = " OR ".join(terms[:cheap]), terms[cheap:]
    searches = [rare] if rare else []
    if rare and common:
        searches.append(f"({rare}) AND ({' OR '.join(common)})")
    elif common:
        # There may be too many to rank. The narrower searches reach the likeliest of the rest.
        every, titled = " ".join(common), " OR ".join(f"names: {term}" for term in common)
        most = combinations(common, len(common) - 1) if 2 < len(common) <= _FEW_KEYWORDS else ()
        searches = [*map(" ".join, most), every, f"({every}) AND ({titled})"]
    scores: dict[int, float] = {}
    for search in searches:
        for row, score in _scored(db, search, _POOL if rare else _POOL // 4).items():
            scores[row] = max(score, scores.get(row, 0))
    return _best(db, scores)[:_BY_KEYWORD]


def _scored(db: sqlite3.Connection, search: str, limit: int) -> dict[int, float]:
    """ORDER BY would score every passage that holds a common word, however large the store."""
    ask = "SELECT rowid, -bm25(passages, 2, 1) FROM passages WHERE passages MATCH ? LIMIT ?"
    return dict(db.execute(ask, (search, limit)))


def _best(db: sqlite3.Connection, scores: dict[int, float]) -> list[int]:
    """Table talk is mostly about prominent subjects, and what their openings say."""

    def weighed(row: int) -> float:
        prominence, first = db.execute(
            "SELECT prominence, first FROM passages JOIN articles ON id = article "
            "WHERE passages.rowid = ?",
            (row,),
        ).fetchone()
        return float(scores[row] * (1 + 0.3 * prominence + 0.3 / (1 + row - first)))

    likely = sorted(scores, key=scores.__getitem__, reverse=True)[: 4 * _BY_KEYWORD]
    return sorted(likely, key=weighed, reverse=True)


def _quoted(key: str) -> str:
    """A name key holds only letters, digits and spaces, so in quotes it is never FTS syntax."""
    return f'"{key}"'


def _passage(db: sqlite3.Connection, row: int, own: Container[int]) -> Passage:
    found = db.execute(
        "SELECT text, title, aliases, lesser_aliases, source, url, as_of, first, page, persona, "
        "id, names FROM passages JOIN articles ON id = article WHERE passages.rowid = ?",
        (row,),
    ).fetchone()
    text, title, aliases, lesser, name, url, as_of, first, page, persona, article, under = found
    source = Source(name if page is None else f"{name}, p. {page}", url, as_of)
    names = _names(aliases) + _names(lesser)
    return Passage(
        text, title, source, names, row - first, page, persona, article in own, _section(under)
    )


def _section(names: str) -> str:
    return names.partition(SECTION_END)[2]


def _names(column: str) -> tuple[str, ...]:
    return tuple(json.loads(column))
