"""A video as a few small frames with their times."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image
lazy import av
lazy from av.video.reformatter import VideoReformatter
lazy from av.video.stream import VideoStream

from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging import containers
from annotate_mcp.imaging.containers import MediaSource
from annotate_mcp.imaging.fields import checked
from annotate_mcp.imaging.framing import Framing, Limits
from annotate_mcp.imaging.loading import MAX_PIXELS, Size
from annotate_mcp.imaging.overlaying import draw_grid
from annotate_mcp.imaging.overlays import Edges, Grid
from annotate_mcp.imaging.sheets import contact_sheet
lazy from annotate_mcp.imaging.frames import frames_at

_SHEET_SIDE = 1600  # Models scale down a picture much larger.


@dataclass(frozen=True)
class VideoPreview:
    frames: list[Image.Image]
    times: list[float]
    """In seconds, when each frame first shows."""
    duration: float
    framing: Framing
    grid_step: tuple[float, float] | None
    is_thinned: bool
    """The frames are spread evenly, because `fps` would have given too many."""

    def pictures(self, most: int) -> list[Image.Image]:
        """The frames themselves if they are no more than that, and else contact sheets of them."""
        if len(self.frames) <= most:
            return self.frames
        columns, rows = (max(1, min(4, _SHEET_SIDE // side)) for side in self.framing.size)
        each = math.ceil(len(self.frames) / min(most, math.ceil(len(self.frames) / (columns * rows))))
        columns = max(columns, math.ceil(each / rows) if each > columns * rows else 1)
        titled = [(f"{time:g} s", frame) for time, frame in zip(self.times, self.frames, strict=True)]
        return [contact_sheet(titled[first : first + each], columns) for first in range(0, len(titled), each)]


def preview_video(
    source: MediaSource,
    *,
    fps: float = 1,
    start: float = 0,
    end: float | None = None,
    max_frames: int = 32,
    crop: Sequence[float] | None = None,
    limits: Limits = Limits(384, 384),  # noqa: B008
    grid: Grid | Mapping[str, Any] | None = None,
) -> VideoPreview:
    """The frames that show every 1/`fps` seconds from `start` until `end`, upright."""
    crop, lines = checked(Edges | None, crop, "crop"), checked(Grid | None, grid, "grid")
    if not (1e-6 <= fps <= 1000 and max_frames > 0):
        raise AnnotateError("Give an fps above 0 and up to 1,000, and max_frames above 0.")
    with containers.opened(source) as container:
        stream = _video_of(container)
        duration = containers.duration(container, stream)
        start, end = containers.stretch(start, end, duration)
        count = max(1, math.ceil(round((end - start) * fps, 3)))
        step = 1 / fps if count <= max_frames else (end - start) / max_frames
        origin, tick = containers.origin(container), float(stream.time_base or 1)
        stamps = [round((origin + start + index * step) / tick) for index in range(min(count, max_frames))]
        containers.skip_towards(container, stream, start)
        frames, times, framing, scaler = [], [], None, VideoReformatter()
        for frame in frames_at(container, stream, stamps):
            framing = framing or _framing(frame, stream, crop, limits, len(stamps))
            frames.append(_shown(frame, framing, scaler))
            times.append(round(max(0.0, (frame.pts or 0) * tick - origin), 3))
    if not framing:
        raise AnnotateError("No frame of the video could be decoded. Save it again.")
    steps = [draw_grid(image, lines, framing) for image in frames] if lines else [None]
    return VideoPreview(frames, times, round(duration, 3), framing, steps[0], count > max_frames)


def _video_of(container: av.container.InputContainer) -> VideoStream:
    is_cover = av.stream.Disposition.attached_pic
    stream = next((each for each in container.streams.video if not each.disposition & is_cover), None)
    if not stream or not stream.cctx:
        raise AnnotateError("The file has no video that can be read. For its sound, use audio_clip.")
    if stream.cctx.width * stream.cctx.height > MAX_PIXELS:
        raise AnnotateError(
            f"Its frames have more than {MAX_PIXELS // 1_000_000} million pixels. Scale it down."
        )
    return stream


def _framing(
    frame: av.VideoFrame, stream: VideoStream, crop: Sequence[float] | None, limits: Limits, count: int
) -> Framing:
    size = max(1, round(frame.width * (stream.sample_aspect_ratio or 1))), frame.height
    framing = Framing.of(_turned(size, frame), crop, limits)
    if count * math.prod(framing.size) > MAX_PIXELS:
        raise AnnotateError(
            f"The frames would have more than {MAX_PIXELS // 1_000_000} million pixels. Ask for fewer."
        )
    return framing


def _shown(frame: av.VideoFrame, framing: Framing, scaler: VideoReformatter) -> Image.Image:
    """FFmpeg scales as it converts, so no frame is ever made at its full size."""
    share = min(1, framing.scale)
    width, height = _turned(framing.original_size, frame)
    size = max(1, round(width * share)), max(1, round(height * share))
    image = scaler.reformat(frame, *size, "rgb24", interpolation="AREA", threads=1).to_image()
    right, down = _axes(frame)
    if right[1]:
        image = image.transpose(Image.Transpose.TRANSPOSE)
    if right[0] + down[0] < 0:
        image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    if right[1] + down[1] < 0:
        image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return framing.cut_from(image)


def _turned(size: Size, frame: av.VideoFrame) -> Size:
    return (size[1], size[0]) if _axes(frame)[0][1] else size


def _axes(frame: av.VideoFrame) -> list[list[int]]:
    """Where a player points the frame's x and y axes: a phone records sideways, and a selfie mirrored."""
    if (stored := frame.side_data.get("DISPLAYMATRIX")) is None:
        return [[1, 0], [0, 1]]
    matrix = np.frombuffer(stored, np.int32).reshape(3, 3)[:2, :2]
    axes: list[list[int]] = (matrix / abs(matrix).max(initial=1)).round().astype(int).tolist()
    return axes
