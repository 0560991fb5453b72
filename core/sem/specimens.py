"""Statistics over fields: a specimen's mean, the fields it still needs, and its difference from a control."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from core.sem.measurement import Measurement

LEVEL = 0.95
_SAME_SCALE = 1.25  # the largest ratio of pixel sizes that passes without a remark


@dataclass(frozen=True)
class Specimen:
    """The 95% interval covers the scatter between fields, and not the method's own bias."""

    name: str
    fields: int
    mean: float
    sd: float | None = None
    low: float | None = None
    high: float | None = None
    further_fields: int | None = None
    pixel_sizes_um: tuple[float, ...] = ()


@dataclass(frozen=True)
class Comparison:
    specimen: str
    control: str
    difference: float
    low: float | None
    high: float | None
    statement: str


def _half_width(variance: float, freedom: float) -> float:
    return float(stdtrit(freedom, (1 + LEVEL) / 2) * variance**0.5)


def summarise(measurements: Iterable[Measurement], precision: float = 0.01) -> list[Specimen]:
    """`precision` is the wanted half-width of each interval, as a fraction."""
    grouped: dict[str, list[Measurement]] = {}
    for each in measurements:
        if each.porosity is not None and not each.left_out:
            grouped.setdefault(each.specimen, []).append(each)
    return [_specimen(name, fields, precision) for name, fields in grouped.items()]


def _specimen(name: str, fields: list[Measurement], precision: float) -> Specimen:
    values = np.array([each.porosity for each in fields])
    scales = tuple(sorted({each.pixel_size_um for each in fields if each.pixel_size_um}))
    count, mean = len(values), float(np.mean(values))
    if count < 2:
        return Specimen(name, count, mean, pixel_sizes_um=scales)
    variance = float(np.var(values, ddof=1))
    needed = max(
        count, int(1.959**2 * variance / precision**2)
    )  # the normal bound; Student's is a little higher
    while _half_width(variance / needed, needed - 1) > precision:
        needed += 1
    half = _half_width(variance / count, count - 1)
    low, high = max(mean - half, 0.0), min(mean + half, 1.0)
    return Specimen(name, count, mean, variance**0.5, low, high, needed - count, scales)


def compare(specimens: list[Specimen], control_name: str | None = None) -> list[Comparison]:
    """Each other specimen less the control. Unnamed, that is one called so, or else the first."""
    if not specimens:
        return []
    control = max(specimens, key=lambda each: (each.name == control_name, "control" in each.name.lower()))
    return [_welch(each, control) for each in specimens if each is not control]


def _welch(specimen: Specimen, control: Specimen) -> Comparison:
    gap, names = specimen.mean - control.mean, (specimen.name, control.name)
    if specimen.sd is None or control.sd is None:
        text = f"To compare {names[0]} with {names[1]}, each needs at least two fields."
        return Comparison(*names, gap, None, None, text)
    own, other = specimen.sd**2 / specimen.fields + 1e-30, control.sd**2 / control.fields + 1e-30
    freedom = (own + other) ** 2 / (own**2 / (specimen.fields - 1) + other**2 / (control.fields - 1))
    half = _half_width(own + other, freedom)
    figures = f"{100 * gap:+.1f} points (95%: {100 * (gap - half):+.1f} to {100 * (gap + half):+.1f})"
    if abs(gap) > half:
        text = f"{names[0]} is {'more' if gap > 0 else 'less'} porous than {names[1]}: {figures}."
    else:
        text = f"These fields cannot tell {names[0]} from {names[1]}: {figures}."
    scales = specimen.pixel_sizes_um + control.pixel_sizes_um
    if scales and max(scales) > _SAME_SCALE * min(scales):
        text += (
            f" Their pixels range from {min(scales):.3g} to {max(scales):.3g} µm, and finer pixels show more "
            "pores: compare at one magnification."
        )
    return Comparison(*names, gap, gap - half, gap + half, text)
