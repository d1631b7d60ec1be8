"""The address that a call is counted under."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import quoted

_MOST_HOPS = 16


class Proxies:
    """The proxies whose `x-forwarded-for` is believed. Anyone else could make one up."""

    def __init__(self, trusted: Iterable[str]) -> None:
        self._networks = []
        for text in trusted:
            try:
                self._networks.append(ip_network(text.strip(), strict=False))
            except ValueError:
                raise Refusal(
                    Reason.BAD_REQUEST,
                    "A trusted proxy is an IP address or a range such as 10.0.0.0/8, "
                    f"not {quoted(text)}.",
                ) from None

    def trusts(self, peer: str) -> bool:
        return self._is_trusted(_read(peer))

    def address_of(self, peer: str, forwarded_for: str) -> str:
        """Goes back from the peer through the hops, as far as the first that is not trusted."""
        address = _read(peer)
        for hop in reversed(forwarded_for.split(",")[-_MOST_HOPS:]):
            if not self._is_trusted(address) or not (earlier := _read(hop)):
                break
            address = earlier
        if isinstance(address, IPv6Address):  # A home or a phone is given a whole /64.
            return str(IPv6Network((int(address), 64), strict=False))
        return str(address or peer)

    def _is_trusted(self, address: IPv4Address | IPv6Address | None) -> bool:
        return address is not None and any(address in network for network in self._networks)


def _read(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
