import pytest

from carl_kiosk.core.judgement import VoiceCommand
from carl_kiosk.spot.voice_commands import command_in


@pytest.mark.parametrize(
    ("words", "command"),
    [
        ("Who’s right?", VoiceCommand.SETTLE),
        ("É verdade?", VoiceCommand.VERIFY),
        ("", VoiceCommand.ATTENTION),
        ("%", None),
        ("check 東京は日本の首都", None),
        ("столица России, please", None),
    ],
)
def test_a_set_phrase_is_all_that_was_said(words, command):
    assert command_in(words) is command
