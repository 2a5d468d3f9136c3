# shellcheck shell=bash
# The phone's two buttons, as root: looking for a newer Carl, and installing the one that was found.
# Neither takes anything from the page. carl_kiosk/appliance/update.py reads what they leave.

OFFER=$UPDATES/offer
FOUND=$UPDATES/found
ATTEMPT=$UPDATES/attempt

update_appliance() {
    [[ $* == check || $* == install ]] || refuse "update takes check or install."
    is_root || refuse "This needs root: sudo $CURRENT/setup.sh update $1"
    [[ -e $CURRENT/$ORIGIN ]] || refuse "No Carl that knows its source is installed."
    umask 022
    mkdir -p "$UPDATES"
    exec 8<"$UPDATES"
    flock --nonblock 8 || refuse "Another update is running."
    "update_$1"
}

update_check() {
    local tip version date
    export GIT_DIR=$UPDATES/source.git
    # The verdict goes first and comes back last, so half an offer is never shown or installed.
    rm -f "$FOUND" "$ATTEMPT"
    sync "$UPDATES"
    # Afresh each time, as git does not survive every power cut.
    rm -rf "$OFFER" "$GIT_DIR"
    RESULT=unreachable
    trap conclude_check EXIT

    git init --quiet --bare
    tip=$(fetch_source "$(installed source)" "$(installed branch)")
    RESULT=unusable
    version=$(git show "$tip:pyproject.toml" | version_in)
    date=$(git show --no-patch --format=%ct "$tip")
    if is_newer "$tip" "$version" "$date"; then
        # Any other installer would not keep the way back, or the source.
        git cat-file -e "$tip:setup/update.sh"
        mkdir "$OFFER"
        git archive "$tip" | tar --extract --no-same-owner --no-same-permissions --directory "$OFFER"
        { grep -vE '^(version|commit|date)=' "$CURRENT/$ORIGIN" &&
            printf '%s\n' "version=$version" "commit=$tip" "date=$date"; } | save "$OFFER/$ORIGIN" 644
        RESULT=newer
    else
        RESULT=current
    fi
}

conclude_check() {
    rm -rf "$GIT_DIR"
    sync --file-system "$UPDATES"
    printf '%s\n' format=1 "result=$RESULT" "date=$(date +%s)" | save "$FOUND" 644
}

# fetch_source SOURCE BRANCH: prints the commit.
fetch_source() {
    export GIT_TERMINAL_PROMPT=0 GIT_ALLOW_PROTOCOL=file:git:http:https:ssh
    export GIT_HTTP_LOW_SPEED_LIMIT=1000 GIT_HTTP_LOW_SPEED_TIME=60
    local fetch=(git fetch --quiet --no-tags)
    if [[ $1 == /* ]]; then
        # Anyone might make a new folder where the checkout once was.
        [[ $(stat --dereference --format %u "$1") =~ ^(0|$(installed owner))$ ]] ||
            fail "$1 is gone, or has another owner than when Carl was installed."
        if [[ ! -e $1/.git && ! -e $1/HEAD ]]; then
            commit_folder "$1"
            return
        fi
        fetch+=(--upload-pack "git -c safe.directory='*' upload-pack")
    fi
    "${fetch[@]}" -- "$1" "$2" && git rev-parse --verify 'FETCH_HEAD^{commit}'
}

# A plain folder has no history and no date, so only a higher version makes it newer.
commit_folder() {
    git -C "$1" --work-tree . add --all &&
        printf 'tree %s\nauthor - <> 0 +0000\ncommitter - <> 0 +0000\n\n' "$(git write-tree)" |
        git hash-object -w -t commit --stdin
}

# is_newer COMMIT VERSION DATE
is_newer() {
    [[ $1 != "$(installed commit)" ]] || return 1
    if git merge-base --is-ancestor "$(installed commit)" "$1" 2>/dev/null; then return 0; fi
    if [[ $2 == "$(installed version)" ]]; then
        (($3 > $(installed date)))
    else
        printf '%s\n' "$(installed version)" "$2" | sort --version-sort --check=quiet
    fi
}

# The source is not asked again: this installs the very files whose changes the owner saw.
update_install() {
    [[ $(field "$FOUND" result) == newer && -d $OFFER ]] || refuse "No newer Carl has been found."
    printf '%s\n' format=1 "commit=$(field "$OFFER/$ORIGIN" commit)" step=space | save "$ATTEMPT" 644
    trap 'echo ended=yes >>"$ATTEMPT"; sync "$ATTEMPT"; announce ""' EXIT
    [[ -z $(doubt_disk) ]] || fail "$(doubt_disk)"
    echo step=packages >>"$ATTEMPT"
    # Whatever else the installer doubts, the owner has overruled once already.
    bash "$OFFER/setup.sh" install --unattended --force 8<&-
    rm -rf "$FOUND" "$OFFER"
}

# Only an offer has its origin with it. A checkout has none until it is installed.
is_update() { [[ -e $ROOT/$ORIGIN ]]; }

# step NAME: for the phone.
step() {
    if is_update; then echo "step=$1" >>"$ATTEMPT"; fi
}
