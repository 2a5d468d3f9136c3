from carl_kiosk.config.saved import read_saved
from carl_kiosk.web.pairings import Scope
from tests.rigs.served import Served, until

PATH = "/page/backup"


def test_a_phone_saves_a_backup_and_restores_it_on_another_running_carl(tmp_path):
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
    with Served(tmp_path / "old") as old:
        old.config.write_text("[carl]\nname = Carla\n[online]\nwikipedia_url = http://nas.test\n")
        phone = old.client()
        phone.ask()
        until(lambda: "Mars" in phone.get("/api/history").text)
        phone.post("/page/words", json={"word": "Pluto"})
        saved = phone.get(PATH)
        assert saved.headers["Content-Disposition"].startswith('attachment; filename="carl-backup')
        script = old.client(Scope.SCRIPT)
        assert {script.get(PATH).status_code, script.put(PATH, data="x").status_code} == {403}
    with Served(tmp_path / "new") as new:
        phone = new.client()
        refused = phone.put(f"{PATH}?confirmed", data=saved.content[:-99])
        assert (refused.status_code, "damaged" in refused.json()["error"]) == (400, True)
        asked = phone.put(PATH, data=saved.content)
        assert (asked.status_code, "1 fact and" in asked.json()["error"]) == (409, True)
        assert phone.get("/page/words").json() == {"words": []}
        [note] = phone.put(f"{PATH}?confirmed", data=saved.content).json()["notes"]
        assert note.startswith("[online] wikipedia_url stays")
        assert [*read_saved(new.state_dir).settings.values()] == ["Carla"]
        assert phone.get("/page/words").json() == {"words": ["Pluto"]}
        phone.ask("And Venus?")
        until(lambda: len(phone.get("/api/history").json()["facts"]) == 2)
