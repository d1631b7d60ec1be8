"""Checking for the optional libraries, without loading them or a server."""

from importlib.util import find_spec

from rallylog_engine import Reason, Refusal


def check_has_dask() -> None:
    if not find_spec("distributed"):
        cause = "--scheduler needs the `dask` extra. In a checkout: pip install '.[dask]'"
        raise Refusal(Reason.BAD_REQUEST, cause)
