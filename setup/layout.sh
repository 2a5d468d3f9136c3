# shellcheck shell=bash disable=SC2034  # Used by the scripts that source this one.
# Where the appliance lives. The units in systemd/ and the file `environment` name the same places.

PROGRAM=/opt/carl
RELEASES=$PROGRAM/releases
CURRENT=$PROGRAM/current
FIRST_BOOT=$PROGRAM/first-boot
COMMAND=/usr/local/bin/carl
TRIAL=$PROGRAM/trial
UPDATES=$PROGRAM/update

SETTINGS=/etc/carl
CONFIG=$SETTINGS/config.ini
KEY=$SETTINGS/api-key

STATE=/var/lib/carl
CACHE=$STATE/cache
DATA_BEFORE=$STATE/.before-upgrade

UNIT_FOLDER=/etc/systemd/system
POLKIT_RULE=/etc/polkit-1/rules.d/50-carl.rules
KERNEL_LINE=/boot/firmware/cmdline.txt
VOLATILE_LOG=/usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf
# It sorts after that file, and before the one in which raspi-config keeps the owner's choice.
LASTING_LOG=/etc/systemd/journald.conf.d/60-carl.conf
LIVE_NETWORKS=/run/NetworkManager/system-connections
KEPT_NETWORKS=/etc/NetworkManager/system-connections
HOTSPOT_DNS=/etc/NetworkManager/dnsmasq-shared.d/carl.conf
LOCK=/run/carl-setup.lock
CONSOLE=/dev/tty1

# announce SENTENCE: on the screen, in place of the boot's messages, while Carl is not drawing.
announce() { { printf '\ec\e[?25l\n  %s\n' "$1" >"$CONSOLE"; } 2>/dev/null || true; }
