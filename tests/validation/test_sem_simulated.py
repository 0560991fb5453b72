"""Floors under the shipped models, on the first images of the test set. `porewise sem score` reads all of it."""

from contextlib import nullcontext

import numpy as np
import pytest

from core.parallel import INLINE
from core.sem.evaluation.families import family_scores, observe_families
from core.sem.inputs import Models
from core.sem.segmenter import inference
from core.sem.segmenter.inference import load_segmenter, segment
from core.sem.simulation.families import FAMILIES, RESIN_FILLED
from core.sem.simulation.microscope import simulate
from core.sem.simulation.scenes import TEST
from core.sem.thresholds import RULES


@pytest.fixture(scope="module")
def scores():
    counts = dict.fromkeys(FAMILIES, 10) | {RESIN_FILLED: 60}
    return family_scores(observe_families(TEST, counts, Models(), INLINE)).set_index("family")


@pytest.fixture(scope="module")
def images():
    return [simulate(TEST + index) for index in range(24)]


def test_both_models_are_within_their_error_and_their_intervals_cover(scores):
    filled = scores.loc[RESIN_FILLED]
    assert filled["mae"] <= 0.007 and filled["hybrid_mae"] <= 0.015
    assert filled["model_coverage"] >= 0.85 and filled["hybrid_coverage_90"] >= 0.8
    assert scores.loc["open pores", "mae"] <= 0.03


def test_gross_errors_are_marked_and_most_resin_filled_images_are_not(scores):
    assert scores["gross_unmarked"].sum() == 0
    assert scores.loc[RESIN_FILLED, "marked"] < 0.2


@pytest.mark.parametrize("rule", RULES.values())
def test_every_threshold_is_far_worse(images, rule):
    assert np.mean([abs(np.mean(each.grey <= rule(each.grey)) - each.porosity) for each in images]) > 0.05


def test_bfloat16_reads_as_single_precision_does(images, monkeypatch):
    def porosities():
        return np.array([segment(each.grey, load_segmenter()).pores.mean() for each in images[:8]])

    fast = porosities()
    monkeypatch.setattr(inference, "half_precision", nullcontext)
    assert np.abs(fast - porosities()).max() < 0.0005


def test_aggregate_is_found_in_mortars_and_not_in_pastes(images):
    pastes = [image for image in images if image.kind == "paste"]
    errors = [
        segment(each.grey, load_segmenter()).aggregate.mean() - each.aggregate.mean() for each in pastes
    ]
    assert max(each.aggregate.mean() for each in pastes) > 0.3
    assert np.abs(errors).mean() < 0.05
