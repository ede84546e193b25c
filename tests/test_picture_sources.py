"""Files as people have them, and where the image tools may read and write."""

import base64
import gzip
import os
import socket
import threading

import numpy as np
import pytest
from anyio.from_thread import start_blocking_portal
from PIL import Image, ImageCms
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.servers import FTPServer

from annotate_mcp import downloads
from annotate_mcp.access import Access
from annotate_mcp.errors import AnnotateError
from tests.harness.media import photograph
from tests.harness.pixels import as_bytes
from tests.harness.studio import facts

QUARTERS = [(200, 40, 40), (40, 200, 40), (40, 40, 200), (120, 120, 120)]


def quartered():
    return Image.fromarray(np.array(QUARTERS, np.uint8).reshape(2, 2, 3)).resize(
        (120, 80), Image.Resampling.NEAREST
    )


def assert_quartered(answer):
    [picture] = answer.pictures
    assert picture.size == tuple(facts(answer)["original_size"]) == (120, 80)
    seen = [picture.getpixel((x, y)) for y in (20, 60) for x in (30, 90)]
    assert np.array(seen) == pytest.approx(np.array(QUARTERS), abs=6)


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [
        ("P", ".png"),
        ("RGBA", ".png"),
        ("CMYK", ".jpg"),
        ("CMYK", ".tiff"),
        ("RGB", ".webp"),
        ("RGB", ".avif"),
        ("P", ".gif"),
        ("RGB", ".bmp"),
    ],
)
def test_ordinary_files(artist, folder, mode, suffix):
    image = quartered().quantize() if mode == "P" else quartered().convert(mode)
    assert_quartered(artist.call("image_preview", source=folder.save(image, suffix)))


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tiff", ".webp", ".avif"])
def test_exif_rotation(artist, folder, suffix):
    turns = Image.Transpose
    stored = {
        2: turns.FLIP_LEFT_RIGHT,
        3: turns.ROTATE_180,
        4: turns.FLIP_TOP_BOTTOM,
        5: turns.TRANSPOSE,
        6: turns.ROTATE_90,
        7: turns.TRANSVERSE,
        8: turns.ROTATE_270,
    }
    for orientation, turn in stored.items():
        exif = Image.Exif()
        exif[0x0112] = orientation
        name = folder.save(quartered().transpose(turn), suffix, exif=exif)
        assert_quartered(artist.call("image_preview", source=name))
        assert_quartered(artist.call("image_annotate", image=name))


@pytest.mark.parametrize(
    ("kind", "white", "suffix"),
    [(np.uint16, 65535, ".png"), (">u2", 65535, ".tiff"), (np.float32, 1, ".tiff")],
)
def test_deep_greys_keep_their_tones(artist, folder, kind, white, suffix):
    name = folder.save(Image.fromarray((np.array([[0, 0.2, 0.6, 1]]) * white).astype(kind)), suffix)
    assert np.asarray(artist.call("image_annotate", image=name).pictures[0])[0, :, 0].tolist() == [
        0,
        51,
        153,
        255,
    ]


def test_a_colour_profile_is_applied_and_a_broken_one_ignored(artist, folder):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # Swapping two tags' names swaps those primaries.
    swapped = profile.replace(b"rXYZ", b"....").replace(b"gXYZ", b"rXYZ").replace(b"....", b"gXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "Wide".encode("utf-16-be"))
    red, green, blue = quartered().split()
    assert_quartered(
        artist.call(
            "image_preview", source=folder.save(Image.merge("RGB", (green, red, blue)), icc_profile=swapped)
        )
    )
    assert_quartered(artist.call("image_preview", source=folder.save(quartered(), icc_profile=b"nonsense")))


def test_paths_as_people_type_them(start_agent, tmp_path):
    home = tmp_path / "my home"
    home.mkdir()
    quartered().save(path := home / "Shot (1) é.PNG")
    agent = start_agent(
        {"HOME": str(home), "USERPROFILE": str(home), "ANNOTATE_ALLOWED_PATHS": "elsewhere, ~"}
    )
    escaped = [str(path).replace(" ", "\\ ").replace("(", "\\(").replace(")", "\\)")] * (os.name == "posix")
    for typed in (f"~/{path.name}", f"../my home/{path.name}", f' "{path}"\n', path.as_uri(), *escaped):
        assert_quartered(agent.call("image_preview", source=typed))
    assert f"Did you mean {path.name}?" in agent.refused("image_preview", source="~/Shot (1)\u202fé.PNG")


def test_a_data_url_wrapped_or_not(artist):
    for encoded in (base64.b64encode, base64.encodebytes):
        assert_quartered(
            artist.call(
                "image_annotate", image=f"data:image/png;base64,{encoded(as_bytes(quartered())).decode()}"
            )
        )
    assert "data URL is damaged" in artist.refused("image_annotate", image="data:image/png;base64,iVBORw0KG")


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "WEBP", "GIF", "TIFF", "AVIF"])
def test_a_truncated_file_is_refused(artist, folder, file_format):
    data = as_bytes(photograph((900, 600)), file_format)
    (folder.path / "cut").write_bytes(data[: len(data) // 2])
    assert "cut short" in artist.refused("image_preview", source="cut")


def test_what_is_no_picture_or_too_large_is_refused(artist, folder):
    (folder.path / "notes.png").write_text("<svg/>")
    (folder.path / "empty.png").touch()
    assert "notes.png is not a picture" in artist.refused(
        "image_compare", before=folder.plain(), after="notes.png"
    )
    assert "empty.png is not a picture" in artist.refused("image_preview", source="empty.png")
    assert "not a file" in artist.refused("image_preview", source=".")
    assert "not a path" in artist.refused("image_preview", source="a\0b")
    assert "not a path" in artist.refused("image_preview", source="iVBORw0KGgo" * 900)
    for side in (9000, 14_000):
        assert "80 million pixels" in artist.refused(
            "image_preview", source=folder.save(Image.new("1", (side, side)))
        )


def test_files_outside_the_project_and_the_profile_are_out_of_reach(start_agent, tmp_path):
    agent = start_agent(flags=["--profile", "profile"])
    (agent.project / "profile").mkdir()
    for path in (tmp_path / "private.png", agent.project / "profile/icon.png", agent.project / "own.png"):
        quartered().save(path)
    (agent.project / "link").symlink_to(tmp_path)
    for name in ("../private.png", "link/private.png", (tmp_path / "private.png").as_uri()):
        assert "ANNOTATE_ALLOWED_PATHS" in agent.refused("image_preview", source=name)
        assert "ANNOTATE_ALLOWED_PATHS" in agent.refused("image_preview", source="own.png", mask=name)
        assert "ANNOTATE_ALLOWED_PATHS" in agent.refused(
            "image_preview", source="own.png", output=name, overwrite=True
        )
    assert "browser's own files" in agent.refused("image_preview", source="profile/icon.png")
    assert "browser's own files" in agent.refused("image_preview", source="own.png", output="profile/new.png")
    private = tmp_path / "private.png"
    for chained in (
        f"simplecache::file://{private}",
        f"local://localhost{private}",
        f"zip://a.png::{private}",
        f"http://localhost/a::{private}",
    ):
        assert "unchained URL" in agent.refused("image_preview", source=chained)


def test_an_output_is_a_new_file_of_the_format_that_it_names(artist, folder):
    source, taken = folder.save(quartered()), folder.plain()
    assert "overwrite=true" in artist.refused("image_annotate", image=source, output=taken)
    assert Image.open(folder.path / taken).size == (640, 400)
    artist.call("image_annotate", image=source, output=taken, overwrite=True)
    assert Image.open(folder.path / taken).size == (120, 80)
    assert (
        Image.open(facts(artist.call("image_annotate", image=source, output="OUT.JPG"))["output"]).format
        == "JPEG"
    )
    (folder.path / ".linked.png.tmp").symlink_to(folder.path / source)
    artist.call("image_annotate", image=folder.plain(), output="linked.png")
    assert Image.open(folder.path / source).size == (120, 80)
    assert "names no format" in artist.refused("image_annotate", image=source, output="out.txt")
    assert "no name for a webp" in artist.refused(
        "image_annotate", image=source, output="out.png", format="webp"
    )
    assert "Cannot write" in artist.refused("image_annotate", image=source, output=f"{taken}/inside.png")


def test_http_is_fetched_only_from_allowed_hosts_at_every_redirect(artist, site):
    url = site.respond(as_bytes(quartered()), headers={"Content-Type": "image/png"})
    outside = url.replace("localhost", "outside.test")
    assert_quartered(artist.call("image_preview", source=site.respond(status=302, headers={"Location": url})))
    for refused in (
        outside,
        site.respond(status=302, headers={"Location": outside}),
        "ftp://outside.test/a.png",
        "s3://localhost/a.png",
    ):
        assert "ANNOTATE_ALLOWED_HOSTS" in artist.refused("image_preview", source=refused)
    assert "HTTP 404" in artist.refused("image_preview", source=site.url("/nothing.png"))


def test_a_file_that_is_said_to_be_too_large_is_not_fetched(artist, site):
    url = site.respond(headers={"Content-Length": "500000001"})
    assert "over 500 MB. Download it" in artist.refused("image_preview", source=url)


def refusal_of(url):
    """With limits that a test has lowered, which a server of its own would not see."""
    with start_blocking_portal() as portal, pytest.raises(AnnotateError) as refusal:
        portal.call(downloads.download, url, Access([], None, None))
    return str(refusal.value)


def test_a_download_ends_at_the_limit_whatever_its_server_says(site, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_BYTES", 10**6)
    content = bytes(10**6 + 1)
    packed = gzip.compress(content)
    headers = {"Content-Encoding": "gzip", "Content-Length": str(len(packed))}
    for url in (site.respond(content), site.respond(packed, headers=headers)):
        assert "over 1 MB" in refusal_of(url)


def test_a_download_that_never_comes_is_given_up(monkeypatch):
    monkeypatch.setattr(downloads, "_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "did not arrive" in refusal_of(f"http://127.0.0.1:{silent.getsockname()[1]}/a.png")


def test_another_file_system_of_fsspec(artist, tmp_path, monkeypatch):
    quartered().save(tmp_path / "a.png")
    users = DummyAuthorizer()
    users.add_anonymous(str(tmp_path))
    with FTPServer(("127.0.0.1", 0), type("Handler", (FTPHandler,), {"authorizer": users})) as server:
        stop = threading.Event()

        def serve():
            while not stop.is_set():
                server.serve_forever(0.02, blocking=False, handle_exit=False)

        (thread := threading.Thread(target=serve)).start()
        try:
            address = f"ftp://127.0.0.1:{server.address[1]}"
            assert_quartered(artist.call("image_preview", source=f"{address}/a.png"))
            assert "Cannot fetch" in artist.refused("image_preview", source=f"{address}/b.png")
            monkeypatch.setattr(downloads, "MOST_BYTES", 10)
            assert "The file is over" in refusal_of(f"{address}/a.png")
        finally:
            stop.set()
            thread.join()


def test_other_calls_are_answered_while_pixels_are_worked_on(artist, folder):
    names = [folder.save(photograph((1600, 1000), seed), ".bmp") for seed in (1, 2)]
    artist.call("annotate_list")  # The first loads its templates.
    comparing = artist.start("image_compare", before=names[0], after=names[1], threshold=0)
    answered = 0
    while not comparing.done():
        artist.call("annotate_list")
        answered += 1
    assert not comparing.result().is_error
    # Were the work on the event loop, only those between its few steps would get through.
    assert answered > 10
