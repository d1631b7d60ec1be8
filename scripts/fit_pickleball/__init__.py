"""Fits pickleball's evaluator by self-play. `docs/bots-pickleball.md` gives the method."""

import os

# More threads would add in another order, and so give other weights.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
