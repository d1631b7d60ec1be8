"""Logs in Redis: alone, under Sentinel, or as a Cluster."""
