import cv2
import numpy as np
import pandas as pd
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from skimage.filters import threshold_otsu

from benchmarks import sem_phases
from core.files import Upload
from core.images import encode
from core.sem import Field, ImageEntry, Measurement, Recipe, degree_of_hydration, measure, water_cement_ratio
from core.sem.composition import composition, jackknife
from core.sem.phases.air_voids import air_voids
from core.sem.phases.areas import PHASES, Phase, PhaseAreas, distance_bands
from core.sem.phases.cracks import cracks
from core.sem.phases.unreacted import unreacted_level

PORES = ("capillary_pores", "air_voids", "cracks", "pores_in_aggregate")


def speckle(share, seed=0, side=400):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(side, side)), (0, 0), 2)
    return (noise < np.quantile(noise, share)).astype(np.uint8)


def fields(*rows):
    names = ("unreacted", "hydrates", "capillary_pores")
    shares = [dict.fromkeys(PHASES, 0.0) | dict(zip(names, row, strict=True)) for row in rows]
    return [
        Measurement("f", "s", 0.2, pixel_size_um=0.3, phases=PhaseAreas(each, 150, None)) for each in shares
    ]


def test_a_cemhyd3d_paste_of_known_proportions():
    assert water_cement_ratio(0.154, 0.614, 0.232) == pytest.approx(0.376, abs=5e-4)
    assert degree_of_hydration(0.154, 0.614) == pytest.approx(0.66, abs=5e-3)


@given(st.floats(0.35, 0.8), st.floats(0.01, 1), st.floats(0.1, 1))
def test_the_formulas_undo_a_volume_balance_whatever_the_share_of_paste(ratio, degree, paste):
    cement, water = 1 / 3.15, ratio
    unreacted, hydrates = (1 - degree) * cement, 2.02 * degree * cement
    volumes = paste * np.array([unreacted, hydrates, cement + water - unreacted - hydrates])
    assert (water_cement_ratio(*volumes), degree_of_hydration(*volumes[:2])) == pytest.approx((ratio, degree))


def test_the_jackknife_of_a_mean_is_students_interval():
    values = np.array([0.14, 0.17, 0.15, 0.19])
    found = jackknife(values[:, None], lambda means: means[0])
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_the_interval_on_the_water_cement_ratio_covers_what_it_claims():
    rng, truth = np.random.default_rng(0), np.array([0.154, 0.614, 0.232])
    found = [
        composition("s", fields(*rng.dirichlet(150 * truth, 5)), Recipe(binder="portland")).water_cement
        for _ in range(300)
    ]
    assert np.mean([each.low < water_cement_ratio(*truth) < each.high for each in found]) == pytest.approx(
        0.95, abs=0.03
    )


def test_only_portland_paste_gets_a_ratio_and_an_implausible_one_is_queried():
    dense = fields((0.35, 0.62, 0.03))
    assert [composition("s", dense, Recipe(binder=each)).water_cement for each in (None, "other")] == [
        None,
        None,
    ]
    assert "outside 0.30 to 0.70" in composition("s", dense, Recipe(binder="portland")).cautions[0]
    assert "too little paste" in composition("s", fields((0, 0, 0.2)), Recipe(binder="portland")).cautions[0]


@pytest.mark.parametrize("porosity", [0.0, 0.1, 0.25])
def test_round_voids_are_told_from_capillary_pores_cracks_and_small_bubbles(porosity):
    voids = np.zeros((400, 400), np.uint8)
    for centre, radius in (
        ((100, 100), 40),
        ((165, 100), 30),
        ((390, 300), 35),
    ):  # joined, and cut by the edge
        cv2.circle(voids, centre, radius, 1, -1)
    others = cv2.line(cv2.circle(speckle(porosity), (300, 80), 10, 1, -1), (0, 350), (300, 250), 1, 40)
    found = air_voids((voids | others) > 0, np.ones(voids.shape, bool), smallest_px=33)
    assert found[voids > 0].mean() > 0.99 and found.sum() < 1.1 * voids.sum()


@pytest.mark.parametrize("angle", [0, 25, 45, 80, 120])
@pytest.mark.parametrize("width", [1, 3, 12])
def test_a_crack_is_found_in_any_direction_and_width(angle, width):
    reach = (180 * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])).astype(int)
    crack = cv2.line(np.zeros((400, 400), np.uint8), (200 - reach).tolist(), (200 + reach).tolist(), 1, width)
    capillary = speckle(0.1)
    found = cracks((crack | capillary) > 0, shortest_px=66)
    assert found[crack > capillary].mean() > 0.7 and found[capillary > crack].mean() < 0.1


@pytest.mark.parametrize("porosity", [0.05, 0.2, 0.35, 0.5])
def test_a_capillary_network_is_no_crack(porosity):
    assert cracks(speckle(porosity) > 0, shortest_px=66).mean() < 0.002


def test_porosity_against_distance_from_a_flat_grain():
    labels = np.full((100, 200), Phase.HYDRATES, np.uint8)
    labels[:, :50] = Phase.AGGREGATE
    labels[:30, 50:60] = labels[:10, 60:70] = Phase.CAPILLARY_PORES
    labels[50:, 60:70] = Phase.AIR_VOIDS
    bands = distance_bands(labels, pixel_um=0.5)
    assert (bands.width, bands.unit) == (5, "µm")
    assert np.divide(bands.pores, bands.paste)[:3].tolist() == [0.3, 0.2, 0]


def test_a_few_brilliant_grains_are_not_taken_for_the_only_clinker():
    solids = np.repeat([90, 140, 250], [690, 300, 10]).astype(np.uint8)
    assert unreacted_level(solids, np.full(100, 30)) == pytest.approx(115, abs=1)


def test_unreacted_area_on_simulated_portland_pastes():
    areas = [
        sem_phases.areas("portland paste", seed)["Unreacted"] for seed in range(200_800_000, 200_800_012)
    ]
    assert np.median([abs(each["found"] - each["true"]) for each in areas]) < 1.5


@pytest.mark.parametrize("name", ["paste-a.bmp", "paste-b.bmp"])
def test_unreacted_area_of_real_pastes_is_near_otsus_bright_share(reference_data, name):
    image = Field(ImageEntry(upload=Upload.read(reference_data / "sem" / name)))
    bright = np.mean(image.grey > threshold_otsu(image.grey))
    assert measure(image, phases=True).phases.shares["unreacted"] == pytest.approx(bright, abs=0.04)


def test_the_phases_fill_the_counted_field_and_their_pores_are_its_porosity(paste, field_of):
    corner = {"kind": "exclude", "x": (0, 90, 0), "y": (0, 0, 90)}
    result = measure(field_of(paste.grey, regions=[corner]), phases=True)
    assert sum(result.phases.shares.values()) == pytest.approx(1)
    assert sum(result.phases.shares[name] for name in PORES) == pytest.approx(result.porosity)
    none = measure(field_of(paste.grey, {"unreacted_threshold": 255}), phases=True)
    assert none.phases.shares["unreacted"] == 0 < result.phases.shares["unreacted"]


def test_the_command_its_workbook_and_its_maps_agree(porewise, paste, tmp_path):
    for index in range(2):
        (tmp_path / f"core-{index}.png").write_bytes(encode(paste.grey[128 * index :][:128].copy()))
    arguments = "sem", "measure", tmp_path, "--binder", "portland", "--out", tmp_path / "out"
    result = porewise(*arguments)
    (core,) = result["phases"]
    workbook = pd.read_excel(tmp_path / "out" / "porosity.xlsx", "Hydration", engine="openpyxl")
    assert workbook["w/c"][0] == pytest.approx(core["water_cement"]["value"], abs=1e-3)
    labels = tifffile.imread(tmp_path / "out" / "masks" / "phases" / "core-0-phases.tif")
    assert np.mean(labels == Phase.UNREACTED) == result["images"][0]["phases"]["shares"]["unreacted"]
    assert "no scale" in result["notes"][0] and "not for blended cements" in result["notes"][-1]
    assert porewise(*arguments)["phases"] == result["phases"]
