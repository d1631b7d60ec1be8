"""The entry point: finds the command, and turns every failure into a sentence and a status."""

import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer.core import CompletionItem, TyperGroup  # type: ignore[attr-defined]
from typer.main import get_command

from rallylog_cli.option_groups import with_groups_spread
from rallylog_host.toolkit import collect_rarely

# section: {command: (module:function, summary)}. Listed here so that --help imports none of them.
SECTIONS = {
    "Play": {
        "play": ("play:play", "Open the game in this terminal: the menu, or one match."),
        "web": ("web:web", "Open the game in a browser, for you or for a club's phones."),
        "demo": ("demo:demo", "Watch the whole tour: play, undo, replay, branch, audit."),
        "new": ("starting:new", "Start a match."),
        "join": ("starting:join", "Take the seat that an invite is for."),
        "trust": ("trust:trust", "Let a server that an invite led you to have your main key."),
        "tap": ("playing:tap", "Play one or more taps."),
        "undo": ("playing:undo", "Take back your last tap, or answer an offer to."),
        "resign": ("playing:resign", "Give a match up."),
        "branch": ("starting:branch", "Play on from any point of a match or a file."),
        "situations": ("situations:situations", "List the Situation cards, or write your own."),
        "bot": ("bot:bot", "Let a bot play the seat of an invite."),
    },
    "Look back": {
        "show": ("reading:show", "Draw the board, the cards and the legal taps."),
        "replay": ("reading:replay", "Print the line, rally by rally."),
        "log": ("events:log", "Print every event, undone ones too."),
        "watch": ("events:watch", "Follow a match live."),
        "list": ("listing:list_matches", "List matches, newest first."),
        "branches": ("branches:branches", "Show a match's family of branches as a tree."),
        "rallies": ("rallies:rallies", "Find rallies by who won, how, and what was played."),
        "feed": ("feed:feed", "Follow the whole store: what began, ended or was ruled on."),
        "audit": ("audit:audit", "Check a log's hashes, taps, undos and luck."),
    },
    "Analyse": {
        "whatif": ("whatif:whatif", "Compare the taps that were open at a step."),
        "review": ("review:review", "Grade every decision, and tell luck from skill."),
        "insights": ("insights:insights", "Add up a player's reviews, and find what to retry."),
        "study": ("study:STUDY", "Keep variations and notes on matches, and share them."),
        "table": ("table:table", "Write games, rallies or steps as CSV or Parquet."),
        "duel": ("duel:duel", "Measure one bot against another, with no server."),
        "simulate": ("simulate:simulate", "Measure what a setting does to the game."),
    },
    "Organise": {
        "tournament": ("tournament:TOURNAMENT", "Run a tournament, and prove its result."),
        "name": ("players:name", "Take a name on a server, or see yours and your ratings."),
        "ladder": ("players:ladder", "Rank the players of each game and mode."),
        "claim": ("playing:claim", "Claim a timeout."),
        "pause": ("clocks:pause", "Stop a match's clocks as its arbiter."),
        "resume": ("clocks:resume", "Start them again."),
        "add-time": ("clocks:add_time", "Give a side more time."),
        "move-seat": ("clocks:move_seat", "Move a seat to another device as the arbiter."),
        "rule": ("playing:rule", "Decide a match as its arbiter."),
    },
    "Keep and serve": {
        "export": ("files:export", "Save a match as a .rally record or a .jsonl archive."),
        "import": ("files:import_files", "Store records and archives."),
        "serve": ("serve:serve", "Run a server."),
        "backup": ("backups:backup", "Save every match of a store, and free it of finished ones."),
        "restore": ("backups:restore", "Bring a backup back, into any store."),
        "reindex": ("backups:reindex", "Build a store's catalogue again from its logs."),
    },
}
COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}

_INTERRUPTED = 130
_PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}


class LazyCommands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # Typer suggests from these names when one is misspelt.
        self.commands = dict.fromkeys(COMMANDS)  # type: ignore[assignment]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        place, summary = COMMANDS[cmd_name]
        module, _, name = place.partition(":")
        found = getattr(import_module(f"rallylog_cli.commands.{module}"), name)
        # A command with commands of its own is a table of them.
        group = found if isinstance(found, dict) else {cmd_name: found}
        built = typer.Typer(
            name=cmd_name,
            help=summary if group is found else None,
            no_args_is_help=True,
            add_completion=False,
            **_PLAIN,
        )
        for each, command in group.items():
            built.command(each)(with_groups_spread(command))
        return get_command(built)

    def shell_complete(self, ctx: Any, incomplete: str) -> list[Any]:
        """Completes from the table, since Typer would import every command for its summary."""
        if incomplete.startswith("-"):
            return super().shell_complete(ctx, incomplete)
        names = [name for name in COMMANDS if name.startswith(incomplete)]
        return [CompletionItem(name, help=COMMANDS[name][1]) for name in names]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), e[1]) for name, e in section.items()])


app = typer.Typer(cls=LazyCommands, **_PLAIN)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"rallylog {version('rallylog')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def rallylog(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Tabletop pickleball and dice tennis, where a match is its log.

    With no command it opens the game. Options follow the command.
    """
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def main() -> NoReturn:
    collect_rarely()
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed, as by `>&-`
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    arguments = sys.argv[1:]
    if not arguments and sys.stdin.isatty() and sys.stdout.isatty():
        arguments = ["play"]
    try:
        app(arguments, prog_name="rallylog")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Exception as failure:
        from rallylog_cli.failures import report

        sys.exit(report(failure))
    sys.exit(0)
