"""The matches that a table is made of: those that the user named, or else all, and filtered."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rallylog_cli import sources
from rallylog_cli.connecting import Where
from rallylog_cli.failures import report
from rallylog_cli.filter_options import FilterOptions
from rallylog_cli.paths import user_path
from rallylog_engine import Reason, Refusal, Summary, Unavailable
from rallylog_replay import read_archive
from rallylog_replay.toolkit import FORMATS, TabledMatch

if TYPE_CHECKING:
    from rallylog_cli.keyring import Keyring
    from rallylog_client import Client

_MARKER = ".pruned.json"  # what a backup has of a match that was pruned before it was made
_NOT_ABOUT_ONE_MATCH = (Reason.NO_ACCESS, Reason.TOO_FAST)


class Selection:
    """Gives one match at a time. One that cannot be read is reported, and the rest still come."""

    def __init__(
        self, names: Sequence[str], filters: FilterOptions, where: Where, partial: bool
    ) -> None:
        self.left_out: list[str] = []
        self._names, self._filters, self._where, self._partial = names, filters, where, partial
        self._wanted = filters.wanted
        self._ids = [sources.match_id(name) for name in names if _is_id(name)]
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        if self._ids or not self._names:  # Files need no server.
            self._client: Client = self._stack.enter_context(self._where.connect(*self._ids))
        return self

    def __exit__(self, *exception: Any) -> None:
        self._stack.__exit__(*exception)

    def __iter__(self) -> Iterator[TabledMatch]:
        return self._named() if self._names else self._listed()

    @contextmanager
    def leaving_out_on_failure(self, name: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            if isinstance(refusal, Unavailable) or refusal.reason in _NOT_ABOUT_ONE_MATCH:
                raise
            self._leave_out(name, refusal.message)

    def _leave_out(self, name: str, why: str) -> None:
        self.left_out.append(name)
        report(Refusal(Reason.BAD_FILE, why if name in why else f"{name}: {why}"))

    def _listed(self) -> Iterator[TabledMatch]:
        for listed in self._filters.matches(self._where, self._client):
            if isinstance(listed, Summary):
                yield TabledMatch.on_server(listed, self._seated(listed.match))
            else:
                why = "Its log is damaged, or of a newer format: `rallylog audit` says which."
                self._leave_out(listed.match, why)

    def _named(self) -> Iterator[TabledMatch]:
        seen = set()
        for name in self._each_name():
            match = None
            with self.leaving_out_on_failure(name):
                match = self._open(name)
            if match and match.passes(self._wanted) and self._is_mine_if_asked(match.summary):
                # The same log may be named twice, or lie in two backups.
                identity = match.summary.hash or name
                if identity not in seen:
                    seen.add(identity)
                    yield match

    def _each_name(self) -> Iterator[str]:
        for name in self._names:
            if not _is_folder(name):
                yield name
                continue
            with self.leaving_out_on_failure(name):
                yield from self._files_in(name)

    def _files_in(self, folder: str) -> list[str]:
        try:
            found = {path.name for path in user_path(folder).iterdir()}
        except OSError as failure:
            raise Refusal(Reason.BAD_FILE, f"{folder}: {failure.strerror}.") from None
        for match in sorted(name.removesuffix(_MARKER) for name in found if name.endswith(_MARKER)):
            if not any(user_path(name).joinpath(f"{match}.jsonl").exists() for name in self._names):
                self._leave_out(match, f"It was pruned. Its log is in a backup before {folder}.")
        files = sorted(name for name in found if Path(name).suffix.lower() in FORMATS)
        if not files:
            raise Refusal(Reason.BAD_FILE, f"{folder} has no .rally record and no .jsonl archive.")
        return [str(Path(folder, name)) for name in files]

    def _open(self, name: str) -> TabledMatch:
        if _is_id(name):
            client = self._seated(match := sources.match_id(name))
            return TabledMatch.on_server(client.summary(match), client)
        file = sources.read_file(name)
        source = os.fsencode(name).decode(errors="replace")  # A file's name need not be Unicode.
        if file.format == "archive":
            return TabledMatch.of_log(source, read_archive(file.data, name))
        return TabledMatch.of_record(source, sources.read_record_file(file, self._partial))

    def _seated(self, match: str) -> "Client":
        return self._keyring.seated(self._client, match)

    def _is_mine_if_asked(self, summary: Summary) -> bool:
        if not self._filters.mine:
            return True
        from rallylog_client.toolkit import player_id

        return any(player_id(key) in summary.holders.values() for key in self._keyring.keys)

    @cached_property
    def _keyring(self) -> "Keyring":
        return self._where.keyring()


def _is_folder(name: str) -> bool:
    return bool(name) and os.path.isdir(user_path(name))  # noqa: PTH112 (Path's can raise)


def _is_id(name: str) -> bool:
    return not sources.is_file(name) and not _is_folder(name)
