"""A certificate authority of the test's own, and a certificate from it."""

from pathlib import Path
from typing import NamedTuple

import trustme


class Certificates(NamedTuple):
    ca: Path
    cert: Path
    key: Path


def certificates(folder, host="127.0.0.1"):
    folder.mkdir(exist_ok=True)
    files, authority = (
        Certificates(*(folder / f"{n}.pem" for n in Certificates._fields)),
        trustme.CA(),
    )
    issued = authority.issue_cert(host)
    authority.cert_pem.write_to_path(files.ca)
    issued.cert_chain_pems[0].write_to_path(files.cert)
    issued.private_key_pem.write_to_path(files.key)
    return files
