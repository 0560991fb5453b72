"""The micrograph to inspect and draw on. A zoom is cut from the full image, so it shows every pixel."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import plotly.graph_objects as go

from core.images import encode
from core.sem import pictures
from core.sem.field import Field
from core.theme import style

_SHOWN_SIDE = 2048
_CRISP_SIDE = 800  # a smaller zoom is enlarged here, or the browser would blur its pixels
_SMALLEST_ZOOM = 16


@dataclass(frozen=True)
class Zoom:
    """A box by its edges along each axis, in pixels of the uncropped image."""

    x: tuple[float, ...]
    y: tuple[float, ...]

    def window(self, image: Field) -> pictures.Window:
        (rows, columns), (top, _, left, _) = image.grey.shape, image.crop
        return _within(self.y, top, rows), _within(self.x, left, columns)


def _within(edges: Sequence[float], offset: int, length: int) -> slice:
    start = max(0, min(round(min(edges)) - offset, length - _SMALLEST_ZOOM))
    return slice(start, min(length, max(round(max(edges)) + 1 - offset, start + _SMALLEST_ZOOM)))


def _jpeg(image: Field, with_mask: bool, window: pictures.Window, crisp: bool) -> bytes:
    if with_mask:
        picture = pictures.overlay(image, _SHOWN_SIDE, window)
    else:
        picture = pictures.shrunk(image.grey[window], _SHOWN_SIDE)
    if crisp and (times := _CRISP_SIDE // max(picture.shape)) > 1:
        picture = cv2.resize(picture, None, fx=times, fy=times, interpolation=cv2.INTER_NEAREST)
    return encode(picture, "JPEG")


def viewer_figure(
    image: Field, with_mask: bool = True, tool: str = "zoom", zoom: Zoom | None = None
) -> go.Figure:
    """The image on axes in its own pixels. It travels as a JPEG. `tool` is Plotly's drag mode."""
    down, across = zoom.window(image) if zoom else (slice(0, length) for length in image.grey.shape)
    key = "viewer", image.key, with_mask, zoom
    jpeg = image.memory.recall(key, lambda: _jpeg(image, with_mask, (down, across), crisp=bool(zoom)))
    rows, columns = down.stop - down.start, across.stop - across.start
    top, left = image.crop[0] + down.start - 0.5, image.crop[2] + across.start - 0.5
    source = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    picture = {"source": source, "x": left, "y": top, "sizex": columns, "sizey": rows}
    picture |= {"xref": "x", "yref": "y", "sizing": "stretch", "layer": "below"}
    # Plotly reports a drawn region only if there are points to select.
    x, y = np.meshgrid(np.linspace(left, left + columns, 3), np.linspace(top, top + rows, 3))
    anchors = go.Scatter(x=x.ravel(), y=y.ravel(), mode="markers", opacity=0, hoverinfo="skip")
    axis = {"visible": False, "constrain": "domain"}
    layout = {
        "images": [picture],
        "xaxis": axis | {"range": [left, left + columns]},
        "yaxis": axis | {"range": [top + rows, top], "scaleanchor": "x", "constraintoward": "top"},
        "dragmode": tool,
        "selectdirection": "d",
    }
    return style(go.Figure(anchors, layout), height=500, margin=dict.fromkeys("lrtb", 0))
