"""`rallylog study`. Its table of commands is in `commands/study.py`.

naming.py    studies, chapters and steps as a person types them
printing.py  a study and its history, for people and as JSON
reading.py   the commands that only read
editing.py   those that make or change a study
sharing.py   those that decide who edits and reads it
"""

__all__: list[str] = []
