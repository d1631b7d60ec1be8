"""One function for each command. `main.py` imports only the module that is asked for."""

__all__: list[str] = []
