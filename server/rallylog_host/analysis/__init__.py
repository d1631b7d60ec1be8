"""`rallylog.v1.AnalysisService`.

How this works. The server puts a *question*, which has only what the caller may know, to an
*analyst*: a process of low priority that starts when it is first needed. The analyst sends back
finished responses. So the server never loads the analysis, and mostly passes bytes on.

    in the server                             in an analyst
    service.py   the calls                    analyst.py    the process
    places.py    finding a place              answering.py  each kind of question
    reviews.py   reviews in the store         rotation.py   questions take turns on the workers
    lanes.py     waiting for an analyst

Both use `questions.py`, which is what passes between them, and `spots.py`, which is what a caller
may know at a place. The server finds a place in a match, and an analyst one in a record.

There are two lanes, with an analyst each, so that a quick question never waits behind a long one.
"""

__all__: list[str] = []
