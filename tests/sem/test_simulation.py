from zlib import crc32

import numpy as np
import pytest

from core.files import Upload
from core.parallel import INLINE
from core.sem.simulation.families import FAMILIES
from core.sem.simulation.microscope import simulate
from core.sem.simulation.phases import Phase
from core.sem.simulation.scenes import CALIBRATION, MOST_POROSITY, OVERVIEW, TEST, TRAINING, VALIDATION, scene
from core.sem.simulation.stock import family_seeds, fill_stock, read_stocked

PORES = [Phase.CAPILLARY_PORE, Phase.AIR_VOID, Phase.CRACK]


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_repeats_and_its_phases_agree_with_its_masks(family):
    images = [FAMILIES[family](seed) for seed in range(6)]
    assert np.array_equal(FAMILIES[family](0).grey, images[0].grey)
    assert len({crc32(image.grey) for image in images}) == len(images)
    for image in images:
        assert image.grey.dtype == np.uint8 and image.porosity <= MOST_POROSITY
        assert np.array_equal(np.isin(image.phases, PORES), image.pores)
        assert np.mean((image.phases == Phase.AGGREGATE) != (image.aggregate & ~image.pores)) < 0.01


def test_unreacted_grains_are_the_brightest_phase_of_a_portland_paste():
    section = scene(3, size=256, kind="portland paste", zoom=1.0, porosity=0.15)
    unreacted, hydrates, pores = (
        np.median(section.brightness[section.phases == phase])
        for phase in (Phase.UNREACTED, Phase.HYDRATES, Phase.CAPILLARY_PORE)
    )
    assert unreacted > hydrates > pores


def test_empty_pores_show_walls_where_resin_is_one_grey():
    def scatter(kind):
        sections = [scene(seed, size=192, kind=kind, zoom=1.0, porosity=0.25) for seed in range(6)]
        return np.median([each.brightness[each.pores].std() for each in sections])

    assert scatter("open pores") > 2 * scatter("loose grains")


def test_no_seed_serves_two_sets_or_two_families():
    sets = TRAINING, OVERVIEW, VALIDATION, CALIBRATION, TEST
    seeds = [seed for first in sets for family in FAMILIES for seed in family_seeds(family, first, 20_000)]
    assert len(set(seeds)) == len(seeds)


def test_a_stock_gives_back_what_was_simulated(tmp_path):
    (path,) = fill_stock(tmp_path, 0, {"resin-filled": 1}, INLINE)["resin-filled"]
    image = simulate(0)
    assert all(map(np.array_equal, read_stocked(path), (image.grey, image.pores, image.aggregate)))


def test_simulated_files_say_so_under_any_name(porewise, tmp_path):
    options = "sem", "simulate", "--out", tmp_path, "--count", 1, "--family"
    porewise(*options, "open pores")
    assert [Upload(name="lab.png", data=path.read_bytes()).simulated for path in tmp_path.glob("*.png")] == [
        True,
        True,
    ]
    assert "open pores, paste without resin" in porewise.refuses(*options, "granite")
