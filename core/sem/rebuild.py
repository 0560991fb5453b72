"""The shipped models, rebuilt. Each stage leaves a file in the folder, and a later run goes on from it.

A network first learns resin-filled sections, which needs a GPU, and then every family. With the weights of that first
stage as `start`, only the rest is run. `effort` scales the numbers of images and steps; 1 is the shipped recipe.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from core.files import Upload, write_atomic
from core.jobs import Progress, part, silent
from core.learning.intervals import conformal_half_width
from core.learning.store import load_weights, placed, weights_bytes
from core.learning.training import Schedule
from core.parallel import LOCAL, Pool, parallel_map
from core.sem.crops import Draw, simulated_crops
from core.sem.hybrid.encoder import Encoder, adapt_by_simclr, teach_porosity
from core.sem.hybrid.fusion import new_fusion, train_fusion
from core.sem.hybrid.heads import fit_heads
from core.sem.hybrid.model import Hybrid, new_hybrid
from core.sem.hybrid.simulated_rows import simulated_rows
from core.sem.segmenter.inference import new_segmenter, segment
from core.sem.segmenter.network import Segmenter
from core.sem.segmenter.overview import Overview
from core.sem.segmenter.overview_training import surveyed, train_overview
from core.sem.segmenter.training import train_segmenter
from core.sem.simulation.families import FAMILIES, RESIN_FILLED
from core.sem.simulation.scenes import CALIBRATION, OVERVIEW, TRAINING, VALIDATION
from core.sem.simulation.stock import Stock, fill_stock, read_stocked

# For each family: its share of the crops, and its images for training and for validation.
_SEGMENTER_MIX = {
    RESIN_FILLED: (0.6, 10_000, 1000),
    "open pores": (0.19, 3000, 100),
    "paste without resin": (0.04, 800, 60),
    "dense paste": (0.12, 1500, 60),
    "few phases": (0.05, 1200, 100),
}
_HYBRID_MIX = {
    RESIN_FILLED: (0.6, 2400, 240),
    "open pores": (0.17, 1200, 60),
    "paste without resin": (0.03, 400, 30),
    "dense paste": (0.14, 600, 30),
    "few phases": (0.06, 700, 40),
}
_SEGMENTER_STEPS = 24_000
_OVERVIEW_SECTIONS, _OVERVIEW_VALIDATION = 31_000, 1000
_FIRST_MIX = {RESIN_FILLED: (1.0, 20_000, 1000)}
_HEAD_IMAGES = {name: training // 4 for name, (_, training, _) in _HYBRID_MIX.items()}
_SEGMENTER_CALIBRATION = dict.fromkeys(FAMILIES, 50) | {RESIN_FILLED: 350}
_HYBRID_CALIBRATION = dict.fromkeys(FAMILIES, 15) | {RESIN_FILLED: 250}


@dataclass(frozen=True)
class _Build:
    folder: Path
    effort: float
    pool: Pool

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.effort))

    def schedule(self, steps: int, rate: float, checks: int) -> Schedule:
        return Schedule(self.scaled(steps), rate, weight_decay=0.02, checks=checks)

    def batches(self, *crops: tuple[int, int]) -> list[tuple[int, int]]:
        return [(max(2, round(count * self.effort**0.5)), side) for count, side in crops]

    def stock(self, first_seed: int, counts: Mapping[str, int], progress: Progress = silent) -> Stock:
        scaled = {name: self.scaled(count) for name, count in counts.items()}
        return fill_stock(self.folder / "stock", first_seed, scaled, self.pool, progress)

    def files(self, first_seed: int, counts: Mapping[str, int]) -> list[Path]:
        return list(chain(*self.stock(first_seed, counts).values()))

    def crops(self, mix: Mapping[str, tuple[float, int, int]], progress: Progress) -> tuple[Draw, Draw]:
        """For training, and for validation."""
        shares = {name: share for name, (share, _, _) in mix.items()}
        training = self.stock(TRAINING, {name: count for name, (_, count, _) in mix.items()}, progress)
        validation = self.stock(VALIDATION, {name: count for name, (_, _, count) in mix.items()})
        return simulated_crops(training, shares), simulated_crops(validation, shares)


def rebuild_segmenter(
    folder: Path,
    start: Upload | None = None,
    effort: float = 1,
    pool: Pool = LOCAL,
    progress: Progress = silent,
) -> Path:
    """Write segmenter.safetensors and its interval's factor, segmenter.json."""
    build, path = _Build(folder, effort, pool), folder / "segmenter.safetensors"
    if not path.exists():
        network = new_segmenter(start) if start else _first_segmenter(build, part(progress, 0, 0.5))
        load_weights(network.overview, _overview(build, part(progress, 0.5, 0.6)))
        torch.nn.init.zeros_(network.advice.weight)  # what it knew of another overview is void
        draw, validation = build.crops(_SEGMENTER_MIX, part(progress, 0.6, 0.65))
        schedule = replace(build.schedule(_SEGMENTER_STEPS, 6e-4, checks=10), keep_statistics=True)
        crops, checkpoint = build.batches((20, 128), (10, 192), (6, 256)), folder / "segmenter.checkpoint"
        train_segmenter(network, draw, schedule, crops, validation, checkpoint, part(progress, 0.65, 0.95))
        write_atomic(path, weights_bytes(network))
    network, scores = new_segmenter(Upload.read(path)), []
    files = build.files(CALIBRATION, _SEGMENTER_CALIBRATION)
    for index, (grey, pores, _) in enumerate(map(read_stocked, files)):
        progress(0.95 + 0.05 * index / len(files), "Calibrating the interval")
        found = segment(grey, network)
        scores.append((found.pores.mean() - pores.mean()) / found.spread)
    write_atomic(path.with_suffix(".json"), json.dumps({"factor_90": conformal_half_width(scores)}).encode())
    return path


def _overview(build: _Build, progress: Progress) -> bytes:
    """Its sections are not the U-Net's, which would otherwise trust it more than it deserves on a new image."""
    path, held = build.folder / "overview.safetensors", build.scaled(_OVERVIEW_VALIDATION)
    if not path.exists():
        seeds, rows = range(OVERVIEW, OVERVIEW + held + build.scaled(_OVERVIEW_SECTIONS)), []
        for section in parallel_map(surveyed, seeds, build.pool):
            rows.append(section)
            progress(0.9 * len(rows) / len(seeds), "Surveying simulated images")
        torch.manual_seed(0)
        overview, training, validation = placed(Overview()), np.vstack(rows[held:]), np.vstack(rows[:held])
        schedule = Schedule(build.scaled(16_000), 3e-3, weight_decay=0.3, checks=5)
        train_overview(overview, training, validation, schedule, part(progress, 0.9, 1))
        write_atomic(path, weights_bytes(overview))
    return path.read_bytes()


def _first_segmenter(build: _Build, progress: Progress) -> Segmenter:
    torch.manual_seed(0)
    network, (draw, validation) = placed(Segmenter()), build.crops(_FIRST_MIX, part(progress, 0, 0.1))
    schedule, checkpoint = build.schedule(8077, 4e-3, checks=6), build.folder / "first-segmenter.checkpoint"
    train_segmenter(
        network, draw, schedule, build.batches((48, 320)), validation, checkpoint, part(progress, 0.1, 1)
    )
    return network


def rebuild_hybrid(
    folder: Path,
    start: Upload | None = None,
    effort: float = 1,
    pool: Pool = LOCAL,
    progress: Progress = silent,
) -> Path:
    """Write hybrid.zip. The encoder and the fusion train on from `start`, and the trees are fitted anew."""
    build = _Build(folder, effort, pool)
    weights, table, path = (folder / name for name in ("encoder.safetensors", "rows.npz", "hybrid.zip"))
    if not weights.exists():
        encoder = new_hybrid(start).encoder if start else _first_encoder(build, part(progress, 0, 0.5))
        draw, validation = build.crops(_HYBRID_MIX, part(progress, 0.5, 0.55))
        schedule = replace(build.schedule(700, 2.5e-4, checks=2), keep_statistics=True)
        # Tiles come in several sizes, and their share of border varies with that.
        crops, checkpoint = (
            build.batches((6, 256), (20, 128), (6, 256), (4, 320)),
            folder / "encoder.checkpoint",
        )
        teach_porosity(encoder, draw, schedule, crops, validation, checkpoint, part(progress, 0.55, 0.8))
        write_atomic(weights, weights_bytes(encoder))
    if not table.exists():
        buffer, fitted = BytesIO(), build.files(TRAINING, _HEAD_IMAGES)
        held = build.files(CALIBRATION, _HYBRID_CALIBRATION)
        np.savez(
            buffer,
            allow_pickle=False,
            **simulated_rows(weights, fitted, held, pool, part(progress, 0.8, 0.9)),
        )
        write_atomic(table, buffer.getvalue())
    data = dict(np.load(table))
    # A fusion that starts from random weights overfits these few rows, and so reads worse than the first stage's.
    fusion = new_hybrid(start).heads.fusion if start else new_fusion(data["rows"])
    steps, rate = (300, 1e-4) if start else (600, 1e-3)
    schedule = Schedule(build.scaled(steps), rate, weight_decay=0.05)
    train_fusion(fusion, data["rows"], data["truth"], schedule, part(progress, 0.9, 0.93))
    heads = fit_heads(fusion, data["rows"], data["truth"], build.scaled(800), part(progress, 0.93, 1))
    encoder = Encoder()
    load_weights(encoder, weights.read_bytes())
    write_atomic(path, Hybrid(encoder, heads.calibrated(data["held_rows"], data["held_truth"])).to_bytes())
    return path


def _first_encoder(build: _Build, progress: Progress) -> Encoder:
    torch.manual_seed(0)
    encoder, (draw, validation) = (
        placed(Encoder(pretrained=True)),
        build.crops(_FIRST_MIX, part(progress, 0, 0.1)),
    )
    simclr = Schedule(build.scaled(576), 5e-4, checks=2)
    adapt_by_simclr(encoder, draw, simclr, build.batches((96, 128))[0], part(progress, 0.1, 0.15))
    schedule, checkpoint = build.schedule(12_775, 2e-3, checks=8), build.folder / "first-encoder.checkpoint"
    crops = build.batches(*((72, side) for side in (224, 256, 288, 320)))
    teach_porosity(encoder, draw, schedule, crops, validation, checkpoint, part(progress, 0.15, 1))
    return encoder
