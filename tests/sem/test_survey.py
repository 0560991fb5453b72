import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.files import Upload
from core.sem.segmenter.inference import SHIPPED, load_segmenter, logits, new_segmenter, segment
from core.sem.segmenter.overview_training import surveyed
from core.sem.simulation.microscope import simulate
from core.sem.survey import LENGTH, survey


def stored_without(*prefixes):
    stored = safetensors.torch.load(SHIPPED.read_bytes())
    kept = {name: each for name, each in stored.items() if not name.startswith(prefixes)}
    return Upload(name="segmenter.safetensors", data=safetensors.torch.save(kept))


def test_gain_offset_and_flips_leave_the_statistics_alone(paste):
    dim = paste.grey // 3
    for changed in (2 * dim + 40, dim[::-1], dim.T):
        assert (survey(changed).statistics - survey(dim).statistics).abs().mean() < 0.01


def test_a_larger_field_of_the_same_paste_has_much_the_same_statistics(paste):
    mirrored = np.pad(paste.grey, (0, 1792), mode="symmetric")
    assert (survey(mirrored).statistics - survey(paste.grey).statistics).abs().mean() < 0.05


@given(st.integers(2, 90), st.integers(2, 90), st.integers(1, 256))
def test_any_image_has_finite_statistics(rows, columns, greys):
    grey = np.random.default_rng(0).integers(greys, size=(rows, columns)).astype(np.uint8)
    statistics = survey(grey).statistics
    assert statistics.shape == (1, LENGTH) and statistics.abs().max() <= 5


def test_the_overview_alone_reads_a_paste_to_a_few_points(paste):
    found = segment(paste.grey, load_segmenter())
    assert found.expected == pytest.approx(paste.porosity, abs=0.03)
    assert 0 < found.expected_error < 0.03


def test_the_overview_expects_a_larger_error_without_resin():
    def expected_error(kind):
        images = (simulate(500_000_020 + seed, kind=kind, size=256, porosity=0.2) for seed in range(5))
        return np.median([segment(each.grey, load_segmenter()).expected_error for each in images])

    assert expected_error("open pores") > 2 * expected_error("sandstone")


def test_the_overviews_rows_repeat_and_hold_each_views_porosity():
    rows = surveyed(500_000_001)
    assert np.array_equal(rows, surveyed(500_000_001))
    assert rows.shape[1] == LENGTH + 3 and 0 <= rows[:, LENGTH].min() <= rows[:, LENGTH].max() <= 0.55


def test_a_released_segmenter_has_no_overview_and_is_not_changed_by_one(paste):
    network = new_segmenter(stored_without("overview", "advice"))
    before = logits(paste.grey, network)
    assert segment(paste.grey, network).expected == segment(paste.grey, load_segmenter()).expected
    torch.nn.init.normal_(network.overview.widen.weight)
    assert np.array_equal(logits(paste.grey, network), before)


def test_a_segmenter_that_lacks_any_other_layer_is_refused():
    with pytest.raises(InputError, match="damaged"):
        new_segmenter(stored_without("head"))
