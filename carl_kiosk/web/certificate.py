"""The page's self-signed certificate. It is kept, because a browser warns of each new one.

A new address or host name does not replace it: the browser's warning is the same either way.
"""

import logging
import os
import re
import ssl
import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from carl_kiosk.config import clock
from carl_kiosk.config.saving import read_record, save_record

log = logging.getLogger(__name__)

_FILE = "certificate.json"
_VERSION = 1
#: Apple's systems refuse more than 825 days, and need the names and the usage that are set below.
_LIFE = timedelta(days=820)
#: For a phone whose clock is behind Carl's.
_BACKDATED = timedelta(days=2)
#: Few enough to compare by eye, and too many to forge.
_FINGERPRINT_BYTES = 8
_RETRY_SECONDS = 30


class Certificate:
    def __init__(self, pem: str) -> None:
        """`pem` has the key too. Raises if either is damaged, or they are not a pair."""
        self.pem = pem
        self._public = x509.load_pem_x509_certificate(pem.encode())
        self._public.verify_directly_issued_by(self._public)
        self.context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        # OpenSSL reads only from a path, and the card may be full.
        with os.fdopen(os.memfd_create("certificate"), "wb", buffering=0) as memory:
            memory.write(pem.encode())
            self.context.load_cert_chain(f"/proc/self/fd/{memory.fileno()}", password="")

    @property
    def fingerprint(self) -> str:
        """The start of the SHA-256 fingerprint that a browser shows."""
        return self._public.fingerprint(hashes.SHA256())[:_FINGERPRINT_BYTES].hex(" ").upper()

    @property
    def is_out_of_date(self) -> bool:
        """Never by a clock that is not set, or each start without a network could replace it."""
        now, public = clock.now(), self._public
        return (
            now is not None and not public.not_valid_before_utc < now < public.not_valid_after_utc
        )


class CertificateStore:
    """There is always a certificate: one that cannot be saved is used, and saved when it can be."""

    def __init__(self, state_dir: Path, hosts: Iterable[str]) -> None:
        self._path, self._hosts = state_dir / _FILE, list(hosts)
        saved = read_certificate(state_dir)
        self.current = saved or _make(self._hosts)
        self._saved = saved
        self._save_at = 0.0
        self.refresh()

    def refresh(self) -> None:
        """To be called every second or so, since the clock may be set at any moment."""
        if self.current.is_out_of_date:
            self.current = _make(self._hosts)
        if self._saved is self.current or time.monotonic() < self._save_at:
            return
        try:
            save_record(self._path, _VERSION, {"pem": self.current.pem})
            self._saved = self.current
        except OSError as error:
            if not self._save_at:
                log.warning("The phone page's certificate cannot be saved: %s.", error.strerror)
            self._save_at = time.monotonic() + _RETRY_SECONDS


def read_certificate(state_dir: Path) -> Certificate | None:
    """None if it is missing or damaged."""
    try:
        return Certificate(read_record(state_dir / _FILE, _VERSION)["pem"])
    except Exception:  # noqa: BLE001 - the errors of the two parsers share no other class
        return None


def _make(hosts: list[str]) -> Certificate:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Carl")])
    # With the clock not set, it is at least as late as when Carl was installed.
    installed = Path(__file__).stat().st_mtime
    start = (clock.now() or datetime.fromtimestamp(max(time.time(), installed), UTC)) - _BACKDATED
    public = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFE)
        .add_extension(x509.SubjectAlternativeName(_names(hosts)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return Certificate((secret + public.public_bytes(pem)).decode())


def _names(hosts: list[str]) -> list[x509.GeneralName]:
    names: list[x509.GeneralName] = [x509.DNSName("localhost")]
    for host in hosts:
        try:
            names.append(x509.IPAddress(ip_address(host)))
        except ValueError:
            # A computer may have a name that no certificate can hold.
            if re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", host):
                names.append(x509.DNSName(host))
    return names
