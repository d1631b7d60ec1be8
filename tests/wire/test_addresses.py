"""Addresses are only read here. Nothing is bound or dialed."""

import pytest

from rallylog_engine import Refusal
from rallylog_wire import Address
from rallylog_wire.access import check_plain_text_is_allowed


@pytest.mark.parametrize("text", ["127.0.0.1:7411", "127.8.9.1:0", "LocalHost:1", "[::1]:65535"])
def test_loopback_needs_no_consent(text):
    address = Address.parse(f" {text}\n")
    check_plain_text_is_allowed(address, False, "--ca")
    assert str(address) == text


@pytest.mark.parametrize("host", ["0.0.0.0", "[::]", "192.0.2.1", "localhost.invalid"])
def test_any_other_host_needs_insecure(host):
    address = Address.parse(f"{host}:7411")
    with pytest.raises(Refusal, match="--insecure"):
        check_plain_text_is_allowed(address, False, "--ca")
    check_plain_text_is_allowed(address, True, "--ca")


@pytest.mark.parametrize("text", ["", "host", ":1", "host:", "host:65536", "::1:80", "http://a:1"])
def test_what_is_not_host_and_port_is_refused(text):
    with pytest.raises(Refusal, match="HOST:PORT"):
        Address.parse(text)
