"""Settings, keys, prompts, knowledge and the help report."""

import hashlib
import threading
from urllib.parse import quote

import pytest

from carl_kiosk.config.saved import saved_path
from carl_kiosk.core.errors import Mistake
from carl_kiosk.knowledge.kiwix import install
from carl_kiosk.knowledge.online.allowlist import AllowList
from carl_kiosk.knowledge.online.configured import online_sources
from carl_kiosk.models import manifest
from carl_kiosk.models.catalog import ENTAILER
from carl_kiosk.modes.debate.addresses import remote_agents
from carl_kiosk.modes.debate.agents import Errand, Order, Tool
from carl_kiosk.modes.debate.remote import RemoteAgent
from carl_kiosk.web import uploads
from carl_kiosk.web.keys import SERVICES
from tests.rigs import deepgram
from tests.rigs.gemini_rest import KEY, GeminiRest
from tests.rigs.microphone import VirtualMicrophone
from tests.rigs.served import MARS, Served, until
from tests.rigs.web import Reply, Site
from tests.rigs.zim import as_html, write_zim

GEMINI = "/page/keys/GEMINI_API_KEY"
NOTE = b"The boiler was last serviced in March 2024 by the heating company."


@pytest.fixture
def carl(tmp_path, monkeypatch):
    for name in ("GEMINI_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    with Served(tmp_path, CARL_SCREEN_MARGIN="5") as served:
        yield served


@pytest.fixture
def owner(carl):
    return carl.client()


def fields(reply):
    return {field["id"]: field for field in reply.json()["settings"]}


def ended(owner, reply):
    assert reply.status_code == 202, reply.text

    def job():
        jobs = owner.get("/page/knowledge").json()["jobs"]
        (mine,) = (each for each in jobs if each["id"] == reply.json()["id"])
        return mine["state"] not in ("waiting", "running") and mine

    return until(job, 60)


def test_a_setting_is_explained_changed_and_reset(carl, owner):
    carl.config.write_text("[carl]\ncaution = cautious\n")
    shown = fields(owner.get("/page/settings"))
    assert shown["carl.caution"]["choices"] == ["cautious", "normal", "eager"]
    assert shown["carl.caution"]["about"].startswith("How sure")
    assert (shown["carl.quote"]["kind"], shown["screen.margin"]["high"]) == ("switch", 20)
    assert shown["screen.margin"]["origin"] == "environment"
    assert all(field["about"] for field in shown.values() if not field["locked"])

    for given, value, origin in (("eager", "eager", "saved"), (None, "cautious", "file")):
        field = fields(owner.patch("/page/settings", json={"carl.caution": given}))["carl.caution"]
        assert (field["value"], field["origin"], carl.load().carl.caution) == (value, origin, value)


def test_one_bad_value_saves_nothing_and_each_has_its_reason(carl, owner):
    for name, value, reason in [
        ("screen.rotation", 45, "must be 0, 90, 180 or 270"),
        ("carl.stale_seconds", "nan", "a number from 1 to 600"),
        ("context.place", ["Leeds"], "must be a name"),
        ("audio.device", "a" * 301, "longer than"),
        ("engines.check", "gemini", "needs GEMINI_API_KEY"),
        ("screen.margin", "1", "CARL_SCREEN_MARGIN"),
        ("gemini.base_url", "http://127.0.0.1:1", "config.ini"),
        ("online.vectara_url", "http://127.0.0.1:1", "config.ini"),
        ("screen.font", __file__, "config.ini"),
        ("web.bind", "", "config.ini"),
        ("carl.colour", "red", "no such setting"),
    ]:
        reply = owner.patch("/page/settings", json={"carl.caution": "eager", name: value})
        assert reply.status_code == 400
        assert list(reply.json()["problems"]) == [name]
        assert reason in reply.json()["problems"][name]
    assert not saved_path(carl.state_dir).exists()


def test_a_saved_key_cannot_be_sent_to_another_server(carl, owner):
    def move(port):
        return owner.patch("/page/settings", json={"openai.base_url": f"http://127.0.0.1:{port}"})

    assert move(1).ok
    owner.put("/page/keys/OPENAI_API_KEY", json={"key": "secret"})
    assert "clear the key" in move(2).json()["error"]
    owner.delete("/page/keys/OPENAI_API_KEY")
    assert move(2).ok
    assert not carl.load().secrets


def test_no_key_reaches_any_address_that_a_phone_may_set(carl, owner):
    for name in SERVICES:
        assert owner.put(f"/page/keys/{name}", json={"key": "a-secret"}).ok
    shown = owner.get("/page/settings").json()["settings"]
    free = [each["id"] for each in shown if each["id"].endswith("_url") and not each["locked"]]
    with Site() as site:
        site.pages = dict.fromkeys(("/", "/search"), Reply({"items": [], "warnings": []}))
        assert owner.patch("/page/settings", json=dict.fromkeys(free, site.url)).ok
        settings = carl.load()
        online_sources(settings)["searxng"].hits("Mars")
        for name, url in remote_agents(settings).items():
            order = Order(Tool[name.upper()], "Mars")
            RemoteAgent(order.tool, url, AllowList(())).run(Errand(order, None, False, 0))
    assert len(site.requests) == len(free)
    assert "a-secret" not in str(site.requests)


def test_a_key_is_tested_entered_and_cleared_and_never_shown(carl, owner):
    with GeminiRest(lambda _: "OK") as gemini:
        carl.environ["CARL_GEMINI_BASE_URL"] = f"http://127.0.0.1:{gemini.port}"
        assert owner.post(f"{GEMINI}/test").status_code == 400
        assert owner.post(f"{GEMINI}/test", json={"key": "wrong"}).json()["ok"] is False
        assert owner.put(GEMINI, json={"key": "two words"}).status_code == 400
        entered = owner.put(GEMINI, json={"key": f' "{KEY}"\n'})
        assert owner.post(f"{GEMINI}/test").json()["text"] == "The key works. It has billing."
    assert entered.json()["keys"][0]["set"]
    assert KEY not in entered.text
    assert not owner.delete(GEMINI).json()["keys"][0]["set"]
    assert KEY not in saved_path(carl.state_dir).read_text()
    assert owner.put("/page/keys/POSTGRES_URL", json={"key": "x"}).status_code == 404


def test_a_deepgram_key_is_tested_without_any_sound(carl, owner):
    path = "/page/keys/DEEPGRAM_API_KEY"
    with deepgram.DeepgramServer() as server:
        carl.environ["CARL_DEEPGRAM_BASE_URL"] = server.url
        refused = owner.post(f"{path}/test", json={"key": "wrong"}).json()
        assert refused["text"].startswith("Deepgram refused the key")
        assert deepgram.KEY not in owner.put(path, json={"key": deepgram.KEY}).text
        assert owner.post(f"{path}/test").json() == {"ok": True, "text": "The key works."}
    assert not any(call.audio_seconds for call in server.calls)


def test_the_help_report_holds_no_speech_key_token_or_place(carl, owner):
    owner.put(GEMINI, json={"key": KEY})
    owner.patch("/page/settings", json={"context.place": "Otley", "screen.rotation": "90"})
    carl.bridge.settings = carl.load()
    owner.ask()
    report = owner.get("/page/report").text
    assert "[screen] rotation = 90" in report
    assert "GEMINI_API_KEY is set" in report
    for private in (KEY, "Otley", "Mars", MARS.text, owner.headers["Authorization"][7:]):
        assert private not in report
    findings = owner.get("/page/doctor").json()["findings"]
    assert {"microphone", "disk"} <= {each["part"] for each in findings}


@pytest.mark.parametrize(("trouble", "health"), [(None, "ok"), ("It is muted.", "failed")])
def test_the_doctor_judges_the_input_that_carl_listens_to(carl, owner, trouble, health):
    carl.bridge.input_trouble = lambda: trouble
    findings = owner.get("/page/doctor").json()["findings"]
    assert [each["health"] for each in findings if each["part"] == "microphone"] == [health]


def test_the_doctor_reads_the_models_and_vouches_for_no_key(carl, owner):
    home = carl.bridge.settings.cache_dir / "models" / ENTAILER.name
    home.mkdir(parents=True)
    (home / "model.onnx").write_text("whole")
    manifest.write(ENTAILER, home)
    (home / "model.onnx").write_text("spoil")
    owner.put(GEMINI, json={"key": KEY})
    carl.bridge.settings = carl.load()
    found = {each["text"]: each["health"] for each in owner.get("/page/doctor").json()["findings"]}
    assert found[f"{ENTAILER.name} is damaged."] == "failed"
    assert found["Set, and not tried: GEMINI_API_KEY."] == "note"


def test_a_prompt_is_edited_and_reset_and_the_engines_are_told(carl, owner):
    original = owner.get("/page/prompts").json()
    for text in ("", "a\0b", "%PDF-1.4", "a" * 20_001):
        assert owner.put("/page/prompts/spot", json={"text": text}).status_code == 400
    assert owner.put("/page/prompts/..", json={"text": "x"}).status_code == 404
    spot = owner.put("/page/prompts/spot", json={"text": "Be\r\nbrief."}).json()["prompts"][0]
    assert (spot["text"], spot["edited"]) == ("Be\nbrief.", True)
    until(lambda: carl.reloads == 1)
    assert owner.delete("/page/prompts/spot").json() == original
    until(lambda: carl.reloads == 2)


def test_microphones_are_listed_while_one_is_open(owner, monkeypatch):
    from carl_kiosk.audio.microphone import Microphone

    with VirtualMicrophone() as rig:
        for name, value in rig.env.items():
            monkeypatch.setenv(name, value)
        chunks = Microphone("TableM").chunks(threading.Event())
        next(chunks)
        try:
            assert "tablemic" in owner.get("/page/microphones").json()["microphones"]
        finally:
            chunks.close()


def test_a_namesake_is_kept_beside_the_first_unless_it_is_the_same_file(owner):
    sent = (owner.put("/page/knowledge/files/a.txt", data=NOTE + end) for end in (b"", b"", b" X."))
    told = [ended(owner, each)["text"] for each in sent]
    assert told == ["Added a.txt.", "Carl already has a.txt.", "Added a (2).txt."]


def test_a_file_is_uploaded_kept_through_a_bad_replacement_and_removed(carl, owner):
    path = "/page/knowledge/files/" + quote("..\\<b>boiler.txt")
    assert ended(owner, owner.put(path, data=NOTE))["state"] == "done"
    failed = ended(owner, owner.put(f"{path}?replace", data=b"%PDF-1.4 and no more"))
    assert (failed["state"], failed["text"][:13]) == ("failed", "_b_boiler.txt")
    (kept,) = (carl.state_dir / "uploads").iterdir()
    assert kept.read_bytes() == NOTE

    (entry,) = owner.get("/page/knowledge").json()["entries"]
    assert ended(owner, owner.delete(f"/page/knowledge/entries/{entry['id']}"))["state"] == "done"
    assert owner.get("/page/knowledge").json()["entries"] == []
    assert not kept.exists()


def test_an_upload_past_the_limit_or_of_another_kind_leaves_nothing(carl, owner, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_BYTES", 10)
    assert owner.put("/page/knowledge/files/a.txt", data=NOTE).status_code == 413
    assert owner.put("/page/knowledge/files/a.sh", data=b"x").status_code == 400
    assert owner.put("/page/knowledge/files/a.txt", data=b"").status_code == 400
    assert not list(carl.state_dir.glob("uploads/*"))


def test_a_name_is_made_safe_and_keeps_its_language():
    assert uploads.safe_name("C:\\Users\\me\\.Résumé (2).PDF") == "Résumé (2).PDF"
    assert uploads.safe_name("-हिन्दी\n\u202e.txt") == "हिन्दी__.txt"
    for name in (".txt", "..", "é" * 200 + ".txt"):
        with pytest.raises(Mistake):
            uploads.safe_name(name)


def test_wikipedia_is_offered_cancelled_and_then_downloaded(carl, owner, tmp_path, monkeypatch):
    monkeypatch.setattr(install, "SPARE_BYTES", 0)
    zim = tmp_path / "wikipedia_en_top_mini_2026-06.zim"
    pages = [("Mars", as_html("Mars", "<p>Mars has two moons.</p>"))]
    write_zim(zim, pages, {}, {"Title": "Best", "Date": "2026-06-02"}, indexed=False)
    data, asked, go_on = zim.read_bytes(), threading.Event(), threading.Event()
    with Site() as kiwix:
        kiwix.pages = {
            "/entries": Reply(
                '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link type="application/x-zim" '
                f'href="{kiwix.url}/{zim.name}.meta4" length="{len(data)}"/></entry></feed>'
            ),
            f"/{zim.name}.meta4": Reply(
                f'<metalink xmlns="urn:ietf:params:xml:ns:metalink"><file name="{zim.name}">'
                f'<size>{len(data)}</size><hash type="sha-256">{hashlib.sha256(data).hexdigest()}'
                f"</hash><url>{kiwix.url}/file</url></file></metalink>"
            ),
            "/file": lambda _: (asked.set(), go_on.wait(10), Reply(data))[-1],
        }
        carl.environ["CARL_KIWIX_CATALOGUE_URL"] = kiwix.url
        carl.bridge.settings = carl.load()
        (edition,) = owner.get("/page/knowledge/wikipedia").json()["editions"]

        def download():
            return owner.post("/page/knowledge/wikipedia", json={"edition": edition["name"]})

        first = download()
        assert asked.wait(10)
        assert download().status_code == 409
        owner.delete(f"/page/knowledge/jobs/{first.json()['id']}")
        go_on.set()
        assert ended(owner, first)["state"] == "cancelled"
        job = ended(owner, download())
    assert (job["state"], job["total"]) == ("done", len(data))
    assert owner.get("/page/knowledge").json()["entries"][0]["title"] == "Best"
