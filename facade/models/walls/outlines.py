"""From a wall's mask to a polygon of a few straight edges."""

import cv2
import numpy as np

from facade.structures import Array, Size

TOLERANCE = 0.02  # of the root of a wall's area: how far an edge may stray from the mask
BORDER = 0.01  # of the photo: a corner so near its edge lies on it


def outline_of(mask: Array, photo: Size) -> Array:
    """(n, 2) corners in the photo, of the largest part of a square mask that spans it."""
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    rim = max(contours, key=cv2.contourArea)
    corners = cv2.approxPolyDP(rim, TOLERANCE * cv2.contourArea(rim) ** 0.5, closed=True)[:, 0]
    corners = (corners + 0.5) / len(mask)
    corners = np.where(np.abs(corners - 0.5) > 0.5 - BORDER, corners.round(), corners)
    return corners * photo[::-1]
