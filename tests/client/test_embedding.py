"""Several event loops in one program leave its stdout and stderr alone."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = Path(__file__).with_name("embedding_program.py")


def output_of(*arguments):
    # The command line sets this for itself, and a host program would not.
    env = {name: value for name, value in os.environ.items() if name != "GRPC_VERBOSITY"}
    command = [sys.executable, PROGRAM, *arguments]
    ran = subprocess.run(command, capture_output=True, text=True, env=env)
    return ran.returncode, ran.stdout, ran.stderr


@pytest.mark.parametrize(
    "story", ["clients_end_first", "a_client_is_never_closed", "servers_end_first"]
)
def test_a_server_in_the_background_and_its_clients_print_nothing(story, store_url):
    assert output_of(story, store_url) == (0, "", "")


def test_one_event_loop_after_another_prints_nothing(address):
    assert output_of("the_server_is_elsewhere", address) == (0, "", "")
