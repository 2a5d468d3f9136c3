import errno
import hashlib
import io
import json
import os
import random
import shutil
import sqlite3
import stat
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from carl_kiosk.app.settings import load
from carl_kiosk.cli.main import main
from carl_kiosk.config.saved import Saved, read_saved, write_saved
from carl_kiosk.config.schema import Key
from carl_kiosk.config.vetoes import read_vetoes, save_vetoes
from carl_kiosk.core.vetoes import Vetoes
from carl_kiosk.history import History
from carl_kiosk.history.entries import Noted, Said
from carl_kiosk.knowledge.library import changes
from carl_kiosk.knowledge.library.catalogue import Catalogue
from carl_kiosk.knowledge.personas import Persona, Personas
from carl_kiosk.knowledge.store import Store
from tests.rigs.history import all_bytes, questions, sitting
from tests.rigs.postgres import PASSWORD

RELEASED = Path(__file__).parents[2] / "promises/state"
MANIFEST = "carl-backup.json"
KEY = "key-of-the-new-card"


class Card:
    """A Carl's folders, and its commands in this process."""

    def __init__(self, folder, monkeypatch, capsys):
        self.folder, self.state, self.ini = folder, folder / "state", folder / "config.ini"
        self._monkeypatch, self._capsys = monkeypatch, capsys
        self.state.mkdir(parents=True)
        self.ini.touch()

    def carl(self, *arguments, status=0):
        self._monkeypatch.setenv("CARL_STATE_DIR", str(self.state))
        ended = main([*map(str, arguments), "--config", str(self.ini)])
        said = "".join(self._capsys.readouterr())
        assert ended == status, said
        return said

    def back_up(self):
        self.said = self.carl("backup", self.folder / "carl.zip")
        return self.folder / "carl.zip"

    def restore(self, backup, status=0):
        return self.carl("restore", backup, "--yes", status=status)

    def add(self, name, text, persona=None):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        assert changes.add(self.state, [path], persona=persona).added
        return path

    @property
    def settings(self):
        return load(self.ini, environ={"CARL_STATE_DIR": str(self.state)})

    def texts(self):
        library = Catalogue(self.state)
        return {
            (entry.title, entry.persona): article.text
            for entry in library.entries()
            for article in Store(library.folder / entry.volume).articles(entry.ids)
        }

    def holdings(self):
        return {
            "settings": read_saved(self.state).settings,
            "history": list(History(self.state).facts()),
            "documents": self.texts(),
            "personas": Personas(self.state).all(),
            "vetoes": read_vetoes(self.state),
            "prompts": {path.name: path.read_text() for path in self.state.glob("prompts/*")},
            "uploads": sorted(path.name for path in self.state.glob("uploads/**/*.*")),
        }

    def files(self):
        return {path: path.read_bytes() for path in self.state.rglob("*") if path.is_file()}


@pytest.fixture
def card(tmp_path, monkeypatch, capsys):
    return lambda name: Card(tmp_path / name, monkeypatch, capsys)


@pytest.fixture
def old(card):
    old = card("old")
    shutil.copytree(RELEASED, old.state, dirs_exist_ok=True)
    return old


@pytest.fixture
def used(card):
    """One with things of its own, which a restore replaces."""
    used = card("used")
    write_saved(used.state, Saved({Key("voice", "volume"): "5"}, {"GEMINI_API_KEY": KEY}))
    History(used.state).write(sitting("Where is Zanzibar?"))
    used.add("state/uploads/diary.txt", "The gerbil is called Quentin.")
    Personas(used.state).save(Persona("sommelier"))
    save_vetoes(used.state, Vetoes(words=("Saturn",)))
    (used.state / "prompts").mkdir()
    (used.state / "prompts/spot.txt").write_text("Spot nothing.")
    (used.state / "pairings.json").write_text("the phones")
    return used


def members(backup):
    with zipfile.ZipFile(backup) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(pairs, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in pairs:
            archive.writestr(name, data)
    return file.getvalue()


def edited(files, changed=(), **fields):
    """With a manifest that vouches for the changes."""
    record = json.loads(files[MANIFEST]) | fields
    for name, data in dict(changed).items():
        record["files"][name] = {"bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    return zipped((files | dict(changed) | {MANIFEST: json.dumps(record)}).items())


def test_what_the_released_carl_stored_comes_back_on_a_new_card(old, card):
    new = card("new")
    assert "3 documents" in new.restore(old.back_up())
    assert new.holdings() == old.holdings()
    for export in (["history", "export", "--format", "json"], ["history", "search", "moon"]):
        assert new.carl(*export) == old.carl(*export)
    paths = {entry.title: entry.path for entry in Catalogue(new.state).entries()}
    assert paths["boiler.txt"] == str(new.state / "uploads/boiler.txt")
    assert not new.settings.secrets
    assert not (new.state / "pairings.json").exists()


def test_a_restore_replaces_all_but_the_keys_and_pairings(old, used):
    used.restore(old.back_up())
    assert used.holdings() == old.holdings()
    assert used.settings.secrets == {"GEMINI_API_KEY": KEY}
    assert (used.state / "pairings.json").read_text() == "the phones"
    for word in (b"zanzibar", b"quentin", b"saturn", b"sommelier"):
        assert word not in all_bytes(used.state)


def test_no_secret_and_nothing_deleted_rides_along(old):
    old.ini.write_text(
        "[online]\nsearxng_url = https://search.example/t/0a1b2c3d4e5f6a7b8c9d\n"
        "[openai]\nmodel = deepgram-key-in-dotenv\n[carl]\nname = Carla\n"
    )
    (old.folder / ".env").write_text("DEEPGRAM_API_KEY=deepgram-key-in-dotenv\n")
    old.add("state/uploads/will.txt", "The yacht goes to Perpetua.")
    changes.remove(old.state, ["will.txt"])
    (old.state / "prompts/.check.txt.abcdefgh").write_text("half a prompt")
    with closing(sqlite3.connect(old.state / "history.sqlite")) as database, database:
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("UPDATE utterances SET text = ?", ["Ozymandias " * 999])
        database.execute("DELETE FROM utterances")
    pairings = json.loads((old.state / "pairings.json").read_text())["pairings"]
    held = b"".join(members(old.back_up()).values()).lower()
    deleted = ["mongolia", "perpetua", "ozymandias", "half a prompt"]
    assert all(word.encode() in all_bytes(old.state) for word in deleted)
    for word in ("rig-key", "key-in-dotenv", "0a1b2c3d", *deleted, *pairings):
        assert word.encode() not in held
    assert b"carla" in held
    assert "[online] searxng_url is left out" in old.said


def test_encyclopedias_are_named_and_kept_but_not_held(old, used, card):
    article = json.dumps({"title": "Okapi", "text": "The okapi lives in the Congo."})
    old.add("animals.jsonl", article)
    backup = old.back_up()
    assert b"Congo" not in b"".join(members(backup).values())
    assert "Add animals.jsonl again" in card("new").restore(backup)
    used.add("animals.jsonl", article)
    assert "again" not in used.restore(backup)
    assert used.texts() == old.texts()
    assert b"quentin" not in all_bytes(used.state)


def test_settings_come_from_the_file_too_but_never_send_a_key_astray(card, used):
    old = card("old")
    (old.folder / ".env").write_text("DEEPGRAM_API_KEY=of-the-old-card\nCARL_VOICE_VOLUME=33\n")
    old.ini.write_text(
        "[engines]\nhear = deepgram\ncheck = openai\n[gemini]\nbase_url = https://other.example\n"
        "[openai]\nmodel = small\nbase_url = http://nas.example\n[web]\nbind =\n"
        "[assist]\npersona = Chef\n[screen]\nrotation = 90\n[button]\npin = 4\nled_pin = 17\n"
    )
    Personas(old.state).save(Persona("Chef"))
    used.ini.write_text("[web]\nbind = 0.0.0.0\n[screen]\nrotation = 90\n")
    said = used.restore(backup := old.back_up())
    assert {str(key): text for key, text in read_saved(used.state).settings.items()} == {
        "[voice] volume": "33",
        "[engines] hear": "local",
        "[engines] check": "openai",
        "[openai] model": "small",
        "[openai] base_url": "http://nas.example",
        "[assist] persona": "Chef",
        "[button] pin": "4",
        "[button] led_pin": "17",
    }
    assert "[gemini] base_url stays" in said
    assert "needs DEEPGRAM_API_KEY" in said
    keyed = card("keyed")
    (keyed.folder / ".env").write_text(f"OPENAI_API_KEY={KEY}\n")
    assert "[openai] base_url stays" in keyed.restore(backup)
    assert Key("openai", "base_url") not in keyed.settings.origins


def test_a_backup_that_another_computer_zipped_again_restores(old, card):
    old.add("state/uploads/Crème brûlée.txt", "It needs six yolks.")
    files = members(old.back_up())
    assert all(map(str.isascii, files))
    mac = [("carl 2/", ""), ("carl 2/.DS_Store", "x"), (f"__MACOSX/carl 2/._{MANIFEST}", "x")]
    mac += [(f"carl 2/{name}", data) for name, data in reversed(files.items())]
    windows = [(name.replace("/", "\\"), data) for name, data in files.items()]
    windows += [("desktop.ini", "x"), ("Read me.txt", "Gran's"), ("prompts/spot.txt", "Unlisted.")]
    for name, pairs in {"mac": mac, "windows": windows}.items():
        new = card(name)
        (new.folder / "again.zip").write_bytes(zipped(pairs))
        new.restore(new.folder / "again.zip")
        assert new.holdings() == old.holdings()


def with_sql(files, folder, statement):
    (path := folder / "edited.sqlite").write_bytes(files["history.sqlite"])
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statement)
    return edited(files, {"history.sqlite": path.read_bytes()})


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_bad_archive_is_refused_with_its_reason_and_changes_nothing(old, used):
    files = members(backup := old.back_up())
    whole, pairs = backup.read_bytes(), [*files.items()]
    link = zipfile.ZipInfo("prompts/spot.txt")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    bomb = bytearray(whole)
    at = bomb.index(b"PK\1\2") + 24
    bomb[at : at + 4] = (4 * 10**9).to_bytes(4, "little")
    [document, *_] = json.loads(files[MANIFEST])["documents"]
    cases = [
        (b"", "not a backup"),
        (b"Dear Carl", "not a backup"),
        (zipped([("holiday.jpg", "x")]), "not a backup"),
        (whole[: len(whole) // 2], "damaged"),
        (zipped(pairs[1:]), "damaged"),
        (zipped((files | {"vetoes.json": files["vetoes.json"].upper()}).items()), "damaged"),
        (zipped((files | {MANIFEST: "[]"}).items()), "damaged"),
        (edited(files, settings=[1]), "damaged"),
        (edited(files, documents=[document | {"kind": "zim"}]), "damaged"),
        (edited(files, {"documents/0.json": b"[{}]"}), "damaged"),
        (edited(files, {"vetoes.json": b"{"}), "blocked words"),
        (edited(files, {"history.sqlite": b"x" * 9999}), "history that is damaged"),
        (with_sql(files, old.folder, "CREATE VIEW v AS SELECT 1"), "history that is damaged"),
        (with_sql(files, old.folder, "UPDATE meta SET version = 99"), "later Carl"),
        (edited(files, version=2), "later Carl"),
        (bomb, "unpacks to more"),
        (whole[:-10] + b"\xff" * 4 + whole[-6:], "too many files"),
        (zipped(pairs, zipfile.ZIP_BZIP2), "zipped in a way"),
        (zipped([*pairs, pairs[0]]), "two files of one name"),
        (zipped([*pairs, (link, "/etc/hostname")]), "a link"),
        (edited(files, {"a/b/c": b"x"}), "damaged"),
        *((edited(files, {name: b"x"}), "outside") for name in ("../x", "/x", "a\\..\\x", "C:x")),
    ]
    before, bad = used.files(), used.folder / "bad.zip"
    for data, reason in cases:
        bad.write_bytes(data)
        assert reason in used.restore(bad, status=2)
        assert used.files() == before
    os.truncate(bad, 3 * 10**9)
    assert "larger than" in used.restore(bad, status=2)
    assert "zip it again" in used.restore(used.folder, status=2)
    assert "add --yes" in used.carl("restore", backup, status=2)
    assert used.files() == before


def test_a_flipped_bit_is_refused_or_does_not_matter(old, used):
    whole, chance = old.back_up().read_bytes(), random.Random(1)
    expected, bad = {0: old.holdings(), 2: used.holdings()}, used.folder / "bad.zip"
    used.carl("config")
    for _ in range(15):
        data = bytearray(whole)
        data[-chance.randrange(1, 3000)] ^= 1 << chance.randrange(8)
        bad.write_bytes(data)
        status = main(["restore", str(bad), "--yes", "--config", str(used.ini)])
        assert used.holdings() == expected[status]
        expected[2] = expected[status]


def test_only_an_earlier_backup_is_overwritten(old):
    (letter := old.folder / "letter.zip").write_bytes(data := zipped([("letter.txt", "Dear")]))
    assert "is not a backup" in old.carl("backup", letter, status=2)
    assert letter.read_bytes() == data
    assert "No such file" in old.carl("backup", old.folder / "no/carl.zip", status=2)
    assert members(old.back_up()).keys() == members(old.back_up()).keys()
    assert stat.S_IMODE(old.back_up().stat().st_mode) == 0o600


def test_a_power_cut_at_any_step_leaves_all_or_none(old, used, card, monkeypatch):
    backup, before, cuts = old.back_up(), used.holdings(), []

    def photographed(step):
        def taken(*arguments, **options):
            step(*arguments, **options)
            if "dir_fd" not in options:
                cuts.append(cut := card(f"cut{len(cuts)}"))
                shutil.copytree(used.state, cut.state, symlinks=True, dirs_exist_ok=True)

        return taken

    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(os, name, photographed(getattr(os, name)))
        used.restore(backup)
    outcomes = []
    for cut in cuts:
        cut.carl("config")
        outcomes.append([before, old.holdings()].index(cut.holdings()))
        assert not list(cut.state.glob("carl-restore*"))
    assert outcomes == sorted(outcomes)
    assert {0, 1} == set(outcomes)


def test_a_card_that_fills_as_the_restore_is_committed_changes_nothing(old, used, monkeypatch):
    backup, before = old.back_up(), used.holdings()

    def sync(path):
        if path == used.state:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("carl_kiosk.appliance.backup.switch.sync", sync)
    assert "Nothing was changed" in used.restore(backup, status=1)
    assert used.holdings() == before
    assert not list(used.state.glob("carl-restore*"))


def test_a_history_goes_from_a_server_and_to_one_and_spares_other_carls(card, postgres):
    old, new, alone, other = map(card, ("old", "new", "alone", "other"))
    url = postgres.new_database()
    for each in (old, new):
        (each.folder / ".env").write_text(f"POSTGRES_URL={url}\n")
    History(other.state, url).write(sitting("Theirs?"))
    History(old.state, url).write(sitting(Said("A", "Well"), "Ours?", Noted("pause"), "And?"))
    backup = old.back_up()
    assert PASSWORD.encode() not in b"".join(members(backup).values())
    alone.restore(backup)
    assert questions(History(alone.state)) == ["And?", "Ours?"]
    new.restore(backup)
    history = History(new.state, url)
    assert questions(history) == ["And?", "Ours?", "Theirs?"]
    assert questions(history, "almanac") == questions(history)
    history.delete_all()
    assert questions(history) == ["Theirs?"]
    (new.folder / ".env").write_text(f"POSTGRES_URL={url}-that-is-gone\n")
    before = new.files()
    assert "Nothing was changed" in new.restore(backup, status=1)
    assert new.files() == before
