"""Transcripts as other programs save them give what the plain one does."""

import json
import subprocess
import sys

import pytest

from carl_kiosk.core.errors import Mistake
from carl_kiosk.hear.transcript import saved_turns, turns
from tests.rigs.carl import carl, environment, only

TALK = [
    ("Ann Lee", "How many legs has a spider?"),
    ("Bob", "6"),
    ("Ann Lee", "Listen: Rome is in Spain."),
    ("Bob", "Madrid"),
]
#: What comes first, and then each turn's form, with `s` for its second.
LAYOUTS = {
    "zoom": ("WEBVTT\n\n", "{n}\n00:00:0{s}.000 --> 00:00:0{s}.900\n{who}: {text}\n\n"),
    "teams": ("WEBVTT\n\n", "a-b/{n}-0\n00:0{s}.000 --> 00:0{s}.900\n<v {who}>{text}</v>\n\n"),
    "older teams": ("", "0:0:{s}.0 --> 0:0:{s}.900\n{who}\n{text}\n"),
    "styled": (
        "WEBVTT - Supper\n\nSTYLE\n::cue {{ color: red }}\n\n",
        (
            "NOTE Mars has\nthree moons.\n\n00:0{s}.000 --> 00:0{s}.900 line:0 align:start\n"
            "<v.loud {who}><c.red><i>{text}</i></c> [laughs]\n\n"
        ),
    ),
    "srt, no blanks": ("", "{n}\n00:00:0{s},000 --> 00:00:0{s},900\n{{\\an8}}{who}: {text}\n"),
    "srt, all blanks": ("", "{n}\n\n00:00:0{s},000 --> 00:00:0{s},900\n\n[{who}] {text}\n\n\n\n"),
    "sbv": ("", "0:00:0{s}.000,0:00:0{s}.900\n>> {who}: {text}\n\n"),
    "meet's captions": ("", "{n}\n00:00:0{s},000 --> 00:00:0{s},900\n({who})\n{text}\n\n"),
    "substation": (
        "[Script Info]\nTitle: Supper\n\n[Events]\n",
        "Dialogue: 0,0:00:0{s}.00,0:00:0{s}.90,Default,{who},0,0,0,,{{\\i1}}{text}\nComment: no\n",
    ),
    "whisper": ("", "[00:0{s}.000 --> 00:0{s}.900]  [{who}]: {text}\n"),
    "premiere": ("", "00:00:0{s}:00 - 00:00:0{s}:20\n{who}\n{text}\n\n"),
    "otter": (
        "Supper\nFri, Apr 03, 2026 7:00PM • 0:20\nSUMMARY KEYWORDS\nlegs, rome\n\n",
        "{who}  0:0{s}\n{text}\n\n",
    ),
    "otter, one space": ("", "{who} 0:0{s}\n{text}\n\n"),
    "zoom's captions": ("", "[{who}] 00:00:0{s}\n{text}\n\n"),
    "zoom's chat": ("", "00:00:0{s} From {who} to Everyone:\n\t{text}\n"),
    "zoom's older chat": ("", "00:00:0{s}\t{who}:\t{text}\n"),
    "rev": ("", "{who} (00:0{s}):\n{text}\n\n"),
    "after the name": ("", "{who}: [00:00:0{s}] {text}\n"),
    "before the name": ("Supper\n\n", "0:0{s} {who}: {text}\n"),
    "word": ("Audio file\nsupper.mp3\nTranscript\n", "00:00:0{s} {who}\n{text}\n"),
    "name above": ("", "{who}\n0:0{s}\n{text}\n"),
    "name below": ("", "00:00:0{s}\n{who}\n{text}\n\n"),
    "brackets": ("", "[00:00:0{s}] {who}: {text}\n"),
    "log": ("", "2026-04-03T00:00:0{s}Z {who}: {text}\n"),
    "telegram": ("", "{who}, [03.04.2026 00:00:0{s}]\n{text}\n\n"),
}
UNTIMED = {
    "meet": (
        "Supper - Transcript\nAttendees\nAnn Lee, Bob\nTranscript\n00:00:00\n",
        "{who}: {text}\n",
    ),
    "names": ("", "{who}\n{text}\n"),
    "names, spaced": ("Supper at ours\n\n", "{who}\n{text}\n\n"),
    "names with colons": ("", "{who}:\n{text}\n"),
    "slack": ("", "{who}  7:0{s} PM\n{text}\n"),
}


def read(text):
    return [turn.utterance for turn in turns(text.split("\n"), "talk")]


def said(text):
    return [(each.speaker, each.text) for each in read(text)]


def laid_out(top, form, talk=TALK):
    rows = (form.format(n=n + 1, s=2 * n, who=who, text=text) for n, (who, text) in enumerate(talk))
    return top.format() + "".join(rows)


def srt(*cues, gap=0):
    times = [f"00:{n * 2 // 60:02}:{n * 2 % 60:02},000" for n in range(999)]
    return "".join(
        f"{n + 1}\n{times[n * (1 + gap)]} --> {times[n * (1 + gap) + 1]}\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


def test_a_discord_export_has_handles_reactions_and_a_foot():
    talk = [("annlee", "What is the capital of Peru?"), ("tom_r", "Quito"), ("annlee", "No")]
    form, rule = "[2/3/2026 6:0{s} PM] {who}\n{text}\n\n", "=" * 62
    text = laid_out(f"{rule}\nGuild: Quiz\n{rule}\n\n", form, talk)
    text = text.replace("Quito\n", "Quito\n\n{Reactions}\n👍 (2)\n")
    assert said(f"{text}{rule}\nExported 3 message(s)\n{rule}\n") == talk


@pytest.mark.parametrize("name", LAYOUTS | UNTIMED)
def test_each_layout_keeps_its_speakers_words_and_times(name):
    text = laid_out(*(LAYOUTS | UNTIMED)[name])
    assert said(text) == TALK
    assert name in UNTIMED or [each.start_s for each in read(text)] == [0, 2, 4, 6]


@pytest.mark.parametrize(
    "stamp",
    [
        "03/04/2026, 19:05 - ",
        "4/3/26, 7:05\u202fPM - ",
        "03.04.26, 7:05 abends - ",
        "3/4/26, 7:05 p. m. - ",
        "03-04-2026 19:05 - ",
        "3.4.2026 klo 19.05 - ",
        "2026-04-03, 19 h 05 - ",
        "2026/4/3 下午7:05 - ",
        "2026. 4. 3. 오후 7:05 - ",
        "٣\u200f/٤\u200f/٢٠٢٦، ٧:٠٥ م - ",
        "[03/04/2026, 19:05:00] ",
        "\u200e[4/3/26, 7:05:00\u202fPM] ",
        "[19:05, 03/04/2026] ",
    ],
)
def test_a_chat_in_any_locale(stamp):
    messages = [
        "Messages and calls are end-to-end encrypted. Learn more.",
        'Ann changed the subject to "Quiz: round two"',
        "\u202a+44 7700 900123\u202c: rome is in *italy*",
        "\u202a+44 7700 900123\u202c: <Media omitted>",
        "~\u202fmum ❤: \u200eimage omitted",
        "~\u202fmum ❤: People think that\nRome is in Spain. \u200e<This message was edited>",
        "Bob: This message was deleted",
        "Bob: IMG-1.jpg (file attached)",
        "Bob: it has ~6~ 8 legs",
        "Bob: at 10:30",
    ]
    text = "\n".join(stamp + message for message in messages)
    assert said(text) == [
        ("+44 7700 900123", "rome is in italy"),
        ("mum ❤", "People think that Rome is in Spain."),
        ("Bob", "it has 8 legs"),
        ("Bob", "at 10:30"),
    ]
    assert read(text)[0].start_s == 19 * 3600 + 5 * 60


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["Perth is the capital", "of Western", "Australia."], None),
        (["Some say that", "The Hague is the capital."], None),
        (["Ask Dr.", "Smith."], None),
        (["It is the capital of New", "Mexico: Santa Fe."], None),
        (["Is 3 < 5, and 7 > 2?"], None),
        (["-40 is the same in both."], None),
        (["Rome is (not) in Spain."], None),
        (["Six nines are fifty-", "four."], ["Six nines are fifty-four."]),
        (["Six nines are\n54"], ["Six nines are 54"]),
        (["It's in York...", "...in Maine."], ["It's in York in Maine."]),
        (["It's in York...", "- ...in Maine.\n- Oh."], ["It's in York in Maine.", "Oh."]),
        (["Transcribed by Liszt.", "Subtitles by example.org"], ["Transcribed by Liszt."]),
        (["Perth is the capital.", "of one state."], ["Perth is the capital of one state."]),
        (["Hi. Rome is", "[door slams]", "in Italy. Yes."], ["Hi.", "Rome is in Italy.", "Yes."]),
        (["- How many legs?\n-8.", "- Sure? - Yes."], ["How many legs?", "8.", "Sure?", "Yes."]),
        (["♪ The moon is cheese ♪", "(sighs) Tom &amp; <s>I</s>Jo (LAUGHS)"], ["Tom & Jo"]),
        (["Rome is [not] in Spain."], ["Rome is not in Spain."]),
        (
            ["<v A>It is in New", "<v B>Mm.", "<v A>south Wales."],
            ["It is in New south Wales.", "Mm."],
        ),
        (["<v A>Yes.</v> <v B>Yes.</v>", "<v A>Yes."], ["Yes."] * 3),
        (["one two", "one two\nthree", "three\nfour"], ["one two three four"]),
        (["what is", "what is six", "what is six nines"], ["what is six nines"]),
        (["Rome is in Italy", "What is in Spain"], ["Rome is in Italy", "What is in Spain"]),
    ],
)
def test_cues_are_read_as_sentences(cues, expected):
    assert [each.text for each in read(srt(*cues))] == (expected or [" ".join(cues)])


def test_with_no_full_stops_a_pause_ends_a_sentence_that_can_end():
    texts = [each.text for each in read(srt("i think that", "rome is big", "oh", gap=1))]
    assert texts == ["i think that rome is big", "oh"]


def test_a_question_is_parted_from_the_run_on_talk_before_it_which_is_doubtful():
    cues = ["we went to the lake last year with the dog", "it rained all week long as you may know"]
    cues += ["the tent leaked and who", "wrote emma"]
    talk, question = read(srt(*cues))
    assert (question.text, question.start_s, question.is_doubtful) == ("who wrote emma", 4, False)
    assert talk.is_doubtful


def test_endless_talk_is_cut_where_a_sentence_starts_or_else_is_doubtful():
    cues = [f"so item {n} weighs about" if n % 2 else f"{n} grams more or less" for n in range(60)]
    heard = read(srt(*cues))
    assert " ".join(each.text for each in heard) == " ".join(cues)
    assert all(each.text.startswith("so") and not each.is_doubtful for each in heard[1:])
    heard = read(srt(*(f"{n} grams more or less" for n in range(60))))
    assert len(heard) == 3
    assert all(each.is_doubtful for each in heard)


@pytest.mark.parametrize("last", ["Rome is [inaudible 00:03] in Spain.", "Six nines are fifty"])
def test_a_sentence_with_words_missing_is_doubtful(last):
    assert [each.is_doubtful for each in read(srt("Hello.", last))] == [False, True]


@pytest.mark.parametrize("end", ["2", "2\n00:00:0", "2\n00:00:02,000 --> 00:0"])
def test_a_file_cut_short_in_a_cues_heading_adds_no_reply(end):
    assert said(srt("How many legs?") + end) == [(None, "How many legs?")]


@pytest.mark.parametrize(
    "text",
    [
        "When do we eat?\n7:30\nAnd leave?\n9:30\nGood.",
        "when do we eat\nAround 7:30\nfine",
        "10:30 is too late.\nIs it?",
        "Supper 03/04/2026 19:00\nrome is big\nparis is too",
        "We eat (7:30) tomorrow.",
        "1\nHow many?\n2",
        "Where is it?\nToronto\nAre you sure?\nToronto\nNo.",
        "Hello\nwhere is it\nToronto\nand the other\nLima\nthanks",
        "Yes\nit is\nYes\nit was",
        "[laughs] no\n(really) <b>no</b>\n- yes",
        "Rome is the capital\nof Italy.",
        "Name, age and so on\nTime, please",
    ],
)
def test_plain_lines_that_look_like_a_layout_stay_as_they_are(text):
    assert said(text) == [(None, line) for line in text.split("\n")]


def test_a_cue_that_never_ends_is_refused():
    with pytest.raises(Mistake, match="more than 1,000 lines"):
        read(srt("and on\n" * 1001))


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "record",
    [
        {"segments": [{"start": 1, "end": 2, "text": " Is it so?", "tokens": [50_000] * 5_000}]},
        {"transcription": [{"offsets": {"from": 1_000, "to": 2_000}, "text": " Is it so?"}]},
    ],
    ids=["whisper", "whisper.cpp"],
)
def test_whispers_file_is_read_however_long_its_lines(tmp_path, record, indent):
    (path := tmp_path / "a.json").write_text(json.dumps(record, indent=indent))
    (heard,) = (turn.utterance for turn in saved_turns(path))
    assert (heard.text, heard.start_s, heard.end_s) == ("Is it so?", 1, 2)


def test_other_json_is_refused_by_name(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps({"results": ["word"] * 5_000}))
    with pytest.raises(Mistake, match="is JSON, but not Whisper's"):
        saved_turns(path)


def test_whispers_json_gives_its_segments():
    segments = [{"start": n, "end": n + 1.0, "text": t} for n, t in enumerate([" Is it", " so?"])]
    (heard,) = read(json.dumps({"text": " Is it so?", "segments": segments}))
    assert (heard.text, heard.start_s, heard.end_s) == ("Is it so?", 0, 2)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('<?xml version="1.0"?>\n<tt\n xmlns="">', "TTML"),
        ("<SAMI>", "SAMI"),
        ("<!DOCTYPE html>", "a web page"),
        ("Scenarist_SCC V1.0", "Scenarist"),
        ("{1}{50}Hello", "MicroDVD"),
        ("#EXTM3U\na.mp3", "a playlist"),
        ("start\tend\ttext\n0\t900\tHello", "CSV or TSV"),
        ('"Speaker Name","Start Time","Text"', "CSV or TSV"),
    ],
)
def test_other_formats_are_refused_by_name(text, name):
    with pytest.raises(Mistake, match=name):
        read(text)


def test_check_gives_subtitles_the_banners_of_their_sentences(tmp_path):
    text = srt(
        "Zoë: Six times nine is fifty", "four.", "Bob: What is the capital of New", "Mexico?"
    )
    (path := tmp_path / "talk.srt").write_text(text, "utf-16", newline="\r\n")
    events = carl("check", path, "--offline", "--json").events
    heard = [(each["speaker"], each["start_s"], each["end_s"]) for each in only(events, "heard")]
    assert heard == [("Zoë", 0, 4), ("Bob", 4, 8)]
    (banner,) = only(events, "banner")
    assert "Santa Fe" in banner["text"]


def test_a_plain_line_on_a_pipe_is_heard_before_the_next_is_written(tmp_path):
    command = [sys.executable, "-m", "carl_kiosk", "check", "-", "--offline", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=environment(tmp_path, {}), **pipes) as process:
        print("pass the salt", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["text"] == "pass the salt"
