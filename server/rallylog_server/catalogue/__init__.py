"""The catalogue finds any match or rally, and the feed tells what has changed in the whole store.

How this works. Both are derived from the logs, and kept as named cells in the store. *Filing* a
match reads its log and writes, in one commit, its row, its bits in the index and the changes that
the feed has not told yet. Filing twice does no harm, so any server may do it at any time.

    filings.py   what is filed for one match
    index.py     the bitmaps that answer any mix of filters
    committer.py the commit
    intents.py   the notes that make sure of a filing, even if a server dies
    clerk.py     when a match is filed
    listing.py   pages of matches and of rallies
    results.py   the results that count for ratings
    feed.py      reading the feed
"""

__all__: list[str] = []
