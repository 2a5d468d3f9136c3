"""The real installer and the real `carl knowledge`, against a loopback Kiwix."""

import shutil

import pytest

from carl_kiosk.knowledge.library import changes
from carl_kiosk.knowledge.library.catalogue import Catalogue
from tests.rigs.installer import Box
from tests.rigs.kiwix import NAME, publish, serving, small_wikipedia
from tests.rigs.web import Reply, Site

pytestmark = pytest.mark.skipif(not shutil.which("flock"), reason="the appliance is Linux only")

STATE = "var/lib/carl"


@pytest.fixture(scope="module")
def zim(tmp_path_factory):
    return small_wikipedia(tmp_path_factory.mktemp("kiwix"))


@pytest.fixture
def box(tmp_path):
    if shutil.disk_usage(tmp_path).free < 4e9:
        pytest.skip("the installer would find no room on this disk")
    return Box(tmp_path)


@pytest.fixture
def kiwix(zim):
    with Site() as site:
        publish(site, zim.read_bytes(), others={"wikipedia_en_all_nopic_2026-06.zim": 52 * 10**9})
        yield site


def install(box, kiwix, *options, **environment):
    """What it said. Afterwards `kiwix.requests` holds this install's alone."""
    kiwix.requests.clear()
    done = box.run("install", *options, **{"KIWIX": kiwix.url, "BOOTED": "1"} | environment)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def titles(box):
    return [entry.title for entry in Catalogue(box / STATE).entries()]


def test_a_first_install_brings_wikipedia_and_no_later_one_does(box, kiwix):
    install(box, kiwix, "--unattended")
    assert titles(box) == ["Best of Wikipedia"]

    changes.remove(box / STATE, [NAME])
    install(box, kiwix)
    assert kiwix.requests == []
    box.run("uninstall")
    install(box, kiwix)
    assert (kiwix.requests, titles(box)) == ([], [])


def test_a_broken_download_fails_no_install_and_the_next_carries_on(box, kiwix, zim):
    data = zim.read_bytes()
    kiwix.pages |= {"/near": Reply(data, cut_at=200_000), "/far": Reply(status=503)}
    said = install(box, kiwix)
    assert "The download stopped" in said
    assert "installed without Wikipedia" in said
    assert (box / "opt/carl/current/setup.sh").is_file()

    kiwix.pages["/near"] = serving(data)
    install(box, kiwix)
    assert kiwix.requests[-1].headers["range"].startswith(f"bytes={200_000 - 65_536}-")
    assert titles(box) == ["Best of Wikipedia"]


def test_a_download_is_not_taken_up_again_once_the_owner_has_had_another(box, kiwix, zim):
    kiwix.pages["/entries"] = Reply(status=503)
    assert "503" in install(box, kiwix)
    changes.add(box / STATE, [zim])
    changes.remove(box / STATE, [NAME])
    install(box, kiwix)
    assert kiwix.requests == []


@pytest.mark.parametrize(
    ("options", "environment", "config"),
    [
        (["--no-wikipedia"], {}, ""),
        ([], {"WIKIPEDIA": "none"}, ""),
        ([], {}, "[kiwix]\nwanted=off"),
    ],
)
def test_it_can_be_told_not_to(box, kiwix, options, environment, config):
    box.write("etc/carl/config.ini", config)
    assert "Wikipedia" not in install(box, kiwix, *options, **environment)
    assert kiwix.requests == []


def test_an_upgrade_of_an_older_carl_fetches_only_what_is_named(box, kiwix):
    box.install()
    install(box, kiwix)
    assert kiwix.requests == []
    install(box, kiwix, WIKIPEDIA="auto")
    assert titles(box) == ["Best of Wikipedia"]


def test_an_image_gets_the_smallest_since_its_card_is_unknown(box, kiwix, zim):
    publish(kiwix, zim.read_bytes())
    install(box, kiwix, BOOTED="")
    assert titles(box) == ["Best of Wikipedia"]
