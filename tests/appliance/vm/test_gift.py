"""From the box to giving Carl away, with a screen, a phone and no terminal. Run in this order."""

import subprocess
import time

import pytest

from tests.appliance.vm import home
from tests.appliance.vm.base import run
from tests.appliance.vm.diner import SUM
from tests.appliance.vm.image import SOURCE
from tests.appliance.vm.machine import CARD_BYTES, SCREEN_SIZE, wait_for
from tests.rigs.zim import as_html, write_zim

pytestmark = [pytest.mark.appliance, pytest.mark.timeout(3600)]

IDENTITY = "cat /etc/machine-id /etc/ssh/ssh_host_ed25519_key.pub"
#: An update that passes for sound, since it tries nothing, and then erases the owner's data.
SPOILER = "[Service]\nExecStartPre=/bin/find /var/lib/carl -maxdepth 1 -type f -delete\n"
UNTRIED = {"setup/release.sh": "prove_release() { :; }"}
#: Timing the engines takes many minutes here, so only the first boot does it.
UNTIMED = "CARL_LOCAL_WHISPER=tiny"


@pytest.fixture(scope="module")
def phone(machine):
    return home.Phone(machine)


def open_hotspot(machine, diner, phone):
    diner.sees_carl_ready()
    phone.comes_home()
    machine.press("p")
    code = diner.scans("the hotspot's code", "WIFI:")
    phone.joins_by(code)
    return code


def wait_until_ready(machine):
    wait_for(lambda: machine.service("StatusText") == "Ready", "Carl to be ready", every_s=10)


def belongings(phone):
    settings = phone.get("/page/settings")["settings"]
    return {
        "settings": {each["id"]: each["value"] for each in settings if each["origin"] == "saved"},
        "words": phone.get("/page/words")["words"],
        "history": [fact["text"] for fact in phone.get("/api/history")["facts"]],
    }


def test_the_image_holds_no_secret_and_no_identity(image):
    def inside(command):
        debugfs = ["debugfs", "-R", command, f"{image.card}?offset={72 << 20}"]
        return subprocess.check_output(debugfs, stderr=subprocess.DEVNULL, text=True)

    assert {line.split(":")[1] for line in inside("cat /etc/shadow").splitlines()} == {"*"}
    assert inside("cat /etc/machine-id") == inside("cat /etc/carl/api-key") == ""
    assert "sshd_config" in (ssh := inside("ls /etc/ssh"))
    assert "ssh_host" not in ssh
    assert "certificate" not in inside("ls /var/lib/carl")


def test_boots_into_fullscreen_with_no_network(machine, diner):
    first = diner.waits_for("the first frame", lambda sight: sight.is_carl)
    assert first.picture.size == SCREEN_SIZE
    assert first.says("Starting"), "the first frame comes before the models"
    diner.reads("capital of Australia")

    assert machine.run("ls /sys/class/net") == "lo"
    assert (machine.service("ActiveState"), machine.service("NRestarts")) == ("active", "0")
    assert machine.run(f"stat --format %U /proc/{machine.service('MainPID')}") == "carl"
    assert machine.run("systemctl --failed --no-legend") == ""
    assert "Carl will hear with" in machine.run("journalctl --unit carl-first-boot")
    assert machine.run("systemctl is-active ssh", check=False) == "inactive"
    assert int(machine.run("findmnt --bytes --noheadings --output SIZE /")) > 0.95 * CARD_BYTES


def test_a_spoken_sum_becomes_a_banner(machine, diner):
    diner.asks(*SUM)
    machine.press("spc")
    diner.reads("Paused")
    assert machine.service("NRestarts") == "0"


def test_a_phone_gives_carl_the_wifi_at_the_second_try(machine, diner, phone):
    hotspot = open_hotspot(machine, diner, phone)
    assert b"Wi-Fi for Carl" in phone.fetch("GET", "/")[1]
    phone.send("PATCH", "/page/clock", {"time": time.time() + 86_400, "zone": "Europe/Dublin"})
    assert int(machine.run("date +%s")) > time.time() + 80_000
    assert [each["name"] for each in phone.get("/page/network")["nearby"]] == [home.NAME]

    phone.post("/page/network/join", name=home.NAME, password="not this one", country="IE")
    diner.reads("Joining")
    assert diner.reads("was wrong").code == hotspot
    phone.joins_by(hotspot)
    assert "was wrong" in phone.get("/page/network")["trouble"]

    phone.post("/page/network/join", name=home.NAME, password=home.PASSWORD, country="IE")
    code = diner.scans("the code for pairing", "https://192.168.7.")
    phone.joins()
    phone.pairs_by(code)
    network, clock = phone.get("/page/network"), phone.get("/page/clock")
    assert (network["current"], network["saved"]) == (home.NAME, [home.NAME])
    assert (clock["zone"], clock["country"]) == ("Europe/Dublin", "IE")
    assert "country IE" in machine.run("iw reg get")
    assert "sesame" not in machine.run("journalctl --boot")


def test_takes_an_encyclopedia_from_a_usb_disk(machine, diner, phone, folder):
    zim, disk = folder / "otters.zim", folder / "stick.img"
    write_zim(zim, [("Otter", as_html("Otter", "<p>Otters swim.</p>"))], {}, {"Title": "Otters"})
    disk.write_bytes(bytes(33 << 20))
    run("sfdisk", "--quiet", disk, stdin="1MiB,,e")
    run("mformat", "-i", f"{disk}@@1M", "-T", str(32 << 11))
    run("mcopy", "-i", f"{disk}@@1M", zim, "::")
    machine.plug_in(disk)

    def usable():
        return [each for each in phone.get("/page/disk")["disks"] if each["id"]]

    (stick,) = wait_for(usable, "the disk", 300, every_s=5)
    chosen = phone.send("PUT", "/page/disk", {"id": stick["id"]})
    assert (chosen["encyclopedias"], chosen["refused"]) == (["Otters"], [])
    assert chosen["free_bytes"], "Carl can write to it, from inside its sandbox"
    entries = phone.get("/page/knowledge")["entries"]
    assert {"Best of Wikipedia", "Otters"} <= {entry["title"] for entry in entries}


@pytest.fixture(scope="module")
def backup(machine, phone):
    """The file, what it should bring back, and who made it."""
    phone.post("/page/words", word="Biscuit")
    phone.send("PATCH", "/page/settings", {"carl.caution": "eager"})
    owned = belongings(phone)
    assert any(SUM[1] in text for text in owned["history"])
    return phone.fetch("GET", "/page/backup")[1], owned, machine.run(IDENTITY)


class TestUpdating:
    @pytest.fixture(autouse=True)
    def _keeps_everything(self, machine, diner, phone, backup):
        machine.run(f"mountpoint {SOURCE} || mount --mkdir -t 9p source {SOURCE}")
        machine.run(f"systemctl set-environment {UNTIMED}")
        yield
        assert belongings(phone) == backup[1]
        assert len(machine.run("ls /opt/carl/releases").split()) == 1

    @staticmethod
    def begin(machine, phone, image, news, additions):
        image.publish(news, additions)
        phone.post("/page/update/check")
        wait_for(lambda: not phone.get("/page/update")["busy"], "the check", every_s=10)
        found = phone.get("/page/update")
        assert news in found["changes"]
        phone.post("/page/update/install", commit=found["offer"]["commit"])
        return found

    @staticmethod
    def end(machine, phone):
        wait_for(lambda: "carl-update" not in machine.run("ls /run"), "the update", every_s=10)
        wait_until_ready(machine)
        status = phone.get("/page/update")
        return status["outcome"], status["step"], status["installed"]

    def test_survives_a_broken_update(self, machine, phone, image):
        broken = {"systemd/carl.service": f"{SPOILER}ExecStartPre=/bin/false"}
        before = self.begin(machine, phone, image, "It cannot start.", UNTRIED | broken)
        assert self.end(machine, phone) == ("failed", "start", before["installed"])

    def test_survives_a_power_cut_in_an_update(self, machine, diner, phone, image):
        slow = {"systemd/carl.service": f"{SPOILER}ExecStartPre=/bin/sleep 80"}
        before = self.begin(machine, phone, image, "It starts slowly.", UNTRIED | slow)
        wait_for(lambda: "sleep 80" in machine.run("ps ax"), "the worst moment", every_s=10)
        machine.run("sync")
        machine.reset()
        diner.sees_carl_ready()
        phone.comes_home()
        phone.joins()
        wait_for(lambda: "192.168.7." in machine.run("ip address"), "Carl to rejoin the Wi-Fi")
        assert self.end(machine, phone) == ("interrupted", "start", before["installed"])
        assert phone.get("/page/disk")["free_bytes"], "the USB disk is back too"

    def test_installs_a_sound_update(self, machine, diner, phone, image):
        welcome = {"carl_kiosk/web/static/index.html": "<!-- New -->"}
        before = self.begin(machine, phone, image, "It is better.", welcome)
        assert self.end(machine, phone) == ("updated", "start", before["offer"])
        assert b"<!-- New -->" in phone.fetch("GET", "/")[1]
        diner.sees_carl_ready()


def test_is_given_away(machine, diner, phone, backup):
    phone.post("/page/reset?confirmed")
    diner.reads("capital of Australia")
    assert machine.run("systemctl show --value --property Result carl-reset") == "success"
    assert "192.168.7." not in machine.run("ip address")
    assert machine.run("find /etc/NetworkManager/system-connections /media/carl -mindepth 1") == ""
    assert not machine.run("grep -rl Biscuit /var/lib/carl --exclude-dir cache", check=False)


def test_a_new_card_takes_the_backup_over_the_hotspot_alone(machine, diner, phone, backup):
    file, owned, identity = backup
    machine.take_new_card(f"systemd.setenv={UNTIMED}")
    open_hotspot(machine, diner, phone)
    assert not set(machine.run(IDENTITY).splitlines()) & set(identity.splitlines())
    phone.post("/page/network/alone")
    phone.pairs_by(diner.scans("the code for pairing", "https://192.0.2.1"))

    assert belongings(phone) == {"settings": {}, "words": [], "history": []}
    phone.fetch("PUT", "/page/backup?confirmed", file)
    assert belongings(phone) == owned
