"""Digits as a mouse draws them: strokes in the unit square, with y downwards."""

import numpy as np


def _arc(x, y, across, up, start, end):
    """Angles are in degrees, anticlockwise from the right."""
    angles = np.radians(np.linspace(start, end, 16))
    return [(x + across * np.cos(angle), y - up * np.sin(angle)) for angle in angles]


DIGITS = {
    "0": [_arc(0.5, 0.5, 0.26, 0.4, 90, 450)],
    "1": [[(0.52, 0.1), (0.48, 0.9)]],
    "2": [[*_arc(0.48, 0.3, 0.22, 0.2, 160, -30), (0.25, 0.88), (0.8, 0.88)]],
    "3": [[*_arc(0.48, 0.29, 0.22, 0.19, 150, -90), *_arc(0.48, 0.69, 0.26, 0.21, 90, -150)]],
    "4": [[(0.36, 0.1), (0.24, 0.56), (0.78, 0.56)], [(0.66, 0.14), (0.62, 0.9)]],
    "5": [[(0.74, 0.1), (0.34, 0.1), (0.3, 0.46), *_arc(0.48, 0.66, 0.26, 0.24, 120, -150)]],
    "6": [[(0.62, 0.1), (0.42, 0.26), (0.3, 0.5), *_arc(0.5, 0.7, 0.22, 0.2, 180, 540)]],
    "7": [[(0.22, 0.12), (0.76, 0.12), (0.44, 0.9)]],
    "8": [_arc(0.5, 0.29, 0.2, 0.19, 270, 630), _arc(0.5, 0.69, 0.23, 0.21, 90, 450)],
    "9": [[*_arc(0.49, 0.3, 0.22, 0.2, 0, 360), (0.66, 0.9)]],
}


def moved(strokes, size=1.0, centre=(0.5, 0.5), slant=0.0):
    """A positive slant leans to the right."""
    lean = np.array([[1, 0], [-slant, 1]])
    return [np.array(centre) + size * (np.array(stroke) - 0.5) @ lean for stroke in strokes]
