# shellcheck shell=bash
# An upgrade is a trial that can be undone. Two links on the card say how far it has come:
#
#   no link            The release in `current` stands.
#   trial              A new release is being built. The old one and its data are untouched.
#   trial/previous     The data has a whole copy, so anything may be changed. Removing this link is
#                      what keeps the new release.
#
# Each link is made or removed in one step, after all before it has reached the card. `end_trial`
# reads nothing but the links, and can itself be cut off and run again. It runs when the installer
# ends, when it is killed, and before Carl starts at a boot.

# begin_trial NEW
begin_trial() {
    # A release from before this unit has none.
    save "$UNIT_FOLDER/$RECOVERY" 644 <"$1/systemd/$RECOVERY"
    systemctl --quiet enable "$RECOVERY"
    point "$TRIAL" "$1"
    # It waits for the lock. Or a killed installer's trial would be undone at a boot months later.
    in_background "$1/setup.sh" recover
}

# keep_way_back OLD: Carl must be stopped.
keep_way_back() {
    as_carl rm -rf "$DATA_BEFORE"
    as_carl mkdir -m 700 "$DATA_BEFORE"
    # Carl replaces these large files and never alters them, so a hard link is as good as a copy.
    local shared=(-size +1024k '(' -path './cache/*' -o -name '*.zim*' -o -name 'volume-*.sqlite' ')')
    local copy=(cp --archive --parents --target-directory "$DATA_BEFORE")
    find_data -type f "${shared[@]}" -exec "${copy[@]}" --link {} + -o \
        '(' ! -type d -o -empty ')' -exec "${copy[@]}" {} +
    cp "$CONFIG" "$TRIAL/config.before"
    point "$TRIAL/previous" "$1"
}

# A disk that is mounted in the state folder, and what Carl cannot read, are left alone.
find_data() {
    as_carl env --chdir "$STATE" find . -xdev -mindepth 1 \
        '(' -name "${DATA_BEFORE##*/}" -o ! -readable ')' -prune -o "$@"
}

pass_trial() {
    [[ ! -L $TRIAL ]] || unlink_surely "$TRIAL/previous"
}

end_trial() {
    [[ -L $TRIAL ]] || return 0
    if [[ -L $TRIAL/previous ]]; then
        stop_carl
        go_back "$(readlink -f "$TRIAL/previous")"
        unlink_surely "$TRIAL/previous"
    fi
    as_carl rm -rf "$DATA_BEFORE"
    unlink_surely "$TRIAL"
    remove_other_releases
}

# go_back OLD: the copy is only read, so this can be done any number of times.
go_back() {
    point "$CURRENT" "$1"
    connect "$1"
    save "$CONFIG" 644 <"$TRIAL/config.before"
    # `carl reset` wipes the copy too.
    as_carl test -d "$DATA_BEFORE" || return 0
    # Whatever the new Carl made goes too. What cannot go, such as a mount point, does no harm.
    find_data ! -type d -exec rm -f {} + || true
    find_data -type d -empty -exec rmdir --parents {} + 2>/dev/null || true
    as_carl cp --recursive --no-dereference --link --force --no-target-directory "$DATA_BEFORE" "$STATE"
}

# recover [--boot]: for an installer that could not end its own trial.
recover_appliance() {
    take_charge recover --wait
    trap resume_carl EXIT
    [[ -L $TRIAL ]] || return 0
    say "An upgrade was cut off. Seeing to it that a whole Carl is in place."
    # At a boot Carl's start is waiting for this, and an order to stop would cancel it.
    if [[ $* == --boot ]]; then stop_carl() { :; }; fi
    end_trial
    # Beside Carl, which needs none of the new packages: their scripts may wait for other services.
    if has_unfinished_packages; then
        in_background env DEBIAN_FRONTEND=noninteractive dpkg --configure --pending
    fi
}

flush() { sync --file-system "$PROGRAM" "$STATE" "$SETTINGS" "$UNIT_FOLDER"; }

# point LINK RELEASE
point() {
    flush
    ln -sfn --relative "$2" "$1.new"
    mv -T "$1.new" "$1"
    flush
}

unlink_surely() {
    flush
    rm "$1"
    flush
}
