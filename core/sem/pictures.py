"""Masks and overlays as image files."""

from collections.abc import Sequence
from io import BytesIO

import cv2
import numpy as np
import tifffile
from PIL import Image, ImageDraw, ImageFont

from core.images import encode
from core.sem.field import Field
from core.theme import BLUE, ORANGE

_CELL, _CAPTION, _ACROSS = 300, 44, 5
_PORE_COVER, _LEFT_OUT_COVER = 0.8, 0.44
Window = tuple[slice, slice]
_WHOLE = slice(None), slice(None)


def shrunk(image: np.ndarray, side: int) -> np.ndarray:
    factor = side / max(image.shape[:2])
    if factor >= 1:
        return image
    size = [max(1, round(extent * factor)) for extent in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def overlay(image: Field, side: int, window: Window = _WHOLE) -> np.ndarray:
    """Pores in orange and what is left out in blue, at most `side` pixels across."""
    pores, counted = (mask[window] for mask in image.masks)
    picture = cv2.cvtColor(shrunk(image.grey[window], side), cv2.COLOR_GRAY2RGB)
    for mask, colour, strength in ((pores, ORANGE, _PORE_COVER), (~counted, BLUE, _LEFT_OUT_COVER)):
        cover = shrunk(mask.view(np.uint8) * np.uint8(255), side) * np.float32(strength / 255)
        paint = np.full_like(picture, tuple(bytes.fromhex(colour[1:])))
        picture = cv2.blendLinear(picture, paint, 1 - cover, cover)
    return picture


def overlay_jpeg(image: Field, side: int) -> bytes:
    return image.memory.recall(("overlay", image.key, side), lambda: encode(overlay(image, side), "JPEG"))


def mask_tiff(image: Field) -> bytes:
    """Pores are 255. ImageJ opens it with its scale."""
    pixel_um, buffer = image.scale[0], BytesIO()
    scale: dict = {"resolution": (1 / pixel_um,) * 2, "metadata": {"unit": "um"}} if pixel_um else {}
    tifffile.imwrite(buffer, image.masks[0] * np.uint8(255), imagej=True, compression="zlib", **scale)
    return buffer.getvalue()


def contact_sheet(cells: Sequence[tuple[bytes, str, float]]) -> bytes:
    """A JPEG of overlays, each over its file name and porosity."""
    across = min(len(cells), _ACROSS)
    sheet = Image.new("RGB", (across * _CELL, -(-len(cells) // across) * (_CELL + _CAPTION)), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    for index, (jpeg, name, porosity) in enumerate(cells):
        left, top = index % across * _CELL, index // across * (_CELL + _CAPTION)
        thumbnail = Image.open(BytesIO(jpeg))
        thumbnail.thumbnail((_CELL - 8, _CELL - 8))
        sheet.paste(thumbnail, (left + 4, top + 4))
        pen.text((left + 4, top + thumbnail.height + 6), f"{name[-32:]}\n{porosity:.1%}", "black", font)
    return encode(np.asarray(sheet), "JPEG")


def attention_jpeg(grey: np.ndarray, heat: np.ndarray) -> bytes:
    grey, heat = (shrunk(each, 1024) for each in (grey, heat))
    colours = cv2.applyColorMap((255 * heat).astype(np.uint8), cv2.COLORMAP_INFERNO)[..., ::-1]
    return encode((0.5 * grey[..., None] + 0.5 * colours).astype(np.uint8), "JPEG")
