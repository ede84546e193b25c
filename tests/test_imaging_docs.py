"""The examples and the gallery in docs/imaging.md."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from annotate_mcp import imaging
from tests.harness.media import write_sound, write_video

ROOT = Path(__file__).parents[1]


def test_each_example_prints_what_it_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    picture = Image.new("RGB", (640, 400), "white")
    picture.save("before.png")
    picture.paste("navy", (100, 80, 160, 100))
    picture.save("after.png")
    write_video("demo.mp4", [picture] * 30)
    write_sound("talk.flac", np.zeros((24_000, 1), np.int16), 8000, "flac")
    examples = re.findall(
        "```python\n(.*?)```", (ROOT / "docs/imaging.md").read_text(encoding="utf-8"), re.DOTALL
    )
    assert len(examples) == 2
    for example in examples:
        exec(example, {})
        assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", example, re.MULTILINE)


def test_the_gallery_is_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/gallery.py", tmp_path], check=True)
    kept = sorted((ROOT / "docs/gallery").iterdir())
    assert [each.name for each in kept] == sorted(each.name for each in tmp_path.iterdir())
    # Lossy, and encoders differ a little between processors.
    assert [imaging.compare(each, tmp_path / each.name, 0.3).regions for each in kept] == [[]] * len(kept)
