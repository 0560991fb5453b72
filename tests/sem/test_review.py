import numpy as np
import pytest

from core.sem.review import half_width, model_half_width, reasons
from core.sem.segmenter.inference import Segmentation, load_segmenter, segment


def section(
    side=256, pore=20, solid=180, noise=4, ramp=0, share=0.25, doubtful=0.01, gap=0, expected_error=0.005
):
    """Broad bands of pore in one solid, and their true mask."""
    pores = np.tile(np.arange(side) % 64 < 64 * share, (side, 1))
    grey = np.where(pores, pore + np.linspace(0, ramp, side)[:, None], solid)
    grey = grey + np.random.default_rng(0).normal(0, noise, grey.shape)
    return grey.clip(0, 255).astype(np.uint8), Segmentation(
        pores, np.zeros_like(pores), doubtful, pores.mean() + gap, expected_error
    )


@pytest.mark.parametrize("changes", [{}, {"share": 0.06, "side": 128}, {"share": 0.06, "pore": 100}])
def test_a_clear_image_is_not_marked(changes):
    assert reasons(*section(**changes)) == ()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"share": 0.6}, "above the 55%"),
        ({"doubtful": 0.2}, "uncertain about a large part"),
        ({"side": 128}, "too small"),
        ({"noise": 0}, "may be a mask"),
        ({"ramp": 130}, "no resin"),
        ({"expected_error": 0.03}, "leave it open"),
        ({"gap": -0.06}, "leave it open"),
        ({"pore": 130, "noise": 25}, "barely darker"),
    ],
)
def test_each_cause_is_named(changes, words):
    assert any(words in reason for reason in reasons(*section(**changes)))


def test_a_tuned_segmenter_may_differ_from_the_overview():
    assert reasons(*section(gap=0.06), tuned=True) == ()


@pytest.mark.parametrize(("share", "allowance"), [(0, 0), (0.25, 7 / 256), (2 / 64, 0.2 * 2 / 64)])
def test_the_interval_allows_a_pixel_of_outline_up_to_a_fifth_of_the_porosity(share, allowance):
    _, found = section(share=share)
    assert half_width(found) == pytest.approx(np.hypot(model_half_width(found), allowance))


def test_a_threshold_is_marked_only_for_a_faint_image():
    assert reasons(section(side=128, pore=100)[0], None) == ()
    assert "darker half" in reasons(section(share=0.6)[0], None)[0]


def test_a_mask_of_one_phase_has_no_greys_to_compare():
    grey, _ = section()
    assert reasons(grey, section(share=0)[1]) == ()


def test_the_interval_widens_with_noise(paste):
    noisy = (
        (paste.grey + np.random.default_rng(0).normal(0, 25, paste.grey.shape)).clip(0, 255).astype(np.uint8)
    )
    clean, found = (segment(grey, load_segmenter()) for grey in (paste.grey, noisy))
    assert abs(clean.pores.mean() - paste.porosity) < half_width(clean)
    assert model_half_width(clean) < model_half_width(found)
    assert reasons(paste.grey, clean) == ()
