"""`rallylog.v1.StudyService`. What an edit does to a study is decided in `rallylog_replay.studies`.

service.py    the calls that change a study, and the table of all calls
reading.py    the calls that only read
asking.py     a request, as the events that it asks for
messages.py   a study, as one caller may see it
following.py  what a follower is sent
"""

__all__: list[str] = []
