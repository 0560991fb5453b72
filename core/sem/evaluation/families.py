"""Both models on fresh images of every simulated family, with the review marks that the mask alone gives."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from core.jobs import Progress, silent
from core.learning.metrics import regression_scores
from core.parallel import LOCAL, Pool, parallel_map
from core.sem import review
from core.sem.hybrid.model import load_hybrid
from core.sem.inputs import Models
from core.sem.reading.fitness import unfit_reason
from core.sem.segmenter.inference import load_segmenter, segment
from core.sem.simulation.families import FAMILIES
from core.sem.simulation.stock import family_seeds

GROSS_ERROR = 0.15


def observe_families(
    first_seed: int,
    counts: Mapping[str, int],
    models: Models,
    pool: Pool = LOCAL,
    progress: Progress = silent,
) -> pd.DataFrame:
    """A row for each image. Porosities are fractions, and the hybrid reads one view."""
    wanted = [
        (name, seed) for name, count in counts.items() for seed in family_seeds(name, first_seed, count)
    ]
    rows = []
    for row in parallel_map(partial(_observe, models), wanted, pool):
        rows.append(row)
        progress(len(rows) / len(wanted), row["family"])
    return pd.DataFrame(rows)


def family_scores(images: pd.DataFrame) -> pd.DataFrame:
    """A row for each family. Images that `sem measure` would refuse count as marked, and their errors count too."""
    return pd.DataFrame(
        [{"family": name} | _scores(rows) for name, rows in images.groupby("family", sort=False)]
    )


def _observe(models: Models, wanted: tuple[str, int]) -> dict:
    family, seed = wanted
    image = FAMILIES[family](seed)
    found = segment(image.grey, load_segmenter(models.segmenter))
    porosity, reading = float(found.pores.mean()), load_hybrid(models.hybrid).read(image.grey, augment=False)
    return {
        "family": family,
        "seed": seed,
        "truth": image.porosity,
        "mask": porosity,
        "half_width": review.half_width(found),
        "model_half_width": review.model_half_width(found),
        "marked": bool(review.reasons(image.grey, found, bool(models.segmenter)) or unfit_reason(image.grey)),
        "hybrid": reading.porosity,
        "hybrid_covers_90": reading.low <= image.porosity <= reading.high,
        "hybrid_covers_95": reading.low_95 <= image.porosity <= reading.high_95,
        "hybrid_marked": bool(reading.review_against(porosity)),
    }


def _scores(rows: pd.DataFrame) -> dict[str, float]:
    error = np.abs(rows["mask"] - rows["truth"])
    gross, either = error > GROSS_ERROR, rows["marked"] | rows["hybrid_marked"]
    hybrid = regression_scores(rows["truth"], rows["hybrid"])
    return {
        "images": len(rows),
        "mae": error.mean(),
        "median_error": error.median(),
        "r2": regression_scores(rows["truth"], rows["mask"])["r2"],
        "coverage": (error <= rows["half_width"]).mean(),
        "model_coverage": (error <= rows["model_half_width"]).mean(),
        "marked": rows["marked"].mean(),
        "gross": int(gross.sum()),
        "gross_unmarked": int((gross & ~rows["marked"]).sum()),
        "hybrid_mae": hybrid["mae"],
        "hybrid_r2": hybrid["r2"],
        "hybrid_coverage_90": rows["hybrid_covers_90"].mean(),
        "hybrid_coverage_95": rows["hybrid_covers_95"].mean(),
        "marked_with_hybrid": either.mean(),
        "gross_unmarked_with_hybrid": int((gross & ~either).sum()),
    }
