"""What releases have promised: programs keep working, and stored data opens."""
