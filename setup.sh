#!/usr/bin/env bash
# Installs whatever Carl is missing, then runs it. Every step is skipped once it is done.
set -euo pipefail

ROOT=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")" && pwd)
# shellcheck source=setup/common.sh
source "$ROOT/setup/common.sh"
# shellcheck source=setup/appliance.sh
source "$ROOT/setup/appliance.sh"
# shellcheck source=setup/image.sh
source "$ROOT/setup/image.sh"

VENV=$ROOT/.venv
TEST_PACKAGES=(
    libasound2-plugins pulseaudio pulseaudio-utils sox xdotool xvfb
    chromium dbus-daemon duktape git postgresql shellcheck systemd xz-utils zbar-tools
)
VM_PACKAGES=("${BUILDER_PACKAGES[@]}" debootstrap qemu-system-x86 qemu-utils tesseract-ocr)

usage() {
    cat <<'END'
Usage: ./setup.sh COMMAND [ARGUMENTS]

  demo        play a short recorded dinner to Carl
  run         start Carl
  test        lint, type-check and test; with arguments, just pytest with those
    --appliance    build an image and boot it in a virtual machine (slow; needs root)
  install     make this machine start Carl at boot, or upgrade it (needs root)
    --unattended   ask nothing; a key comes from GEMINI_API_KEY in the environment
    --force        go on in spite of a desktop, or too little memory or disk
    --no-wikipedia do not download the encyclopedia that a first install brings
    --extras=NAMES add livekit, postgres or both, with a comma; upgrades keep them
    --source=ADDRESS[#BRANCH]  where the phone looks for updates, if not where git would
  uninstall   undo that, keeping the settings, the key and the data (needs root)
    --purge        remove those too
  image BASE.img.xz [OUTPUT.img.xz]
              turn a Raspberry Pi OS Lite image into one of Carl, in dist/ (needs root)
    --extras, --source  as for install
END
}

# prepare LOCK [PACKAGE...]: the system packages, and a virtual environment that matches the lock.
prepare() {
    local lock=$1
    shift
    # Two set-ups at once would trip over each other. The lock ends with this subshell.
    (
        if command -v flock >/dev/null && ! flock --nonblock 9; then
            say "Waiting for another set-up in this folder."
            flock 9
        fi
        install_packages "${RUN_PACKAGES[@]}" "$@"
        install_environment "$VENV" "$ROOT/$lock" --editable "$ROOT"
    ) 9<"$ROOT/setup.sh" >&2
}

# Even with a key: Carl falls back on them when the network, and so any download, has failed.
fetch_models() {
    local relevant=()
    while (($#)); do
        case $1 in
            -h | --help) return ;;
            --config) relevant+=("$1" "${2-}") ;;
            --config=* | --offline) relevant+=("$1") ;;
        esac
        shift
    done
    "$VENV/bin/carl" setup "${relevant[@]}"
}

run_tests() {
    cd "$ROOT"
    export PATH=$VENV/bin:$PATH ORT_DISABLE_TELEMETRY=1
    # The tests use the default models, whatever this checkout's config.ini says.
    carl setup --config /dev/null
    if (($# == 0)); then
        shellcheck --external-sources --check-sourced setup.sh setup/{carl,first-boot.sh,in-image.sh} .ci/run requirements/update.sh
        ruff check
        ruff format --check --quiet
        mypy
        # Many tests wait for speech in real time. Those of one file may share a browser or a server.
        set -- --numprocesses 2 --dist loadfile
    fi
    exec pytest "$@"
}

case ${1-} in
    demo | run)
        prepare requirements/run.txt
        fetch_models "${@:2}"
        exec "$VENV/bin/carl" "$@"
        ;;
    test)
        if [[ ${2-} == --appliance ]]; then
            prepare requirements/test.txt "${TEST_PACKAGES[@]}" "${VM_PACKAGES[@]}"
            run_tests -m appliance tests/appliance/vm "${@:3}"
        else
            prepare requirements/test.txt "${TEST_PACKAGES[@]}"
            run_tests "${@:2}"
        fi
        ;;
    # The units in systemd/ run the last two.
    install | uninstall | update | recover)
        case ${2-} in
            -h | --help) usage ;;
            *) "$1_appliance" "${@:2}" ;;
        esac
        ;;
    image)
        case ${2-} in
            -h | --help) usage ;;
            *) build_image "${@:2}" ;;
        esac
        ;;
    -h | --help | help) usage ;;
    "")
        usage >&2
        exit 2
        ;;
    *) refuse "There is no command '$1': use demo, run, test, install, uninstall or image." ;;
esac
