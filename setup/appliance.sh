# shellcheck shell=bash
# `install` and `uninstall`: the order of their steps, and what happens when one fails.

# shellcheck source=setup/layout.sh
source "$ROOT/setup/layout.sh"
# shellcheck source=setup/account.sh
source "$ROOT/setup/account.sh"
# shellcheck source=setup/preflight.sh
source "$ROOT/setup/preflight.sh"
# shellcheck source=setup/release.sh
source "$ROOT/setup/release.sh"
# shellcheck source=setup/system.sh
source "$ROOT/setup/system.sh"

APPLIANCE_PACKAGES=(dbus ntfs-3g polkitd systemd tzdata "${CONSOLE_PACKAGES[@]}")

install_appliance() {
    local option unattended=false force=false extras='' edition=${WIKIPEDIA-}
    for option; do
        case $option in
            --unattended) unattended=true ;;
            --force) force=true ;;
            --no-wikipedia) edition=none ;;
            --extras=*) extras=${option#*=} && check_extras "$extras" ;;
            *) refuse "install takes only --unattended, --force, --no-wikipedia and --extras=NAMES." ;;
        esac
    done
    take_charge install
    [[ -e $ROOT/pyproject.toml ]] || refuse "Run install from a checkout of Carl."
    preflight "$force"
    refuse_namesake
    choose_key "$unattended"

    OLD=$(current_release) NEW='' STOPPED=false SWAPPED=false
    trap abandon_install EXIT
    install_packages "${RUN_PACKAGES[@]}" "${APPLIANCE_PACKAGES[@]}"
    create_account
    create_settings
    keep_key
    mkdir -p "$RELEASES"
    remove_other_releases
    NEW=$(mktemp --directory "$RELEASES/$(date +%Y%m%d)-XXXX")
    build_release "$NEW" "${extras:-$(extras_of "$OLD")}"
    try_release
    take_over
    trap - EXIT

    tidy_up
    keep_log
    keep_spare_wifi
    if is_booted; then
        say "Carl is running, and starts at every boot. 'carl doctor' checks its parts."
    else
        say "Carl is installed, and starts when this system boots."
    fi
    fetch_wikipedia "$edition"
}

# fetch_wikipedia EDITION: last, with Carl already at work, as it may take hours and may fail.
# With no edition, Carl decides whether one is due, and which.
fetch_wikipedia() {
    local kind=first get=("$NEW/setup/carl" knowledge get ${1:+"$1"})
    if [[ -n $OLD ]]; then
        kind=upgrade
    elif ! is_booted; then
        kind=image
    fi
    [[ -z ${WIKIPEDIA_FOLDER-} ]] || get+=(--to "$WIKIPEDIA_FOLDER")
    # Ctrl-C then ends the download alone.
    trap : INT
    "${get[@]}" --installer "$kind" </dev/null ||
        say "Carl is installed without Wikipedia. The phone page offers it," \
            "and 'carl knowledge get ${1:-auto}${WIKIPEDIA_FOLDER:+ --to $WIKIPEDIA_FOLDER}' tries again."
}

try_release() {
    if [[ -n $OLD ]]; then
        # A 2 GB Pi has no room for the models twice, and tuning needs the processor to itself.
        STOPPED=true
        stop_carl
        begin_trial_cache
    fi
    # A subshell, so that only these steps see the trial's cache.
    (
        if [[ -n $OLD ]]; then export CARL_CACHE_DIR=$TRIAL_CACHE; fi
        fetch_knowledge "$NEW"
        prove_release "$NEW"
    )
}

take_over() {
    stop_blanking
    if [[ -n $OLD ]]; then
        cp "$CONFIG" "$NEW/config.before"
        swap_caches
        SWAPPED=true
    fi
    keep_whisper_size
    open_page
    switch_to "$NEW"
    connect "$NEW"
    starts_and_stays || fail "The new Carl did not start. 'journalctl -u carl' says why."
}

abandon_install() {
    set +e
    # A second Ctrl-C must not leave the way back half-walked.
    trap '' HUP INT PIPE TERM
    if [[ -z $OLD ]]; then
        say "The installation is not finished. Run this again to go on."
    else
        if $SWAPPED; then
            stop_carl
            swap_caches
            save "$CONFIG" 644 <"$NEW/config.before"
            switch_to "$OLD"
            connect "$OLD"
        fi
        if $STOPPED; then start_carl; fi
        say "The upgrade was not made. The Carl that was here is still in place."
    fi
    [[ -z $NEW ]] || tidy_up
}

tidy_up() {
    remove_other_releases
    as_carl rm -rf "$TRIAL_CACHE" "$CACHE.old"
}

uninstall_appliance() {
    [[ $* == "" || $* == --purge ]] || refuse "uninstall takes only --purge."
    take_charge uninstall
    if is_booted && [[ -d /media/carl/disk ]]; then systemctl start carl-disk@none.service || true; fi
    disconnect
    restore_blanking
    rm -rf "$PROGRAM"
    if [[ $* == --purge ]]; then
        # A disk that the owner has mounted in there is not Carl's to empty.
        rm -rf --one-file-system "$SETTINGS" "$STATE" "$UNIT_FOLDER"/carl{,-import}.service.d
        remove_account
        say "Carl is removed, with its settings, key and data."
    else
        say "Carl is removed. Its settings and key stay in $SETTINGS, and its data in $STATE;" \
            "'uninstall --purge' removes those too."
    fi
}

take_charge() {
    is_root || refuse "This needs root: sudo ./setup.sh $1"
    exec 9>"$LOCK"
    flock --nonblock 9 || refuse "Another install or uninstall is running."
    # Whatever the caller's habits, the service must be able to read its own program.
    umask 022
    PATH=$PATH:/usr/sbin:/sbin
    unset CARL_CONFIG CARL_STATE_DIR CARL_CACHE_DIR
}

# save PATH MODE: standard input becomes the file, whole or not at all.
save() {
    local draft
    mkdir -p "${1%/*}"
    draft=$(mktemp "$1.XXXXXX")
    cat >"$draft" || { rm "$draft" && fail "$1 could not be written."; }
    # The boot partition has no modes to set.
    chmod "$2" "$draft" 2>/dev/null || true
    sync "$draft"
    mv -T "$draft" "$1"
    sync "${1%/*}"
}

# Something that may work next time.
fail() {
    say "$@"
    exit 1
}
