"""`image_compare`."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from annotate_mcp import imaging
from tests.harness.node import node
from tests.harness.pixels import is_near
from tests.harness.studio import RED, box, facts

PIXELMATCH = """
import { readFileSync } from "node:fs";
import pixelmatch from "pixelmatch";
const [before, after, width, height, ...thresholds] = process.argv.slice(1);
const count = (threshold) => pixelmatch(readFileSync(before), readFileSync(after), null, +width, +height, { threshold });
console.log(JSON.stringify(thresholds.map(Number).map(count)));
"""


def scene(size, mode, seed, nudge):
    """Smooth shapes of few colours, so that equal neighbours and ties are common."""
    dice = np.random.default_rng(seed)
    image = Image.new(mode, (size[0] * 2, size[1] * 2), "white")
    for x, y, radius, *color in dice.integers(0, (*image.size, 50, 3, 3, 3, 3), (400, 7)).tolist():
        ImageDraw.Draw(image).circle(
            (x + nudge * (radius % 3), y), radius, tuple(127 * each + 1 for each in color)
        )
    return image.reduce(2)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
@pytest.mark.parametrize("size", [(900, 420), (7, 300), (300, 1), (1, 1)])
def test_counts_are_those_of_pixelmatch(tmp_path, size, mode):
    pictures = [scene(size, mode, size[0], nudge) for nudge in (0, 1)]
    for index, picture in enumerate(pictures):
        (tmp_path / str(index)).write_bytes(picture.convert("RGBA").tobytes())
    thresholds = [0, 0.05, 0.1, 0.5]
    arguments = map(str, [tmp_path / "0", tmp_path / "1", *size, *thresholds])
    theirs = node(
        "--input-type=module", "--eval", PIXELMATCH, *arguments, cwd=Path(__file__).with_name("apps")
    )
    assert [imaging.compare(*pictures, each).changed_pixels for each in thresholds] == json.loads(theirs)


def test_regions_are_boxed_and_listed_and_specks_are_only_counted(artist, folder):
    after = Image.new("RGB", (640, 400), "white")
    for edges in [(300, 20, 340, 50), (343, 20, 360, 50), (0, 398, 2, 400), (500, 300, 503, 301)]:
        after.paste("black", edges)
    answer = artist.call("image_compare", before=folder.plain(), after=folder.save(after))
    assert facts(answer) == {
        "changed_pixels": 57 * 30 + 4 + 3,
        "regions": [box(300, 20, 60, 30), box(0, 398, 2, 2)],
        "size": [640, 400],
    }
    assert is_near(answer.pictures[0], (330, 17), RED)
    assert answer.pictures[0].getpixel((300, 20)) == (0, 0, 0)


@pytest.mark.parametrize(("threshold", "count"), [(0, 100), (0.01, 100), (0.1, 0), (1, 0)])
def test_the_threshold(artist, folder, threshold, count):
    before, after = folder.plain("#808080", (10, 10)), folder.plain("#888888", (10, 10))
    assert (
        facts(artist.call("image_compare", before=before, after=after, threshold=threshold))["changed_pixels"]
        == count
    )
    assert "from 0 to 1" in artist.refused("image_compare", before=before, after=after, threshold=10)


@pytest.mark.parametrize(
    ("before", "after", "regions"),
    [
        ((100, 80), (100, 90), [box(0, 80, 100, 10)]),
        ((120, 90), (100, 80), [box(100, 0, 20, 80), box(0, 80, 120, 10)]),
        ((120, 80), (100, 90), [box(100, 0, 20, 80), box(0, 80, 100, 10)]),
    ],
)
def test_area_that_only_one_has_is_changed(artist, folder, before, after, regions):
    found = facts(
        artist.call("image_compare", before=folder.plain(size=before), after=folder.plain(size=after))
    )
    assert found["regions"] == regions
    assert found["changed_pixels"] == sum(each["width"] * each["height"] for each in regions)
    assert found["size"] == [max(sides) for sides in zip(before, after, strict=True)]


def test_thousands_of_regions_fit_an_answer(artist, folder):
    dots = np.full((800, 1280), 255, np.uint8)
    for down, across in np.ndindex(3, 3):
        dots[down::20, across::20] = 0
    answer = artist.call(
        "image_compare", before=folder.plain(size=(1280, 800)), after=folder.save(Image.fromarray(dots))
    )
    assert len(facts(answer)["regions"]) + facts(answer)["regions_not_listed"] == 64 * 40
    assert len(answer.text) < 24_000
