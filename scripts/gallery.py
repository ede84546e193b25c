"""Draws the pictures in docs/gallery, or in the folder that is given."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from annotate_mcp import imaging
from annotate_mcp.imaging.lettering import Lettering

CELL = (280, 170)
BUTTON = {"x": 96, "y": 62, "width": 88, "height": 30}
SHAPES = {
    "rect": {"bbox": BUTTON, "content": "Too small"},
    "circle": {
        "bbox": {"x": 22, "y": 20, "width": 22, "height": 22},
        "intent": "info",
        "content": "头像太小",
    },
    "ellipse": {"bbox": BUTTON, "intent": "success", "content": "Готово", "labelPosition": "above"},
    "arrow": {"bbox": BUTTON, "intent": "warning"},
    "text": {"at": {"x": 140, "y": 135}, "anchor": "middle", "content": "여기에 제목 · タイトル"},
    "callout": {"targetBbox": BUTTON, "at": {"x": 24, "y": 150}, "content": "Say what it saves"},
    "numberedBadge": {"bbox": BUTTON, "number": 3, "intent": "neutral"},
    "freehand": {"path": "M70 105 C110 125 170 125 200 95 S190 40 140 46 S60 70 84 100", "color": "#a21caf"},
    "focusMask": {"bbox": BUTTON},
}


def card(ground: Image.Image, ink: imaging.Color) -> Image.Image:
    canvas = imaging.Canvas(imaging.Picture.whole(ground), rim_width=0)
    canvas.badge(imaging.Point(x=33, y=31), "A", "#8b93a7", 22)
    heading = Lettering(["Card 4111 1111 1111 1111"], 14)
    canvas.text(heading, imaging.Point(x=54 + heading.width / 2, y=31), ink)
    canvas.plate(button := imaging.Box(**BUTTON), imaging.Color(79, 70, 229), 6)
    canvas.text(Lettering(["Save"], 13), button.centre, imaging.Color(255, 255, 255))
    return canvas.image


def busy(size: tuple[int, int]) -> Image.Image:
    dice, image = np.random.default_rng(3), Image.new("RGB", (2 * size[0], 2 * size[1]), "tan")
    for x, y, radius, *color in dice.integers(0, (*image.size, 46, 256, 256, 256), (500, 6)).tolist():
        ImageDraw.Draw(image).circle((x, y), radius, tuple(color))
    return image.reduce(2)


def on_each_ground(jobs: dict[str, dict]) -> Image.Image:
    dark, light = imaging.Color(30, 33, 42), imaging.Color(248, 249, 251)
    cards = (
        card(Image.new("RGB", CELL, light[:3]), dark),
        card(Image.new("RGB", CELL, dark[:3]), light),
        card(busy(CELL), light),
    )
    cells = [(title, imaging.annotate(each, **job, scale=1)) for title, job in jobs.items() for each in cards]
    return imaging.contact_sheet(cells, columns=3)


def previews() -> Image.Image:
    scene, ids = Image.new("RGB", (1200, 800), "#cfe3f2"), Image.new("L", (1200, 800))
    for image, colors in ((scene, ("#7aa66a", "#f4c542", "#b5654a")), (ids, (1, 2, 3))):
        pen = ImageDraw.Draw(image)
        pen.rectangle((0, 560, 1200, 800), colors[0])
        pen.circle((960, 180), 90, colors[1])
        pen.polygon([(240, 640), (240, 400), (420, 260), (600, 400), (600, 640)], colors[2])
    mask = {"source": ids, "names": {1: "grass", 2: "sun", 3: "house"}}
    house = [0.2, 0.8, 0.2, 0.5, 0.35, 0.325, 0.5, 0.5, 0.5, 0.8]
    jobs = {
        "grid": {"grid": {}},
        "boxes and keypoints": {
            "boxes": [{"bbox": [0.2, 0.325, 0.5, 0.8], "label": "house"}],
            "keypoints": [{"point": [0.8, 0.225], "label": "sun"}],
        },
        "crop and polygons": {
            "crop": [0.05, 0.25, 0.65, 0.85],
            "polygons": [{"points": house, "color": "blue"}],
        },
        "mask": {"mask": mask},
        "mask with a legend": {"mask": mask | {"legend": True}},
    }
    limits = imaging.Limits(280, 187)
    cells = [(title, imaging.preview(scene, limits=limits, **job).image) for title, job in jobs.items()]
    edited = scene.copy()
    ImageDraw.Draw(edited).rectangle((380, 500, 460, 640), "#40281e")
    compared = imaging.compare(*(imaging.fitted(each, 280, 187) for each in (scene, edited)))
    return imaging.contact_sheet([*cells, ("compare", compared.image)], columns=3)


def main(folder: Path) -> None:
    shapes = {name: {"annotations": [{"type": name, **shape}]} for name, shape in SHAPES.items()}
    shapes["focusMask with blur"] = {"annotations": [{"type": "focusMask", "bbox": BUTTON, "blur": True}]}
    number = {"x": 88, "y": 19, "width": 150, "height": 24}
    styles = {
        style: {"redactions": [{"bbox": number, "style": style}]} for style in ("solid", "mosaic", "blur")
    }
    folder.mkdir(exist_ok=True)
    sheets = {"shapes": on_each_ground(shapes), "redactions": on_each_ground(styles), "previews": previews()}
    for name, sheet in sheets.items():
        (folder / f"{name}.webp").write_bytes(imaging.encode(sheet, "webp").data)


main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "gallery")
