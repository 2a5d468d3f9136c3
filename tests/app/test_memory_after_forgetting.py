"""After "forget that", no object in the real Carl holds the words."""

import json
import subprocess
import sys

from tests.rigs.carl import environment

#: The word comes backwards, so that neither this program nor its arguments hold it.
_PROGRAM = """
import gc, json, sys, threading, time
from carl_kiosk.cli.main import main
from carl_kiosk.core import events
from carl_kiosk.core.scene import State
from carl_kiosk.core.talk import Utterance
from carl_kiosk.web.bridge import Bridge

def holders(backwards):
    found, seen, unseen = [], set(), gc.get_objects()
    while unseen:
        for inner in gc.get_referents(holder := unseen.pop()):
            if isinstance(inner, str):
                if len(inner) < 999 and backwards in inner[::-1].lower():
                    found.append(type(holder).__name__)
            elif not gc.is_tracked(inner) and isinstance(inner, tuple | dict):
                if id(inner) not in seen:
                    seen.add(id(inner))
                    unseen.append(inner)
    return found

def say(bridge, text, reply):
    bridge.post(events.Heard(Utterance(text)))
    while not (bridge.scene.banner and bridge.scene.banner.text.startswith(reply)):
        time.sleep(0.02)

def dine(backwards):
    bridges = []
    while not (bridges and bridges[0].scene.state is State.LISTENING):
        time.sleep(0.5)
        bridges = bridges or [each for each in gc.get_objects() if type(each) is Bridge]
    (bridge,) = bridges
    for said in ("My friend {} owes me money.", "{} wrote Hamlet."):
        bridge.post(events.Heard(Utterance(said.format(backwards[::-1].title()))))
    say(bridge, f"Carl, where is {backwards[::-1].title()}?", "I don't know")
    before = holders(backwards)
    say(bridge, "Carl, forget that.", "Forgotten")
    say(bridge, "Carl?", "Yes?")
    while {"spot", "check"} & {thread.name for thread in threading.enumerate()}:
        time.sleep(0.02)
    gc.collect()
    print(json.dumps([before, holders(backwards)]), flush=True)
    bridge.post(events.Quit())

threading.Thread(target=dine, args=[sys.argv.pop()], daemon=True).start()
main()
"""


def test_the_spotter_the_checker_and_the_fonts_keep_no_word(tmp_path):
    env = {"SDL_VIDEODRIVER": "dummy", "CARL_SCREEN_CAPTIONS": "on", "CARL_WEB_PORT": "0"}
    command = [sys.executable, "-c", _PROGRAM, "run", "--listen", "--offline", "dnulbrozq"]
    with subprocess.Popen(
        command, env=environment(tmp_path, env), cwd=tmp_path, stdout=subprocess.PIPE
    ) as process:
        try:
            before, after = json.loads(process.stdout.readline())
        finally:
            process.kill()
    assert len(before) > 10
    assert after == []
