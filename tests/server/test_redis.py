"""What the code assumes of Redis, and what it does when Redis lets it down."""

import asyncio
import json
from contextlib import contextmanager

import pytest
from structlog.testing import capture_logs

from rallylog_client import Client
from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.events import NO_HASH, Entry
from rallylog_server import serving_in_background
from rallylog_server.stores import open_store
from tests.support.raw import Raw, kinds, refused, request
from tests.support.redis_processes import connect
from tests.support.waiting import eventually, free_port


@pytest.fixture
def store_url(redis_url):
    return redis_url


@pytest.fixture
def redis(redis_url):
    with connect(redis_url) as client:
        yield client


@contextmanager
def configured(redis, **settings):
    names = {name.replace("_", "-"): value for name, value in settings.items()}
    before = redis.config_get(*names)
    try:
        for name, value in names.items():
            redis.config_set(name, value)
        yield
    finally:
        for name, value in before.items():
            redis.config_set(name, value)


def warnings_at_start(url):
    with capture_logs() as logs, serving_in_background(url):
        return [entry["event"] for entry in logs if entry["log_level"] == "warning"]


def test_xrange_shows_one_readable_entry_an_event(ann, redis):
    view = ann.tap(ann.create(labels={"south": "早起き"}), "stand h1", "stand f11", "pass", "draw")
    rows = redis.xrange(f"rallylog:{{{view.match_id}}}:log")
    assert [
        (row_id.decode(), list(fields), fields[b"hash"].decode()) for row_id, fields in rows
    ] == [(f"{event.seq}-0", [b"event", b"hash"], event.hash) for event in ann.events(view)]
    assert "早起き" in rows[0][1][b"event"].decode()
    tap = json.loads(rows[3][1][b"event"])
    assert tap["body"] == {"type": "tap", "seat": "S", "tap": "stand h1"}


def test_an_id_in_xadd_is_no_compare_and_set_which_is_why_appends_are_a_script(redis):
    redis.xadd("stream", {"a": 1}, id="1-0")
    assert redis.xadd("stream", {"a": 1}, id="5-0") == b"5-0"


async def test_appends_of_many_matches_share_their_round_trips(redis_url, redis):
    store = await open_store(redis_url)
    before = redis.info("stats")["total_reads_processed"]
    appends = (store.append(f"m{n}", 0, NO_HASH, [Entry(b"{}", "h")], b"p") for n in range(500))
    assert all(await asyncio.gather(*appends))
    assert redis.info("stats")["total_reads_processed"] - before < 100
    await store.close()


@pytest.mark.parametrize("policy", ["allkeys-lru", "allkeys-lfu", "allkeys-random"])
async def test_eviction_of_whole_matches_is_refused(redis_url, redis, policy):
    with configured(redis, maxmemory_policy=policy), pytest.raises(Unavailable, match=policy):
        await open_store(redis_url)


@pytest.mark.parametrize(
    ("appendonly", "appendfsync", "warns"),
    [("no", "always", True), ("yes", "everysec", True), ("yes", "always", False)],
)
def test_a_warning_where_answered_taps_would_not_be_durable(
    redis_url, redis, appendonly, appendfsync, warns
):
    with configured(redis, appendonly=appendonly, appendfsync=appendfsync):
        assert ["may be lost" in text for text in warnings_at_start(redis_url)] == [True] * warns


@pytest.fixture
def hosted_url(redis_url, redis):
    """For a user who may not call CONFIG or INFO."""
    redis.execute_command("ACL SETUSER hosted on >hunter2 ~* &* +@all -config -info")
    yield redis_url.replace("//", "//hosted:hunter2@")
    redis.acl_deluser("hosted")


def test_a_redis_that_forbids_config_serves_with_a_warning_and_no_password_in_the_log(hosted_url):
    with (
        capture_logs() as logs,
        serving_in_background(hosted_url) as address,
        Raw(address, "a") as a,
    ):
        assert a.tap(a.create(), "stand h1").step == 1
    assert "may be lost" in str(logs)
    assert "hunter2" not in str(logs)


async def test_a_wrong_password_is_not_repeated(hosted_url):
    with pytest.raises(Unavailable, match="password") as refusal:
        await open_store(hosted_url.replace("hunter2", "hunter3"))
    assert "hunter" not in refusal.value.message


async def test_a_redis_that_is_not_there_is_an_error_and_no_fall_back():
    with pytest.raises(Unavailable, match="cannot be reached"):
        await open_store(f"redis://127.0.0.1:{free_port()}")


@pytest.mark.parametrize("tail", ["x", "?no_such_option=1", "?db=x"])
async def test_a_bad_url_is_refused(redis_url, tail):
    with pytest.raises(Refusal, match="not a Redis URL") as refusal:
        await open_store(redis_url + tail)
    assert refusal.value.reason is Reason.BAD_REQUEST


@pytest.mark.parametrize("setting", [{"maxmemory": 1}, {"min_replicas_to_write": 1}], ids=str)
def test_a_write_that_redis_refuses_is_unavailable_and_can_be_sent_again(ann, redis, setting):
    view = ann.tap(ann.create(), "stand h1", "stand f11", "pass")
    tap = request("Tap", match_id=view.match_id, tap="draw")
    with configured(redis, **setting):
        refused("UNAVAILABLE", "UNAVAILABLE", ann.send, "Tap", tap)
        assert ann.view(view) == view
    assert kinds(ann.send("Tap", tap).events) == ["tapped", "drawn"]


async def test_following_resumes_after_its_connection_is_cut(redis_url, redis):
    store, woken = await open_store(redis_url), []
    store.follow("m", lambda *wake: woken.append(wake))
    await eventually(lambda: woken)
    woken.clear()
    assert redis.client_kill_filter(_type="pubsub") == 1
    await eventually(lambda: ("m", None) in woken)
    other = await open_store(redis_url)
    await other.append("m", 0, NO_HASH, [Entry(b"{}", "h")], b"p")
    await eventually(lambda: ("m", 1) in woken)
    await other.close()
    await store.close()


def test_a_key_of_another_type_damages_only_its_own_match(ann, redis):
    broken, sound = ann.create(), ann.create()
    redis.set(f"rallylog:{{{broken.match_id}}}:log", "text")
    refused("DATA_LOSS", "DAMAGED_LOG", ann.tap, broken, "stand h1")
    assert ann.tap(sound, "stand h1").step == 1


def test_a_server_goes_on_after_redis_drops_its_connections(address, redis):
    with Client(address) as client:
        view = client.create("pickleball").view
        for tap in ("stand h1", "stand f11"):
            assert redis.client_kill_filter(_type="normal", skipme=True) >= 1
            view = client.tap(view, tap)
        assert (view.seq, view.step) == (5, 2)


def test_a_stream_whose_last_events_were_deleted_damages_only_its_own_match(ann, redis):
    broken, sound = ann.tap(ann.create(), "stand h1"), ann.create()
    redis.xdel(f"rallylog:{{{broken.match_id}}}:log", f"{broken.seq}-0")
    refused("DATA_LOSS", "DAMAGED_LOG", ann.tap, ann.view(broken), "stand g1")
    assert ann.tap(sound, "stand h1").step == 1


async def test_an_append_that_was_given_up_wakes_the_servers_own_followers(redis_url):
    store, woken = await open_store(redis_url), []
    store.follow("m", lambda *wake: woken.append(wake))
    await eventually(lambda: woken)
    woken.clear()
    append = asyncio.create_task(store.append("m", 0, NO_HASH, [Entry(b"{}", "h")], b"p"))
    await asyncio.sleep(0)
    append.cancel()
    await eventually(lambda: woken)
    assert await store.read("m", 1, 9)
    await store.close()


async def test_a_user_who_may_not_subscribe_is_warned(redis_url, redis):
    redis.execute_command("ACL SETUSER deaf on >hunter2 ~rallylog:* resetchannels +@all")
    store = await open_store(redis_url.replace("//", "//deaf:hunter2@"))
    with capture_logs() as logs:
        store.follow("m", print)
        await eventually(lambda: "may not use the channel rallylog:appended" in str(logs))
    assert await store.append("m", 0, NO_HASH, [Entry(b"{}", "h")], b"p")
    await store.close()
    redis.acl_deluser("deaf")
