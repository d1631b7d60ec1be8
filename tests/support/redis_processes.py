"""`redis-server` on loopback, from `deploy/redis.conf`: alone, and in each set-up of several."""

import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.waiting import free_port, until

CONF = Path(__file__).parents[2] / "deploy" / "redis.conf"
SLOTS = 16_384
_MOST_STARTS = 5


def connect(url):
    """A plain client, for looking behind a store's back."""
    return redis.Redis.from_url(url, protocol=2, retry=Retry(NoBackoff(), 0))


class RedisProcess:
    """A restart keeps its port and its files."""

    _READY = "Ready to accept connections"

    def __init__(self, *settings, dump=None):
        self._settings = settings
        # A child that rewrites the append-only file can outlive a killed Redis, and write here.
        self._folder = tempfile.TemporaryDirectory(
            prefix="rallylog-redis-", ignore_cleanup_errors=True
        )
        self.folder = Path(self._folder.name)
        self._process = None
        if dump:
            shutil.copy(dump, self.folder)

    def __enter__(self):
        # Another process may take a port between our choosing it and Redis binding it.
        for _ in range(_MOST_STARTS):
            self.port = free_port()
            own = [f"port {self.port}", "bind 127.0.0.1", f'dir "{self.folder}"', "logfile log"]
            lines = [*self._base(), *own, *self._settings]
            (self.folder / "conf").write_text("\n".join(lines) + "\n")
            if self._launch():
                return self
        raise RuntimeError(f"redis-server did not start:\n{self.log}")

    def __exit__(self, *exception):
        self.kill()
        self._folder.cleanup()

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def url(self):
        return f"redis://{self.address}"

    @property
    def pid(self):
        return self._process.pid

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def ask(self, *command):
        with connect(self.url) as client:
            return client.execute_command(*command)

    def follow(self, primary):
        """Returns once it is a replica that confirms the primary's writes."""
        self.ask("REPLICAOF", "127.0.0.1", primary.port)
        until(lambda: self.ask("INFO", "replication").get("master_link_status") == "up")
        until(lambda: primary.ask("WAIT", 1, 100))

    def follow_nobody(self):
        """Makes it a replica whose primary is out of reach, so that its data goes stale."""
        self.ask("REPLICAOF", "127.0.0.1", free_port())

    def kill(self):
        """`kill -9`."""
        self._process.kill()
        self._process.wait()

    def start(self):
        assert self._launch(), self.log

    def restart(self):
        self.kill()
        self.start()

    def _base(self):
        return [f'include "{CONF}"', "repl-diskless-sync-delay 0"]

    def _launch(self, *flags):
        """Ready by its log and not by a ping, which someone else's Redis would answer."""
        program = shutil.which("redis-server")
        assert program, "This needs redis-server, which `make test` installs."
        (self.folder / "log").write_text("")
        command = [program, self.folder / "conf", *flags]
        # It inherits Python's deafness to SIGXFSZ, so that a limit on files acts as a full disk.
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, restore_signals=False)
        until(lambda: self._READY in self.log or self._process.poll() is not None)
        return self._process.poll() is None


class Sentinel(RedisProcess):
    _READY = "+monitor"

    def _base(self):
        return []

    def _launch(self):
        return super()._launch("--sentinel")


class ClusterNode(RedisProcess):
    def _base(self):
        cluster = ["cluster-enabled yes", "cluster-node-timeout 2000"]
        return [*super()._base(), *cluster, f"cluster-port {free_port()}"]

    def meet(self, other):
        bus = other.ask("CONFIG", "GET", "cluster-port")[1]
        self.ask("CLUSTER", "MEET", "127.0.0.1", other.port, bus)

    def sees_cluster_whole(self):
        return b"cluster_state:ok" in self.ask("CLUSTER", "INFO")


class UnderSentinel:
    """A primary, two replicas and three Sentinels."""

    def __init__(self, stack):
        first = stack.enter_context(RedisProcess())
        replica = f"replicaof 127.0.0.1 {first.port}"
        self.nodes = [first, *(stack.enter_context(RedisProcess(replica)) for _ in range(2))]
        self._wait_for_replicas(first)
        settings = (
            f"sentinel monitor games 127.0.0.1 {first.port} 2",
            # A Sentinel takes up to a second to reconnect. With less, it fails over for no reason.
            "sentinel down-after-milliseconds games 1500",
            "sentinel failover-timeout games 3000",
            "sentinel parallel-syncs games 2",
        )
        self.sentinels = [stack.enter_context(Sentinel(*settings)) for _ in range(3)]
        for sentinel in self.sentinels:
            with suppress(redis.ResponseError):  # Before Redis 7 it looks only every 10 seconds.
                sentinel.ask("SENTINEL", "DEBUG", "INFO-PERIOD", 1000)
        self.url = f"redis+sentinel://{','.join(each.address for each in self.sentinels)}/games"
        until(self.sentinels_know_everyone)

    @property
    def primary(self):
        """None while the Sentinels disagree."""
        ports = {self._as_seen_by(sentinel)["port"] for sentinel in self.sentinels}
        return next((node for node in self.nodes if ports == {node.port}), None)

    def report_on(self, replica):
        """What the first Sentinel says of it."""
        with connect(self.sentinels[0].url) as client:
            return next(r for r in client.sentinel_slaves("games") if r["port"] == replica.port)

    def sentinels_know_everyone(self):
        states = map(self._as_seen_by, self.sentinels)
        links = str([each.ask("SENTINEL", "REPLICAS", "games") for each in self.sentinels])
        are_up = links.count("b'ok'") == 6 and "s_down" not in links
        return are_up and all(
            s["num-other-sentinels"] == s["num-slaves"] == 2 and s["flags"] == "master"
            for s in states
        )

    def fail_over(self, lagging=False):
        """`kill -9` the primary. It comes back as a replica of the new one.

        With `lagging`, it first takes writes that reach no replica.
        """
        old = until(lambda: self.primary)
        if lagging:
            old.ask("ACL", "SETUSER", "default", "-psync", "-sync")
            old.ask("CLIENT", "KILL", "TYPE", "replica")
            time.sleep(0.3)
        old.kill()
        until(lambda: self.primary not in (old, None))
        old.start()
        self._settle(old)

    def switch_over(self):
        """A planned failover, in which the old primary stays up and takes writes."""
        old = until(lambda: self.primary)
        until(self.begin_failover)
        until(lambda: self.primary not in (old, None))
        time.sleep(0.5)
        self._settle(old)

    def begin_failover(self):
        with suppress(redis.ResponseError):  # It may not have heard from a replica yet.
            return self.sentinels[0].ask("SENTINEL", "FAILOVER", "games")

    def _settle(self, old):
        new = until(lambda: self.primary)
        old.ask("REPLICAOF", "127.0.0.1", new.port)  # Sentinel would, some seconds later.
        self._wait_for_replicas(new)
        until(self.sentinels_know_everyone)

    def _as_seen_by(self, sentinel):
        with connect(sentinel.url) as client:
            return client.sentinel_masters()["games"]

    def _wait_for_replicas(self, primary):
        def online():
            return str(primary.ask("INFO", "replication")).count("'online'")

        until(lambda: online() == 2)


class Managed:
    """A primary and its replica, as a provider runs them, and a spare for the next failover."""

    def __init__(self, stack):
        self.primary, self._replica, self._spare = (
            stack.enter_context(RedisProcess()) for _ in range(3)
        )
        self._replica.follow(self.primary)

    def fail_over(self, demote):
        """The old primary stays up with its connections, and learns of no further write.

        With `demote` it becomes a replica, and otherwise it still takes itself for the primary.
        """
        old = self.primary
        self._replica.ask("REPLICAOF", "NO", "ONE")
        if demote:
            old.follow_nobody()
        self.primary, self._replica, self._spare = self._replica, self._spare, old
        self._replica.follow(self.primary)


class Cluster:
    """Three primaries."""

    def __init__(self, stack, *settings):
        self.nodes = [stack.enter_context(ClusterNode(*settings)) for _ in range(3)]
        self.url = f"redis+cluster://{','.join(node.address for node in self.nodes)}"
        self._ids = {node: node.ask("CLUSTER", "MYID") for node in self.nodes}
        self._owners = [self.nodes[slot * 3 // SLOTS] for slot in range(SLOTS)]
        for number, node in enumerate(self.nodes):
            slots = [slot for slot, owner in enumerate(self._owners) if owner is node]
            node.ask("CLUSTER", "ADDSLOTSRANGE", slots[0], slots[-1])
            node.ask("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for node in self.nodes[1:]:
            node.meet(self.nodes[0])
        self.wait_until_whole()

    def add_replica(self, stack, primary):
        replica, its_id = stack.enter_context(ClusterNode()), self._ids[primary]
        replica.meet(primary)
        until(lambda: its_id in replica.ask("CLUSTER", "NODES"))
        replica.ask("CLUSTER", "REPLICATE", its_id)
        until(lambda: replica.ask("INFO", "replication").get("master_link_status") == "up")
        # Only those who know it as a replica would vote for it.
        until(lambda: all(node.ask("CLUSTER", "REPLICAS", its_id) for node in self.nodes))
        return replica

    def wait_until_whole(self):
        until(lambda: all(node.sees_cluster_whole() for node in self.nodes))

    def owner_of(self, key):
        return self._owners[redis.crc.key_slot(key.encode())]

    @contextmanager
    def resharding(self, key):
        """Moves the key's slot to the next node as `redis-cli --cluster reshard` does.

        The block gets a function that moves one more key, and runs while the slot is on its way.
        """
        slot, source = redis.crc.key_slot(key.encode()), self.owner_of(key)
        target = self.nodes[(self.nodes.index(source) + 1) % 3]

        def move_a_key():
            keys = source.ask("CLUSTER", "GETKEYSINSLOT", slot, 1)
            return keys and source.ask("MIGRATE", "127.0.0.1", target.port, keys[0], 0, 10_000)

        target.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", self._ids[source])
        source.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", self._ids[target])
        yield move_a_key
        while move_a_key():
            pass
        for node in sorted(self.nodes, key=lambda node: (node is not target, node is not source)):
            node.ask("CLUSTER", "SETSLOT", slot, "NODE", self._ids[target])
        self._owners[slot] = target


@contextmanager
def running(kind, *settings):
    """`with running(Cluster) as cluster:`"""
    with ExitStack() as stack:
        yield kind(stack, *settings)
