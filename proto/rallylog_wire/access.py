"""Plain text, certificates and the access key, as servers and clients both check them."""

import os
import re
from pathlib import Path

from rallylog_engine import Reason, Refusal
from rallylog_wire.addresses import Address

ACCESS_KEY_METADATA = "rallylog-access-key"


def check_plain_text_is_allowed(address: Address, is_safe: bool, tls_option: str) -> None:
    if not (is_safe or address.is_loopback):
        raise Refusal(
            Reason.BAD_REQUEST,
            f"{address} is not a loopback address, and player keys would cross the network "
            f"unencrypted. Use TLS with {tls_option}, or pass --insecure if you "
            "trust that network.",
        )


def check_access_key(key: str) -> None:
    if not re.fullmatch(r"[!-~]{1,200}", key):
        raise Refusal(Reason.BAD_REQUEST, "An access key has 1 to 200 visible ASCII characters.")


def read_pem(path: Path, wanted: str) -> bytes:
    """Reads a CERTIFICATE or a PRIVATE KEY, and says what is wrong with it, as grpcio does not."""
    try:
        data = path.read_bytes()
    except PermissionError:
        raise Refusal(
            Reason.BAD_REQUEST,
            f"Cannot read {path}: permission is denied to the user {_this_user()}. Make that uid "
            "the file's owner with chown, in a folder that it may enter. Under systemd, pass the "
            "file with LoadCredential= instead, as deploy/rallylog-tls.conf does.",
        ) from None
    except OSError as failure:
        raise Refusal(Reason.BAD_REQUEST, f"Cannot read {path}: {failure.strerror}.") from None
    if f"{wanted}-----".encode() not in data:
        raise Refusal(Reason.BAD_REQUEST, f"{path} has no {wanted.lower()} in PEM form.")
    return data.removeprefix(b"\xef\xbb\xbf")


def _this_user() -> str:
    """Gives the name and the number. Outside a container, only the number means the same user."""
    import pwd  # Only Unix has it, and the SDK imports this file everywhere.

    number = os.geteuid()
    try:
        return f"{pwd.getpwuid(number).pw_name} (uid {number})"
    except KeyError:
        return f"with uid {number}"
