from tests.cli.conftest import me, rival, server

__all__ = ["me", "rival", "server"]
