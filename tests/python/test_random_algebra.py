"""Random cases obey their laws on any vector path and thread count, and agree with the program $M2_REFERENCE."""

import os

import pytest
from random_algebra import case, outcomes

BATCH = 250
BATCHES = [range(first, first + BATCH) for first in range(0, int(os.environ.get("M2K_CASES", 500)), BATCH)]


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
def test_laws_hold(program, seeds, tmp_path):
    found = outcomes(program, seeds, "law", tmp_path)
    assert [case(seed) for seed in seeds if found.get(seed) != "true"] == []


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
def test_results_do_not_depend_on_threads_or_vectors(program, seeds, tmp_path):
    first, *others = (
        outcomes(program, seeds, "result", tmp_path, RAYON_NUM_THREADS=threads, M2K_VECTORS=vectors)
        for threads, vectors in [("1", "avx512"), ("2", "avx2"), ("4", "portable")]
    )
    assert others == [first, first] and len(first) == BATCH


@pytest.mark.skipif("M2_REFERENCE" not in os.environ, reason="needs Macaulay2")
@pytest.mark.parametrize("seeds", BATCHES, ids=str)
def test_results_are_those_of_macaulay2(program, seeds, tmp_path):
    ours, theirs = (outcomes(each, seeds, "result", tmp_path) for each in (program, os.environ["M2_REFERENCE"]))
    assert ours == theirs and len(ours) == BATCH
