"""The program under `tests/format-1` is frozen: every release must run it as it is."""

import runpy
from pathlib import Path

import pytest


def test_a_stored_program_finds_what_it_found(project: Path) -> None:
    found = runpy.run_path(str(project / "tests/format-1/python/script.py"))["found"]
    # The first attack lands 3 times in 16, and the second surely after a miss.
    first = 3 / 16
    assert found == {
        "hit rates": pytest.approx([0.55, 0.75]),
        "mean damage": pytest.approx([0.55 * 7, 0.75 * 7]),
        "with memory": pytest.approx((first + first**2 + 1 - first) / 2),
        "miss streak": pytest.approx(0.75**4),
        "table rows": 1,
        "missed targets": 1,
        "has charts and findings": True,
        "attacks sampled": 400,
        "solved": [True, 1],
        "tuned": [True, 1, pytest.approx(0.5)],
        "differs": [False, True, True],
        "lucks fitted": [2, True, True],
        "tally fitted": True,
        "explained": True,
        "refused": True,
    }
