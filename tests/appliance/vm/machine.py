"""The image running under QEMU, with a screen, a keyboard, a sound card and no network."""

import base64
import json
import secrets
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from PIL import Image

from tests.appliance.vm.base import run

SCREEN_SIZE = (1280, 720)
CARD_BYTES = 16 * 10**9

_BOOT_DEADLINE_S = 1800
_REPLY_DEADLINE_S = 120
_KERNEL_OPTIONS = [
    *("console=ttyS0", "quiet", "systemd.show_status=yes"),
    # For speed alone. QEMU translates a library again for each address that it is loaded at.
    *("norandmaps", "mitigations=off", "cryptomgr.notests", "init_on_alloc=0"),
    *("systemd.mask=serial-getty@ttyS0.service", "systemd.mask=ldconfig.service"),
]


def wait_for(look, what, deadline_s=_BOOT_DEADLINE_S, every_s=2):
    """The first true thing that `look` returns."""
    deadline = time.monotonic() + deadline_s
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {deadline_s} s for {what}")
        time.sleep(every_s)
    return found


class Machine:
    """A new card's life. Commands go through QEMU's guest agent, which starts late in the boot."""

    def __init__(self, image, serial_log: Path):
        self._image = image
        self._serial_log = serial_log
        self._kernel_options = [*_KERNEL_OPTIONS]
        #: What is written goes here, and leaves the image as the builder made it.
        self._card = image.folder / "card.qcow2"

    def __enter__(self):
        # A socket's path must be short, and the image's folder may lie deep.
        self._scratch = tempfile.TemporaryDirectory()
        self._folder = Path(self._scratch.name)
        image = ("-F", "raw", "-b", self._image.card)
        run("qemu-img", "create", "-q", "-f", "qcow2", *image, self._card, str(CARD_BYTES))
        self._qemu = subprocess.Popen(self._command(), stdin=subprocess.DEVNULL)
        try:
            wait_for((self._folder / "monitor").exists, "QEMU to start", 30, every_s=0.2)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._qemu.kill()
        self._qemu.wait()
        self._scratch.cleanup()

    def take_new_card(self, *kernel_options):
        self.__exit__()
        self._kernel_options += kernel_options
        self.__enter__()

    @property
    def is_on(self):
        return self._qemu.poll() is None

    def screenshot(self) -> Image.Image:
        path = self._folder / "screen.ppm"
        self._tell_qemu("screendump", filename=str(path))
        with Image.open(path) as picture:
            return picture.convert("RGB")

    def press(self, key):
        """Press and release a key, by QEMU's name for it: "spc", "q"."""
        self._tell_qemu("send-key", keys=[{"type": "qcode", "data": key}])

    def reset(self):
        """As a power cut does: whatever has not reached the disk is lost."""
        self._tell_qemu("system_reset")

    def plug_in(self, disk: Path):
        """As a USB disk."""
        name = {"node-name": disk.stem}
        self._tell_qemu("blockdev-add", driver="file", filename=str(disk), **name)
        self._tell_qemu("device_add", driver="usb-storage", drive=disk.stem)

    def run(self, script, stdin=b"", *, check=True) -> str:
        """Run a shell script as root, and return what it printed."""
        data = {"input-data": base64.b64encode(stdin).decode()} if stdin else {}
        arguments = {"path": "/bin/sh", "arg": ["-ec", f"exec 2>&1; {script}"], **data}
        with self._connect("agent") as agent:
            _greet(agent)
            started = _ask(agent, "guest-exec", **arguments, **{"capture-output": True})

            def ended():
                status = _ask(agent, "guest-exec-status", pid=started["pid"])
                return status["exited"] and status

            status = wait_for(ended, script, every_s=0.3)
        output = base64.b64decode(status.get("out-data", "")).decode(errors="replace").strip()
        assert not check or status.get("exitcode") == 0, f"{script}: {output}"
        return output

    def service(self, name):
        """A property of carl.service."""
        return self.run(f"systemctl show --value --property {name} carl")

    def _tell_qemu(self, command, **arguments):
        with self._connect("monitor") as monitor:
            _ask(monitor, "qmp_capabilities")
            _ask(monitor, command, **arguments)

    @contextmanager
    def _connect(self, name):
        with socket.socket(socket.AF_UNIX) as line:
            line.settimeout(_BOOT_DEADLINE_S if name == "agent" else _REPLY_DEADLINE_S)
            line.connect(str(self._folder / name))
            with line.makefile("rw") as stream:
                yield stream

    def _command(self):
        image, folder = self._image, self._folder
        width, height = SCREEN_SIZE
        # As a Pi's firmware does, though this reads the line only once.
        line = subprocess.check_output(["mtype", "-i", f"{image.card}@@8M", "::cmdline.txt"])
        options = [
            # As little memory as Carl asks for.
            *(("-m", "2048"), _processor(image.base / "vmlinuz")),
            *(("-kernel", image.base / "vmlinuz"), ("-initrd", image.base / "initrd.img")),
            ("-append", " ".join([*line.decode().split(), *self._kernel_options])),
            ("-drive", f"file={self._card},if=virtio,cache=unsafe"),
            ("-virtfs", f"local,path={image.source},mount_tag=source,security_model=none"),
            ("-device", "qemu-xhci"),
            *(("-nic", "none"), ("-vga", "none"), ("-display", "none")),
            ("-device", f"virtio-gpu-pci,xres={width},yres={height}"),
            ("-chardev", f"file,id=log,path={self._serial_log},append=on"),
            ("-serial", "chardev:log"),
            ("-chardev", f"socket,id=agent,path={folder}/agent,server=on,wait=off"),
            ("-device", "virtio-serial"),
            ("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
            ("-qmp", f"unix:{folder}/monitor,server=on,wait=off"),
        ]
        return ["qemu-system-x86_64", *(word for option in options for word in option)]


@cache
def _processor(kernel):
    """KVM, if a kernel really runs on it: some virtual hosts offer one on which it hangs."""
    kvm = ("-accel", "kvm", "-cpu", "host")
    # With no disk it panics, which ends QEMU.
    trial = ("-nodefaults", "-display", "none", "-no-reboot", "-append", "panic=-1")
    try:
        command = ["qemu-system-x86_64", *kvm, *trial, "-kernel", kernel]
        subprocess.run(command, capture_output=True, check=True, timeout=15)
    except subprocess.SubprocessError:
        # The oldest processor that numpy accepts. Its clock counts instructions, a nanosecond each,
        # so however slow this computer is, no sound is lost and Carl's deadlines are the real ones.
        return ("-accel", "tcg", "-cpu", "Nehalem", "-icount", "shift=0")
    return kvm


def _greet(agent):
    """Wait for the agent, and pass over any replies that an earlier caller left unread."""
    token = secrets.randbits(31)
    reply = _ask(agent, "guest-sync", id=token)
    while reply != token:
        reply = _reply(agent)


def _ask(stream, command, **arguments):
    print(json.dumps({"execute": command, "arguments": arguments}), file=stream, flush=True)
    return _reply(stream)


def _reply(stream):
    for line in stream:
        message = json.loads(line)
        assert "error" not in message, message
        if "return" in message:
            return message["return"]
    raise ConnectionError("QEMU has gone")
