"""The executors that analysis and tournaments run on."""
