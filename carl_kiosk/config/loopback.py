"""Telling this computer from others, which decides what counts as leaving the device."""

import ipaddress
from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    return is_loopback_host(urlsplit(url).hostname or "")


def proxy_rules(url: str) -> dict[str, str]:
    """For Requests, which would send even what is for this computer by way of the owner's proxy."""
    return {"no_proxy": urlsplit(url).hostname or ""} if is_loopback(url) else {}


def is_loopback_host(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host == "localhost"
