import io
import zipfile

import numpy as np
from playwright.sync_api import expect

from core.images import encode
from core.sem.simulation.microscope import simulate


def test_a_real_micrograph_gives_the_commands_number(visitor, porewise, reference_data):
    paste, jeol = (reference_data / "sem" / name for name in ("paste-b.bmp", "jeol.tif"))
    porosity = porewise("sem", "measure", paste)["images"][0]["porosity"]
    visitor.open("sem").sees("simulated examples").upload("Micrographs", paste)
    expect(visitor.metric("Porosity")).to_have_text(f"{porosity:.1%}")
    expect(visitor.metric("Second reading")).to_contain_text("%")
    visitor.choose("Method", "Manual threshold")
    before = visitor.metric("Porosity").inner_text()
    visitor.press("Manual threshold", "ArrowRight", 12)
    expect(visitor.metric("Porosity")).not_to_have_text(before)
    visitor.upload("Micrographs", jeol, jeol.with_suffix(".txt")).sees("secondary electrons")
    visitor.click("These are flat polished sections")
    expect(visitor.metric("Pixel size")).to_have_text("0.9901 µm")
    expect(visitor.metric("Data bar")).to_have_text("64 rows")


def drag(visitor, *corners):
    mouse, box = visitor.page.mouse, visitor.page.locator(".js-plotly-plot").first.bounding_box()
    (right, down), *others = corners
    mouse.move(box["x"] + right, box["y"] + down)
    mouse.down()
    for right, down in others:
        mouse.move(box["x"] + right, box["y"] + down, steps=6)
    mouse.up()
    return visitor


def shown_columns(visitor):
    return visitor.settle().page.locator(".js-plotly-plot").first.evaluate("plot => plot.layout.xaxis.range")


def test_a_zoom_stays_while_the_mask_is_inspected_and_corrected(visitor):
    expect(visitor.open("sem").metric("Second reading")).to_contain_text("%")
    whole = shown_columns(visitor)
    zoomed = shown_columns(drag(visitor, (200, 100), (300, 200)).sees("Whole image"))
    assert np.ptp(zoomed) < np.ptp(whole) / 3
    visitor.page.get_by_text("Mask", exact=True).click()
    assert shown_columns(visitor) == zoomed
    visitor.click("Add solid", role="radio")
    drag(visitor, (200, 100), (300, 100), (300, 180)).sees("Drawn region: made solid")
    assert shown_columns(visitor) == zoomed
    assert shown_columns(visitor.click("Whole image")) == whole


def test_from_a_drawn_correction_to_the_comparison_and_the_record(visitor):
    expect(visitor.open("sem").metric("Second reading")).to_contain_text("%")
    visitor.click("Add pore", role="radio")
    drag(visitor, (200, 100), (300, 100), (300, 180), (200, 180))
    visitor.sees("Drawn region: made pore").tab("Specimens").sees("is more porous than simulated-control")
    assert len(zipfile.ZipFile(io.BytesIO(visitor.download("Masks for ImageJ"))).namelist()) == 6
    visitor.tab("Explanation").sees("Trees have no gradient").sees("Deep layer 4")
    assert "Drawn region: made pore" in visitor.record()


def test_sizes_go_to_the_frost_page_and_the_mask_to_the_plate(visitor):
    visitor.open("sem").tab("Pore sizes").click("Send the sizes to frost pressure").sees("small-pore plateau")
    visitor.open("sem").tab("Pore sizes").click("Send this mask to the plate").sees(
        "simulated-control-1-mask.png"
    )


def test_fine_tuning_survives_a_change_of_page(visitor, tmp_path):
    for index in range(6):
        image = simulate(index, size=128, porosity=0.2)
        (tmp_path / f"f{index}.png").write_bytes(encode(image.grey))
        (tmp_path / f"f{index}-mask.png").write_bytes(encode(image.pores * np.uint8(255)))
    visitor.open("sem").upload("Micrographs", *tmp_path.glob("f?.png")).tab("Fine-tune")
    visitor.upload("Masks", *tmp_path.glob("*-mask.png")).fill("Training steps", "5")
    visitor.page.get_by_role("button", name="Fine-tune").click()
    visitor.sees("Cancel").click("Frost pressure", role="link").click("SEM porosity", role="link")
    visitor.tab("Fine-tune").sees("Trained on 4 images, and scored on 2 others")
    visitor.page.get_by_text("Measure with the fine-tuned models").click()
    visitor.settle().tab("Image").sees("fine-tuned segmenter")
