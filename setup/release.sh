# shellcheck shell=bash
# A release is one copy of Carl with its own libraries. It is built and tried beside the one in
# use, which nothing touches until the link `current` moves.

current_release() { readlink --canonicalize-existing "$CURRENT" || true; }

# Extras are written as for --extras: names with commas between, or `none`.
check_extras() {
    local name='(livekit|postgres)'
    [[ $1 =~ ^(none|$name(,$name)*)$ ]] || refuse "--extras takes livekit, postgres, both with a comma, or none."
}

extras_of() {
    if [[ -n $1 && -f $1/extras ]]; then cat "$1/extras"; else echo none; fi
}

# With these, the appliance can be run, recovered and uninstalled once the checkout has gone.
copy_release() {
    cp -r --no-preserve=mode "$ROOT"/{CHANGELOG.md,setup.sh,setup,systemd,docs} "$1"
    chmod 755 "$1" "$1/setup.sh" "$1/setup/carl"
}

# build_release RELEASE EXTRAS OLD
build_release() {
    local release=$1 extras=$2 old=$3 name locks=("$ROOT"/requirements/{run,build}.txt)
    echo "$extras" >"$release/extras"
    for name in ${extras//,/ }; do
        [[ $name == none ]] || locks+=("$ROOT/requirements/$name.txt")
    done
    cat "${locks[@]}" >"$release/requirements.txt"
    # From a terminal they are installed afresh, since that is how a damaged one is mended.
    if is_update && cmp --silent {"$old","$release"}/requirements.txt; then
        share_libraries "$old/venv" "$release/venv"
    fi
    install_environment "$release/venv" "$release/requirements.txt" --no-build-isolation "$ROOT"
}

# share_libraries FROM TO: pip then has nothing to download. It replaces files and never alters one.
share_libraries() {
    make_environment "$2"
    rm -rf "${2:?}/lib"
    cp --archive --link "$1/lib" "$2"
}

# Root keeps out of the service's folder, where a link could lead it anywhere.
as_carl() { (cd / && setpriv --reuid carl --regid carl --clear-groups "$@"); }

# fetch_knowledge RELEASE: the models and the starter knowledge.
fetch_knowledge() {
    local tune=()
    # A chroot's speed is not that of the machine that will boot it.
    if is_booted; then tune=(--tune); fi
    "$1/setup/carl" setup "${tune[@]}" </dev/null ||
        fail "The models and the starter knowledge could not be set up."
}

# A library that is wrong for this processor may die only when it runs, so each must do some work.
prove_release() {
    local answer
    say "Trying the new Carl."
    ORT_DISABLE_TELEMETRY=1 "$1/venv/bin/python" -I "$1/setup/prove.py" >/dev/null ||
        fail "The new Carl's libraries do not run here."
    # No table settles this one, so it goes through the starter knowledge and both text models.
    answer=$(env CARL_ENGINES_{HEAR,SPOT,CHECK}=local CARL_CARL_CAUTION=eager CARL_LOG_LEVEL=warning \
        "$1/setup/carl" ask --offline "Who discovered penicillin?" </dev/null) || answer=''
    [[ -n $answer ]] || fail "The new Carl could not answer a simple question."
    say "It says: ${answer%%$'\n'*}"
}

remove_other_releases() {
    local release
    for release in "$RELEASES"/*; do
        [[ $release -ef $CURRENT ]] || rm -rf "$release"
    done
}
