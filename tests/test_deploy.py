"""What the files in deploy/ start, run outside a container and on loopback."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from rallylog_client import Client
from tests.support.certificates import certificates
from tests.support.processes import ServerProcess
from tests.support.redis_processes import RedisProcess
from tests.support.redis_server import IMAGE
from tests.support.waiting import DEADLINE_SECONDS

DEPLOY = Path(__file__).parents[1] / "deploy"
DOCKERFILE, UNIT = ((DEPLOY / name).read_text() for name in ("Dockerfile", "rallylog.service"))
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


def variables(text):
    return dict(re.findall(r"^[^#]*?(RALLYLOG_\w+)=(\S+)", re.sub("#.*", "", text), re.MULTILINE))


def test_both_start_rallylog_serve_and_not_as_root():
    parts = re.findall(r"^(?:ENTRYPOINT|CMD) (.*)", DOCKERFILE, re.MULTILINE)
    assert [word for part in parts for word in json.loads(part)] == ["rallylog", "serve"]
    assert "ExecStart=/opt/rallylog/bin/rallylog serve\n" in UNIT
    assert re.search(r"^USER [1-9]", DOCKERFILE, re.MULTILINE)
    assert "DynamicUser=yes" in UNIT
    assert SERVICES["redis"]["image"] == IMAGE


@pytest.mark.parametrize(
    "env",
    [variables(UNIT), variables(DOCKERFILE) | SERVICES["rallylog"]["environment"]],
    ids=["systemd", "compose"],
)
def test_their_settings_serve_durably(env, tmp_path):
    env = {name: re.sub(r"^[\d.]+:\d+", "127.0.0.1:0", value) for name, value in env.items()}
    assert env.pop("RALLYLOG_STORE").startswith("redis://")
    flag, value = SERVICES["redis"]["command"][2:]
    with (
        RedisProcess(f"{flag.removeprefix('--')} {value}") as redis,
        ServerProcess(redis.url, env=env | {"RALLYLOG_HOME": str(tmp_path)}) as server,
        Client(server.address) as client,
    ):
        view = client.tap(client.create("pickleball").view, "stand h1")
        redis.restart()
        assert client.view(view) == view
        assert server.terminate() == 0
        assert "may be lost" not in server.stderr
        assert "serving the web" in server.stderr


def tls_of_systemd():
    """Gives the variables, and for each file that the server is to see, the host's file."""
    text = (DEPLOY / "rallylog-tls.conf").read_text()
    credentials = re.findall(r"^LoadCredential=(.*):(.*)", text, re.MULTILINE)
    return variables(text), {f"%d/{name}": source for name, source in credentials}


def tls_of_compose():
    service = yaml.safe_load((DEPLOY / "compose.tls.yaml").read_text())["services"]["rallylog"]
    mounts = [volume.split(":") for volume in service["volumes"]]
    return service["environment"], {target: source for source, target, _ in mounts}


@pytest.mark.parametrize("settings", [tls_of_systemd, tls_of_compose])
def test_their_tls_settings_name_the_files_that_they_hand_over(settings, sqlite_url, tmp_path):
    env, files = settings()
    ca = certificates(tmp_path).ca
    for name in ("RALLYLOG_TLS_CERT", "RALLYLOG_TLS_KEY"):
        env[name] = files[env[name]].replace("/etc/rallylog/tls", str(tmp_path))
    with ServerProcess(sqlite_url, env=env) as server, Client(server.address, ca=ca) as client:
        assert client.create("pickleball").view.step == 0


def test_a_key_that_may_not_be_read_is_refused_with_the_user_and_the_remedy(sqlite_url, tmp_path):
    tls = certificates(tmp_path)._replace(key=certificates(tmp_path / "private").key)
    tls.key.parent.chmod(0o600)
    command = [sys.executable, "-m", "rallylog_cli", "serve", "--listen", "127.0.0.1:0"]
    command += ["--store", sqlite_url, "--tls-cert", tls.cert, "--tls-key", tls.key]
    if os.geteuid() == 0:  # Root reads any file, until it gives up the right.
        command = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", *command]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=DEADLINE_SECONDS)
    tls.key.parent.chmod(0o700)
    assert ran.returncode == 2
    for words in (str(tls.key), f"uid {os.geteuid()}", "chown", "LoadCredential="):
        assert words in " ".join(ran.stderr.split())
