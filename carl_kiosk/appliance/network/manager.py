"""The one seam to NetworkManager. It is D-Bus, so that no password is on a command line.

https://networkmanager.dev/docs/api/latest/spec.html
"""

import logging
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from carl_kiosk.appliance.network.hotspot import HOST, printable
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.wording import Phrase

log = logging.getLogger(__name__)

_NAME = "org.freedesktop.NetworkManager"
_ROOT = "/org/freedesktop/NetworkManager"
_PROPERTIES = "org.freedesktop.DBus.Properties"
_DEVICE, _RADIO, _PROFILE = (
    f"{_NAME}.{each}" for each in ("Device", "Device.Wireless", "Settings.Connection")
)
_WIRELESS, _SECURITY = "802-11-wireless", "802-11-wireless-security"
_NOWHERE = "/"
# Of NMDeviceType, NMDeviceState, NMActiveConnectionState and NMDeviceStateReason.
_ETHERNET, _WIFI = 1, 2
_UNMANAGED, _DISCONNECTED, _CONNECTED, _FAILED = 10, 30, 100, 120
_ACTIVATED = 2
_NO_SECRETS, _NOT_FOUND = 7, 53
#: By NM80211ApSecurityFlags. Where a router offers both, a Pi is surer of WPA2 than of WPA3.
_LOCKS = {0x100: "wpa-psk", 0x400: "sae", 0x800: "owe"}
_PRIVACY = 0x1

_CALL_SECONDS = 15.0
_SCAN_SECONDS = 20.0
_JOIN_SECONDS = 90.0
_POLL_SECONDS = 0.25

#: By section and name, each value with its D-Bus signature.
_Settings = dict[str, dict[str, tuple[str, Any]]]


@dataclass(frozen=True, slots=True)
class Nearby:
    ssid: bytes
    #: In per cent.
    strength: int
    #: NetworkManager's `key-mgmt`. Empty for an open network, and None for WEP or a user name.
    lock: str | None

    @property
    def name(self) -> str:
        return _name(self.ssid)

    @property
    def needs_password(self) -> bool:
        return self.lock not in ("", "owe")


class Refused(Fault):
    """NetworkManager tried, and gave up."""

    def __init__(self, name: str, reason: int = 0) -> None:
        sentences = {
            _NO_SECRETS: Phrase("The password for {name} was wrong."),
            _NOT_FOUND: Phrase("Carl could not find {name}."),
        }
        sentence = sentences.get(reason, Phrase("Carl could not join {name}."))
        super().__init__(sentence.format(name=printable(name)))


@contextmanager
def connected() -> Iterator["Manager"]:
    """For one thread. Whatever goes wrong with the bus inside it is raised as a Fault."""
    try:
        with open_dbus_connection("SYSTEM", auth_timeout=_CALL_SECONDS) as bus:
            yield Manager(bus)
    except (OSError, DBusErrorResponse) as error:
        # An error's text may quote a setting, so only its kind is logged.
        log.warning("NetworkManager failed: %s", getattr(error, "name", type(error).__name__))
        raise Fault("Carl cannot reach its Wi-Fi. Restart Carl, and try again.") from None


class Manager:
    def __init__(self, bus: DBusConnection) -> None:
        self._bus = bus

    def has_radio(self) -> bool:
        return bool(self._radios())

    def addresses(self) -> set[str]:
        """Carl's own, by cable or Wi-Fi."""
        configs = (each["Ip4Config"] for each in self._devices(_ETHERNET, _WIFI).values())
        return {
            each["address"][1]
            for config in configs
            if config != _NOWHERE
            for each in self._read(config, f"{_NAME}.IP4Config").get("AddressData", ())
        }

    def current(self) -> str | None:
        """The name of the Wi-Fi that Carl is on, or of its hotspot."""
        radio = self._radio()
        point = self._read(radio, _RADIO).get("ActiveAccessPoint", _NOWHERE)
        if point == _NOWHERE or self._state(radio) != _CONNECTED:
            return None
        return _name(self._read(point, f"{_NAME}.AccessPoint").get("Ssid", b""))

    def saved(self) -> dict[str, str]:
        """The name of the network in each profile, by its path."""
        (paths,) = self._call(f"{_ROOT}/Settings", f"{_NAME}.Settings", "ListConnections")
        names = {}
        for path in paths:
            # It may be another user's, or have just gone.
            with suppress(DBusErrorResponse):
                wifi = self._call(path, _PROFILE, "GetSettings")[0].get(_WIRELESS)
                if wifi and wifi.get("mode") != ("s", "ap"):
                    names[path] = _name(wifi["ssid"][1])
        return names

    def forget(self, name: str, but: str | None = None) -> None:
        for path, saved in self.saved().items():
            if saved == name and path != but:
                self._call(path, _PROFILE, "Delete")

    def scan(self) -> list[Nearby]:
        """One for each name, the strongest first."""
        radio = self._radio()
        # Raspberry Pi OS ships with it off. Until a country is set, the kernel keeps to the
        # channels that are allowed everywhere.
        self._call(_ROOT, _PROPERTIES, "Set", "ssv", _NAME, "WirelessEnabled", ("b", True))
        _wait(lambda: self._state(radio) in (_DISCONNECTED, _CONNECTED), _SCAN_SECONDS)
        before = self._read(radio, _RADIO).get("LastScan")
        # It is refused while the radio is busy, and then the last scan must do.
        with suppress(DBusErrorResponse):
            self._call(radio, _RADIO, "RequestScan", "a{sv}", {})
            _wait(lambda: self._read(radio, _RADIO).get("LastScan") != before, _SCAN_SECONDS)
        # What was found may be a known network, which NetworkManager is now joining.
        _wait(lambda: self._state(radio) in (_DISCONNECTED, _CONNECTED), _SCAN_SECONDS)
        paths = self._read(radio, _RADIO).get("AccessPoints", ())
        points = (self._read(path, f"{_NAME}.AccessPoint") for path in paths)
        found = [_nearby(each) for each in points if each.get("Ssid", b"").strip(b"\0")]
        strongest: dict[bytes, Nearby] = {}
        for each in sorted(found, key=lambda each: -each.strength):
            strongest.setdefault(each.ssid, each)
        return list(strongest.values())

    def join(self, name: str, password: str, seen: Nearby | None) -> None:
        """Nothing is saved or replaced until it has worked. Raises Refused."""
        settings = _profile(seen.ssid if seen else name.encode())
        # As for one from carl.txt, so that after a restart the last to be used comes first.
        settings["connection"]["autoconnect-priority"] = ("i", 10)
        settings[_WIRELESS]["hidden"] = ("b", seen is None)
        if lock := seen.lock if seen else password and "wpa-psk":
            settings[_SECURITY] = {"key-mgmt": ("s", lock)}
            if lock != "owe":
                settings[_SECURITY]["psk"] = ("s", password)
        profile, _ = self._activate(name, settings, "none")
        self._call(profile, _PROFILE, "Save")
        with suppress(DBusErrorResponse):
            self.forget(name, but=profile)

    @contextmanager
    def hotspot(self, name: str, password: str) -> Iterator[None]:
        """It is never on the card, and NetworkManager closes it if Carl dies."""
        settings = _profile(name.encode())
        settings["connection"]["autoconnect"] = ("b", False)
        settings[_WIRELESS] |= {"mode": ("s", "ap"), "band": ("s", "bg"), "channel": ("u", 6)}
        settings[_SECURITY] = {
            "key-mgmt": ("s", "wpa-psk"),
            "psk": ("s", password),
            "proto": ("as", ["rsn"]),
            "pairwise": ("as", ["ccmp"]),
            "group": ("as", ["ccmp"]),
            # Off, or a Pi's chip lets nobody in: https://github.com/raspberrypi/linux/issues/3619
            "pmf": ("i", 1),
        }
        address = {"address": ("s", HOST), "prefix": ("u", 24)}
        settings["ipv4"] = {"method": ("s", "shared"), "address-data": ("aa{sv}", [address])}
        settings["ipv6"] = {"method": ("s", "ignore")}
        _, active = self._activate(name, settings, "dbus-client")
        try:
            yield
        finally:
            # Not the device's Disconnect, after which it would join no known network by itself.
            with suppress(OSError, DBusErrorResponse):
                self._call(_ROOT, _NAME, "DeactivateConnection", "o", active)

    def _activate(self, name: str, settings: _Settings, bound_to: str) -> tuple[str, str]:
        """The paths of the profile, which lasts only while it is in use, and of that use."""
        radio = self._radio()
        options = {"persist": ("s", "volatile"), "bind-activation": ("s", bound_to)}
        # Only the signal has the reason: by the time that it could be read, it is overwritten.
        rule = MatchRule(type="signal", interface=_DEVICE, member="StateChanged", path=radio)
        self._bus.send_and_get_reply(message_bus.AddMatch(rule), timeout=_CALL_SECONDS)
        with self._bus.filter(rule, bufsize=100) as changes:
            arguments = ("a{sa{sv}}ooa{sv}", settings, radio, _NOWHERE, options)
            profile, active, _ = self._call(_ROOT, _NAME, "AddAndActivateConnection2", *arguments)

            def state() -> int:
                found = self._read(active, f"{_NAME}.Connection.Active")
                return int(found.get("State", _ACTIVATED + 1))

            _wait(lambda: state() >= _ACTIVATED, _JOIN_SECONDS)
            if state() == _ACTIVATED:
                return profile, active
        # It is still there only if it is still trying.
        with suppress(DBusErrorResponse):
            self._call(profile, _PROFILE, "Delete")
        reasons = [why for new, _, why in (each.body for each in changes) if new == _FAILED]
        raise Refused(name, *reasons[-1:])

    def _radios(self) -> list[str]:
        return [path for path, each in self._devices(_WIFI).items() if each["State"] > _UNMANAGED]

    def _radio(self) -> str:
        if not (radios := self._radios()):
            raise Fault("This Carl has no Wi-Fi.")
        return radios[0]

    def _state(self, device: str) -> int | None:
        return self._read(device, _DEVICE).get("State")

    def _devices(self, *kinds: int) -> dict[str, dict[str, Any]]:
        (paths,) = self._call(_ROOT, _NAME, "GetDevices")
        devices = {path: self._read(path, _DEVICE) for path in paths}
        return {path: each for path, each in devices.items() if each.get("DeviceType") in kinds}

    def _read(self, path: str, interface: str) -> dict[str, Any]:
        """An object's properties, or none if it has gone, as any may at any moment."""
        try:
            (found,) = self._call(path, _PROPERTIES, "GetAll", "s", interface)
        except DBusErrorResponse:
            return {}
        return {name: value for name, (_, value) in found.items()}

    def _call(
        self, path: str, interface: str, method: str, signature: str | None = None, *body: object
    ) -> Any:
        message = new_method_call(DBusAddress(path, _NAME, interface), method, signature, body)
        return unwrap_msg(self._bus.send_and_get_reply(message, timeout=_CALL_SECONDS))


def _profile(ssid: bytes) -> _Settings:
    """NetworkManager names the file after the id, and by that `carl reset` knows it."""
    identity = str(uuid.uuid4())
    return {
        "connection": {
            "id": ("s", f"carl-{identity}"),
            "uuid": ("s", identity),
            "type": ("s", _WIRELESS),
        },
        _WIRELESS: {"ssid": ("ay", ssid), "mode": ("s", "infrastructure")},
    }


def _nearby(point: dict[str, Any]) -> Nearby:
    flags = point["RsnFlags"] | point["WpaFlags"]
    otherwise = None if point["Flags"] & _PRIVACY else ""
    lock = next((lock for flag, lock in _LOCKS.items() if flags & flag), otherwise)
    return Nearby(point["Ssid"], point["Strength"], lock)


def _name(ssid: bytes) -> str:
    return ssid.decode(errors="replace")


def _wait(is_done: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not is_done() and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
