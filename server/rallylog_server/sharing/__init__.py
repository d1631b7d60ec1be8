"""How clients share one server, so that none can hurt another. `docs/limits.md` has the figures.

| what is shared                           | by         |
|------------------------------------------|------------|
| calls a second, streams, watches, memory | `senders`  |
| places for commands and for big jobs     | `turns`    |
| the event loop's time                    | `slices`   |
| threads and a process for big jobs       | `heavy`    |
| room in the store                        | `quota`    |
"""

__all__: list[str] = []
