import json
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

from benchmarks.browser import POREWISE
from core.images import encode


@pytest.fixture
def folder(tmp_path, paste):
    (tmp_path / "in").mkdir()
    for index in range(4):
        name = f"{'core' if index < 2 else 'control'}_{index}.png"
        (tmp_path / "in" / name).write_bytes(encode(paste.grey[32 * index : 32 * index + 128].copy()))
    (tmp_path / "in" / "=1+1.tif").write_bytes(b"II*\0 broken")
    return tmp_path / "in"


def test_a_corrupt_file_does_not_stop_the_batch(porewise, folder):
    result = porewise("sem", "measure", folder, "--out", folder / "out", "--hybrid")
    broken, *others = result["images"]
    assert broken["porosity"] is None and "damaged" in broken["reason"]
    assert all(each["hybrid"]["porosity"] == pytest.approx(each["porosity"], abs=0.03) for each in others)
    assert [(each["specimen"], each["control"]) for each in result["differences"]] == [("core", "control")]
    table = pd.read_excel(folder / "out" / "porosity.xlsx", engine="openpyxl")
    np.testing.assert_allclose(
        table["Porosity (%)"][1:], [100 * each["porosity"] for each in others], atol=1e-3
    )
    assert (folder / "out" / "contact-sheets" / "sheet-1.jpg").exists()
    again = porewise("sem", "measure", folder, "--out", folder / "out", "--hybrid")
    assert "earlier results" in again["notes"].pop(0) and again == result


def test_a_changed_recipe_or_image_is_measured_anew(porewise, folder, tmp_path, paste):
    arguments = ["sem", "measure", folder, "--out", tmp_path / "out"]
    first = porewise(*arguments, "--threshold", 50)["images"]
    second = porewise(*arguments, "--threshold", 70)["images"]
    assert second[1]["porosity"] > first[1]["porosity"]
    (folder / "control_2.png").write_bytes(encode(paste.grey))
    third = porewise(*arguments, "--recipe", tmp_path / "out" / "recipe.json")["images"]
    assert third[1]["porosity"] == np.mean(paste.grey <= 70) and third[2:] == second[2:]


def test_images_of_one_name_keep_their_own_masks(porewise, folder, tmp_path):
    for specimen, source in (("a", "core_0.png"), ("b", "core_1.png")):
        (tmp_path / specimen).mkdir()
        (folder / source).rename(tmp_path / specimen / "1.png")
    result = porewise(
        "sem", "measure", tmp_path / "a", tmp_path / "b", "--method", "otsu", "--out", tmp_path / "out"
    )
    assert [each["specimen"] for each in result["images"]] == ["a", "b"]
    assert len(list((tmp_path / "out" / "masks").iterdir())) == 2


def test_nothing_readable_is_an_error(porewise, tmp_path):
    assert "Cannot read" in porewise.refuses("sem", "measure", tmp_path / "absent.tif")


def test_a_killed_run_resumes(porewise, tmp_path, paste):
    for index in range(150):
        (tmp_path / f"f{index}.png").write_bytes(encode(np.roll(paste.grey, index, axis=0)))
    arguments = [
        "sem",
        "measure",
        str(tmp_path),
        "--method",
        "otsu",
        "--workers",
        "1",
        "--out",
        str(tmp_path / "out"),
    ]
    with subprocess.Popen([POREWISE, *arguments]) as process:
        while len(done := list(tmp_path.glob("out/results/*.json"))) < 5:
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    written = {path: path.stat().st_mtime_ns for path in done}
    assert len(written) < 150
    images = porewise(*arguments)["images"]
    assert len(images) == len(list(tmp_path.glob("out/masks/*.tif"))) == 150
    assert written == {path: path.stat().st_mtime_ns for path in done}
    assert json.loads(done[0].read_text())["porosity"] == images[-1]["porosity"]


def test_stale_files_go_missing_ones_come_back_and_masks_are_no_specimens(porewise, folder, tmp_path):
    out = tmp_path / "out"
    arguments = "sem", "measure", folder, "--method", "otsu", "--out", out
    porewise(*arguments)
    (out / "masks" / "core_0-mask.tif").rename(folder / "core_0-mask.tif")
    (folder / "core_1.png").unlink()
    result = porewise(*arguments)
    assert len(result["images"]) == 4 and "core_0-mask.tif" in result["notes"][0]
    assert (out / "masks" / "core_0-mask.tif").exists() and not list(out.rglob("core_1*"))


def test_folders_of_one_name_are_two_specimens(porewise, folder, tmp_path):
    for year, source in (("2024", "core_0.png"), ("2025", "core_1.png")):
        (tmp_path / "cores" / year / "core1").mkdir(parents=True)
        (folder / source).rename(tmp_path / "cores" / year / "core1" / "a.png")
    result = porewise("sem", "measure", tmp_path / "cores", "--method", "otsu")
    assert [each["name"] for each in result["specimens"]] == ["2024/core1", "2025/core1"]


def test_one_image_is_measured_without_the_slow_libraries(folder):
    code = "import sys; from core.cli import main; main(sys.argv[1:], standalone_mode=False)"
    code += (
        "; assert not sys.modules.keys() & {'pandas', 'scipy', 'sklearn', 'skimage', 'plotly', 'streamlit'}"
    )
    subprocess.run([sys.executable, "-c", code, "sem", "measure", folder / "core_0.png"], check=True)


@pytest.mark.parametrize(("out", "status"), [("heat.jpg", 0), ("core_0.png/heat.jpg", 1)])
def test_the_process_ends_with_its_output_its_status_and_its_exit_handlers(folder, out, status):
    code = (
        "import atexit; from core.cli import main, sem; read = sem.command.get_command;"
        "sem.command.get_command = lambda *given: atexit.register(print, 'handled', end='') and read(*given); main()"
    )
    arguments = "sem", "explain", folder / "core_0.png", "--out", folder / out
    run = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert run.returncode == status and run.stdout.endswith("handled")
    assert (folder / out).exists() == (status == 0)
