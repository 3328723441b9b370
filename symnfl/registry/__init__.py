"""The lemma graph, scheduling, the cache and verdicts."""
