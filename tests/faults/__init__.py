"""The fault harness: clients play through two servers while things break, and nothing is lost."""
