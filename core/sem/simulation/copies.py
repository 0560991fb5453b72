"""What happens to a micrograph after it leaves the microscope."""

import cv2
import numpy as np


def with_late_noise(grey: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Noise added after the range was clipped, as by a scan converter."""
    noise = rng.uniform(1, 10) * rng.standard_normal(grey.shape, np.float32)
    return np.rint(grey + noise).clip(0, 255).astype(np.uint8)


def _compressed(grey: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    _, jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 96))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))


def _smoothed(grey: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (
        cv2.medianBlur(grey, 3) if rng.random() < 0.3 else cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.4, 1))
    )


def _toned(grey: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.rint(255 * np.linspace(0, 1, 256) ** rng.uniform(0.8, 1.25)).astype(np.uint8)[grey]


def altered(grey: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A copy with noise added, saved as JPEG, smoothed, or with its gamma changed."""
    changes = (with_late_noise, _compressed, _smoothed, _toned)
    return changes[rng.integers(len(changes))](grey, rng)
