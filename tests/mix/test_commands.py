import pytest

from core.files import Upload
from core.mix.study import MixStudy
from core.project import project_bytes, read_project
from core.report import record_excel, record_html

MIX = ("--cement", 440, "--water", 165, "--coarse", 940, "--fine", 754, "--superplasticizer", 4)
MIX += ("--fibre-volume", 0.75, "--air", 4.5)
LOG = "Mix,Cement,Water,Air,Cycles,Mass,Frequency\n<b>x</b>,440,165,4.5,0,9600,2000\n,,,,300,9504,1800\n"


def test_check_reports_the_masses_as_given(porewise):
    found = porewise(
        "mix",
        "check",
        "--cement",
        425,
        "--water",
        186,
        "--coarse",
        718,
        "--fine",
        658,
        "--fibre-volume",
        1,
        "--air",
        0,
    )
    assert found["volume_m3"] == pytest.approx(0.8502, abs=1e-4)
    assert (found["water_binder"], found["fibre_kg_m3"]) == pytest.approx((186 / 425, 78.5))
    assert found["strength_low"] < found["strength_mpa"] < found["strength_high"]
    assert {limit["name"]: limit["status"] for limit in found["limits"]}["Air content"] == "missed"
    assert "psi" in porewise.text("mix", "check", *MIX, "--units", "US")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (("--cement", -5), "Cement"),
        (("--water", "nan"), "Water"),
        (("--air", 60), "Air"),
        (("--material", "gold.price=1"), "names no material"),
        (("--material", "cement.colour=1"), "colour"),
        (("--material", "cement.price"), "NAME=NUMBER"),
    ],
)
def test_bad_options_name_their_cause(porewise, option, message):
    assert message in porewise.refuses("mix", "check", *MIX, *option)


def test_a_doubt_about_the_trial_batches_can_be_answered(porewise, tmp_path):
    table = "Cement,Water,Coarse aggregate,Fine aggregate,{}\n440,165,940,754,{}"
    (tmp_path / "clear.csv").write_text(table.format("Strength (MPa)", 41.3685))
    (tmp_path / "own.csv").write_text(table.format("Bruch", 6000))
    check = "mix", "check", *MIX, "--trials"
    assert "no column for cylinder strength" in porewise.refuses(*check, tmp_path / "own.csv")
    answers = "--trials-column", "strength=Bruch", "--trials-unit", "strength=psi"
    assert porewise(*check, tmp_path / "own.csv", *answers)["strength_mpa"] == pytest.approx(
        porewise(*check, tmp_path / "clear.csv")["strength_mpa"], abs=0.01
    )


def test_batch_corrects_for_moisture(porewise):
    sheet = porewise("mix", "batch", *MIX, "--volume", 2, "--fine-moisture", 5, "--fine-absorption", 0)
    assert sheet["weigh_kg"]["water"] == pytest.approx(330 - 0.05 * 2 * 754, abs=0.1)


def test_design_writes_its_sheets(porewise, tmp_path):
    found = porewise("mix", "design", "--exposure", "F2", "--fibre-volume", 0.5, "--out", tmp_path)
    assert found["feasible"] and len(found["trials"]) == 3
    assert found["trials"][0]["cost"] == pytest.approx(found["front"][0]["cost"])
    assert (tmp_path / "batch-sheets.html").read_text().count("Batch sheet:") == 4


def test_the_example_forecasts_but_neither_passes_nor_designs(porewise, tmp_path):
    porewise("mix", "example", "--out", tmp_path / "example.csv")
    found = porewise("mix", "forecast", tmp_path / "example.csv", *MIX, "--shap", "--reading", "50=0.1")
    assert found["simulated"] and found["verdict"] is None
    assert found["forecasts"][0]["low"] < found["forecasts"][0]["loss"] < found["forecasts"][0]["high"]
    assert "Simulated" in porewise.refuses("mix", "design", "--tests", tmp_path / "example.csv")


def test_a_log_is_graded_and_too_small_to_compare_on(porewise, tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    (mix,) = porewise("mix", "log", tmp_path / "log.csv", "--out", tmp_path / "reduced.csv")["mixes"]
    assert (mix["grade"], mix["durability_factor"]) == ("≥ F300", pytest.approx(81))
    assert "5 different mixes" in porewise.refuses("mix", "compare", tmp_path / "reduced.csv")


def test_a_full_study_survives_a_project_file_and_makes_its_record(table, lab_results):
    study = MixStudy(tests=table(lab_results[:70]), units="US", compare=True, search_with_tests=False)
    study = study.with_pin().with_trial(50, 28).with_reading("mass", 50, 0.1).with_amount("water", 170)
    assert read_project(Upload(name="p.porewise", data=project_bytes({"mix": study})))["mix"] == study
    record = study.record()
    titles = " ".join(section.title for section in record.sections)
    assert all(
        word in titles for word in ("Pinned", "Mass loss", "Model comparison", "Design search", "Next test")
    )
    assert record_excel(record).startswith(b"PK")


def test_a_log_joins_the_tests_and_its_names_stay_text(table):
    study = MixStudy(
        log=table(LOG), tests=table("Cement,Water,Slump,Cycles,RDM\n400,165,80,0,100\n400,165,80,300,70\n")
    )
    data = study.frost_data()
    assert len(data.readings("modulus").mixes) == 2
    assert set(data.left_out) == {"Slump", "Air (%)"}
    assert b"<b>x</b>" not in record_html(study.record())
