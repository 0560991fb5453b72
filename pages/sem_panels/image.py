"""One image: its porosity, its mask, and the thresholds beside it."""

import numpy as np
import streamlit as st

from core.jobs import Progress
from core.sem import figures, results
from core.sem.field import Field
from core.sem.inputs import METHODS
from core.sem.measurement import Measurement, measure
from core.sem.record import LIMITS
from core.sem.study import SemStudy
from core.sem.viewer import viewer_figure
from pages.sem_panels import corrections
from pages.widgets.form import Form
from pages.widgets.jobs import job_for, watch_job
from pages.widgets.messages import escaped
from pages.widgets.output import chart, estimate


def show(form: Form[SemStudy]) -> None:
    image = results.shown_field(form.study)
    job_for("sem image", image.key, lambda progress: _measure(image, progress), patience=1.5)
    if not (job := watch_job("sem image")):
        return
    result: Measurement = job.result
    headline, notes = st.container(horizontal=True), st.container()
    if result.porosity is None:
        _refusal(form, image, result)
    else:
        _mask(form, image, result)
    if result.data_bar_rows is not None:
        corrections.controls(form, image)
    if form.study.images:
        st.button(
            "Remove this image",
            type="tertiary",
            on_click=lambda: form.replace(form.study.without(form.study.index)),
        )
    if result.porosity is not None:
        # The mask is on its way to the browser by now; the second reading follows.
        with headline:
            interval = None if result.low is None else f"90%: {result.low:.1%} to {result.high:.1%}"
            estimate("Porosity", f"{result.porosity:.1%}", interval, help=LIMITS)
            second = st.container()
            scale = f"{result.pixel_size_um:.4g} µm" if result.pixel_size_um else "Unknown"
            estimate(
                "Pixel size", scale, result.scale_source or None, help="From the file, or as you set it."
            )
            st.metric(
                "Data bar",
                f"{result.data_bar_rows} rows",
                help="Left out at the bottom. Move it under Corrections.",
            )
        with second:
            result = _second_reading(form, image) or result
        for reason in result.review:
            notes.warning(escaped(f"For review: {reason}"), icon=":material/flag:")


def _measure(image: Field, progress: Progress) -> Measurement:
    progress(0.3, f"Measuring {image.entry.upload.name}")
    return measure(Field(image.entry, image.recipe, image.models, image.memory))


def _second_reading(form: Form[SemStudy], image: Field) -> Measurement | None:
    if not form.study.hybrid:
        return None

    def work(progress: Progress) -> Measurement:
        progress(0.3, "Second reading")
        return measure(results.shown_field(study), hybrid=True)

    study = form.study
    job_for("sem second reading", (image.key, study.models), work, patience=0.2)
    if not (job := watch_job("sem second reading")):
        return None
    hybrid = job.result.hybrid
    explanation = "The hybrid model's estimate for the whole field. It sees nothing of the mask."
    estimate(
        "Second reading",
        f"{hybrid.porosity:.1%}",
        f"90%: {hybrid.low:.1%} to {hybrid.high:.1%}",
        help=explanation,
    )
    return job.result


def _refusal(form: Form[SemStudy], image: Field, result: Measurement) -> None:
    st.warning(
        escaped(f"No porosity for {result.file}. {result.reason}".replace(" (--polished)", "")),
        icon=":material/block:",
    )
    if result.data_bar_rows is None:
        return
    if image.micrograph.metadata.secondary_electrons and not form.study.recipe.polished:
        st.button("These are flat polished sections", on_click=form.update, kwargs={"recipe.polished": True})
    if image.grey.size:
        chart(viewer_figure(image, with_mask=False), "sem refused")


def _mask(form: Form[SemStudy], image: Field, result: Measurement) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        corrections.viewer(form, image)
        st.caption(escaped(f"{result.file}: {result.stands_on}. Pores are orange; what is left out is blue."))
    with right:
        if image.method == "manual":
            own = image.entry.corrections.threshold is not None
            path = f"images.{form.study.index}.corrections.threshold" if own else "recipe.threshold"
            low, high = image.file_level(np.array([0, 255])).tolist()
            form.slider(path, low, high, step=image.micrograph.step, format="%.5g")
        chart(figures.histogram_figure(image), "sem histogram")
        rules = {METHODS[name]: f"{value:.1%}" for name, value in result.thresholds.items()}
        st.table(
            {"Threshold rule": list(rules), "Would give": list(rules.values())},
            border="horizontal",
            hide_index=True,
        )
        st.caption("On dense paste, Otsu and APLS split clinker from hydrates, and read far too high.")
