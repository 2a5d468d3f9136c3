# shellcheck shell=bash
# `image`: a Raspberry Pi OS Lite image becomes a Carl's. This is the builder's side, which takes
# the card apart and puts it together again. in-image.sh is what happens inside.

BUILDER_PACKAGES=(e2fsprogs fdisk mtools xz-utils)
# Left free in the finished image, for the moments before it grows to fill the card.
SPARE_MB=256
# The builder's variables that reach the installer. No key is among them.
IMAGE_VARIABLES='^(WIKIPEDIA|CARL_(LOCAL_WHISPER|KIWIX_CATALOGUE_URL)|PIP_.*|HF_(ENDPOINT|HUB_(DISABLE_.*|.*_TIMEOUT))|(HTTPS?|ALL|NO)_PROXY|QEMU_CPU)$'

# build_image BASE [OUTPUT] [OPTION...]
build_image() {
    local word files=() options=()
    for word; do
        case $word in
            --extras=*) check_extras "${word#*=}" && options+=("$word") ;;
            --source=*) check_source "${word#*=}" && options+=("$word") ;;
            -*) refuse "image takes only --extras and --source." ;;
            *) files+=("$word") ;;
        esac
    done
    [[ ${#files[@]} == [12] ]] || refuse "Name the base: sudo ./setup.sh image BASE.img.xz [OUTPUT.img.xz]"
    local base=${files[0]} output=${files[1]-$ROOT/dist/carl-$(version_in <"$ROOT/pyproject.toml").img.xz}
    [[ -f $base ]] || refuse "There is no file $base."
    [[ $output =~ \.img(\.xz)?$ && ! $output -ef $base ]] ||
        refuse "The output needs a name of its own that ends in .img.xz or .img."
    [[ ${WIKIPEDIA-} != auto ]] || refuse "An image does not know its card's size: name an edition in WIKIPEDIA."
    [[ -z ${BUILDERS_CACHE-} || -d $BUILDERS_CACHE ]] || refuse "There is no folder $BUILDERS_CACHE."
    is_root || refuse "This needs root: sudo ./setup.sh image"
    [[ ${options[*]} == *--source=* || $(checkout_source) != /* ]] ||
        say "This checkout has no remote, so without --source the image's Carl will find no update."
    umask 022
    PATH=$PATH:/usr/sbin:/sbin
    install_packages "${BUILDER_PACKAGES[@]}"

    mkdir -p "$(dirname "$output")"
    WORK=$(mktemp --directory "$(realpath "$output").XXXX")
    trap 'rm -rf --one-file-system "$WORK"' EXIT
    take_apart "$base"
    # No mount is seen outside, and no mount or process outlives this step, however it ends.
    export ROOT WORK IMAGE_VARIABLES
    unshare --mount --pid --kill-child bash -euo pipefail -c \
        "$(declare -f say refuse install_inside describe_arm); install_inside \"\$@\"" - "${options[@]}" </dev/null
    put_together "${output##*/}"
    mv "$WORK/${output##*/}"{,.sha256} "$(dirname "$output")"
    say "The image is $output, with its checksum beside it."
}

# take_apart BASE: into `head`, which is all before the root partition, and `root`.
take_apart() {
    local table layout='^([0-9]+) [bce] ([0-9]+) 83$' room=8G
    say "Unpacking $1."
    xz --decompress --stdout --force <"$1" >"$WORK/head" || refuse "$1 could not be unpacked."
    table=$(sfdisk --dump "$WORK/head" 2>/dev/null | sed -nE 's/.*start= *([0-9]+),.*type=(\w+).*/\1 \2/p' | paste -sd ' ') || true
    [[ $table =~ $layout ]] ||
        refuse "$1 is not like Raspberry Pi OS, which has a FAT partition and then a Linux one."
    BOOT_AT=$((BASH_REMATCH[1] * 512)) ROOT_AT=$((BASH_REMATCH[2] * 512))
    dd if="$WORK/head" of="$WORK/root" bs=4M skip="$ROOT_AT" iflag=skip_bytes conv=sparse status=none
    truncate --size "$ROOT_AT" "$WORK/head"

    # The installer changes nothing else on the boot partition, so that is never mounted.
    mkdir "$WORK/boot"
    mcopy -i "$WORK/head@@$BOOT_AT" ::cmdline.txt "$WORK/boot" || refuse "$1 has no cmdline.txt."
    # The file is sparse: room that goes unused costs nothing.
    [[ ${WIKIPEDIA:-none} == none ]] || room=128G
    truncate --size "+$room" "$WORK/root"
    resize_root || refuse "The system in $1 is damaged."
}

# resize_root [OPTION or SIZE]
resize_root() {
    # 1 means that something was put right.
    e2fsck -fp "$WORK/root" >/dev/null || (($? == 1)) || return
    resize2fs "$WORK/root" "$@" >/dev/null
}

# install_inside [INSTALLER'S OPTION...]
install_inside() {
    local root=$WORK/mounted name
    mkdir "$root"
    mount -o loop "$WORK/root" "$root"
    chroot "$root" true ||
        refuse "This computer cannot run the image's programs. Install qemu-user-static, or build on arm64."
    mount -t proc proc "$root/proc"
    mount -t sysfs -o ro sysfs "$root/sys"
    mount --rbind /dev "$root/dev"
    mount --bind "$WORK/boot" "$root/boot/firmware"
    # All that is the builder's is lent under /run, and so leaves no trace.
    mount -t tmpfs -o mode=755 tmpfs "$root/run"
    mkdir -p "$root"/run/builder/{checkout,cache}
    mount --bind -o ro "$ROOT" "$root/run/builder/checkout"
    [[ -z ${BUILDERS_CACHE-} ]] || mount --bind -o ro "$BUILDERS_CACHE" "$root/run/builder/cache"
    cp /etc/resolv.conf "$root/run/builder"
    cp "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" "$root/run/builder/trusted.crt"
    chmod 644 "$root"/run/builder/{resolv.conf,trusted.crt}
    if [[ $(chroot "$root" uname -m) != "$(uname -m)" ]]; then
        describe_arm >"$root/run/builder/cpuinfo"
        mount --bind "$root/run/builder/cpuinfo" "$root/proc/cpuinfo"
        export QEMU_CPU=cortex-a72
    fi

    for name in $(compgen -e | grep -viE "$IMAGE_VARIABLES"); do export -n "${name?}"; done
    chroot "$root" /bin/bash /run/builder/checkout/setup/in-image.sh "$@"
    umount --recursive --lazy "$root/dev"
    umount --recursive "$root"
}

# Under qemu-user, ONNX Runtime reads the builder's own /proc/cpuinfo as an ARM's, and crashes.
describe_arm() {
    local core
    for ((core = 0; core < $(nproc --all); core++)); do
        printf '%s\t: %s\n' processor "$core" Features 'fp asimd evtstrm crc32 cpuid' \
            'CPU implementer' 0x41 'CPU architecture' 8 'CPU variant' 0x0 'CPU part' 0xd08 'CPU revision' 3
        echo
    done
}

# put_together NAME
put_together() {
    say "Packing the image."
    mcopy -o -i "$WORK/head@@$BOOT_AT" "$WORK/boot/cmdline.txt" ::
    resize_root -M
    truncate --size "+${SPARE_MB}M" "$WORK/root"
    truncate --size %4M "$WORK/root"
    resize_root
    # What was deleted must not be found again, nor be compressed.
    e2fsck -fp -E discard "$WORK/root" >/dev/null

    truncate --size "+$(stat --format %s "$WORK/root")" "$WORK/head"
    sfdisk --quiet --partno 2 "$WORK/head" <<<,+
    truncate --size "$ROOT_AT" "$WORK/head"
    local pack=(dd bs=4M iflag=fullblock conv=sparse status=none)
    [[ $1 != *.xz ]] || pack=(xz --threads=0)
    cat "$WORK"/{head,root} | "${pack[@]}" >"$WORK/$1"
    (cd "$WORK" && sha256sum -- "$1" >"$1.sha256")
}
