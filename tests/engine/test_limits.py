import pytest

from rallylog_engine import Refusal
from rallylog_engine.limits import KIB, MIB, check_size


@pytest.mark.parametrize(
    ("limit", "said"), [(400, "400 bytes"), (1536 * KIB, "1,536 KiB"), (8 * MIB, "8 MiB")]
)
def test_a_size_limit_is_named_exactly(limit, said):
    check_size("The file", limit, limit)
    with pytest.raises(Refusal, match=f"The limit is {said}"):
        check_size("The file", limit + 1, limit)
