"""Running a server as the whole job of a process."""
