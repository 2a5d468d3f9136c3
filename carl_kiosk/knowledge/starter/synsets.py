"""A reader for WordNet 3.0's database files, whose format is in the manual page wndb(5)."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from itertools import pairwise
from pathlib import Path

from carl_kiosk.core.facts import Source

SOURCE = Source("WordNet", "https://wordnet.princeton.edu", "2006")
#: As the files are named, by the letter that stands for each in them.
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}


class Topic(IntEnum):
    """Some of the files in which WordNet's authors keep their nouns: see lexnames(5)."""

    ANIMAL = 5
    ARTIFACT = 6
    BODY = 8
    FOOD = 13
    LOCATION = 15
    OBJECT = 17
    PERSON = 18
    PLANT = 20


class Link(StrEnum):
    KIND_OF = "@"
    INSTANCE_OF = "@i"
    PART_OF = "#p"
    DERIVED = "+"
    PERTAINS_TO = "\\"
    USAGE = ";u"


_LINKS = {link.value: link for link in Link}


@dataclass(frozen=True, slots=True)
class Synset:
    """One meaning, and the words that have it, the most usual first."""

    part_of_speech: str
    #: Where its line starts in that part's data file.
    offset: int
    topic: int = field(compare=False)
    words: tuple[str, ...] = field(compare=False)
    #: The definition, without its examples.
    gloss: str = field(compare=False)
    #: Each with the part of speech and the offset of the synset that it leads to.
    links: tuple[tuple[Link, str, int], ...] = field(compare=False)

    def has(self, link: Link) -> bool:
        return any(kind is link for kind, _, _ in self.links)

    @property
    def full_name(self) -> str:
        """For a person, "Albert Einstein" rather than "Einstein"."""
        head = self.words[0]
        longer = (word for word in self.words[1:] if head in word.split() and word[0].isupper())
        return next(longer, head) if self.topic == Topic.PERSON and " " not in head else head

    @property
    def years(self) -> tuple[str, str | None] | None:
        """Of a person's birth and death, where the gloss ends with them and has no doubt."""
        found = re.search(r"\((?:(\d{4})- ?(\d{4})?|born (?:in )?(\d{4}))\)$", self.gloss)
        if not found or self.topic != Topic.PERSON or not self.has(Link.INSTANCE_OF):
            return None
        # The same brackets sometimes hold the years of a reign.
        if found[2] and not 20 <= int(found[2]) - int(found[1]) <= 105:
            return None
        return found[1] or found[3], found[2]


def parse_synset(line: str) -> Synset:
    """From a line of a data file."""
    head, _, gloss = line.partition(" | ")
    offset, topic, part, count, *rest = head.split()
    end = 2 * int(count, 16)
    words = tuple(word.partition("(")[0].replace("_", " ") for word in rest[:end:2])
    links = tuple(
        (_LINKS[rest[at]], PARTS_OF_SPEECH[rest[at + 2]], int(rest[at + 1]))
        for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4)
        if rest[at] in _LINKS
    )
    definition = re.split(r'[;:] *"', gloss)[0].strip("; \n").replace("`", "'")
    return Synset(PARTS_OF_SPEECH[part], int(offset), int(topic), words, definition, links)


def parse_index(line: str) -> tuple[str, list[int]]:
    """A line of an index: a word, and the offsets of its meanings, the most usual first."""
    word, _, count, *rest = line.split()
    return word.replace("_", " "), [int(offset) for offset in rest[-int(count) :]]


def wordnet_folder() -> Path | None:
    folder = Path(os.environ.get("WNSEARCHDIR") or "/usr/share/wordnet")
    return folder if (folder / "data.noun").is_file() else None


class WordNet:
    """All of it, in memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._nouns = {synset.offset: synset for synset in self._synsets("noun")}
        self.nouns = self._nouns.values()
        #: Every meaning of a word, by the word in lower case.
        self.senses: dict[str, list[Synset]] = defaultdict(list)
        others = (synset for part in ("verb", "adj", "adv") for synset in self._synsets(part))
        for synset in (*self.nouns, *others):
            for word in dict.fromkeys(word.lower() for word in synset.words):
                self.senses[word].append(synset)
        #: How often a word came up, by topic, in the texts that WordNet's authors tagged.
        self.uses: Counter[tuple[str, int]] = Counter()
        self._counts: Counter[tuple[str, str, int]] = Counter()
        for key, number, count in map(str.split, self._lines("cntlist.rev")):
            word, _, sense = key.partition("%")
            word, part = word.replace("_", " "), PARTS_OF_SPEECH["nvars"[int(sense[0]) - 1]]
            self.uses[word, int(sense.split(":")[1])] += int(count)
            self._counts[word, part, int(number) - 1] += int(count)
        self._order = {
            part: dict(map(parse_index, self._lines(f"index.{part}")))
            for part in set(PARTS_OF_SPEECH.values())
        }
        #: The meaning that WordNet lists first for each noun.
        self.chief_sense = {word: self._nouns[at[0]] for word, at in self._order["noun"].items()}
        words = re.findall(r"[a-z]+", " ".join(noun.gloss for noun in self.nouns))
        #: How often the glosses use a word, and how often they count it: "a cup", "cups".
        self.mentions = Counter(words)
        self.counted = Counter(word for before, word in pairwise(words) if before in ("a", "an"))
        self.counted.update(word[:-1] for word in words if word.endswith("s"))
        self.plurals = self._irregular("noun")
        self.verb_forms = {form for forms in self._irregular("verb").values() for form in forms}

    def linked(self, synset: Synset, *links: Link) -> list[Synset]:
        """The nouns that these links lead to."""
        offsets = (at for kind, part, at in synset.links if kind in links and part == "noun")
        return [self._nouns[at] for at in offsets]

    def is_rare(self, word: str) -> bool:
        """Whether it is a word that the tagged texts never had."""
        return word in self.senses and not any(self.count(word, each) for each in self.senses[word])

    def rank(self, word: str, synset: Synset) -> int:
        """Its place, from 0, among the word's meanings in that part of speech."""
        return self._order[synset.part_of_speech][word].index(synset.offset)

    def count(self, word: str, synset: Synset) -> int:
        """How often the word had this very meaning in the tagged texts."""
        return self._counts[word, synset.part_of_speech, self.rank(word, synset)]

    def kinds(self, synset: Synset, *links: Link) -> set[str]:
        """The names of all that the links lead to, however far up."""
        seen = [synset]
        for step in seen:
            seen += [parent for parent in self.linked(step, *links) if parent not in seen]
        return {parent.words[0] for parent in seen[1:]}

    def uses_of(self, word: str, synset: Synset) -> int:
        return self.uses[word.lower(), synset.topic]

    def _synsets(self, part: str) -> Iterator[Synset]:
        return map(parse_synset, self._lines(f"data.{part}"))

    def _irregular(self, part: str) -> dict[str, list[str]]:
        forms = defaultdict(list)
        for form, base, *_ in map(str.split, self._lines(f"{part}.exc")):
            forms[base.replace("_", " ")].append(form.replace("_", " "))
        return dict(forms)

    def _lines(self, name: str) -> Iterator[str]:
        with (self._folder / name).open(encoding="utf-8") as file:
            # The licence at the top of a file is indented.
            yield from (line for line in file if not line.startswith(" "))
