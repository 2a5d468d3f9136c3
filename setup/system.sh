# shellcheck shell=bash
# What ties Carl into the system: the units, the polkit rule, the command, console and log.

RECOVERY=carl-recover.service
READY_SECONDS=300
WATCH_SECONDS=20
NO_BLANKING=consoleblank=0
# Holds the kernel's earlier setting, if the installer changed it.
BLANKING_WAS=$PROGRAM/consoleblank.was

# False in a chroot, even one that shares /run with a running system.
is_booted() { [[ -d /run/systemd/system ]] && ! systemd-detect-virt --quiet --chroot; }

# connect RELEASE: its units take the place of any other release's.
connect() {
    local unit wanted=()
    for unit in "$1"/systemd/carl*; do
        save "$UNIT_FOLDER/${unit##*/}" 644 <"$unit"
        if grep -qxF '[Install]' "$unit"; then wanted+=("${unit##*/}"); fi
    done
    for unit in $(installed_units); do
        # The way back to a release that lacks it must not lose it half-way.
        [[ -e $1/systemd/$unit || $unit == "$RECOVERY" ]] || remove_unit "$unit"
    done
    save "$POLKIT_RULE" 644 <"$1/systemd/${POLKIT_RULE##*/}"
    # Only carl-portal.socket makes such a file, so a connection that the owner shares is as before.
    if [[ -d ${HOTSPOT_DNS%/*} ]]; then save "$HOTSPOT_DNS" 644 <<<'conf-dir=/run,*.carl-dns'; fi
    ln -sfn "$CURRENT/setup/carl" "$COMMAND"
    systemctl --quiet enable "${wanted[@]}"
    if is_booted; then systemctl daemon-reload; fi
}

# Each of Carl's units names its manual, which tells it from one that the owner wrote.
installed_units() {
    grep -ls '^Documentation=file:///opt/carl/' "$UNIT_FOLDER"/carl* | sed 's|.*/||' || true
}

remove_unit() {
    if grep -qxF '[Install]' "$UNIT_FOLDER/$1"; then systemctl --quiet disable "$1"; fi
    rm "$UNIT_FOLDER/$1"
}

disconnect() {
    local unit
    stop_carl
    for unit in $(installed_units); do remove_unit "$unit"; done
    rm -f "$HOTSPOT_DNS" "$POLKIT_RULE" "$LASTING_LOG"
    if [[ $(readlink "$COMMAND") == "$PROGRAM"/* ]]; then rm "$COMMAND"; fi
    if is_booted; then
        systemctl daemon-reload
        # Carl had taken the login prompt's screen.
        systemctl --no-block start getty@tty1.service || true
    fi
}

stop_carl() {
    if is_booted && [[ -e $UNIT_FOLDER/carl.service ]]; then systemctl stop carl.service; fi
}

resume_carl() {
    if is_booted; then systemctl --no-block start carl.service; fi
}

# Outside the caller's own unit or terminal, so that it outlives them.
in_background() {
    if is_booted; then systemd-run --quiet --collect --no-block "$@"; fi
}

carls() { systemctl show --value --property "$1" carl.service; }

is_ready() { is_booted && [[ $(carls StatusText) == Ready ]]; }

# starts_and_stays WAS_READY: Carl is active from its first frame, and ready once its engines work.
# A fault in the settings keeps any Carl from that, so the new one need only do as well as the old.
starts_and_stays() {
    is_booted || return 0
    local run waited=0
    say "Starting Carl."
    systemctl restart carl.service || return
    run=$(carls InvocationID)
    while $1 && ! is_ready; do
        [[ $((waited += 2)) -le $READY_SECONDS && $(carls InvocationID) == "$run" ]] || return
        sleep 2
    done
    sleep "$WATCH_SECONDS"
    systemctl --quiet is-active carl.service && [[ $(carls InvocationID) == "$run" ]]
}

kernel_blanking() { grep -oE '\bconsoleblank=[0-9]+' "$KERNEL_LINE" | tail -n 1 || true; }

# The Pi's firmware reads only the first line.
set_kernel_blanking() {
    local text
    text=$(sed -E "1 { s/ *\\bconsoleblank=[0-9]+//g; s/[[:space:]]*\$/${1:+ $1}/ }" "$KERNEL_LINE")
    save "$KERNEL_LINE" 644 <<<"$text"
}

# Only a Pi has this file. Elsewhere the kernel's own default is not to blank.
stop_blanking() {
    [[ -s $KERNEL_LINE && $(kernel_blanking) != "$NO_BLANKING" ]] || return 0
    kernel_blanking | save "$BLANKING_WAS" 644
    set_kernel_blanking "$NO_BLANKING"
}

restore_blanking() {
    [[ -e $BLANKING_WAS && -s $KERNEL_LINE && $(kernel_blanking) == "$NO_BLANKING" ]] || return 0
    set_kernel_blanking "$(<"$BLANKING_WAS")"
}

# Raspberry Pi OS Trixie keeps the journal in memory, so a restart would erase its own reason.
keep_log() {
    [[ -e $VOLATILE_LOG ]] || return 0
    printf '[Journal]\nStorage=persistent\nSystemMaxUse=32M\n' | save "$LASTING_LOG" 644
}

# On Trixie, Imager's Wi-Fi lives in netplan's files, which are rewritten at each boot, so that a
# power cut can empty them: https://github.com/raspberrypi/trixie-feedback/issues/99
# A keyfile is left alone. With no uuid, NetworkManager gives it one of its own, and with a low
# priority it serves only when the original does not.
keep_spare_wifi() {
    is_booted || return 0
    local profile
    for profile in "$LIVE_NETWORKS"/netplan-*.nmconnection; do
        grep -qsxE 'type=(wifi|802-11-wireless)' "$profile" || continue
        sed -E '/^(uuid|autoconnect-priority)=/d
            s/^id=.*/& (spare)/
            s/^\[connection\]$/&\nautoconnect-priority=-10/' "$profile" |
            save "$KEPT_NETWORKS/spare-${profile##*/}" 600
    done
}
