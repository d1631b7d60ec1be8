"""Taking a seat."""

from rallylog_client import Client, Invite, View
from rallylog_engine.fold import setup_of


def join_known(client: Client, invite: Invite) -> View:
    """Refuses first if only a later release could play the match, since an invite works once."""
    setup_of(client.summary(invite.match).created)
    return client.join(invite)
