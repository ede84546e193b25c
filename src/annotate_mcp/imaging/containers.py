"""Opens video and audio files, and nothing that they point to."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

lazy import av
lazy from av.container import InputContainer
lazy from av.stream import Stream

from annotate_mcp.errors import AnnotateError

type MediaSource = bytes | str | os.PathLike[str]

# Playlists and scripts (HLS, DASH, concat) are left out: they name other files and addresses.
_FORMATS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,gif,apng,wav,w64,mp3,aac,flac,aiff,caf,ac3,amr,au"
# In these a seek lands anywhere, and not at a keyframe.
_READ_FROM_THE_START = ("mpegts", "mpeg", "gif", "apng", "avi")
_RUN_UP_SECONDS = 2  # A decoder needs what comes just before.


@contextmanager
def opened(source: MediaSource) -> Iterator[InputContainer]:
    if not find_spec("av"):
        raise AnnotateError(
            "Video and audio need the media extra. Install Annotate again with [media] after its path, as in "
            "uv tool install --reinstall '/path/to/annotate[media]', and restart the server."
        )
    path = None if isinstance(source, bytes) else Path(source).expanduser().absolute()
    name = path.name if path else "It"
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
    try:
        file = io.BytesIO(source) if isinstance(source, bytes) else f"file:{path}"
        container = av.open(file, "r", container_options=options)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise AnnotateError(f"Cannot read {path} ({error.strerror}). Check the path.") from error
    except (av.FFmpegError, OSError) as error:
        raise AnnotateError(
            f"{name} is not a video or audio file, or is cut short. Give one such as MP4, MOV, WebM, MP3 or "
            "WAV. Playlists are not followed."
        ) from error
    with container:
        try:
            yield container
        except av.FFmpegError as error:
            raise AnnotateError(
                f"{name} is damaged or cut short ({error.strerror}). Save it again."
            ) from error


def origin(container: InputContainer) -> float:
    """The time stamp that a player shows as 0."""
    return (container.start_time or 0) / av.time_base


def duration(container: InputContainer, stream: Stream) -> float:
    if stream.duration and stream.time_base:
        return float(((stream.start_time or 0) + stream.duration) * stream.time_base) - origin(container)
    if container.duration:
        return container.duration / av.time_base
    # A browser's recording does not say.
    ends = [_end_of(packet) for packet in container.demux(stream) if packet.size]
    container.seek(0)
    return max(ends, default=0) - origin(container)


def stretch(start: float, end: float | None, length: float) -> tuple[float, float]:
    """The part that was asked for, as far as the file goes."""
    if not 0 <= start < length:
        raise AnnotateError(
            f"The start, {start:g} s, is outside the file, which lasts {length:g} s. Give one within it."
        )
    if end is not None and end <= start:
        raise AnnotateError(f"The end, {end:g} s, is not after the start, {start:g} s. Give a later one.")
    return start, length if end is None else min(end, length)


def skip_towards(container: InputContainer, stream: Stream, seconds: float) -> None:
    if seconds > _RUN_UP_SECONDS and stream.time_base and container.format.name not in _READ_FROM_THE_START:
        early = origin(container) + seconds - _RUN_UP_SECONDS
        container.seek(int(early / stream.time_base), stream=stream)


def packets_of[Kind: Stream](container: InputContainer, stream: Kind) -> Iterator[av.Packet[Kind]]:
    """A file whose download broke off reads without complaint, and ends long before it says it does."""
    reached = 0.0
    for packet in container.demux():
        if packet.size:
            reached = max(reached, _end_of(packet) - origin(container))
            if packet.stream_index == stream.index:
                yield cast("av.Packet[Kind]", packet)
    if reached < 0.95 * (stated := (container.duration or 0) / av.time_base) - 1:
        raise AnnotateError(
            f"The file is cut short: it ends at {reached:.1f} s of {stated:.1f} s. "
            "Give an earlier end, or save it again."
        )


def _end_of(packet: av.Packet[Any]) -> float:
    return float(((packet.pts or packet.dts or 0) + (packet.duration or 1)) * packet.time_base)
