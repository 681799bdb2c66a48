"""The names and addresses by which this machine can be reached."""

from __future__ import annotations

import ipaddress
import socket

import psutil

EVERYWHERE = ("0.0.0.0", "::")


def as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = as_address(host)
    return address.is_loopback if address else host == "localhost"


def machine_names() -> list[str]:
    name = socket.gethostname().lower()
    return list(dict.fromkeys([name, name.partition(".")[0], f"{name.partition('.')[0]}.local"]))


def network_addresses() -> list[str]:
    found = (one.address for addresses in psutil.net_if_addrs().values() for one in addresses)
    known = (address for address in map(as_address, found) if address and address.version == 4)
    return [str(address) for address in known if not (address.is_loopback or address.is_link_local)]
