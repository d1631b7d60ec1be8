"""The heaviest matching in a graph, which every choice in a Swiss comes down to."""

Pair = tuple[int, int]


def heaviest_matching(weights: dict[Pair, int], as_many_as_possible: bool = False) -> list[Pair]:
    """Gives the pairs, each as it is in `weights`. Weights of any size are exact."""
    from networkx import Graph, max_weight_matching  # It is slow to load.

    graph = Graph()
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in weights.items())
    found = max_weight_matching(graph, maxcardinality=as_many_as_possible)
    return sorted((a, b) if (a, b) in weights else (b, a) for a, b in found)
