import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import pytest

from carl_kiosk.config.vetoes import read_vetoes
from carl_kiosk.core.commands import ReportFault
from carl_kiosk.core.events import Level
from carl_kiosk.web import exchange
from carl_kiosk.web.feed import Feed
from carl_kiosk.web.jobs import Jobs, Progress
from tests.rigs import gemini_rest
from tests.rigs.carl import Running, only
from tests.rigs.carl import carl as command
from tests.rigs.gemini import Gemini
from tests.rigs.owner import Owner
from tests.rigs.served import MARS, Client, Served, until


@pytest.fixture
def carl(tmp_path):
    with Served(tmp_path) as served:
        yield served


def named(name, feed):
    return next(data for each, data in feed if each == name)


def test_a_question_is_answered_on_the_screen_and_with_its_whole_story(carl):
    owner = carl.client()
    with owner.events("/page/feed") as feed:
        assert named("banners", feed) == []
        story = owner.ask().json()
        assert named("banner", feed) == story
    assert story["text"] == owner.get("/api/state").json()["banner"]["text"] == MARS.text
    assert story["heard"] == "How many moons does Mars have?"
    assert (story["passage"], story["reasons"]) == (MARS.passage, list(MARS.reasons))
    assert story["sources"][0]["as_of"] == "2022-11"
    with owner.events("/page/feed") as feed:
        assert named("banners", feed) == [story]
    owner.post("/page/dismiss")
    until(lambda: carl.bridge.scene.banner is None)


def test_bad_requests_are_refused_with_their_reason(carl):
    owner = carl.client()
    for path, data, reason in [
        ("/api/ask", b"text=hello", "JSON object"),
        ("/api/ask", b"[" * 50_000, "JSON object"),
        ("/api/ask", b"\xff", "JSON object"),
        ("/api/ask", b'{"text": 3}', "as text"),
        ("/api/ask", b'{"text": " \\u0000"}', "Give a question"),
        ("/api/ask", b'{"text": "%s"}' % (b"a" * 2001), "2,000"),
        ("/api/listening", b'{"listening": "false"}', "true or false"),
        ("/page/words", b'{"word": "?"}', "Give a word"),
    ]:
        reply = owner.post(path, data=data)
        assert (reply.status_code, reason in reply.json()["error"]) == (400, True), data[:20]
    for query in ("limit=0", "limit=201", "before=x"):
        assert owner.get(f"/api/history?{query}").status_code == 400
    assert owner.get("/page/history/export?format=pdf").status_code == 400
    assert owner.ask("Where is \ud83d?").ok


def test_a_question_is_refused_while_carl_starts(tmp_path):
    with Served(tmp_path, ready=False) as carl:
        assert carl.client().ask().status_code == 503


def test_listening_starts_and_stops_and_the_feed_has_the_level(carl):
    owner = carl.client()
    assert owner.post("/api/listening", json={"listening": True}).json()["state"] == "listening"
    with owner.events("/page/feed") as feed:
        assert named("state", feed)["level"] == 0
        carl.bridge.post(Level(4))
        assert named("state", feed)["level"] == 0.5
    assert owner.post("/api/listening", json={"listening": False}).json()["listening"] is False


def test_stopping_frees_whoever_waits_for_a_reply(carl):
    owner, began = carl.client(), threading.Event()
    carl.verdict = lambda progress: (began.set(), progress.cancelled.wait(10), MARS)[-1]
    owner.post("/api/listening", json={"listening": True})
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(carl.client().ask)
        assert began.wait(10)
        owner.post("/api/listening", json={"listening": False})
        assert asked.result().status_code == 409


def test_a_wrong_banner_goes_and_never_returns(carl):
    owner = carl.client()
    assert owner.post(f"/page/banners/{owner.ask().json()['id']}/wrong").json()["wrong"]
    until(lambda: carl.bridge.scene.banner is None)
    assert owner.ask("Mars has how many moons?").json()["text"] != MARS.text
    assert read_vetoes(carl.state_dir).wrong


def test_words_are_blocked_and_unblocked(carl):
    owner = carl.client()
    for word in ("biscuit", " Biscuit ", "O’Malley"):
        owner.post("/page/words", json={"word": word})
    assert read_vetoes(carl.state_dir).words == ("Biscuit", "O'Malley")
    assert owner.delete("/page/words", json={"word": "BISCUIT"}).json() == {"words": ["O'Malley"]}


def test_forgetting_wipes_the_page_and_googles_suggestions(carl):
    owner = carl.client()
    carl.verdict = replace(MARS, grounded=True, suggestions="<script>chips</script>")
    path = owner.ask().json()["suggestions"]
    frame = owner.get(path)
    assert frame.text.endswith("<script>chips</script>")
    policy = frame.headers["Content-Security-Policy"]
    assert policy.startswith("sandbox ")
    assert "allow-scripts" not in policy
    assert "allow-same-origin" not in policy
    with owner.events("/page/feed") as feed:
        assert named("banners", feed)
        assert owner.ask("Carl, forget that.").json()["text"].startswith("Forgotten")
        assert MARS.text not in str(named("banners", feed))
    assert owner.get(path).status_code == 404


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What does the tooth fairy collect?", "Teeth."),
        ("What helps with a sore head?", "The usual dose of paracetamol is 500 mg."),
    ],
)
def test_the_page_holds_no_delicate_question(carl, question, answer):
    carl.verdict = replace(MARS, text=answer)
    story = carl.client().ask(question).json()
    assert story["fact"]
    assert story["heard"] is story["question"] is None


def test_with_nothing_kept_the_banners_end_with_the_sitting(tmp_path):
    with Served(tmp_path, CARL_HISTORY_KEEP="nothing") as carl:
        owner = carl.client()
        owner.post("/api/listening", json={"listening": True})
        owner.ask()
        owner.post("/api/listening", json={"listening": False})
        with owner.events("/page/feed") as feed:
            assert named("banners", feed) == []


def test_a_reader_that_falls_behind_is_dropped_and_the_others_are_not():
    feed = Feed()
    stalled, keen = feed.join(), feed.join()
    for number in range(1000):
        feed(ReportFault(str(number)), None)
        assert keen.next(0).event["text"] == str(number)
    assert stalled.is_dropped
    assert stalled.next(0) is None


def test_a_change_does_not_wait_for_ever_behind_another(carl, monkeypatch):
    owner = carl.client()
    monkeypatch.setattr(exchange, "_TURN_SECONDS", 0.01)
    with carl.page._site.saving:
        assert owner.post("/page/words", json={"word": "Rex"}).status_code == 503
    assert owner.post("/page/words", json={"word": "Rex"}).json() == {"words": ["Rex"]}


def test_a_job_ends_though_its_draft_cannot_be_deleted(tmp_path):
    job = Jobs().start("A file", "files", lambda job: "Added.", tidy=tmp_path.unlink)
    until(lambda: job.state == (Progress.DONE, "Added."))


def test_a_script_drives_the_real_carl(tmp_path):
    reply = [gemini_rest.words(MARS.text), gemini_rest.grounding(), gemini_rest.finish()]
    env = {"CARL_STATE_DIR": str(tmp_path), "CARL_WEB_PORT": "0"}
    env |= {f"CARL_ENGINES_{stage}": "gemini" for stage in ("HEAR", "SPOT", "CHECK")}
    with Gemini(check=lambda _: reply) as gemini, Running("--headless", env=env | gemini.env) as on:
        env |= gemini.env
        on.wait_for_log("the phone page is at")
        url, code = command("pair", env=env).stdout.splitlines()[-1].split("/pair#")
        port = url.rpartition(":")[2]
        script = Client(port, command("pair", "--token", env=env).stdout.strip())
        phone = Client(port)
        phone.headers["X-Requested-With"] = "carl"
        assert phone.post("/pair", json={"code": code}).ok
        on.wait_for_log("ready")

        with script.events("/api/events") as events:
            story = script.ask().json()
            on.next("banner")
            printed = [event for event in on.events if event["event"] != "fault"]
            sent = (data for _, data in events if data["event"] != "fault")
            assert list(islice(sent, 4)) == printed
        assert '<div class="container">' in phone.get(story["suggestions"]).text

        (fact,) = until(lambda: script.get("/api/history?q=moons").json()["facts"])
        assert MARS.text in phone.get("/page/history/export?format=csv").text
        assert phone.delete(f"/page/history/{fact['id']}").ok
        assert script.get("/api/history").json() == {"keep": "facts", "facts": [], "next": None}
        assert phone.get(story["suggestions"]).status_code == 404

        assert phone.patch("/page/settings", json={"carl.name": "Ada"}).ok
        on.wait_for_log("the settings have changed")
        assert until(script.ask).json()["text"] == MARS.text

        assert command("pair", "--revoke", "all", env=env).returncode == 0
        assert script.get("/api/state").status_code == 401
        on.process.terminate()
        assert on.process.wait(20) == 0
        assert code not in on.log


def test_a_claim_says_that_it_is_one_in_the_events_the_banner_and_the_history(tmp_path):
    talk = ["Sydney is the capital of Australia.", "What is the capital of Peru?"]
    done = command("check", "--offline", "--json", "-", stdin="\n".join(talk))
    assert [event["is_claim"] for event in only(done.events, "spotted")] == [True, False]
    with Owner(tmp_path).running("--offline") as owner:
        assert [owner.ask(text)["is_claim"] for text in talk] == [True, False]
        assert [fact["is_claim"] for fact in owner.history(2)] == [False, True]
