"""`video_preview` and `audio_clip`."""

import base64
import io
import subprocess
import sys
import wave
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from annotate_mcp import imaging
from tests.harness.media import write_sound, write_video
from tests.harness.pixels import extent
from tests.harness.studio import RED, facts


def counting(count, size=(160, 96)):
    """A bar whose length is the frame's number."""
    for number in range(count):
        frame = Image.new("RGB", size)
        frame.paste("white", (0, 0, number % size[0], size[1]))
        yield frame


def number_on(frame):
    return int((np.asarray(frame.convert("L"))[frame.height // 2] > 128).sum())


@pytest.fixture(scope="module")
def clip(folder):
    return write_video(folder.path / "a clip.mp4", counting(150), options={"g": "40"}).name


@pytest.mark.parametrize(
    ("suffix", "codec", "options"),
    [
        (".mp4", "libx264", {"g": "40"}),
        (".mp4", "libx264", {"x264-params": "open-gop=1:keyint=32:b-adapt=0"}),
        (".mov", "libx265", {"x265-params": "log-level=none:keyint=30"}),
        (".mkv", "libx264", {}),
        (".ts", "libx264", {"g": "40"}),
        (".webm", "libvpx-vp9", {"deadline": "realtime"}),
        (".avi", "mpeg4", {}),
        (".avi", "libx264", {}),
    ],
)
def test_each_frame_is_the_one_that_shows_at_its_time(tmp_path, suffix, codec, options):
    path = write_video(tmp_path / f"a{suffix}", counting(150), codec=codec, options=options)
    made = imaging.preview_video(path, fps=1 / 0.7, start=0.3)
    assert made.duration == pytest.approx(15, abs=0.25)
    assert (
        [number_on(frame) for frame in made.frames]
        == [round(10 * time) for time in made.times]
        == list(range(3, 150, 7))
    )


def test_an_animated_gif(tmp_path):
    first, *rest = counting(100)
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=100)
    assert [*map(number_on, imaging.preview_video(tmp_path / "a.gif", start=4).frames)] == list(
        range(40, 100, 10)
    )


def test_a_still_stretch_of_a_recording_with_no_stated_length(tmp_path):
    stamps = [0, 1, 2, 3, 45, 46, 47, 80, 81]
    path = write_video(tmp_path / "a.mkv", counting(9), stamps=stamps, container_options={"live": "1"})
    made = imaging.preview_video(path)
    assert (made.times, [*map(number_on, made.frames)]) == ([0, 0.3, 4.7, 8], [0, 3, 6, 7])


@pytest.mark.parametrize("suffix", [".mp4", ".ts", ".mkv"])
def test_late_in_a_long_video(tmp_path, suffix):
    path = write_video(tmp_path / f"a{suffix}", counting(150), rate=1, options={"g": "50"})
    assert [*map(number_on, imaging.preview_video(path, start=145, end=148).frames)] == [145, 146, 147]


def test_a_few_frames_come_singly_through_the_preview_pipeline(artist, clip):
    answer = artist.call(
        "video_preview", source=clip, start=4, end=8, fps=0.5, crop=[0, 0, 0.5, 1], max_width=40
    )
    assert facts(answer) == {
        "times": [4, 6],
        "duration": 15,
        "original_size": [160, 96],
        "size": [40, 48],
        "scale": 0.5,
        "crop": [0, 0, 0.5, 1],
    }
    assert [*map(number_on, answer.pictures)] == [20, 30]
    gridded = artist.call(
        "video_preview", source=clip, end=1, grid={"color": "red", "opacity": 1, "line_width": 4}
    )
    assert (facts(gridded)["grid_step"], extent(gridded.pictures[0], RED)) == ([0.1, 0.1], (0, 0, 160, 96))


def test_many_frames_are_spread_evenly_and_come_on_sheets(artist, clip):
    answer = artist.call("video_preview", source=clip, fps=10)
    told = facts(answer)
    assert (len(told["times"]), told["thinned"], told["times"][-1]) == (32, True, 14.5)
    assert [(sheet.width // 160, sheet.height // 120) for sheet in answer.pictures] == [(4, 4)] * 2
    assert len(artist.call("video_preview", source=clip, end=6).images) == 6
    assert len(artist.call("video_preview", source=clip, end=7).images) == 1
    assert len(artist.call("video_preview", source=clip, fps=10, max_frames=96).images) <= 6


@pytest.mark.parametrize(
    ("degrees", "mirrored"), [(90, False), (-90, False), (180, False), (0, True), (90, True)]
)
def test_frames_are_upright(tmp_path, degrees, mirrored):
    stored = Image.new("RGB", (160, 96))
    stored.paste(RED, (0, 0, 40, 32))
    path = write_video(
        tmp_path / "a.mp4",
        [stored],
        prepare=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored),
    )
    upright = stored.rotate(degrees, expand=True)
    upright = upright.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else upright
    [frame] = imaging.preview_video(path).frames
    assert (frame.size, extent(frame, RED, 60)) == (upright.size, extent(upright, RED))


def test_wide_pixels_are_shown_wide(tmp_path):
    def widen(stream):
        stream.cctx.sample_aspect_ratio = Fraction(2)

    assert imaging.preview_video(write_video(tmp_path / "a.mp4", counting(1), prepare=widen)).frames[
        0
    ].size == (320, 96)


def samples_of(data):
    with wave.open(io.BytesIO(data)) as file:
        return np.frombuffer(file.readframes(-1), np.int16).reshape(
            -1, file.getnchannels()
        ), file.getframerate()


@pytest.mark.parametrize(("suffix", "codec"), [(".wav", "pcm_s16le"), (".flac", "flac"), (".m4a", "alac")])
@pytest.mark.parametrize("start", [0.25, 45.5])
def test_a_clip_is_cut_to_the_sample(artist, folder, suffix, codec, start):
    sound = np.random.default_rng(1).integers(-9000, 9000, (8000 * 50, 2), np.int16)
    name = write_sound(folder.path / folder.name(suffix), sound, 8000, codec).name
    result = artist.portal.call(
        artist.client.call_tool, "audio_clip", {"source": name, "start": start, "end": start + 2}
    )
    samples, rate = samples_of(base64.b64decode(result.content[0].data))
    assert (rate, result.content[0].mime_type) == (8000, "audio/wav")
    assert np.array_equal(samples, sound[int(start * 8000) :][:16_000])


def test_a_resampled_clip_keeps_its_pitch_and_a_long_one_goes_to_a_file(artist, folder):
    tone = (9000 * np.sin(np.arange(44_100 * 30) * 2 * np.pi * 440 / 44_100)).astype(np.int16)
    name = write_sound(folder.path / "tone.mp3", tone[:, None], 44_100, "libmp3lame").name
    assert "Give an output" in artist.refused("audio_clip", source=name)
    told = facts(
        artist.call("audio_clip", source=name, start=2, end=27, sample_rate=16_000, output="tone.wav")
    )
    samples, rate = samples_of((folder.path / "tone.wav").read_bytes())
    assert (samples.shape, rate, told["duration"]) == ((400_000, 1), 16_000, 25)
    assert abs(np.fft.rfft(samples[:, 0])).argmax() / 25 == 440
    assert "no video" in artist.refused("video_preview", source=name)


@pytest.mark.parametrize(
    ("tool", "options", "said"),
    [
        ("video_preview", {"start": 20}, "outside the file, which lasts 15 s"),
        ("video_preview", {"start": 5, "end": 5}, "not after the start"),
        ("video_preview", {"fps": 0}, "above 0"),
        ("audio_clip", {}, "no sound"),
        ("audio_clip", {"sample_rate": 16}, "from 1000"),
        ("audio_clip", {"output": "a.mp3"}, ".wav"),
    ],
)
def test_a_wrong_call_gets_one_clear_line(artist, clip, tool, options, said):
    assert said in artist.refused(tool, source=clip, **options)


@pytest.mark.parametrize("options", [{}, {"movflags": "faststart"}])
def test_a_truncated_video_is_refused(artist, folder, options):
    path = write_video(folder.path / folder.name(".mp4"), counting(150), container_options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert "cut short" in artist.refused("video_preview", source=path.name)


def test_a_playlist_is_not_followed(artist, folder, tmp_path, site):
    private = write_video(tmp_path / "private.ts", counting(20))
    (folder.path / "linked.ts").symlink_to(private)
    playlists = {
        "list.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{private}\n#EXT-X-ENDLIST\n",
        "list.mp4": "ffconcat version 1.0\nfile linked.ts\n",
    }
    for name, text in playlists.items():
        (folder.path / name).write_text(text)
        for source in (name, site.respond(text.encode())):
            assert "Playlists are not followed" in artist.refused("video_preview", source=source)
    assert len(artist.call("video_preview", source=site.respond(private.read_bytes())).images) == 2


def test_the_library_needs_no_server_and_says_how_to_get_the_media_extra():
    program = """
import sys
sys.modules["av"] = None
from annotate_mcp import imaging
for name in imaging.__all__:
    getattr(imaging, name)
for function in (imaging.preview_video, imaging.clip_audio):
    try:
        function(b"")
    except imaging.AnnotateError as error:
        print(error)
assert not {"mcp", "playwright"} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.count("need the media extra") == 2
