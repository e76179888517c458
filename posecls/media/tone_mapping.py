"""HDR pictures on an ordinary screen."""

from functools import cache

import cv2
import numpy as np

from posecls.core.poses import Array

PQ, HLG = 16, 18  # FFmpeg's numbers for the two HDR transfer functions
REFERENCE_WHITE_NITS = 203  # by ITU-R BT.2408
KNEE = 0.6  # of white; brighter light is rolled off
_STEPS_TO_WHITE = 8192  # of linear light in 16 bits, which leaves room for highlights
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


def tone_mapped(rgb: Array, transfer: int) -> Array:
    """RGB bytes that look right as sRGB. Pixels that are not HDR come back as they are."""
    if transfer not in (PQ, HLG):
        return rgb
    light: Array = cv2.transform(cv2.LUT(rgb, _to_light(transfer)), _BT2020_TO_BT709)
    return _to_display()[light]


@cache
def _to_light(transfer: int) -> Array:
    """The curves of ITU-R BT.2100, with HLG on a display of 1,000 nits."""
    signal = np.arange(256) / 255
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    return np.minimum(nits / REFERENCE_WHITE_NITS * _STEPS_TO_WHITE, 65535).astype(np.uint16)


@cache
def _to_display() -> Array:
    light = np.arange(65536) / _STEPS_TO_WHITE
    rolled = np.where(light < KNEE, light, KNEE + (1 - KNEE) * np.tanh((light - KNEE) / (1 - KNEE)))
    return (255 * rolled ** (1 / 2.2)).round().astype(np.uint8)
