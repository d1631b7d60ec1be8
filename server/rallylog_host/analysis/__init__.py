"""`rallylog.v1.AnalysisService`.

How this works. The server finds the place that a request names, and decides what its caller may
know. It then puts a *question*, with nothing hidden in it, to an *analyst*: a process of low
priority that starts when it is first needed. The analyst sends back finished responses. So the
server never loads the analysis, and its event loop only passes bytes on.

    in the server                             in an analyst
    service.py   the calls                    analyst.py    the process
    places.py    finding a place              answering.py  each kind of question
    reviews.py   reviews in the store         rotation.py   questions take turns on the workers
    lanes.py     waiting for an analyst
    questions.py what passes between the two

There are two lanes, with an analyst each, so that a quick question never waits behind a long one.
"""

__all__: list[str] = []
