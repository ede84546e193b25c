"""`image_preview`, `image_coordinates` and `color_from_text`."""

import io
import itertools
import math

import numpy as np
import pytest
from PIL import Image

from tests.harness.pixels import extent, is_near
from tests.harness.studio import RED, facts


@pytest.fixture
def preview(artist, folder):
    def previewed(size=(1000, 500), on="white", **options):
        answer = artist.call("image_preview", source=folder.plain(on, size), **{"format": "png"} | options)
        return answer.pictures[0], facts(answer)

    return previewed


@pytest.mark.parametrize(
    ("size", "options", "shown"),
    [
        ((1000, 500), {}, (384, 192)),
        ((100, 50), {}, (100, 50)),
        ((100, 50), {"upscale": True}, (384, 192)),
        ((1000, 500), {"max_height": 50}, (100, 50)),
        ((1000, 500), {"max_height": 400}, (800, 400)),
        ((500, 1000), {"max_width": 400}, (400, 800)),
        ((1000, 500), {"target_pixels": 320_000}, (800, 400)),
        ((1000, 500), {"target_pixels": 320_000, "max_width": 500}, (500, 250)),
        ((5000, 2), {}, (384, 1)),
        ((5000, 2), {"target_pixels": 100}, (100, 1)),
        ((1000, 500), {"crop": [0.5, 0.5, 0.5001, 0.5001]}, (1, 1)),
        ((1000, 500), {"crop": {"x": 0.5, "y": 0, "width": 0.1, "height": 0.2}}, (100, 100)),
    ],
)
def test_sizes(preview, size, options, shown):
    picture, told = preview(size, **options)
    assert picture.size == tuple(told["size"]) == shown


def test_the_usual_size_is_a_setting_and_the_usual_format_jpeg(start_agent):
    agent = start_agent(
        {"ANNOTATE_MAX_WIDTH": "200", "ANNOTATE_TOOLS": "Image, media"}, flags=["--max-height", "40"]
    )
    Image.new("RGBA", (1000, 100)).save(agent.project / "clear.png")
    picture = Image.open(io.BytesIO(agent.call("image_preview", source="clear.png").images[0]))
    assert (picture.format, picture.size, picture.getpixel((0, 0))) == ("JPEG", (200, 20), (255, 255, 255))
    assert {each.name.partition("_")[0] for each in agent.tools()} == {"image", "color", "video", "audio"}
    assert "no last picture" in start_agent().refused("image_preview", source="last")


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
def test_a_point_in_a_cropped_preview_maps_back(artist, folder, suffix):
    image = Image.new("RGB", (6001, 4003), "white")
    image.paste(RED, (3950, 950, 4050, 1050))
    answer = artist.call(
        "image_preview", source=folder.save(image, suffix, compress_level=1), crop=[0.31, 0.1, 0.9, 0.77]
    )
    told, (left, top, right, bottom) = facts(answer), extent(answer.pictures[0], RED, 100)
    x, y = (left + right) / 2, (top + bottom) / 2
    assert told["original_size"] == [6001, 4003]
    assert told["crop"][0] * 6001 + x / told["scale"] == pytest.approx(4000, abs=8)
    frame = {"width": told["size"][0], "height": told["size"][1], "crop": told["crop"]}
    [point] = facts(artist.call("image_coordinates", operation="normalize", coordinates=[x, y], **frame))[
        "coordinates"
    ]
    assert point == pytest.approx([4000 / 6001, 1000 / 4003], abs=0.002)


@pytest.mark.parametrize(
    ("options", "columns", "shade", "step"),
    [
        ({"grid": True}, range(30, 300, 30), 128, [0.1, 0.1]),
        ({"grid": {"columns": 3, "opacity": 1, "line_width": 2}}, [99, 100, 199, 200], 255, [0.333333, 0.1]),
        ({"grid": {"cell_width": 60}, "crop": [0, 0, 0.5, 1]}, [60, 120], 128, [0.2, 0.3]),
    ],
)
def test_grids(preview, options, columns, shade, step):
    picture, told = preview((300, 200), "black", **options)
    row = np.asarray(picture)[3, :, 0]
    assert (np.flatnonzero(row).tolist(), row.max(), told["grid_step"]) == (list(columns), shade, step)


def test_the_usual_grid_shows_on_white(preview):
    assert preview((300, 200), grid={})[0].getpixel((30, 3)) == (127, 127, 127)


def test_overlays_are_placed_on_the_whole_source_in_the_colour_of_their_label(artist, preview):
    color = tuple(facts(artist.call("color_from_text", text="cat"))["rgb"])
    picture, _ = preview(
        (400, 400),
        crop=[0.5, 0, 1, 0.5],
        boxes=[
            {"bbox": [0.6, 0.1, 0.8, 0.2], "label": "cat"},
            {"bbox": [0, 0.6, 0.2, 0.9], "label": "cropped away"},
        ],
        keypoints=[[0.9, 0.05]],
        polygons=[{"points": [[0.6, 0.3], [0.9, 0.3], [0.75, 0.45]], "color": "blue"}],
    )
    assert np.flatnonzero((np.asarray(picture)[60] == color).all(axis=1)).tolist() == [39, 40, 119, 120]
    assert extent(picture, color, 0)[1] < 30
    assert extent(picture, RED, 110) == (159, 19, 162, 22)
    assert is_near(picture, (100, 120), (0, 0, 255))
    assert extent(picture, (0, 0, 255))[3] > 190  # The third vertex has its number.


def test_labels_that_find_no_room_are_counted(preview):
    points = [{"point": [0.5, 0.5], "label": f"a fairly long label {number}"} for number in range(300)]
    assert 200 < preview(keypoints=points)[1]["labels_left_out"] < 300


@pytest.mark.parametrize(("kind", "second"), [(np.uint8, 200), (np.uint16, 40_000)])
def test_a_mask_is_blended_by_id_and_never_averaged(artist, folder, preview, kind, second):
    ids = np.zeros((51, 101), kind)
    ids[:, 30:60], ids[:, 60:] = 1, second
    picture, told = preview(mask=folder.save(Image.fromarray(ids)))
    assert (told["ids"], picture.getpixel((50, 20))) == ([1, second], (255, 255, 255))
    for x, segment in ((170, 1), (300, second)):
        color = facts(artist.call("color_from_text", text=str(segment)))["rgb"]
        assert picture.getpixel((x, 20)) == pytest.approx([(each + 255) / 2 for each in color], abs=1.5)
        assert is_near(picture, (x, 96), tuple(color), reach=12)


@pytest.mark.parametrize("limits", [{}, {"max_width": 200, "max_height": 120}, {"target_pixels": 30_000}])
def test_a_legend_fits_the_limits_however_many_ids(folder, preview, limits):
    mask = folder.save(Image.fromarray(np.arange(900, dtype=np.uint16).reshape(30, 30)))
    picture, told = preview(
        (900, 900), mask={"source": mask, "legend": True, "names": {"1": "very " * 50}}, **limits
    )
    assert picture.width <= limits.get("max_width", 384)
    assert 0 < picture.height - 900 * told["scale"] <= picture.height / 2
    assert picture.height <= limits.get("max_height", 384)
    assert picture.width * picture.height <= limits.get("target_pixels", 384**2)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"crop": [100, 100, 300, 300]}, "crop: 100 is outside the picture"),
        ({"crop": [0.5, 0.5, 0.2, 0.9]}, "each minimum below its maximum"),
        ({"boxes": [{"bbox": [1, 0, 1.05, 1]}]}, "boxes.0.bbox: the box is outside"),
        ({"polygons": [{"points": [0, 0, 1, 1]}]}, "at least 6"),
        ({"keypoints": [{"point": [0, 0], "color": "blurple"}]}, "not a colour"),
        ({"keypoints": [[0, 0]] * 1001}, "more than 1,000 keypoints"),
        ({"grid": {"cells": 4}}, "there are columns, rows"),
        ({"max_width": 0}, "max_width"),
    ],
)
def test_a_wrong_preview_gets_one_clear_line(artist, folder, options, said):
    [line] = artist.refused("image_preview", source=folder.plain(), **options).splitlines()
    assert said in line


@pytest.mark.parametrize("mode", ["RGB", "LA", "1"])
def test_a_mask_of_another_mode_is_refused(artist, folder, mode):
    mask = folder.save(Image.new(mode, (9, 9)))
    assert f"mode is {mode}." in artist.refused("image_preview", source=folder.plain(), mask=mask)


def test_coordinates(artist):
    def converted(operation, coordinates, **options):
        return facts(
            artist.call("image_coordinates", operation=operation, coordinates=coordinates, **options)
        )["coordinates"]

    frame = {"width": 1000, "height": 500, "crop": [0.5, 0, 1, 0.5], "order": "yx"}
    assert converted("normalize", [[100, 200, 500, 1000]], **frame) == [[0.6, 0.1, 1, 0.5]]
    assert converted("denormalize", [[0.6, 0.1, 1, 0.5]], **frame) == [[100, 200, 500, 1000]]
    assert converted("corners", [10, 10, 4, 2, 90]) == [[11, 8, 11, 12, 9, 12, 9, 8]]
    assert converted("corners", [0.5, 0.5, 0.2, 0.2, math.pi / 2], radians=True, width=200, height=100) == [
        [0.55, 0.3, 0.55, 0.7, 0.45, 0.7, 0.45, 0.3]
    ]
    assert "width and height" in artist.refused(
        "image_coordinates", operation="normalize", coordinates=[1, 2]
    )
    assert "pairs" in artist.refused("image_coordinates", operation="normalize", coordinates=[1], **frame)
    assert "five numbers" in artist.refused("image_coordinates", operation="corners", coordinates=[1, 2])


def test_colours_of_text_are_stable_and_those_of_neighbouring_ids_far_apart(artist):
    assert facts(artist.call("color_from_text", text="cat"))["hex"] == "#23dcb8"
    colors = [facts(artist.call("color_from_text", text=str(number)))["rgb"] for number in range(1, 6)]
    assert min(itertools.starmap(math.dist, itertools.combinations(colors, 2))) > 100
