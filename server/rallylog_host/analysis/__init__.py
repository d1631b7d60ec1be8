"""`rallylog.v1.AnalysisService`.

How this works. The server puts a *question*, which has only what the caller may know, to an
*analyst*: a process of low priority that starts when it is first needed. The analyst sends back
finished responses. So the server never loads the analysis, and mostly passes bytes on.

    in the server                             in an analyst
    service.py   the calls                    analyst.py    the process
    places.py    finding a place              answering.py  each kind of question
    reviews.py   reviews in the store         rotation.py   questions take turns on the workers
    lanes.py     waiting for an analyst

Both use `questions.py`, which is what passes between them. The server finds a place in a match, and
an analyst one in a record or a file. So both also use `place_sources.py`, which is what a place is
in, `spots.py`, which is what a caller may know there, and `listing.py`, which lists its steps.

There are three lanes, with an analyst each: for reading records and files, for the evaluator's
quick answers, and for rollouts and reviews. So no question waits behind one of a slower kind.
"""

__all__: list[str] = []
