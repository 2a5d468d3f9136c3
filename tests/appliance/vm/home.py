"""A router and a phone inside the machine, each with a simulated radio and a network of its own."""

import base64
import hashlib
import json
import re
from urllib.parse import urlsplit

NAME, PASSWORD = 'Gran’s "home"; 2', " it's $(open) \\sesame "

#: The first radio is left to Carl.
_SWITCH_ON = r"""
[ ! -e /run/home ] || exit 0
modprobe mac80211_hwsim radios=3
for each in 1:router 2:phone; do
    ip netns add ${each#*:}
    iw phy phy${each%:*} set netns name ${each#*:}
    ip netns exec ${each#*:} sh -c 'echo 0 | tee /sys/class/rfkill/*/soft'
done
mkdir -p /run/home /etc/netns/phone
cd /run/home
touch /etc/netns/phone/resolv.conf

cat >hostapd.conf
ip netns exec router hostapd -B hostapd.conf
ip -netns router address add 192.168.7.1/24 dev wlan1
printf '%s\n' 'interface wlan1' 'start 192.168.7.20' 'end 192.168.7.99' \
    'option subnet 255.255.255.0' 'lease_file /dev/null' >udhcpd.conf
ip netns exec router busybox udhcpd udhcpd.conf

cat >/etc/netns/lease <<'END'
#!/bin/sh
ip address flush dev wlan2
[ $1 = bound ] || exit 0
ip address add $ip/$mask dev wlan2
echo nameserver $dns >/etc/netns/phone/resolv.conf
END
chmod +x /etc/netns/lease
"""
_ROUTER = """\
interface=wlan1
channel=1
hw_mode=g
ssid2={ssid}
wpa=2
rsn_pairwise=CCMP
wpa_psk={key}
"""
_JOIN = """
systemctl stop phone 2>/dev/null || true
cat >/run/home/phone.conf
systemd-run --quiet --collect --unit phone ip netns exec phone \
    wpa_supplicant -i wlan2 -c /run/home/phone.conf
ip netns exec phone busybox udhcpc -i wlan2 -s /etc/netns/lease -q -n -t 40
"""
_CURL = (
    "ip netns exec phone curl --silent --show-error --include --insecure --max-time 300 "
    "--output /run/home/reply -H Expect: -H 'X-Requested-With: carl'"
)


class Phone:
    """Its requests are those that the page's scripts make."""

    def __init__(self, machine):
        self._machine = machine
        self.origin = self._cookie = ""

    def comes_home(self):
        """After each boot, since the radios go with the machine."""
        self._machine.run(_SWITCH_ON, _ROUTER.format(**_in_hex(NAME, PASSWORD)).encode())

    def joins(self, name=NAME, password=PASSWORD):
        network = "network={{\nssid={ssid}\npsk={key}\nscan_freq=2412 2437\n}}\n"
        self._machine.run(_JOIN, network.format(**_in_hex(name, password)).encode())

    def joins_by(self, code):
        """A hotspot, and then its sign-in page, which a phone finds by asking for any other."""
        self.joins(*re.fullmatch("WIFI:T:WPA;S:(.+);P:(.+);;", code).groups())
        self.origin = "http://probe.example"
        head, _ = self.fetch("GET", "/generate_204", status=302)
        self.origin = re.search(r"(?i)location: (\S+)/", head)[1]

    def pairs_by(self, code):
        address = urlsplit(code)
        self.origin, self._cookie = f"https://{address.netloc}", ""
        self.post("/pair", code=address.fragment)

    def get(self, path):
        return json.loads(self.fetch("GET", path)[1])

    def post(self, path, /, **fields):
        return self.send("POST", path, fields)

    def send(self, method, path, fields):
        return json.loads(self.fetch(method, path, json.dumps(fields).encode())[1])

    def fetch(self, method, path, body=b"", status=None):
        """The reply's head and body."""
        command = f"{_CURL} -X {method} -H 'Cookie: {self._cookie}' '{self.origin}{path}'"
        if body:
            command += " -H 'Content-Type: application/json' --data-binary @-"
        reply = base64.b64decode(self._machine.run(f"{command}; base64 /run/home/reply", body))
        head, _, content = reply.partition(b"\r\n\r\n")
        head = head.decode()
        assert int(head.split()[1]) in ([status] if status else range(200, 300)), reply
        if cookie := re.search("(?i)set-cookie: (__Host-carl=[^;]+)", head):
            self._cookie = cookie[1]
        return head, content


def _in_hex(name, password):
    """So that no character needs escaping on the way."""
    key = hashlib.pbkdf2_hmac("sha1", password.encode(), name.encode(), 4096, 32)
    return {"ssid": name.encode().hex(), "key": key.hex()}
