"""The history as a document, newest first and piece by piece, so that its size costs no memory."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import chain, groupby, islice
from urllib.parse import quote

from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.facts import Source
from carl_kiosk.history.moment import spoken
from carl_kiosk.history.records import Line, Story
from carl_kiosk.history.store import History

_VERSION = 1
_COLUMNS = (
    *("record", "id", "sitting", "carl", "mode", "at", "speaker", "question", "answer", "said"),
    *("outcome", "text", "kind", "label", "type", "confidence", "engine", "latency_s"),
    *("sources", "passage", "wrong"),
)


@dataclass(frozen=True, slots=True)
class Format:
    suffix: str
    media_type: str
    write: Callable[[Iterable[Story], Iterable[Line]], Iterator[str]]


def export(
    history: History, format_name: str, query: str = "", *, sitting: int | None = None
) -> Iterator[str]:
    """The facts and, unless this is a search, any transcripts.

    A Mistake, or a Fault of a store that is down, is raised by this call, before the first piece.
    """
    if format_name not in FORMATS:
        raise Mistake("The format must be markdown, json or csv.")
    facts = history.facts(query, sitting=sitting)
    first = list(islice(facts, 1))
    lines = () if query.strip() else _lines(history, sitting)
    return FORMATS[format_name].write(chain(first, facts), lines)


def _lines(history: History, only: int | None) -> Iterator[Line]:
    kept = (sitting.id for sitting in history.sittings() if sitting.utterances)
    for sitting in kept if only is None else [only]:
        yield from history.transcript(sitting)


def _json(facts: Iterable[Story], lines: Iterable[Line]) -> Iterator[str]:
    yield f'{{"version": {_VERSION}'
    lists = {"facts": map(Story.as_json, facts), "utterances": (asdict(line) for line in lines)}
    for name, items in lists.items():
        yield f', "{name}": ['
        for index, item in enumerate(items):
            yield f"{',' if index else ''}\n{json.dumps(item)}"
        yield "\n]"
    yield "}\n"


def _csv(facts: Iterable[Story], lines: Iterable[Line]) -> Iterator[str]:
    # Without the mark, Excel takes the file for a legacy encoding.
    yield "\ufeff" + _csv_row(_COLUMNS)
    for story in facts:
        sources = "; ".join(_credit(source, source.url) for source in story.case.sources)
        row = story.as_json() | {"record": "fact", "sources": sources}
        yield _csv_row(map(row.get, _COLUMNS))
    for line in lines:
        row = asdict(line) | {"record": "utterance", "said": line.text, "text": None}
        yield _csv_row(map(row.get, _COLUMNS))


def _csv_row(cells: Iterable[object]) -> str:
    row = io.StringIO()
    csv.writer(row, quoting=csv.QUOTE_ALL).writerow(map(_inert, cells))
    return row.getvalue()


def _inert(cell: object) -> object:
    """A cell that no spreadsheet takes for a formula, even one that splits rows at semicolons."""
    if not isinstance(cell, str):
        return cell
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", _one_line(cell))


def _markdown(facts: Iterable[Story], lines: Iterable[Line]) -> Iterator[str]:
    yield "# Carl's history\n"
    for sitting, stories in groupby(facts, lambda story: story.sitting):
        yield f"\n## Sitting {sitting}\n"
        yield from map(_markdown_story, stories)
    for sitting, transcript in groupby(lines, lambda line: line.sitting):
        yield f"\n## Transcript of sitting {sitting}\n\n"
        for line in transcript:
            speaker = f"{line.speaker}: " if line.speaker else ""
            yield f"- {spoken(line.at)} {_escaped(speaker + line.text)}\n"


def _markdown_story(story: Story) -> str:
    claim, finding = story.case.claim, story.case.finding
    about = (spoken(story.at), claim.speaker, finding.standing, finding.engine)
    details = [_escaped(", ".join(filter(None, about)))]
    if claim.said:
        details.append(f"Heard: {_escaped(claim.said)}")
    details += [f"Note: {_escaped(warning)}" for warning in finding.warnings]
    details += [f"{finding.credit}: {_link(source)}" for source in story.case.sources]
    blocks = [
        f"### {_escaped(claim.wording)}",
        "**Marked wrong by the owner.**" if story.wrong else "",
        _escaped(finding.banner or finding.text),
        *(f"> {_escaped(item.snippet)}" for item in story.case.evidence),
        "\n".join(f"- {detail}" for detail in details),
    ]
    return "".join(f"\n{block}\n" for block in blocks if block)


def _link(source: Source) -> str:
    name = _escaped(_credit(source))
    if not (source.url and source.url.startswith(("http://", "https://"))):
        return name
    return f"[{name}]({quote(source.url, safe='%/:?#=&@+,;~')})"


def _credit(source: Source, url: str | None = None) -> str:
    return ", ".join(filter(None, (source.name, source.as_of, url)))


def _escaped(text: str) -> str:
    inline = re.sub(r"[\\`*_\[\]<>&#|~$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", _one_line(text))
    # At the start of a line, these would begin a list or a rule.
    return re.sub(r"^([-+=])|^(\d+)([.)])", r"\2\\\1\3", inline)


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()


FORMATS = {
    "markdown": Format(".md", "text/markdown; charset=utf-8", _markdown),
    "json": Format(".json", "application/json", _json),
    "csv": Format(".csv", "text/csv; charset=utf-8", _csv),
}
