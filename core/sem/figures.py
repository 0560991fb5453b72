"""SEM figures."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.charts import LOG_AXIS
from core.sem.field import Field
from core.sem.inputs import METHODS
from core.sem.measurement import Measurement
from core.sem.specimens import Specimen
from core.sem.thresholds import histogram
from core.theme import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, plain, style, tint

if TYPE_CHECKING:
    from core.sem.hybrid.explain import Shares


def histogram_figure(image: Field) -> go.Figure:
    """Grey levels, with where each rule would cut them."""
    levels, shares = image.file_level(np.arange(256)), 100 * histogram(image.grey)
    pores = 100 * np.bincount(image.grey[image.found_pores], minlength=256) / image.grey.size
    traces = [
        go.Scatter(x=levels, y=shares, name="All pixels", fill="tozeroy", line={"color": GREY, "width": 1}),
        go.Scatter(x=levels, y=pores, name="Pores", fill="tozeroy", line={"color": ORANGE, "width": 1}),
    ]
    cuts = {METHODS[name]: float(image.file_level(level)) for name, level in image.rule_levels.items()}
    if image.method == "manual":
        cuts["Manual"] = image.manual_threshold
    top = 1.05 * shares[1:-1].max()
    for (name, level), colour in zip(cuts.items(), (BLUE, GREEN, PURPLE, RED), strict=False):
        line = {"color": colour, "width": 1.5, "dash": "solid" if name == "Manual" else "dot"}
        traces.append(go.Scatter(x=[level] * 2, y=[0, top], name=name, mode="lines", line=line))
    return style(go.Figure(traces, {"yaxis": {"range": [0, top]}}), "Grey level", "Pixels (%)", height=290)


def specimen_figure(measurements: Sequence[Measurement], specimens: Sequence[Specimen]) -> go.Figure:
    place = {specimen.name: index for index, specimen in enumerate(specimens)}
    fields = [each for each in measurements if each.porosity is not None and not each.left_out]
    points = go.Scatter(
        x=[place[each.specimen] - 0.12 for each in fields],
        y=[100 * (each.porosity or 0) for each in fields],
        text=[plain(each.file) for each in fields],
        name="Fields",
        mode="markers",
        marker={"color": tint(ORANGE, 0.8), "size": 8},
        hovertemplate="%{text}: %{y:.1f}%<extra></extra>",
    )
    mean, low, high = (
        100 * np.array([getattr(s, end) for s in specimens], float) for end in ("mean", "low", "high")
    )
    means = go.Scatter(
        x=list(place.values()),
        y=mean,
        name="Mean, with its 95% interval",
        mode="markers",
        marker={"color": BLUE, "size": 12},
        error_y={"array": high - mean, "arrayminus": mean - low},
    )
    names = {
        "tickvals": list(place.values()),
        "ticktext": list(map(plain, place)),
        "range": [-0.6, len(place) - 0.4],
    }
    return style(
        go.Figure([points, means], {"xaxis": names, "yaxis": {"rangemode": "tozero"}}),
        y="Porosity (%)",
        height=330,
    )


def size_figure(classes: pd.DataFrame) -> go.Figure:
    names = [f"{diameter:.3g}" for diameter in classes.iloc[:, 0]]
    bars = go.Bar(x=names, y=classes["Area fraction (%)"], marker_color=BLUE)
    return style(
        go.Figure(bars, {"xaxis": {"type": "category"}}), classes.columns[0], "Share of pore area (%)", 340
    )


def window_figure(curve: pd.DataFrame) -> go.Figure:
    side, mean, deviation = (curve.iloc[:, column] for column in range(3))
    edge = {"mode": "lines", "line_width": 0, "hoverinfo": "skip"}
    traces = [
        go.Scatter(x=side, y=mean + deviation, showlegend=False, **edge),
        go.Scatter(
            x=side,
            y=(mean - deviation).clip(0),
            name="± one deviation",
            fill="tonexty",
            fillcolor=tint(BLUE, 0.25),
            **edge,
        ),
        go.Scatter(x=side, y=mean, name="Mean of windows", line_color=BLUE),
    ]
    return style(
        go.Figure(traces, {"xaxis": LOG_AXIS}),
        curve.columns[0],
        "Porosity (%)",
        340,
    )


def shares_figure(explained: "Shares", most: int = 10) -> go.Figure:
    points = 100 * explained.shares
    if len(points) > most:
        points = pd.concat([points.iloc[:most], pd.Series({"All others": points.iloc[most:].sum()})])
    colours = np.where(points > 0, ORANGE, BLUE)
    labels = [f"{value:+.2f}" for value in points]
    bars = go.Bar(
        x=points,
        y=points.index,
        orientation="h",
        marker_color=colours,
        text=labels,
        textposition="auto",
        cliponaxis=False,
    )
    figure = go.Figure(bars, {"yaxis": {"autorange": "reversed"}})
    return style(figure, f"Points of porosity, from a base of {explained.base:.1%}", height=400, margin_r=50)
