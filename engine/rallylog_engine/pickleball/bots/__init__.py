"""Pickleball bots."""
