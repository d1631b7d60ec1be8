"""Running a server as the whole job of a process."""

__all__: list[str] = []
