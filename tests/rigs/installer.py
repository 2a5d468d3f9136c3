"""The real installer, on a pretend system in a folder.

Files, links and the order of the steps are real. apt, pip, the user database, systemd and Carl
itself are stand-ins, which note their calls and fail on request. Only when a test gives KIWIX, the
address of its loopback catalogue, is `carl knowledge` the real one.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]

_STAND_INS = r"""
note() {
    echo "$*" >>"$BOX/calls"
    [[ -z ${CUT_IN-} || $* != "$CUT_IN"* ]] || cut_power
    [[ -z ${FAIL-} || $* != "$FAIL"* ]]
}
is_root() { [[ -z ${UNPRIVILEGED-} ]]; }
is_debian() { :; }
is_booted() { [[ -n ${BOOTED-} ]]; }
getconf() { echo "${BITS-64}"; }
memory_mb() { echo "${MEMORY_MB-1850}"; }
free_mb() { echo "${FREE_MB-9000}"; }
getent() { [[ -n ${CARL_HOME-} ]] && echo "carl:x:1000:1000::$CARL_HOME:/bin/bash"; }
create_account() { mkdir -p "$STATE"; }
remove_account() { note remove_account; }
# The power is cut just before the CUT_AT-th change to the card, or as the call CUT_IN is made.
cut_power() { kill -KILL 0; }
change() {
    [[ -n ${CUT_AT-} ]] || return 0
    echo "$*" >>"$BOX/changes"
    local changes && mapfile changes <"$BOX/changes"
    ((${#changes[@]} != CUT_AT)) || cut_power
}
mv() { change mv "$@"; command mv "$@"; }
rm() { change rm "$@"; command rm "$@"; }
as_carl() { change "$@"; command "$@"; }
has_unfinished_packages() { [[ -n ${UNFINISHED-} ]]; }
systemd-run() { note systemd-run "$@"; }
make_environment() { mkdir -p "$1/lib"; }
sync() { :; }
sleep() { :; }
install_packages() { note apt "key=${GEMINI_API_KEY-}"; }
install_environment() {
    note pip
    mkdir -p "$1"/{bin,lib}
    [[ -e $1/lib/library ]] || { note download && echo library >"$1/lib/library"; }
    ln -s /bin/true "$1/bin/python"
    cp "$2" "$1/libraries"
}
systemctl() {
    case $* in
        get-default) echo "${TARGET-graphical.target}" ;;
        *is-active\ display-manager*) return 1 ;;
        *StatusText*) echo "${STATUS-Ready}" ;;
        restart*) eval "${NEW_CARL-}"; note systemctl "$@" ;;
        show*) [[ -z ${CRASHING-} ]] || wc -l <"$BOX/calls"; note systemctl show ;;
        *) note systemctl "$@" ;;
    esac
}
"""

# Like Carl, it replaces a large file and rewrites a small one in place.
_CARL = r"""#!/bin/bash
echo "carl $*" >>"$BOX/calls"
if [[ $1 == knowledge && -n ${KIWIX-} ]]; then
    export CARL_KIWIX_CATALOGUE_URL=$KIWIX CARL_CONFIG=$BOX/etc/carl/config.ini
    CARL_STATE_DIR=$BOX/var/lib/carl exec "$PYTHON" -m carl_kiosk "$@"
fi
cache=${CARL_CACHE_DIR-$BOX/var/lib/carl/cache}
if [[ $1 == setup ]]; then
    mkdir -p "$cache"
    echo "${EDITION-1}" >"$cache/stamp"
    truncate --size "${EDITION-1}M" "$cache/draft" && mv "$cache/draft" "$cache/model"
fi
[[ ${INTERRUPT-} != "$1" ]] || kill -TERM "$INSTALLER"
[[ -n ${SILENT-} ]] || echo "An answer."
[[ ${FAIL-} != "carl $1" ]]
"""

_VOLATILE = "[Journal]\nStorage=volatile\n"
#: As `netplan generate` writes them.
_GENERATED = {
    "eth0": "[connection]\nid=netplan-eth0\ntype=ethernet\n",
    "wlan0-Our%20home": (
        "[connection]\nid=netplan-wlan0-Our home\ntype=wifi\n"
        "uuid=1cdb3920-82f6-3a30-a05d-51bf770adb39\n\n[ipv4]\nmethod=auto\n\n"
        "[wifi]\nssid=Our home\nmode=infrastructure\n\n"
        "[wifi-security]\nkey-mgmt=wpa-psk\npsk=open sesame\n"
    ),
}


class Box:
    def __init__(self, folder: Path) -> None:
        self.root = folder
        self._checkout = folder / "checkout"
        for name in ("requirements", "setup", "systemd"):
            shutil.copytree(CHECKOUT / name, self._checkout / name)
        for name in ("CHANGELOG.md", "setup.sh", "config.ini", "pyproject.toml"):
            shutil.copy(CHECKOUT / name, self._checkout)
        for name in ("checkout/docs", "run", "usr/local/bin", "etc/systemd/system"):
            (folder / name).mkdir(parents=True)
        self.write("checkout/docs/care.md", "git keeps no empty folder.")

        layout = self._checkout / "setup/layout.sh"
        layout.write_text(layout.read_text().replace("=/", "=$BOX/"))
        # The tests may run as root, and uninstall removes these places.
        assert not re.search(r"""=["']?/""", layout.read_text())
        with (self._checkout / "setup/appliance.sh").open("a") as steps:
            steps.write(f"{_STAND_INS}\nexport INSTALLER=$$\n")
        (self._checkout / "setup/carl").write_text(_CARL)

    def __truediv__(self, path: str) -> Path:
        return self.root / path

    def run(
        self,
        *arguments: str,
        of: str = "checkout",
        stdin: int = subprocess.DEVNULL,
        **environment: str,
    ) -> subprocess.CompletedProcess[str]:
        (self / "calls").write_text("")
        own = {"BOX": str(self.root), "PYTHON": sys.executable, "PYTHONPATH": str(CHECKOUT)}
        return subprocess.run(
            ["bash", self / of / "setup.sh", *arguments],
            env={"PATH": os.environ["PATH"], **own, **environment},
            stdin=stdin,
            capture_output=True,
            text=True,
            timeout=60,
            # A power cut kills the whole group.
            start_new_session=True,
        )

    def install(self, *options: str, **environment: str) -> None:
        done = self.run("install", *options, **environment)
        assert done.returncode == 0, done.stderr

    def start(self, unit: str, **environment: str) -> subprocess.CompletedProcess[str] | None:
        """Run an installed unit's setup.sh, as systemd would. None if its condition is not met."""
        text = (self / "etc/systemd/system" / unit).read_text()
        if not all((self / path).exists() for path in re.findall("PathExists=/(.*)", text)):
            return None
        ((folder, arguments),) = re.findall(r"ExecStart=/(\S+)/setup.sh (.*)", text)
        return self.run(*arguments.split(), of=folder, BOOTED="1", **environment)

    def git(self, *arguments: str) -> str:
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        command = ["git", *author, "-C", self._checkout, *arguments]
        return subprocess.check_output(command, env={"PATH": os.environ["PATH"]}, text=True).strip()

    def publish(self, version: str, changes: str = "") -> str:
        """Commit the checkout as this version, and give the commit."""
        project = self._checkout / "pyproject.toml"
        project.write_text(
            re.sub("(?m)^version = .*", f'version = "{version}"', project.read_text())
        )
        with (self._checkout / "CHANGELOG.md").open("a") as changelog:
            changelog.write(changes)
        self.git("init", "--quiet")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", version)
        return self.git("rev-parse", "HEAD")

    def calls(self) -> list[str]:
        return (self / "calls").read_text().splitlines()

    def write(self, path: str, text: str) -> Path:
        (self / path).parent.mkdir(parents=True, exist_ok=True)
        (self / path).write_text(text)
        return self / path

    def as_trixie(self) -> None:
        """Raspberry Pi OS, with the log in memory and the networks from Imager in netplan."""
        self.write("usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf", _VOLATILE)
        for name, text in _GENERATED.items():
            self.write(f"run/NetworkManager/system-connections/netplan-{name}.nmconnection", text)

    def contents(self) -> dict[str, bytes | Path]:
        """Every file and link of the system, by name."""
        return {
            str(path.relative_to(self.root)): (
                path.readlink() if path.is_symlink() else path.read_bytes()
            )
            for top in ("boot", "etc", "opt", "usr", "var")
            for path in (self / top).rglob("*")
            if path.is_symlink() or path.is_file()
        }
