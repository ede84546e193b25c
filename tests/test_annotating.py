"""`image_annotate`: shapes, labels, colours, redactions and formats."""

import io
import itertools
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, PngImagePlugin

from annotate_mcp import imaging
from tests.harness.media import photograph
from tests.harness.pixels import extent, is_near
from tests.harness.studio import RED, box, differs, facts

TARGET = box(260, 170, 120, 60)
BLUE = (0, 0, 255)


@pytest.fixture
def draw(artist, folder):
    def drawn(*annotations, on="white", size=(640, 400)):
        return artist.call("image_annotate", image=folder.plain(on, size), annotations=annotations).pictures[
            0
        ]

    return drawn


def test_a_rect_is_on_the_edge_of_its_box_and_leaves_the_inside(draw):
    picture = draw({"type": "rect", "bbox": TARGET, "strokeWidth": 4})
    assert extent(picture, RED) == (257, 167, 383, 233)
    assert picture.crop((261, 171, 379, 229)).getcolors() == [(118 * 58, (255, 255, 255))]


@pytest.mark.parametrize("shape", ["circle", "ellipse"])
def test_a_ring_encloses_the_whole_box_with_smooth_edges(draw, shape):
    picture = draw({"type": shape, "bbox": TARGET})
    left, top, right, bottom = extent(picture, RED)
    assert (right - left == bottom - top) == (shape == "circle")
    assert len(picture.getcolors()) > 10
    ImageDraw.floodfill(picture, (320, 200), BLUE)
    assert picture.crop((260, 170, 380, 230)).getcolors() == [(120 * 60, BLUE)]
    assert picture.getpixel((0, 0)) != BLUE


@pytest.mark.parametrize(
    ("target", "side"),
    [
        (box(200, 20, 200, 40), "below"),
        (box(200, 350, 200, 40), "above"),
        (box(10, 5, 100, 390), "right"),
        (box(530, 5, 100, 390), "left"),
    ],
)
@pytest.mark.parametrize("shape", [{"type": "arrow"}, {"type": "text", "content": "Here", "fill": "red"}])
def test_arrows_and_labels_take_the_first_side_with_room(draw, shape, target, side):
    left, top, right, bottom = extent(draw(shape | {"bbox": target, "color": "red"}), RED)
    gap = {
        "below": top - target["y"] - target["height"],
        "above": target["y"] - bottom,
        "right": left - target["x"] - target["width"],
        "left": target["x"] - right,
    }[side]
    assert 0 <= gap < 12


def test_a_label_goes_on_the_side_that_is_given(draw):
    picture = draw({"type": "rect", "bbox": TARGET, "strokeWidth": 0, "label": "Hi", "labelPosition": "left"})
    assert 245 < extent(picture, RED)[2] < 260


def test_annot_annotators_json_is_drawn_where_it_says(draw):
    picture = draw(
        {
            "type": "circle",
            "center": {"x": 60, "y": 60},
            "radius": 30,
            "stroke": "blue",
            "fill": "rgba(0,255,0,0.5)",
        },
        {"type": "arrow", "from": {"x": 150, "y": 20}, "to": {"x": 250, "y": 90}, "intent": "info"},
        {
            "type": "text",
            "at": {"x": 600, "y": 60},
            "content": "HHH",
            "fontSize": 40,
            "anchor": "end",
            "color": "#0ff",
        },
        {
            "type": "callout",
            "at": {"x": 30, "y": 200},
            "targetBbox": TARGET,
            "content": "Why?",
            "stroke": "#f0f",
        },
        {
            "type": "numberedBadge",
            "bbox": box(480, 200, 80, 80),
            "number": 7,
            "placement": "bottomRight",
            "badgeSize": 40,
            "imageWidth": 640,
            "imageHeight": 400,
            "stroke": "#800",
        },
        {"type": "freehand", "path": "M20,380 L120,380 Q170,280 220,380", "stroke": "#080"},
    )
    assert extent(picture, BLUE) == pytest.approx((29, 29, 91, 91), abs=1)
    assert picture.getpixel((60, 60)) == (127, 255, 127)
    assert all(is_near(picture, point, (0x25, 0x63, 0xEB)) for point in [(150, 20), (200, 55), (250, 90)])
    assert extent(picture, (0, 255, 255))[2:] == pytest.approx((598, 60), abs=2)
    assert all(is_near(picture, (x, 196), (255, 0, 255)) for x in (26, 150, 260, 380))
    assert extent(picture, (0x88, 0, 0))[2:] == pytest.approx((588, 308), abs=1)
    assert all(is_near(picture, point, (0, 0x88, 0)) for point in [(70, 380), (170, 330), (220, 380)])


@pytest.mark.parametrize("seed", range(8))
def test_labels_are_whole_and_cover_neither_each_other_nor_their_target(seed):
    dice = random.Random(seed)
    colors = [(red, green, 0) for red, green in itertools.product((0, 60, 120, 180), (20, 80, 140))]
    targets = [
        box(dice.randrange(560), dice.randrange(360), dice.randrange(10, 80), dice.randrange(10, 40))
        for _ in colors
    ]
    shapes = [
        {
            "type": "rect",
            "bbox": target,
            "strokeWidth": 0,
            "content": "word " * dice.randrange(1, 5),
            "color": f"rgb{color}",
        }
        for target, color in zip(targets, colors, strict=True)
    ]
    paper = Image.new("RGB", (640, 400), "white")
    pixels = np.asarray(imaging.annotate(paper, shapes))
    for shape, color in zip(shapes, colors, strict=True):
        alone = (np.asarray(imaging.annotate(paper, [shape])) == color).all(axis=2).sum()
        own = (pixels == color).all(axis=2)
        x, y, width, height = shape["bbox"].values()
        assert own.sum() > 0.95 * alone
        assert not own[y + 2 : y + height - 2, x + 2 : x + width - 2].any()


def test_badges_of_crowded_targets_do_not_cover_each_other(draw):
    colors = [(40 * index, 0, 90) for index in range(6)]
    badges = [
        {
            "type": "numberedBadge",
            "bbox": box(200 + 14 * index, 100, 12, 12),
            "strokeWidth": 0,
            "number": 1,
            "color": f"rgb{color}",
        }
        for index, color in enumerate(colors)
    ]
    together = np.asarray(draw(*badges))
    alone = (np.asarray(draw(badges[0])) == colors[0]).all(axis=2).sum()
    assert min((together == color).all(axis=2).sum() for color in colors) > 0.95 * alone


def test_long_words_wrap_and_stay_in_the_picture(draw):
    picture = draw(
        {"type": "text", "at": {"x": 190, "y": 5}, "content": "Donaudampfschiff" * 4 + " 很长的句子" * 6},
        size=(200, 200),
    )
    left, top, right, bottom = extent(picture, RED, tolerance=90)
    assert min(left, top) > 3
    assert max(right, bottom) < 197


def test_each_script_has_its_own_glyphs_and_right_to_left_runs_backwards():
    def written(words):
        shape = {"type": "text", "at": {"x": 20, "y": 50}, "content": words, "fontSize": 30}
        return imaging.annotate(Image.new("RGB", (200, 80), "white"), [shape]).tobytes()

    letters = "中文かな한글жłאבم"
    assert len({written(letter) for letter in letters}) == len(letters)
    assert written("e\u0301\ufe0f") == written("é")
    # Two Hebrew letters, seen apart, stand the other way round from how they are typed.
    assert written("xא ב") == written("xב\u200e א")


@pytest.mark.parametrize(
    ("ground", "options", "ink"),
    [
        ("white", {}, RED),
        ("#e01010", {}, (0, 255, 255)),
        ("#e01010", {"min_contrast": 10}, RED),
        ("white", {"preferColor": "#eee"}, RED),
        ("black", {"color": "hsl(120deg 100% 50%)"}, (0, 255, 0)),
        ("black", {"color": "oklch(45.2% 0.313 264.05)"}, BLUE),
        ("black", {"color": " RebeccaPurple ", "intent": "info"}, (0x66, 0x33, 0x99)),
    ],
)
def test_colours(draw, ground, options, ink):
    assert is_near(draw({"type": "rect", "bbox": TARGET, **options}, on=ground), (320, 170), ink)


def test_lines_and_letters_grow_with_the_picture(draw):
    small, large = (
        extent(draw({"type": "text", "at": {"x": 50, "y": 100}, "content": "HH"}, size=size), RED)
        for size in ((1280, 800), (2560, 1600))
    )
    assert large[3] - large[1] == pytest.approx(2 * (small[3] - small[1]), abs=2)


@pytest.mark.parametrize("blur", [False, True])
def test_focus_masks_keep_all_their_targets_and_fade_outward(artist, folder, blur):
    photo = photograph((640, 400))
    masks = [
        {"type": "focusMask", "bbox": TARGET, "blur": blur},
        {"type": "focusMask", "cutout": box(0, 0, 50, 50), "imageWidth": 640, "imageHeight": 400},
    ]
    artist.call("image_annotate", image=folder.save(photo), annotations=masks, output=(name := folder.name()))
    after = Image.open(folder.path / name)
    changed = differs(photo, after)
    assert (changed[170:230, 260:380].any(), changed[:50, :50].any(), changed[300:].mean() > 0.99) == (
        False,
        False,
        True,
    )
    loss = abs(np.asarray(photo, int) - np.asarray(after))[170:230].mean(axis=(0, 2))
    assert loss[380] < loss[386] < loss[400]


@pytest.mark.parametrize("style", ["solid", "mosaic", "blur"])
@pytest.mark.parametrize("side", [24, 300])
def test_a_redaction_keeps_nothing_finer_than_a_third_of_its_box(style, side):
    """Stripes as wide as the strokes of a letter that fills the box."""
    stripes = np.arange(side) // (side // 12) % 2 * 255
    image = Image.new("RGB", (400, 400), "green")
    image.paste(Image.fromarray(np.tile(stripes, (side, 1)).astype(np.uint8)), (50, 50))
    after = imaging.annotate(
        image, redactions=[{"bbox": box(50.6, 50.6, side - 1, side - 1), "style": style}]
    )
    assert np.ptp(np.asarray(after)[50 : 50 + side, 50 : 50 + side]) < 8
    assert differs(image, after).sum() <= side * side


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp"])
def test_neither_metadata_nor_transparent_pixels_carry_the_original(artist, folder, suffix):
    image = Image.new("RGBA", (100, 100), (1, 200, 3, 0))
    text, exif = PngImagePlugin.PngInfo(), Image.Exif()
    text.add_text("Comment", "s3cret")
    exif[0x010E] = "s3cret"
    redactions = [{"bbox": box(0, 0, 50, 50), "color": "#0000ff40"}]
    answer = artist.call(
        "image_annotate",
        image=folder.save(image, pnginfo=text, exif=exif),
        redactions=redactions,
        output=folder.name(suffix),
    )
    data = (folder.path / facts(answer)["output"]).read_bytes()
    after = Image.open(io.BytesIO(data)).convert("RGBA")
    assert b"s3cret" not in data + answer.images[0]
    assert after.getpixel((20, 20)) == pytest.approx((0, 0, 255, 255), abs=3)
    assert after.getpixel((80, 80))[:3] != pytest.approx((1, 200, 3), abs=30)


def test_calls_stack_on_the_last_picture_and_a_failure_keeps_it(artist, folder):
    artist.call("image_annotate", image=folder.plain(), annotations={"type": "rect", "bbox": TARGET})
    artist.refused(
        "image_annotate",
        image="last",
        redactions=[{"bbox": box(0, 0, 640, 400)}, {"bbox": box(900, 0, 9, 9)}],
    )
    [picture] = artist.call("image_annotate", image="last", redactions=[{"bbox": box(0, 0, 20, 20)}]).pictures
    assert (is_near(picture, (260, 200), RED), extent(picture, (0, 0, 0))) == (True, (0, 0, 20, 20))


def test_the_library_leaves_the_callers_picture_alone():
    before, after = Image.new("RGB", (50, 50), "white"), Image.new("RGB", (50, 50), "grey")
    imaging.annotate(after, [{"type": "rect", "bbox": box(5, 5, 20, 20)}], [{"bbox": box(0, 0, 9, 9)}])
    imaging.compare(before, after)
    imaging.preview(after, grid={})
    assert len(after.getcolors()) == 1


def test_smart_chooses_by_content_and_a_width_only_shrinks(artist, folder):
    def result(name, **options):
        return Image.open(io.BytesIO(artist.call("image_annotate", image=name, **options).images[0]))

    screenshot = folder.plain(size=(2000, 1000))
    assert result(folder.save(photograph((300, 200))), format="smart").format == "JPEG"
    assert result(screenshot, format="smart").format == "PNG"
    assert result(screenshot, format="webp").format == "WEBP"
    assert [result(screenshot, width=width).size for width in (1280, "1920", 2560, "original")] == [
        (1280, 640),
        (1920, 960),
        (2000, 1000),
        (2000, 1000),
    ]


def test_a_large_result_is_saved_whole_and_shown_within_the_budget(artist, folder):
    photo = photograph((3000, 2000))
    answer = artist.call("image_annotate", image=folder.save(photo, ".bmp"), output="new folder/large.png")
    assert len(answer.images[0]) <= 650_000
    assert (facts(answer)["size"], tuple(facts(answer)["shown_size"])) == (
        [3000, 2000],
        answer.pictures[0].size,
    )
    assert Image.open(folder.path / "new folder/large.png").tobytes() == photo.tobytes()


@pytest.mark.parametrize(
    ("shape", "said"),
    [
        ({"type": "raw", "svgFragment": "<g/>"}, "raw SVG"),
        (
            {"type": "rect", "bbox": box(700, 10, 20, 20)},
            "annotations.0: 700,10 20×20 lies outside the picture, which is 640×400",
        ),
        ({"type": "rect", "bbox": box(-50, 10, 50, 20)}, "outside the picture"),
        ({"type": "text", "at": {"x": -5, "y": 9}, "content": "x"}, "outside the picture"),
        ({"type": "rect", "bbox": box(0.1, 0.1, 0.5, 0.5)}, "a box is in pixels"),
        ({"type": "rect", "bbox": box(9, 9, -5, 5)}, "bbox.width"),
        ({"type": "rect", "bbox": TARGET, "stroke": "reddish"}, "stroke: 'reddish' is not a colour"),
        ({"type": "rect", "box": TARGET}, "no field box; there are type, bbox"),
        ({"type": "star", "bbox": TARGET}, "'rect', 'circle'"),
        ({"type": "circle", "radius": 5}, "circle needs center and radius, or bbox"),
        ({"type": "callout", "bbox": TARGET}, "callout needs content"),
        ({"type": "freehand", "path": "squiggle"}, "not SVG path data"),
        ({"type": "freehand", "path": "M0 0 L1e999 5"}, "not SVG path data"),
        ({"type": "freehand", "path": ""}, "not SVG path data"),
        ({"type": "text", "bbox": TARGET, "content": "\U0010fffd"}, "No font on this machine has U+10FFFD"),
        ({"type": "text", "bbox": TARGET, "content": "a\n" * 200}, "no room left"),
    ],
)
def test_a_wrong_shape_gets_one_clear_line(artist, folder, shape, said):
    [line] = artist.refused("image_annotate", image=folder.plain(), annotations=[shape]).splitlines()
    assert said in line
