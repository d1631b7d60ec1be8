"""`python examples/second_auditor.py ARCHIVE` checks a log's hashes, and a match's luck.

It follows `docs/log-format.md` with only the standard library, and knows no rules.
"""

import hashlib
import hmac
import json
import sys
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
