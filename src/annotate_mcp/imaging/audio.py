"""A stretch of a file's sound, as WAV."""

import io
import itertools
import wave
from collections.abc import Iterator
from dataclasses import dataclass

lazy import av

from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging import containers
from annotate_mcp.imaging.containers import MediaSource

MOST_BYTES = 700_000_000  # An hour of stereo at 48 kHz.
_RATES = range(1000, 384_001)
_SAMPLE_BYTES = 2


@dataclass(frozen=True)
class AudioClip:
    wav: bytes
    start: float
    duration: float
    sample_rate: int
    channels: int
    source_duration: float


def clip_audio(
    source: MediaSource, *, start: float = 0, end: float | None = None, sample_rate: int | None = None
) -> AudioClip:
    """16-bit, with the source's channels, and its rate unless one is given."""
    if sample_rate is not None and sample_rate not in _RATES:
        raise AnnotateError(f"The sample rate is {sample_rate}. Give one from {_RATES[0]} to {_RATES[-1]}.")
    with containers.opened(source) as container:
        stream = next(iter(container.streams.audio), None)
        if not stream or not stream.cctx or not stream.cctx.rate:
            raise AnnotateError("The file has no sound that can be read. Give one that has.")
        length = containers.duration(container, stream)
        start, stop = containers.stretch(start, end, length)
        rate, channels = sample_rate or stream.cctx.rate, stream.cctx.channels
        if (stop - start) * rate * channels * _SAMPLE_BYTES > MOST_BYTES:
            raise AnnotateError(
                f"The clip would be over {MOST_BYTES // 10**6} MB. Ask for less, or a lower rate."
            )
        containers.skip_towards(container, stream, start)
        wanted = round((stop - start) * rate)
        buffer = io.BytesIO()
        with wave.open(buffer, "wb") as file:
            file.setparams((channels, _SAMPLE_BYTES, rate, 0, "NONE", ""))
            for samples in _samples(container, stream, containers.origin(container) + start, rate, wanted):
                file.writeframesraw(samples)
            written = file.tell()
    if not written:
        raise AnnotateError(
            f"There is no sound from {start:g} s on. The file may be cut short. Give an earlier start."
        )
    return AudioClip(buffer.getvalue(), start, written / rate, rate, channels, round(length, 3))


def _samples(
    container: av.container.InputContainer, stream: av.AudioStream, start: float, rate: int, count: int
) -> Iterator[bytes]:
    """Counted from the first frame's time, because later time stamps may be rounded."""
    resampler, position = av.AudioResampler("s16", stream.cctx.layout, rate), None
    size = stream.cctx.channels * _SAMPLE_BYTES
    for frame in itertools.chain(container.decode(stream), [None]):
        if position is None:
            position = round(((frame.time or 0) - start) * rate) if frame else 0
            # Sound that begins after the picture keeps its place.
            yield bytes(size * min(count, max(0, position)))
        for part in resampler.resample(frame):
            first, last = max(0, -position), max(0, min(part.samples, count - position))
            yield bytes(part.planes[0])[first * size : last * size]
            position += part.samples
        if position >= count:
            return
