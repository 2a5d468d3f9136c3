#!/bin/bash
# Runs inside an image that image.sh has mounted: installs Carl, then takes out all that would be
# the same on every card.
set -euo pipefail

BUILDER=/run/builder
ROOT=$BUILDER/checkout
# shellcheck source=setup/common.sh
source "$ROOT/setup/common.sh"
# shellcheck source=setup/appliance.sh
source "$ROOT/setup/appliance.sh"

export HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 PIP_NO_CACHE_DIR=1
export {SSL_CERT_FILE,REQUESTS_CA_BUNDLE,PIP_CERT}=$BUILDER/trusted.crt

REPLACED=()

# replace PATH MODE: with standard input, until put_back.
replace() {
    if [[ -e $1 || -L $1 ]]; then mv "$1" "$1.own"; fi
    save "$1" "$2"
    REPLACED+=("$1")
}

put_back() {
    local path
    for path in "${REPLACED[@]}"; do
        rm "$path"
        if [[ -e $path.own || -L $path.own ]]; then mv "$path.own" "$path"; fi
    done
}

# The installer checks each model and the starter knowledge, and builds what is missing or outdated.
borrow_cache() {
    create_account
    as_carl mkdir -p -m 700 "$CACHE"
    find "$BUILDER/cache" -maxdepth 1 \( -name models -o -name 'starter-*' \) -printf '%P\n' |
        tar --create --directory "$BUILDER/cache" --files-from - | as_carl tar --extract --directory "$CACHE"
}

install_carl() {
    replace /etc/resolv.conf 644 <"$BUILDER/resolv.conf"
    # No package may start its daemon, or fit the initramfs to the builder's disks.
    replace /usr/sbin/policy-rc.d 755 <<<$'#!/bin/sh\nexit 101'
    replace /etc/initramfs-tools/update-initramfs.conf 644 <<<update_initramfs=no

    # For first-boot.sh.
    install_packages e2fsprogs fdisk
    borrow_cache
    WIKIPEDIA=none "$ROOT/setup.sh" install --unattended "$@"
    # The first boot falls back on this size if the Pi is too slow for the usual one.
    [[ -n ${CARL_LOCAL_WHISPER-} ]] || CARL_LOCAL_WHISPER=tiny "$COMMAND" setup
    # The installer would carry on after a failed download. An image must not.
    [[ ${WIKIPEDIA:-none} == none ]] || "$COMMAND" knowledge get "$WIKIPEDIA"
    put_back
}

prepare_first_boot() {
    touch "$FIRST_BOOT"
    echo carl >/etc/hostname
    sed -i 's/^127\.0\.1\.1\s.*/127.0.1.1\tcarl/' /etc/hosts
    # Raspberry Pi OS would take the screen to ask for a user, unless userconf.txt names one.
    save "$UNIT_FOLDER/userconfig.service.d/carl.conf" 644 <<<$'[Unit]\nConditionPathExistsGlob=/boot/firmware/userconf*'
    # Imager gives it nothing to do, and it would only hold up the boot.
    if [[ -d /etc/cloud ]]; then touch /etc/cloud/cloud-init.disabled; fi
    rm -f "$UNIT_FOLDER"/{*.wants/ssh.{service,socket},sshd.service}
    # With no network, a Pi's clock starts from this file's date.
    touch --no-create /var/lib/systemd/timesync/clock
}

remove_identity() {
    sed -i -E 's/^([^:]*):[^:]*/\1:*/' /etc/shadow
    rm -f /etc/shadow- /etc/ssh/ssh_host_* /etc/ssl/{private,certs}/ssl-cert-snakeoil.*
    rm -rf {/root,/home/*}/.ssh "${KEPT_NETWORKS:?}"/* /etc/netplan/90-NM-*
    rm -f /var/lib/{dbus/machine-id,NetworkManager/secret_key,systemd/{random-seed,credential.secret}}
    # Empty, not "uninitialized": systemd would then ask its own questions, and enable SSH.
    : >/etc/machine-id
}

remove_leftovers() {
    apt-get clean
    find /tmp /var/tmp /var/lib/apt/lists -mindepth 1 -delete
    find /var/log -type f -exec truncate --size 0 {} +
}

install_carl "$@"
prepare_first_boot
remove_identity
remove_leftovers
