"""A real Redis for the tests: in Docker if an engine answers, else `redis-server` from PATH.

`python -m tests.support.redis_server --docker-answers` exits 0 only if an engine answers.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.waiting import free_port, until

IMAGE = "redis:7.4.2-alpine"
_MOST_STARTS = 5


def docker_answers():
    """A `docker` command on PATH proves nothing, so this asks the engine."""
    try:
        from testcontainers.core.docker_client import DockerClient

        with closing(DockerClient(timeout=2).client) as client:
            return client.ping() is True
    except Exception:
        return False


def connect(url):
    """A plain client, for looking behind a store's back."""
    return redis.Redis.from_url(url, protocol=2, retry=Retry(NoBackoff(), 0))


def running_redis():
    """A context manager that gives the URL of a Redis of its own."""
    return _in_docker() if docker_answers() else _as_a_process()


@contextmanager
def _in_docker():
    from testcontainers.community.redis import RedisContainer

    with RedisContainer(IMAGE) as container:
        yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"


@contextmanager
def _as_a_process():
    program = shutil.which("redis-server")
    if program is None:
        raise RuntimeError(
            "The tests need Redis: start Docker, or install redis-server (`make test` does)."
        )
    with tempfile.TemporaryDirectory(prefix="rallylog-redis-") as folder:
        log = Path(folder, "log")
        # Another process may take the port between our choosing it and Redis binding it.
        for _ in range(_MOST_STARTS):
            port = free_port()
            options = {"bind": "127.0.0.1", "port": port, "dir": folder, "save": "", "logfile": log}
            words = [word for name, value in options.items() for word in (f"--{name}", str(value))]
            with subprocess.Popen([program, *words], stdin=subprocess.DEVNULL) as process:
                try:
                    if _becomes_ready(process, log):
                        yield f"redis://127.0.0.1:{port}"
                        return
                finally:
                    process.kill()
        raise RuntimeError(f"redis-server did not start:\n{log.read_text()}")


def _becomes_ready(process, log):
    """By its log and not by a ping, which someone else's Redis on that port would answer."""

    def is_ready():
        return log.exists() and "Ready to accept connections" in log.read_text()

    until(lambda: is_ready() or process.poll() is not None)
    return process.poll() is None


if __name__ == "__main__":
    if sys.argv[1:] != ["--docker-answers"]:
        sys.exit(__doc__)
    sys.exit(0 if docker_answers() else 1)
