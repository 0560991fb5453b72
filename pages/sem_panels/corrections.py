"""Corrections to one image: regions drawn on it, its crop, its scale and its threshold."""

import streamlit as st

from core.sem.field import Field
from core.sem.inputs import Region
from core.sem.study import SemStudy
from core.sem.viewer import Zoom, viewer_figure
from pages.widgets.form import Form
from pages.widgets.messages import escaped
from pages.widgets.output import chart

_TOOLS = {"zoom": "Zoom", "exclude": "Leave out", "pore": "Add pore", "solid": "Add solid"}


def _correct(form: Form[SemStudy], **changes: object) -> None:
    form.replace(
        form.study.with_entry(form.study.index, **{f"corrections.{k}": v for k, v in changes.items()})
    )


def viewer(form: Form[SemStudy], image: Field) -> None:
    regions, shown = image.entry.corrections.regions, (image.entry.upload.digest, image.crop)
    # Held here, because the browser forgets its own zoom whenever the mask or the tool changes.
    zooms = st.session_state.setdefault("sem zooms", {})
    zoom = zooms.get(shown)
    with st.container(horizontal=True, vertical_alignment="center"):
        tool = st.segmented_control(
            "Dragging on the image",
            list(_TOOLS),
            default="zoom",
            required=True,
            format_func=_TOOLS.__getitem__,
            label_visibility="collapsed",
        )
        with_mask = st.toggle("Mask", value=True)
        if regions:
            st.button("Undo", icon=":material/undo:", on_click=lambda: _correct(form, regions=regions[:-1]))
        if zoom:
            st.button("Whole image", icon=":material/zoom_out_map:", on_click=zooms.clear)
    key = f"sem viewer {len(regions)} {tool == 'zoom'} {zoom}"

    def dragged() -> None:
        selection = st.session_state[key].selection
        for box in selection.box:
            zooms[shown] = Zoom(tuple(box["x"]), tuple(box["y"]))
        for outline in selection.lasso:
            if len(outline["x"]) >= 3:
                x, y = ([round(value, 1) for value in outline[axis]] for axis in "xy")
                _correct(form, regions=(*regions, Region(kind=tool, x=x, y=y)))

    drag, selects = ("select", "box") if tool == "zoom" else ("lasso", "lasso")
    figure = viewer_figure(image, with_mask, drag, zoom)
    chart(figure, key, on_select=dragged, selection_mode=selects, config={"displayModeBar": False})
    st.caption("Drag a box to zoom in." if tool == "zoom" else "Drag round a region to correct it.")


def controls(form: Form[SemStudy], image: Field) -> None:
    panel = st.expander(
        "Corrections to this image", icon=":material/edit:", key="sem corrections", on_change="rerun"
    )
    if described := image.entry.corrections.described():
        st.caption(escaped(f"Recorded: {described}"))
    if not panel.open:
        return
    if not form.study.images:
        _correct(form)  # an example becomes the user's own to correct
    path = f"images.{form.study.index}.corrections"
    with panel:
        with st.container(horizontal=True):
            form.number(f"{path}.top", width=160)
            form.number(f"{path}.bottom", width=160, placeholder=str(image.bar_rows))
            form.number(f"{path}.left", width=160)
            form.number(f"{path}.right", width=160)
            form.number(f"{path}.pixel_size_um", width=160, step=0.01, placeholder="From the file")
            form.number(f"{path}.threshold", width=160, step=1.0, placeholder="As the recipe")
        form.text(f"{path}.note")
        form.toggle(f"{path}.left_out")
