"""`python examples/second_auditor.py ARCHIVE` checks a match's hashes, luck and timeout.

It follows `docs/log-format.md` with only the standard library, and knows no rules. Of a journal it
checks the hashes.
"""

import hashlib
import hmac
import json
import sys
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any


def check(is_right: bool, event: dict[str, Any], what: str) -> None:
    if not is_right:
        sys.exit(f"event {event['seq']}: wrong {what}")


def ticket(seed: str, key: str, size: int) -> int:
    digest = hmac.digest(seed.encode(), key.encode(), "sha256")
    while int.from_bytes(digest, "big") >= 2**256 - 2**256 % size:
        digest = hmac.digest(seed.encode(), digest, "sha256")
    return int.from_bytes(digest, "big") % size


def cards_left(created: dict[str, Any], key: str, known: dict[str, str]) -> list[str]:
    deck, _, count = key.rpartition("/")
    kind, _, seat = deck.partition("/")
    full = created["settings"][kind].split()
    on_card = created.get("situation", {}).get(f"decks.{seat}" if seat else "wind-deck")
    words = full if on_card is None else on_card.upper().replace(",", " ").split()
    values = sorted(1 if word in ("A", "ACE") else int(word) for word in words)
    names = {1 if name == "A" else int(name): name for name in full}
    left = [names[value] for value in values]
    for earlier in range(int(count)):
        left = left or list(full)
        left.remove(known[f"{deck}/{earlier}"].split()[1])
    return left or full


def outcome(created: dict[str, Any], seed: str, key: str, known: dict[str, str]) -> str:
    verb = key.partition("/")[0]
    pool = list("123456") if verb in ("roll", "land") else cards_left(created, key, known)
    count = int(key.rpartition("/")[2]) if verb == "roll" else 1
    number = ticket(seed, key, len(pool) ** count)
    picks = sorted(number // len(pool) ** place % len(pool) for place in range(count))
    return " ".join([verb, *(pool[pick] for pick in picks)])


def is_late(events: list[dict[str, Any]]) -> bool:
    """Checks the timeout that ends these events. With no undo, each tap shows whose turn it was."""
    created, timeout, ms = events[0]["body"], events[-1], timedelta(milliseconds=1)
    side, is_bank = timeout["body"]["side"], "bank_ms" in created
    seated = [event for event in events if event["body"]["type"] == "seated"]
    bots = {event["body"]["seat"] for event in seated if event["player"].startswith("bot:")}
    taps = [event["body"]["seat"] for event in events if event["body"]["type"] == "tap"]
    seats_to_tap = iter([*taps, side])
    left = full = created.get("bank_ms", created.get("clock_ms", 0)) * ms
    seat, since, is_paused = next(seats_to_tap), datetime.fromisoformat(events[0]["time"]), False
    for event in events:
        body, time = event["body"], datetime.fromisoformat(event["time"])
        is_on = event["seq"] > seated[-1]["seq"] and not is_paused and seat[0] == side
        if body["type"] in ("undo-offered", "undo-declined", "seat-moved"):
            continue
        spent = time - since - (body["ms"] * ms if body["type"] == "outage" else 0 * ms)
        check(spent >= 0 * ms, event, body["type"])  # An outage is no longer than the time run.
        if event is timeout:
            return bool(full and is_on and spent > left)
        if is_on and not (is_bank and seat in bots):
            left -= spent
        since = time
        if body["type"] in ("paused", "resumed"):
            is_paused = body["type"] == "paused"
        elif body["type"] == "time-added" and body["side"] == side:
            left = max(left, 0 * ms) + body["ms"] * ms
        elif body["type"] == "tap":
            if seat[0] == side:
                left = max(left, 0 * ms) if is_bank else full
            seat = next(seats_to_tap)
            if is_on and seat[0] != side:
                left += created.get("increment_ms", 0) * ms
    return False


header, *lines = Path(sys.argv[1]).read_bytes().splitlines()
events, last = [json.loads(line) for line in lines], "0" * 64
if json.loads(header)["format"] != 1 or events[0]["body"]["format"] not in (1, 2):
    sys.exit("This auditor knows only archives of format 1, with a log of format 1 or 2.")
for seq, (event, line) in enumerate(zip(events, lines, strict=True), 1):
    stored = line[: line.rindex(b',"hash":')] + b"}"
    last = hashlib.sha256(last.encode() + stored).hexdigest()
    check((event["seq"], event["hash"]) == (seq, last), event, "seq or hash")
check(json.loads(header)["hash"] == last, events[-1], "last hash")
if journal := json.loads(header).get("journal"):
    check(events[0]["body"].get("journal") == journal, events[0], "journal")
    print(f"ok {last}")
    sys.exit()

kinds = [event["body"]["type"] for event in events]
if "timeout" in kinds and "undo" not in kinds:
    until_timeout = events[: kinds.index("timeout") + 1]
    if "seated" in kinds[: len(until_timeout)]:  # Otherwise it was copied from a record.
        check(is_late(until_timeout), until_timeout[-1], "timeout")

reveals = [event for event in events if event["body"]["type"] == "revealed"]
if not reveals:
    print(f"ok {last}, but its luck cannot be checked until the match ends")
    sys.exit()
created, seed, salt = events[0]["body"], reveals[0]["body"]["seed"], reveals[0]["body"]["salt"]
commitment = hashlib.sha256(f"{salt}:{seed}".encode()).hexdigest()
check(commitment == created["commitment"], reveals[0], "seed")

known: dict[str, str] = {}
for event in events:
    body = event["body"]
    if "nonce" in event:
        nonce = hmac.digest(salt.encode(), f"nonce/{event['seq']}".encode(), "sha256")[:16]
        check(event["nonce"] == nonce.hex(), event, "nonce")
    if body["type"] == "luck":
        known |= body["outcomes"]
    elif body["type"] == "chance":
        right = known.get(body["key"]) or outcome(created, seed, body["key"], known)
        check(body["outcome"] == right, event, "outcome")
        known[body["key"]] = right
print(f"ok {last}")
