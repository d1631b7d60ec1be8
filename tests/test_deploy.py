"""What the files in deploy/ start, run outside a container and on loopback."""

import json
import re
from pathlib import Path

import pytest
import yaml

from rallylog_client import Client
from tests.support.processes import ServerProcess
from tests.support.redis_processes import RedisProcess
from tests.support.redis_server import IMAGE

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
    env = {name: re.sub(r"0\.0\.0\.0:\d+", "127.0.0.1:0", value) for name, value in env.items()}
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
