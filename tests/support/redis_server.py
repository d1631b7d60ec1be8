"""One Redis for the tests: in Docker if an engine answers, else `redis-server` from PATH."""

from contextlib import closing, contextmanager

from tests.support.redis_processes import CONF, RedisProcess

IMAGE = "redis:7.4.2-alpine"


def docker_answers():
    """A `docker` command on PATH proves nothing, so this asks the engine."""
    try:
        from testcontainers.core.docker_client import DockerClient

        with closing(DockerClient(timeout=2).client) as client:
            return client.ping() is True
    except Exception:
        return False


def running_redis():
    """A context manager that gives the URL of a Redis of its own."""
    return _in_docker() if docker_answers() else _as_a_process()


@contextmanager
def _in_docker():
    from testcontainers.community.redis import RedisContainer

    container = RedisContainer(IMAGE).with_volume_mapping(str(CONF), "/etc/redis.conf")
    with container.with_command("redis-server /etc/redis.conf"):
        yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"


@contextmanager
def _as_a_process():
    with RedisProcess() as process:
        yield process.url
