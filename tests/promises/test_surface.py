"""The commands, flags, settings, events and routes that ff81471 offered still work."""

import configparser
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from tests.rigs.carl import carl, only
from tests.rigs.gemini import Gemini
from tests.rigs.voice import moons_question, silence, write_wav

SURFACE = tomllib.loads(Path(__file__).with_name("surface.toml").read_text())
DEFAULTS, CHOICES = SURFACE["defaults"], SURFACE["choices"]


def assert_fields(record, *kinds):
    assert {name for kind in kinds for name in SURFACE["fields"][kind].split()} <= set(record)


def in_force(*flags, env=None):
    done = carl("config", *flags, env=env)
    assert done.returncode == 0, done.stderr
    printed = configparser.ConfigParser(inline_comment_prefixes="#", interpolation=None)
    printed.read_string(done.stdout)
    return {part: {name: printed[part][name] for name in DEFAULTS[part]} for part in DEFAULTS}


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_each_command_has_its_flags(command):
    done = carl(*command.split(), "--help")
    offered = set(re.findall(r"^  (--[a-z-]+)", done.stdout, re.MULTILINE))
    assert f"carl {command}" in done.stdout
    assert {"--config", "--offline", *SURFACE["flags"][command].split()} <= offered


@pytest.mark.parametrize("subject", SURFACE["runs"])
def test_the_commands_do_their_work(subject, upgraded, tmp_path):
    (files := tmp_path / "files").mkdir()
    (files / "config.ini").write_text("[screen]\nrotation = 90\n")
    (files / "talk.txt").write_text("A: What's the capital of Australia?\nB: Sydney.\n")
    write_wav(files / "talk.wav", *[moons_question(), silence(1)] * 3)
    for line, words in SURFACE["runs"][subject]:
        done = upgraded.command(*(word.format(files=files) for word in shlex.split(line)))
        assert words in done.stdout + done.stderr, line


def test_each_setting_has_its_default_and_is_read_from_the_file(tmp_path):
    assert in_force() == DEFAULTS
    written = configparser.ConfigParser(interpolation=None)
    written.read_dict(DEFAULTS)
    with (tmp_path / "config.ini").open("w") as file:
        written.write(file)
    assert in_force("--config", tmp_path / "config.ini") == DEFAULTS


@pytest.mark.parametrize("turn", range(4))
def test_each_choice_is_read_from_the_environment(turn):
    wanted = {part: dict(values) for part, values in DEFAULTS.items()}
    wanted["openai"]["model"] = "any"
    for part, settings in CHOICES.items():
        wanted[part] |= {name: values[turn % len(values)] for name, values in settings.items()}
    with Gemini() as gemini:
        for service in ("gemini", "deepgram", "openai"):
            wanted[service]["base_url"] = gemini.env["CARL_GEMINI_BASE_URL"]
        env = {
            f"CARL_{part}_{name}".upper(): value
            for part, values in wanted.items()
            for name, value in values.items()
        }
        assert in_force(env=env | gemini.env | {"DEEPGRAM_API_KEY": "any"}) == wanted
        assert not gemini.connections


def test_each_key_is_read():
    keys = dict.fromkeys(SURFACE["keys"], "any")
    keys |= {"POSTGRES_URL": "postgresql://localhost/carl", "LIVEKIT_URL": "ws://localhost"}
    printed = carl("config", "--offline", env=keys).stdout
    assert set(re.findall(r"(\w+) is set", printed)) >= set(keys)


def test_the_events_of_a_recording(upgraded, tmp_path):
    talk = write_wav(tmp_path / "talk.wav", moons_question(), silence(1))
    events = upgraded.command("run", "--headless", "--listen", "--input", talk, "--json").events
    for kind in ("heard", "spotted", "verdict", "banner"):
        assert_fields(only(events, kind)[0], kind)
    (banner,) = only(events, "banner")
    assert (banner["kind"], only(events, "verdict")[0]["outcome"]) == ("answer", "answer")
    assert_fields(banner["sources"][0], "source")


def test_the_events_of_a_debate(upgraded):
    claim = "France has a population of 200 million."
    events = upgraded.command("ask", "--mode", "debate", "--explain", "--json", claim).events
    (spotted,), (banner,) = only(events, "spotted"), only(events, "banner")
    assert (banner["kind"], banner["label"]) == ("rating", "False")
    assert_fields(spotted, "spotted", "claim")
    assert_fields(spotted["normal_form"], "normal_form")
    assert_fields(spotted["normal_form"]["quantity"], "quantity")
    assert_fields(banner, "banner", "rating")
    assert_fields(banner["evidence"][0], "evidence")
    assert_fields(only(events, "explanation")[0], "explanation")


def test_the_events_of_assist_mode(upgraded):
    done = upgraded.command("ask", "--mode", "assist", "--json", "Where is the spare key?")
    (banner,) = only(done.events, "banner")
    assert (banner["kind"], banner["type"]) == ("suggestion", "answer")
    assert_fields(banner, "banner", "suggestion")


def test_a_fault_is_an_event_and_exits_1_and_a_mistake_exits_2():
    with Gemini() as gemini:
        env = gemini.env | {"GEMINI_API_KEY": "wrong", "CARL_ENGINES_CHECK": "gemini"}
        done = carl("ask", "--json", "Who wrote Emma?", env=env)
    assert done.returncode == 1
    assert_fields(only(done.events, "fault")[0], "fault")
    assert carl("config", env={"CARL_SCREEN_ROTATION": "45"}).returncode == 2


def test_the_records_of_documents_and_the_doctor(upgraded):
    assert_fields(upgraded.command("knowledge", "list", "--json").events[0], "document")
    assert_fields(carl("doctor", "--json", "--offline").events[0], "finding")


def test_each_public_route_answers_a_script(upgraded):
    token = upgraded.command("pair", "--token").stdout.strip()
    with upgraded.page("--headless") as page:
        assert "/pair#" in upgraded.command("pair").stdout
        assert "/overlay#" in upgraded.command("pair", "--overlay").stdout
        page.headers["Authorization"] = f"Bearer {token}"
        with page.events("/api/events") as events:
            for route, promise in SURFACE["routes"].items():
                reply = page.request(*route.split(), json=promise.get("takes"))
                assert reply.status_code == 200, (route, reply.text)
                assert set(promise["gives"].split()) <= set(reply.json()), route
            assert_fields(next(data for _, data in events if data["event"] == "banner"), "banner")
