"""An agent that works on pictures, and needs no browser."""

import itertools
import json

import numpy as np
from PIL import Image

RED = (255, 0, 0)


def box(x, y, width, height):
    return {"x": x, "y": y, "width": width, "height": height}


def facts(answer):
    [line] = answer.text.splitlines()
    return json.loads(line)


def differs(one, other):
    """Where two pictures differ, by row and column."""
    return (np.asarray(one) != np.asarray(other)).any(axis=2)


class Folder:
    """Saves pictures under fresh names in a project."""

    def __init__(self, path):
        self.path = path
        self._numbers = itertools.count()

    def name(self, suffix=".png"):
        return f"file-{next(self._numbers)}{suffix}"

    def save(self, image, suffix=".png", **options):
        image.save(self.path / (name := self.name(suffix)), **options)
        return name

    def plain(self, color="white", size=(640, 400)):
        return self.save(Image.new("RGB", size, color))
