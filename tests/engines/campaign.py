"""How many examples a property gets.

By default a few, and always the same. SYMNFL_FUZZ=50 runs fifty times as many, from a fresh seed.
"""

import os

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from symnfl.limits import make_room_for_deep_terms

# Hypothesis warns when the recursion limit changes under it.
make_room_for_deep_terms()

_FACTOR = int(os.environ.get("SYMNFL_FUZZ", "0"))


def fuzzed(examples):
    """Gives a test its `random` argument."""
    chosen = settings(
        max_examples=examples * max(_FACTOR, 1),
        derandomize=not _FACTOR,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink] if _FACTOR else [Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: chosen(given(random=st.randoms(use_true_random=False))(test))
