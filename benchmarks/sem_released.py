"""The mask and the commands beside those of the released version, which is taken from the repository's history."""

import os
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from statistics import median

from benchmarks.browser import POREWISE
from benchmarks.timing import Row, timed

_ROOT = Path(__file__).parents[1]
_RELEASED, _COMMIT = "Porewise 0.2.0", "26b9d17"
_MASK_SECONDS = """
import sys, timeit, cv2
from core.sem.segmenter.inference import load_segmenter, segment
grey, network = cv2.imread(sys.argv[1], cv2.IMREAD_GRAYSCALE), load_segmenter()
print(sorted(timeit.repeat(lambda: segment(grey, network), number=1, repeat=7))[3])
"""


def beside_the_release(image: Path, folder: Path) -> Iterator[Row]:
    """`image` is 1024², and `folder` takes the released code."""
    archive = _run(_ROOT, "git", "archive", "--format=zip", "-0", _COMMIT, "core", "assets/sem")
    zipfile.ZipFile(BytesIO(archive)).extractall(folder)
    versions = _ROOT, folder
    # The time differs from process to process, with the cost of fresh memory.
    turns = [
        [float(_run(root, sys.executable, "-c", _MASK_SECONDS, image)) for root in versions] for _ in range(5)
    ]
    ours, theirs = map(median, zip(*turns, strict=True))
    note = f"{min(turns)[0] * 1000:.0f} to {max(turns)[0] * 1000:.0f} ms in five processes"
    yield Row("sem: mask of 1024²", "function", ours, _RELEASED, theirs, 2, note)
    for label, options in (("mask of 1024²", []), ("1024² with the hybrid", ["--hybrid"])):
        commands = (partial(_run, root, POREWISE, "sem", "measure", image, *options) for root in versions)
        ours, theirs = timed(*commands, repeats=3 if options else 7)
        yield Row(f"sem: {label}", "command", ours, _RELEASED, theirs, 2)


def _run(root: Path, *command: str | Path) -> bytes:
    # Both versions keep their bytecode, as an installed package does.
    environment = os.environ | {"PYTHONPATH": str(root), "PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.run(command, cwd=root, env=environment, check=True, capture_output=True).stdout
