"""A NetworkManager with one radio, on a D-Bus of its own, and the air around it."""

import itertools
import subprocess
import threading
from contextlib import suppress
from dataclasses import dataclass

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_error,
    new_method_return,
    new_signal,
)
from jeepney.io.blocking import open_dbus_connection

NAME = "org.freedesktop.NetworkManager"
RADIO = "/radio"
WIRELESS, SECURITY = "802-11-wireless", "802-11-wireless-security"
WPA2, ENTERPRISE, WPA3 = 0x188, 0x288, 0x488
_KINDS = {WPA2: "wpa-psk", WPA3: "sae", 0: None}


@dataclass
class Router:
    ssid: bytes
    password: str | None = None
    flags: int = WPA2
    strength: int = 70
    is_hidden: bool = False


class NetworkManager:
    """As on a new Pi, the radio is off. As a hotspot it forgets what it saw."""

    def __init__(self, folder, routers):
        self.address = f"unix:path={folder}/bus"
        self.routers, self.cable = routers, None
        #: By path. Those that are not `saved` last only while they are `active`.
        self.profiles, self.saved, self.active = {}, set(), None
        self._is_on, self._seen, self._scans = False, [], 0
        self._numbers = itertools.count()

    def __enter__(self):
        command = ["dbus-daemon", "--session", f"--address={self.address}", "--print-address"]
        self._daemon = subprocess.Popen(command, stdout=subprocess.PIPE)
        self._daemon.stdout.readline()
        self._bus = open_dbus_connection(self.address, auth_timeout=30)
        self._bus.send_and_get_reply(message_bus.RequestName(NAME))
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._daemon.terminate()
        self._daemon.communicate()
        self._thread.join()
        self._bus.close()

    @property
    def hotspot(self):
        """Its name and password, while one is open."""
        settings = self.profiles.get(self.active)
        if settings and settings[WIRELESS]["mode"][1] == "ap":
            return settings[WIRELESS]["ssid"][1].decode(), settings[SECURITY]["psk"][1]
        return None

    def on_the_card(self):
        kept = (self.profiles[path] for path in self.saved)
        return {(s[WIRELESS]["ssid"][1], s.get(SECURITY, {}).get("psk", "s ")[1]) for s in kept}

    def _serve(self):
        with suppress(OSError):
            while call := self._bus.receive():
                if call.header.message_type is MessageType.method_call:
                    fields = call.header.fields
                    try:
                        asked = fields[HeaderFields.member], fields[HeaderFields.path]
                        reply = new_method_return(call, *self._answer(*asked, *call.body) or ())
                    except LookupError:
                        reply = new_error(call, "org.freedesktop.DBus.Error.UnknownMethod")
                    self._bus.send(reply)

    def _answer(self, method, path, *body):  # noqa: C901
        match method:
            case "GetAll":
                return "a{sv}", (self._objects()[path, body[0].removeprefix(f"{NAME}.")],)
            case "GetDevices":
                return "ao", (["/cable", RADIO],)
            case "ListConnections":
                return "ao", (list(self.profiles),)
            case "GetSettings":
                return "a{sa{sv}}", (self.profiles[path],)
            case "Set":
                self._is_on = body == (NAME, "WirelessEnabled", ("b", True))
            case "RequestScan" if self._is_on and not self.hotspot:
                self._seen, self._scans = list(self.routers), self._scans + 1
            case "AddAndActivateConnection2" if self._is_on:
                return "ooa{sv}", self._activate(*body)
            case "DeactivateConnection" if body[0] == f"/active{self.active}":
                self._deactivate()
            case "Save":
                self.saved.add(path)
            case "Delete":
                del self.profiles[path]
                self.saved.discard(path)
                self.active = None if self.active == path else self.active
            case _:
                raise LookupError
        return None

    def _deactivate(self):
        if self.active not in self.saved:
            self.profiles.pop(self.active, None)
        self.active = None

    def _activate(self, settings, _radio, _point, options):
        self._deactivate()
        path = f"/profile/{next(self._numbers)}"
        self.profiles[path], self.active = settings, path
        if options["persist"][1] == "disk":
            self.saved.add(path)
        if self.hotspot:
            self._seen = []
        elif reason := self._refusal(settings):
            radio = DBusAddress(RADIO, interface=f"{NAME}.Device")
            for change in ((120, 50, reason), (30, 120, 0)):
                self._bus.send(new_signal(radio, "StateChanged", "uuu", change))
            self._deactivate()
            self.active = next(iter(self.saved), None)
        return path, f"/active{path}", {}

    def _refusal(self, settings):
        wifi = {name: value for name, (_, value) in settings[WIRELESS].items()}
        lock = {name: value for name, (_, value) in settings.get(SECURITY, {}).items()}
        for router in self.routers:
            fits = router.ssid == wifi["ssid"] and _KINDS[router.flags] == lock.get("key-mgmt")
            if fits and (wifi["hidden"] or not router.is_hidden):
                return 0 if router.password == lock.get("psk") else 7
        return 53

    def _objects(self):
        def device(kind, state, config):
            return {"DeviceType": ("u", kind), "State": ("u", state), "Ip4Config": ("o", config)}

        def addresses(address):
            return {"AddressData": ("aa{sv}", [{"address": ("s", address)}] if address else [])}

        settings = self.profiles.get(self.active)
        own = settings and settings.get("ipv4", {}).get("address-data")
        address = own[1][0]["address"][1] if own else settings and "192.168.1.20"
        points = {
            (f"/point/{number}", "AccessPoint"): {
                "Ssid": ("ay", b"" if router.is_hidden else router.ssid),
                "Strength": ("y", router.strength),
                "Flags": ("u", bool(router.flags)),
                "WpaFlags": ("u", 0),
                "RsnFlags": ("u", router.flags),
            }
            for number, router in enumerate(self._seen)
        }
        objects = points | {
            ("/cable", "Device"): device(1, 100 if self.cable else 20, "/ip/cable"),
            ("/ip/cable", "IP4Config"): addresses(self.cable),
            (RADIO, "Device"): device(2, 100 if settings else 30 if self._is_on else 20, "/ip"),
            ("/ip", "IP4Config"): addresses(address),
            (RADIO, "Device.Wireless"): {
                "LastScan": ("x", self._scans),
                "AccessPoints": ("ao", [path for path, _ in points]),
                "ActiveAccessPoint": ("o", "/point/own" if settings else "/"),
            },
        }
        if settings:
            objects["/point/own", "AccessPoint"] = {"Ssid": settings[WIRELESS]["ssid"]}
            objects[f"/active{self.active}", "Connection.Active"] = {"State": ("u", 2)}
        return objects
