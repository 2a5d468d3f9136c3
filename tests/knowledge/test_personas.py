import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carl_kiosk.app.settings import load
from carl_kiosk.appliance.reset.state import plan
from carl_kiosk.cli.main import main
from carl_kiosk.core.errors import Mistake
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.library import changes
from carl_kiosk.knowledge.library.catalogue import Catalogue
from carl_kiosk.knowledge.library.search import Library
from carl_kiosk.knowledge.personas import PLAIN_PROMPT, Persona, Personas
from carl_kiosk.knowledge.semantic.finder import Finder
from carl_kiosk.knowledge.semantic.index import Index
from carl_kiosk.providers.local.engines import LocalEngines
from tests.rigs.documents import MARS, jsonl
from tests.rigs.embedders import WordEmbedder

TITLES = ("Heron", "Herron", "Heronn")
OWNERS = (None, "Cook", "Guide", "sales call")
SPELLINGS = (*OWNERS, "COOK", " sales  Call")


@pytest.fixture
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("CARL_STATE_DIR", str(tmp_path / "state"))
    return tmp_path / "state"


def owner_of(spelling):
    return spelling and next(o for o in OWNERS[1:] if o.lower().split() == spelling.lower().split())


class Viewer:
    """Every way in which one persona reads, kept running through all the changes."""

    def __init__(self, state, persona):
        self.library = Library(state, persona)
        self.index = Index(state, self.library, WordEmbedder)
        self.finder = Finder(self.library, self.index, lambda _, texts: [1.0] * len(texts), 0)

    def sees_exactly(self, documents):
        titles, texts = {title for title, _ in documents}, {text for _, text in documents}
        # What was removed must be gone even before the index has caught up.
        assert {each.passage.text for each in self.finder.find("Which bird?")} == texts
        self.index.build()
        for passages in (
            self.index.nearest("bird", 30),
            self.library.search(Query((), ("bird", "absent"))),
            self.library.search(Query((), ("bird",))),
            self.library.search(Query(TITLES, ())),
        ):
            assert {passage.text for passage in passages} == texts
        assert {name for title in TITLES for name in self.library.names_like(title)} <= titles


STEP = st.tuples(
    st.sampled_from(["add", "add", "add", "remove", "remove everywhere", "remove persona"]),
    st.sampled_from(TITLES),
    st.sampled_from(SPELLINGS),
)


@settings(max_examples=12)
@given(st.lists(STEP, min_size=5, max_size=8))
def test_no_persona_ever_gets_anothers_document(steps):
    with tempfile.TemporaryDirectory() as scratch:
        state, held = Path(scratch, "state"), {}
        viewers = {owner: Viewer(state, owner) for owner in OWNERS}
        for number, (action, title, spelling) in enumerate(steps):
            path, owner = Path(scratch, f"{title}.jsonl"), owner_of(spelling)
            if action == "add":
                # One path serves all the personas, with new words each time.
                text = held[title, owner] = f"This bird has ring number {number}."
                changes.add(state, [jsonl(path, {"title": title, "text": text})], persona=spelling)
            elif action == "remove persona" and owner and owner in {o for _, o in held}:
                Personas(state).remove(spelling)
                held = {key: text for key, text in held.items() if key[1] != owner}
            elif action == "remove" and owner and held.pop((title, owner), None):
                changes.remove(state, [path.name], persona=spelling)
            elif action == "remove everywhere" and title in {t for t, _ in held}:
                changes.remove(state, [path.name])
                held = {key: text for key, text in held.items() if key[0] != title}
            for persona, viewer in viewers.items():
                whose = persona if persona in {o for _, o in held} else None
                viewer.sees_exactly([(t, text) for (t, o), text in held.items() if o == whose])


@pytest.mark.parametrize("mode", ["table", "debate"])
def test_the_sources_of_the_other_modes_keep_to_the_persona(state, tmp_path, mode):
    for persona, title in ((None, "Zorblat"), ("Cook", "Zorblatt"), ("Guide", "Zorblet")):
        path = jsonl(tmp_path / f"{title}.jsonl", {"title": title, "text": "A quuxish thing."})
        changes.add(state, [path], persona=persona)
    environ = {"CARL_STATE_DIR": str(state), "CARL_CARL_MODE": mode}
    for persona, title in (("", "Zorblat"), ("interview", "Zorblat"), ("cook", "Zorblatt")):
        local = LocalEngines(load(environ=environ | {"CARL_ASSIST_PERSONA": persona}), print)
        sources = (local.without_network() if mode == "debate" else local).sources()
        found = sources.search(Query(("Zorblet",), ("quuxish",)))
        assert [passage.title for each in found for passage in each] == [title]
        assert [name for name in sources.names_like("Zorblit") if "Zorb" in name] == [title]


@pytest.mark.parametrize("name", ["../../up", "a/b", ".", "-x", "審判 🎲", "'; DROP --", "é" * 64])
def test_an_odd_name_is_only_a_name(state, name):
    Personas(state).save(Persona(name, "Be brief."))
    assert Personas(state).read(name) == Persona(name, "Be brief.")
    (file,) = (path for path in state.parent.rglob("*") if path.is_file())
    assert (file.parent.name, json.loads(file.read_bytes())["version"]) == ("personas", 1)


@pytest.mark.parametrize(
    ("name", "prompt"),
    [
        *((name, "Hello.") for name in ("", " ", "None", "x" * 65, "a\x1b[2J", "\udcff")),
        *(("Cook", prompt) for prompt in (" ", "x" * 8001, "a\0", "\udcff")),
    ],
)
def test_a_bad_name_or_prompt_is_refused(state, name, prompt):
    with pytest.raises(Mistake, match="persona"):
        Personas(state).save(Persona(name, prompt))
    assert not state.exists()


def test_documents_keep_their_persona_when_its_file_is_damaged(state, tmp_path):
    changes.add(state, [jsonl(tmp_path / "m.jsonl", MARS)], persona="Cook")
    (file,) = state.glob("personas/*")
    file.write_text("{")
    assert Personas(state).read("cook") == Persona("Cook", PLAIN_PROMPT)
    assert Library(state).search(Query((), ("planet",))) == []


def test_the_commands(state, tmp_path, capsys, monkeypatch):
    def carl(*arguments, status=0):
        assert main([*map(str, arguments)]) == status
        return "".join(capsys.readouterr())

    listed = [json.loads(line)["name"] for line in carl("persona", "list", "--json").splitlines()]
    assert listed == ["interview", "rules referee", "sales call"]
    assert "'rules referee'" in carl("ask", "Why?", "--persona", "Cook", status=2)
    carl("persona", "add", "Cook", "--prompt", "Talk of food.")
    assert "already" in carl("persona", "add", "cook", status=2)
    (tmp_path / "prompt.txt").write_bytes("Talk of crêpes.\r\nBriefly.\r\n".encode("utf-16"))
    carl("persona", "edit", "cook", "--prompt-file", tmp_path / "prompt.txt")
    changes.add(state, [mars := jsonl(tmp_path / "m.jsonl", MARS)], persona="COOK")
    assert carl("persona", "show", "Cook") == (
        f"Cook (1 document)\n\nTalk of crêpes.\nBriefly.\n\n  {mars}\n"
    )
    with monkeypatch.context() as patch:
        patch.setenv("CARL_ASSIST_PERSONA", "cook")
        assert "in use" in carl("persona", "remove", "Cook", status=2)
    assert "deleted Carl's copy of its document" in carl("persona", "remove", "Cook")
    assert (mars.exists(), Catalogue(state).entries()) == (True, [])
    assert "comes with Carl" in carl("persona", "remove", "interview", status=2)
    carl("persona", "edit", "interview", "--prompt", "Mine.")
    assert "Reset" in carl("persona", "remove", "interview")
    assert "interviewed" in carl("persona", "show", "interview")


def test_a_reset_takes_personas_and_vectors_even_from_a_shared_folder(state, tmp_path):
    changes.add(state, [jsonl(tmp_path / "m.jsonl", MARS)], persona="Cook")
    Index(state, Library(state, "Cook"), WordEmbedder).build()
    (state / "diary.txt").touch()
    for step in plan({"CARL_STATE_DIR": str(state)}).steps:
        step.wipe()
    assert [path.name for path in state.rglob("*")] == ["diary.txt"]
