"""Unreacted cement, which is the brightest phase of a paste in backscattered electrons."""

import cv2
import numpy as np

# Chosen on simulated Portland pastes with validation seeds: see docs/phases.md.
_SMOOTHING_PX = 0.8
_HYDRATE_QUANTILE = 0.35  # hydrates are the darkest solid, and always more than this share of the solids
_BRIGHTEST_QUANTILE = 0.975  # below the few grains of iron oxide, which outshine any clinker
_ABOVE_PORTLANDITE = 0.7  # of the way from hydrates to clinker
_LEAST_CONTRAST = 0.3  # of the step from pores to hydrates; portlandite lies about this far above them
_ROUNDS = 6


def smoothed(grey: np.ndarray) -> np.ndarray:
    """The 8-bit image to which the threshold applies."""
    return cv2.GaussianBlur(grey, (0, 0), _SMOOTHING_PX)


def unreacted_level(solids: np.ndarray, pores: np.ndarray) -> float:
    """The grey level halfway between hydrates and clinker, from the levels of the paste's solids and its pores.

    The search for the clinker starts near the brightest pixels, so that it stops short of the portlandite.
    """
    if not solids.size:
        return 255.0
    levels = np.arange(256)
    shares = np.cumsum(np.bincount(solids, minlength=256)) / solids.size + 1e-9 * levels

    def quantile(share: float) -> float:
        return float(np.interp(share, shares, levels))

    darker, clinker = quantile(_HYDRATE_QUANTILE), quantile(_BRIGHTEST_QUANTILE)
    for _ in range(_ROUNDS):
        below = float(np.interp(darker + _ABOVE_PORTLANDITE * (clinker - darker), levels, shares))
        clinker = quantile((1 + below) / 2)
    hydrates = quantile(below / 2)
    resin = float(np.median(pores)) if pores.size else hydrates
    return max((hydrates + clinker) / 2, hydrates + _LEAST_CONTRAST * (hydrates - resin))
