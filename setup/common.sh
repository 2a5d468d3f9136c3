# shellcheck shell=bash
# The steps of a set-up: system packages and a Python environment. Each resumes if interrupted.

# shellcheck disable=SC2034  # Used by the scripts that source this one.
RUN_PACKAGES=(
    ca-certificates python3 python3-venv
    # PyAudio has no wheels for Linux, so it is compiled.
    gcc libc6-dev portaudio19-dev python3-dev
    fonts-inter fonts-noto-cjk fonts-noto-core wordnet-base
    # The voice: aplay, and the phonemes.
    alsa-utils espeak-ng
)
# SDL loads these to draw without a desktop. Without libgl1 it draws black, and reports no error.
CONSOLE_PACKAGES=(libdrm2 libegl1 libgbm1 libgl1 libgl1-mesa-dri libgles2)

say() { printf 'setup: %s\n' "$*" >&2; }

# The user's mistake, or a machine that will not do.
refuse() {
    say "$@"
    exit 2
}

is_root() { ((EUID == 0)); }

as_root() {
    if is_root; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        refuse "This step needs root, and there is no sudo. As root, run: $*"
    fi
}

is_debian() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# The system, not the board: this holds in a chroot, and plain Debian lacks the Pi's packages.
is_raspberry_pi_os() { [[ -e /etc/rpi-issue ]]; }

is_installed() { [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>&1) == installed ]]; }

has_unfinished_packages() { [[ -n $(dpkg --audit) || -n $(ls /var/lib/dpkg/updates) ]]; }

install_packages() {
    local package missing=() wanted=("$@")
    if ! is_debian; then
        NOT_INSTALLED="This is not Debian, so install these yourself (Debian's names): $*"
        return
    fi
    # A Pi's button needs lgpio, which has no wheel for Python 3.13.
    if is_raspberry_pi_os; then wanted+=(python3-lgpio "${CONSOLE_PACKAGES[@]}"); fi
    for package in "${wanted[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "Installing system packages: ${missing[*]}"
    local quietly=(env DEBIAN_FRONTEND=noninteractive)
    # An interrupted apt leaves work that it refuses to finish by itself.
    if has_unfinished_packages; then
        as_root "${quietly[@]}" dpkg --configure --pending || true
    fi
    as_root apt-get update || say "Some package lists could not be fetched; trying all the same."
    # In an upgrade, the OLD release may need whatever is installed.
    as_root "${quietly[@]}" apt-get install --yes --fix-broken --no-install-recommends ${OLD:+--no-remove} \
        -o DPkg::Lock::Timeout=300 "${missing[@]}"
    # After Ctrl-C, apt may stop half-way and still report success.
    for package in "${missing[@]}"; do
        is_installed "$package" || refuse "$package is not installed yet. Run this again to go on."
    done
}

find_python() {
    local python fit='import sys; sys.exit(sys.version_info < (3, 11) or sys.maxsize < 2**32)'
    # The system's own comes first: its headers and its lgpio are the ones that apt installed.
    for python in /usr/bin/python3 python3.13 python3.12 python3.11 python3; do
        if "$python" -c "$fit" 2>/dev/null; then
            command -v "$python"
            return
        fi
    done
    refuse "Carl needs a 64-bit Python 3.11 or newer. ${NOT_INSTALLED-}"
}

make_environment() {
    local venv=$1 python
    python=$(find_python)
    if [[ $(cat "$venv/.made" 2>/dev/null) != "$venv $("$python" --version)" ]]; then
        say "Making a Python environment in $venv."
        "$python" -m venv --clear "$venv"
        echo "$venv $("$python" --version)" >"$venv/.made"
    fi
}

# install_environment VENV LOCK PIP_ARGUMENT...: the locked libraries, then Carl itself.
install_environment() {
    local venv=$1 lock=$2 python stamp
    shift 2
    python=$(find_python)
    # The stamp is written last, and names all that would outdate it.
    stamp=$venv/.installed-$({
        "$python" --version
        echo "$venv"
        cat "$lock" "$ROOT/pyproject.toml"
    } | cksum | cut -d ' ' -f 1)
    [[ ! -e $stamp ]] || return 0

    [[ -z ${NOT_INSTALLED-} ]] || say "$NOT_INSTALLED"
    make_environment "$venv"
    share_lgpio "$venv"

    local pip=("$venv/bin/python" -m pip install --disable-pip-version-check) redo=()
    # pip may take a half-written library for a whole one.
    [[ ! -e $venv/.installing ]] || redo=(--force-reinstall)
    touch "$venv/.installing"
    say "Installing Python libraries. The first time, this takes a few minutes."
    "${pip[@]}" "${redo[@]}" --no-deps --requirement "$lock" ||
        refuse "The Python libraries could not be installed. ${NOT_INSTALLED:-Check the network and run this again.}"
    "${pip[@]}" --quiet --no-deps "$@"
    rm "$venv/.installing"
    touch "$stamp"
}

# Only lgpio comes from the system, so that no other library there can shadow a locked one.
share_lgpio() {
    local file site
    site=$("$1/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    for file in /usr/lib/python3/dist-packages/{lgpio.py,_lgpio*.so}; do
        if [[ -e $file ]]; then ln -sf "$file" "$site/"; fi
    done
}
