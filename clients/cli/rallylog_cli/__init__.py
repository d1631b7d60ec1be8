"""The `rallylog` command."""
