# shellcheck shell=bash
# `install` and `uninstall`: the order of their steps, and what happens when one fails.

# shellcheck source=setup/layout.sh
source "$ROOT/setup/layout.sh"
# shellcheck source=setup/account.sh
source "$ROOT/setup/account.sh"
# shellcheck source=setup/origin.sh
source "$ROOT/setup/origin.sh"
# shellcheck source=setup/preflight.sh
source "$ROOT/setup/preflight.sh"
# shellcheck source=setup/release.sh
source "$ROOT/setup/release.sh"
# shellcheck source=setup/system.sh
source "$ROOT/setup/system.sh"
# shellcheck source=setup/trial.sh
source "$ROOT/setup/trial.sh"
# shellcheck source=setup/update.sh
source "$ROOT/setup/update.sh"

APPLIANCE_PACKAGES=(dbus dnsmasq-base iw ntfs-3g polkitd systemd tzdata "${CONSOLE_PACKAGES[@]}")

install_appliance() {
    local option unattended=false force=false extras='' source='' edition=${WIKIPEDIA-}
    for option; do
        case $option in
            --unattended) unattended=true ;;
            --force) force=true ;;
            --no-wikipedia) edition=none ;;
            --extras=*) extras=${option#*=} && check_extras "$extras" ;;
            --source=*) source=${option#*=} && check_source "$source" ;;
            *) refuse "install takes only --unattended, --force, --no-wikipedia, --extras and --source." ;;
        esac
    done
    take_charge install
    [[ -e $ROOT/pyproject.toml ]] || refuse "Run install from a checkout of Carl."
    preflight "$force"
    refuse_namesake
    choose_key "$unattended"

    end_trial
    OLD=$(current_release) NEW=''
    trap abandon_install EXIT
    mkdir -p "$RELEASES"
    remove_other_releases
    NEW=$(mktemp --directory "$RELEASES/$(date +%Y%m%d)-XXXX")
    copy_release "$NEW"
    if [[ -n $OLD ]]; then begin_trial "$NEW"; fi

    # The old Carl goes on working meanwhile. git is for the phone's update.
    install_packages "${RUN_PACKAGES[@]}" "${APPLIANCE_PACKAGES[@]}" git
    create_account
    create_settings
    keep_key
    describe_origin "$source" >"$NEW/$ORIGIN"
    step libraries
    build_release "$NEW" "${extras:-$(extras_of "$OLD")}" "$OLD"
    take_over
    trap - EXIT

    pass_trial
    end_trial
    # What was found for the old release says nothing of this one.
    is_update || rm -rf "$UPDATES"
    keep_log
    keep_spare_wifi
    if is_booted; then
        say "Carl is running, and starts at every boot. 'carl doctor' checks its parts."
    else
        say "Carl is installed, and starts when this system boots."
    fi
    is_update || fetch_wikipedia "$edition"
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

take_over() {
    local was_ready=false
    step data
    if [[ -n $OLD ]]; then
        if is_ready; then was_ready=true; fi
        if is_update; then announce "Carl is updating. This takes several minutes."; fi
        # A 2 GB Pi has no room for the models twice, and tuning needs the processor to itself.
        stop_carl
        keep_way_back "$OLD"
    fi
    step models
    fetch_knowledge "$NEW"
    step start
    prove_release "$NEW"
    stop_blanking
    keep_whisper_size
    open_page
    point "$CURRENT" "$NEW"
    connect "$NEW"
    starts_and_stays "$was_ready" || fail "The new Carl did not start. 'journalctl -u carl' says why."
}

abandon_install() {
    # A second Ctrl-C must not leave the way back half-walked.
    trap '' HUP INT PIPE TERM
    if [[ -z $OLD ]]; then
        remove_other_releases
        say "The installation is not finished. Run this again to go on."
    else
        end_trial
        resume_carl
        say "The upgrade was not made. The Carl that was here is still in place."
    fi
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
        rm -rf --one-file-system "$SETTINGS" "$STATE" "$UNIT_FOLDER"/carl{,-import,-update,-update-check}.service.d
        remove_account
        say "Carl is removed, with its settings, key and data."
    else
        say "Carl is removed. Its settings and key stay in $SETTINGS, and its data in $STATE;" \
            "'uninstall --purge' removes those too."
    fi
}

# take_charge COMMAND [--wait]
take_charge() {
    is_root || refuse "This needs root: sudo ./setup.sh $1"
    exec 9>"$LOCK"
    if [[ ${2-} == --wait ]]; then flock 9; fi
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
    # Hidden, so that one left by a power cut is never taken for a unit or a setting.
    draft=$(mktemp "${1%/*}/.${1##*/}.XXXXXX")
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
