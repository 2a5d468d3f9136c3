# shellcheck shell=bash
# A release's record of which Carl it is, and of where to look for a newer one.

ORIGIN=.origin

# field FILE NAME: of a record, whose lines are NAME=VALUE.
field() { sed -n "s/^$2=//p" "$1" 2>/dev/null | tail -n 1; }

installed() { field "$CURRENT/$ORIGIN" "$1"; }

version_in() { sed -nE 's/^version = "([0-9][0-9A-Za-z.+-]*)".*/\1/p' | grep -m 1 .; }

# check_source ADDRESS[#BRANCH]
check_source() {
    local host='([[:alnum:]._-]+|\[[[:xdigit:]:]+\])'
    local url="(git|https?|ssh)://([^/?#]*@)?$host(:[0-9]+)?/" scp="([[:alnum:]._-]+@)?$host:([^:/]|/[^/])"
    [[ $1 =~ ^(/|file:///|$url|$scp) && $1 != *[[:cntrl:]]* ]] ||
        refuse "--source takes a git address or an absolute path, and then perhaps #BRANCH."
}

# Root is running this checkout's code already, so it may as well trust its git settings.
checkout() { [[ -e $ROOT/.git ]] && git -c safe.directory='*' -C "$ROOT" "$@" 2>/dev/null; }

# Prints ADDRESS#BRANCH. With no branch, the source's default one is meant.
checkout_source() {
    local branch remote address
    branch=$(checkout branch --show-current) || true
    remote=$(checkout config "branch.$branch.remote") || remote=origin
    if address=$(checkout config "remote.$remote.url"); then
        branch=$(checkout config "branch.$branch.merge") || branch=''
        [[ $address == /* || $address == *:* ]] || address=$(realpath -m "$ROOT/$address")
    else
        address=$ROOT
    fi
    echo "$(without_credentials "$address")#${branch#refs/heads/}"
}

# A password or a token may stand before the host, or in a query. SSH needs its user's name.
without_credentials() {
    sed -E '\|^[[:alpha:]+]+://|!b; s|\?.*||; s|^(ssh://[^:@/]*):[^/]*@|\1@|; /^ssh:/!s|://[^/]*@|://|
        s|^file://||' <<<"$1"
}

# describe_origin [ADDRESS[#BRANCH]]
describe_origin() {
    if is_update; then
        cat "$ROOT/$ORIGIN"
        return
    fi
    local source=${1:-$(checkout_source)} branch=''
    if [[ $source == *#* ]]; then branch=${source##*#}; fi
    source=$(without_credentials "${source%#*}")
    printf '%s\n' format=1 "source=$source" "branch=${branch:-HEAD}" \
        "owner=$(stat --dereference --format %u -- "$source" 2>/dev/null || echo 0)" \
        "version=$(version_in <"$ROOT/pyproject.toml")" \
        "commit=$(checkout rev-parse --verify --quiet HEAD)" \
        "date=$(checkout show --no-patch --format=%ct HEAD || date +%s)"
}
