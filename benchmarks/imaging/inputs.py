"""What the imaging benchmark works on."""

from playwright.sync_api import sync_playwright

from benchmarks.rig import browser_path, third_party_site
from tests.harness.agent import OFFLINE
from tests.harness.media import photograph, write_video

_EDIT = """
document.querySelector('h1').textContent = 'Another title';
document.querySelectorAll('button')[3].style.background = 'crimson';
"""

ANNOTATIONS = [
    {"type": "rect", "bbox": {"x": 552, "y": 744, "width": 1286, "height": 800}, "intent": "error"},
    {"type": "circle", "center": {"x": 2350, "y": 56}, "radius": 44, "intent": "info"},
    {"type": "arrow", "from": {"x": 960, "y": 880}, "to": {"x": 1200, "y": 1000}, "intent": "success"},
    {"type": "text", "at": {"x": 620, "y": 1470}, "content": "The legend is too far away", "fontSize": 30},
    {"type": "numberedBadge", "bbox": {"x": 36, "y": 550, "width": 440, "height": 50}, "number": 1},
    {
        "type": "callout",
        "at": {"x": 1500, "y": 170},
        "targetBbox": {"x": 2072, "y": 160, "width": 194, "height": 66},
        "content": "Needs a tooltip",
    },
]


def screenshots(folder):
    """A real dashboard at 2560×1600: before, after a small edit, and after all has moved."""
    with third_party_site() as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path(), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1280, "height": 800}, device_scale_factor=2)
        page.goto(site.url("/production/index.html"), wait_until="networkidle")
        while page.screenshot(path=folder / "before.png") != page.screenshot():
            pass
        page.evaluate(_EDIT)
        page.screenshot(path=folder / "after.png", animations="disabled")
        page.evaluate("document.body.style.translate = '0 13px'")
        page.screenshot(path=folder / "moved.png", animations="disabled")


def photographs(folder):
    photograph((6000, 4000)).save(folder / "24mp.jpg", quality=90)
    large = photograph((8660, 5774))
    large.save(folder / "50mp.png", compress_level=1)
    large.rotate(0.5).save(folder / "50mp-turned.png", compress_level=1)


def videos(folder):
    """A pan across a photograph, with the encoder's defaults."""
    scene = photograph((4000, 2000))
    for name, seconds, (width, height) in (("30s-720p", 30, (1280, 720)), ("300s-360p", 300, (640, 360))):
        corners = ((abs(step % 1800 - 900) * 2, step % 900) for step in range(30 * seconds))
        frames = (scene.crop((x, y, x + width, y + height)) for x, y in corners)
        write_video(folder / f"{name}.mp4", frames, rate=30)
