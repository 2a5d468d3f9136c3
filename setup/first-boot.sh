#!/bin/bash
# What an image leaves to the Pi. Each step may be repeated, as the power may go at any point.
set -uo pipefail

# shellcheck source=setup/layout.sh
source "${BASH_SOURCE[0]%/*}/layout.sh"

# Raspberry Pi OS may have done some of this already.
fill_card() {
    local partition card
    partition=$(findmnt --noheadings --output SOURCE /)
    card=/dev/$(lsblk --noheadings --output PKNAME "$partition")
    sfdisk --quiet --no-reread --no-tell-kernel --partno 2 "$card" <<<,+ &&
        partx --update --nr 2 "$card" &&
        resize2fs "$partition"
}

announce "Carl is getting ready. This takes a few minutes."
trap 'announce ""' EXIT
fill_card || exit
if command -v ssh-keygen >/dev/null; then ssh-keygen -A; fi
rm "$FIRST_BOOT"
# Last, and only once: Carl works untuned, and must not wait for this at every boot.
"$COMMAND" setup --offline --tune
