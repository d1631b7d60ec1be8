"""`rallylog study`."""

from rallylog_cli.studies import editing, reading, sharing

STUDY = {
    "new": editing.new,
    "list": reading.list_studies,
    "show": reading.show,
    "add": editing.add,
    "line": editing.line,
    "note": editing.note,
    "promote": editing.promote,
    "remove": editing.remove,
    "rename": editing.rename,
    "move": editing.move,
    "undo": editing.undo,
    "history": reading.history,
    "follow": reading.follow,
    "invite": sharing.invite,
    "join": sharing.join,
    "revoke": sharing.revoke,
    "withdraw": sharing.withdraw,
    "export": reading.export,
    "import": editing.import_study,
}
