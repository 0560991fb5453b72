"""The SEM record."""

from collections.abc import Iterator
from functools import partial

from core.errors import InputError
from core.jobs import Progress, part, silent
from core.report import Part, Record, Section, Value
from core.sem import figures, pictures, results, tables
from core.sem.composition import Composition
from core.sem.inputs import PHASE_SETTINGS, Lesson
from core.sem.measurement import Measurement
from core.sem.phases.areas import TITLES
from core.sem.student import LEVEL
from core.sem.study import SemStudy

LIMITS = (
    "Porosity here is the share of a section that shows as pore at this resolution, so it lies below that from "
    "mercury intrusion or drying. The shipped models' intervals were calibrated on simulated images, and the "
    "segmenter's also allows for a pixel round each pore."
)
_IMAGE_LEVEL = 0.9
_EQUATIONS = (
    "porosity = pore pixels / counted pixels",
    "mean ± t·s/√n over the n fields of a specimen;   differences by Welch's t",
)
_HYDRATION_EQUATIONS = (
    "degree of hydration = H/(δA + H);   w/c = (H(δ − 1) + δP)/(3.15(δA + H));   δ = 2.02",
    "A unreacted, H hydrates, P capillary pores;   intervals by the jackknife over fields",
)


def record_of(study: SemStudy, progress: Progress = silent) -> Record:
    """The porosities and pore sizes, and the phases, lesson and fine-tuning where the study uses them."""
    phase_inputs = [f"recipe.{name}" for name in PHASE_SETTINGS]
    lesson_inputs = [f"recipe.lesson.{name}" for name in Lesson.model_fields if name != "weights"]
    is_taught = any(image.lesson for image in results.fields(study))
    is_tuned = bool(study.tuned and study.use_tuned)
    parts = [
        Part("Porosity", _porosity_inputs(study), partial(_porosity, study), worked_on=True),
        Part("Phases", phase_inputs, partial(_phases, study)),
        Part("Lesson", lesson_inputs, partial(_lesson, study), worked_on=is_taught),
        Part("Fine-tuning", ["tuned"], partial(_tuning, study), worked_on=is_tuned),
    ]
    return Record.of("SEM porosity", study, parts, progress)


def _porosity_inputs(study: SemStudy) -> list[str]:
    """Drawn regions are named with each image's result, and not listed point by point."""
    paths = ["hybrid", "control", "precision", "recipe.method", "recipe.basis", "recipe.smallest_pore_px"]
    paths += ["recipe.bar_rows", "recipe.pixel_size_um"]
    paths += ["recipe.threshold"] if study.recipe.method == "manual" else []
    paths += ["recipe.polished"] if study.recipe.polished else []
    for entry in study.images:
        corrected = entry.corrections.model_dump(exclude_defaults=True, exclude={"regions"})
        own = ["upload", "sidecar", "specimen", *(f"corrections.{name}" for name in corrected)]
        own += ["polished"] if entry.polished else []
        paths += [f"images.{entry.id}.{name}" for name in own]
    return paths


def _percent(
    label: str, basis: str, level: float, value: float, low: float | None, high: float | None, unit: str = "%"
) -> Value:
    interval = None if low is None or high is None else (100 * low, 100 * high)
    return Value(label, 100 * value, unit, basis, interval, level if interval else None)


def _source(simulated: bool) -> str:
    return "simulated images" if simulated else "measured images"


def _porosity(study: SemStudy, progress: Progress) -> Iterator[Section]:
    summary = results.measure_study(study, study.hybrid, progress=part(progress, 0, 0.8))
    specimens = {each.name: each for each in summary.specimens}
    values = [
        _percent(
            each.name,
            f"{_source(each.simulated)}: mean of {each.fields}",
            LEVEL,
            each.mean,
            each.low,
            each.high,
        )
        for each in summary.specimens
    ]
    for each in summary.differences:
        source = _source(specimens[each.specimen].simulated or specimens[each.control].simulated)
        label = f"{each.specimen} less {each.control}"
        values.append(_percent(label, source, LEVEL, each.difference, each.low, each.high, "points"))
    notes = list(summary.notes)
    if not study.recipe.lesson and any(entry.strokes for entry in study.images):
        notes.append("Strokes were painted, but their lesson was not applied.")
    yield Section(
        "Specimens",
        text=[*(each.statement for each in summary.differences), LIMITS],
        values=values,
        equations=_EQUATIONS,
        figures=[figures.specimen_figure(summary.images, summary.specimens)] if specimens else [],
        tables={"Specimens": tables.specimen_table(summary.specimens)},
        notes=notes,
    )
    sheet = (
        {"Pores are orange, and what is left out is blue.": results.contact_sheet(study)} if specimens else {}
    )
    yield Section(
        "Images",
        text=[
            f"{each.file}: {text}"
            for each in summary.images
            for text in (*each.review, each.corrections)
            if text
        ],
        values=[value for each in summary.images for value in _image_values(each)],
        images=sheet,
        exports={"Images": tables.image_table(summary.images)},
    )
    for name in specimens:
        yield _size_section(study, name, part(progress, 0.8, 1))


def _image_values(each: Measurement) -> Iterator[Value]:
    if each.porosity is not None:
        yield _percent(each.file, each.stands_on, _IMAGE_LEVEL, each.porosity, each.low, each.high)
    if hybrid := each.hybrid:
        label, basis = f"{each.file}, second reading", "hybrid model, whole field"
        yield _percent(label, basis, _IMAGE_LEVEL, hybrid.porosity, hybrid.low, hybrid.high)


def _size_section(study: SemStudy, specimen: str, progress: Progress) -> Section:
    title = f"Pore sizes: {specimen}"
    try:
        sizes = results.pore_sizes(study, specimen, progress)
    except InputError as error:
        return Section(title, notes=[str(error)])
    source = _source(sizes.simulated)
    return Section(
        title,
        text=sizes.notes,
        values=[
            Value("Median diameter by area", sizes.shape["median_diameter"], sizes.unit, source),
            Value("Median aspect ratio", sizes.shape["median_aspect_ratio"], "", source),
            Value("Median circularity", sizes.shape["median_circularity"], "", source),
            Value("Detection limit", sizes.detection_limit, sizes.unit, "pixel size and recipe"),
        ],
        equations=["equivalent diameter = 2·√(area/π);   circularity = 4π·area/perimeter²"],
        figures=[figures.size_figure(sizes.classes)],
        exports={f"Sizes, {specimen}": sizes.classes},
    )


def _phases(study: SemStudy, progress: Progress) -> Iterator[Section]:
    summary = results.measure_study(study, phases=True, progress=progress)
    if not summary.phases:
        raise InputError("No image has a mask.")
    yield Section(
        "Phases",
        equations=_HYDRATION_EQUATIONS if study.recipe.binder == "portland" else (),
        figures=[figures.phase_figure(summary.phases)],
        exports={
            "Phases by image": tables.image_table(summary.images),
            "Distance from aggregate": tables.distance_table(summary.phases),
        },
        notes=summary.phase_notes,
    )
    for each in summary.phases:
        image, name, _ = next(
            field
            for field in results.measured_fields(study)
            if field[0].entry.specimen == each.specimen and not field[0].entry.corrections.left_out
        )
        caption = f"{name}, in the colours of the chart of phases. What is left out is blue."
        yield Section(
            f"Phases: {each.specimen}",
            values=list(_phase_values(each)),
            figures=[figures.distance_figure(each.bands)] if each.bands else [],
            images={caption: pictures.overlay_jpeg(image, pictures.phase_layers(image), 600)},
        )


def _phase_values(each: Composition) -> Iterator[Value]:
    basis = f"{_source(each.simulated)}: mean of {each.fields}"
    if (ratio := each.water_cement) and each.hydration:
        interval = None if ratio.low is None or ratio.high is None else (ratio.low, ratio.high)
        yield Value("w/c", ratio.value, "", basis, interval, LEVEL if interval else None)
        yield _percent("Degree of hydration", basis, LEVEL, **vars(each.hydration))
    for name, share in each.shares.items():
        yield _percent(TITLES[name], basis, LEVEL, **vars(share))


def _lesson(study: SemStudy, progress: Progress) -> Iterator[Section]:
    lesson = study.recipe.lesson
    assert lesson
    text = (
        f"The segmenter's mask was corrected by a lesson from strokes on {', '.join(lesson.images)}: "
        f"{lesson.pore_pixels:,} pixels of pore and {lesson.solid_pixels:,} of solid. Each image's interval is "
        "widened in proportion to the area that the lesson changed."
    )
    painted = {
        f"The strokes on {name}: pore is orange, and solid is green.": pictures.overlay_jpeg(
            image, pictures.stroke_layers(image), 600
        )
        for image, name, _ in results.measured_fields(study)
        if image.entry.strokes and image.entry.upload.name in lesson.images
    }
    if painted and not results.draft(study, study.images[0].id).is_applied:
        yield Section(
            "Lesson", text=[text], notes=["The strokes have changed since this lesson was applied."]
        )
    else:
        yield Section("Lesson", text=[text], images=painted)


def _tuning(study: SemStudy, progress: Progress) -> Iterator[Section]:
    assert study.tuned
    text = f"Fine-tuned on {study.tuned.labels}, and scored against them on the held-out images."
    table = {"Before and after": tables.score_table(study.tuned)}
    yield Section(
        "Fine-tuned models",
        text=[text],
        tables=table,
        notes=[*study.tuned.warnings, *results.label_notes(study)],
    )
