"""The heaviest matching in a graph, which every choice in a Swiss comes down to."""

from collections.abc import Iterable

Pair = tuple[int, int]


def unpaired(ranks: Iterable[int], pairs: list[Pair]) -> list[int]:
    paired = {rank for pair in pairs for rank in pair}
    return [rank for rank in ranks if rank not in paired]


def quick_matching(possible: Iterable[Pair]) -> list[Pair]:
    """Takes the first pairs that come. That may not give the most, but it often does."""
    pairs, paired = [], set[int]()
    for pair in possible:
        if paired.isdisjoint(pair):
            pairs.append(pair)
            paired.update(pair)
    return pairs


def heaviest_matching(weights: dict[Pair, int], as_many_as_possible: bool = False) -> list[Pair]:
    """Gives the pairs, each as it is in `weights`. Weights of any size are exact."""
    from networkx import Graph, max_weight_matching  # It is slow to load.

    graph = Graph()
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in weights.items())
    found = max_weight_matching(graph, maxcardinality=as_many_as_possible)
    return sorted((a, b) if (a, b) in weights else (b, a) for a, b in found)
