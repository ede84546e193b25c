"""Decodes the frames that show at given times, and as few others as the codec allows."""

import bisect
from collections.abc import Iterator, Sequence

import av
from av.container import InputContainer
from av.video.stream import VideoStream

type _Group = list[av.Packet[VideoStream]]
"""A keyframe and the packets that build on it."""


def frames_at(
    container: InputContainer, stream: VideoStream, stamps: Sequence[int]
) -> Iterator[av.VideoFrame]:
    """`stamps` ascend, in the stream's time base. A frame that shows at several of them comes once."""
    stream.thread_type = "AUTO"
    decoder = stream.codec_context
    for packets, mine in _groups(container, stream, stamps):
        # Those before the keyframe belong to the group before it.
        shown = sorted(stamp for stamp in map(_stamp, packets) if stamp >= _stamp(packets[0]))
        wanted = {shown[max(0, bisect.bisect(shown, stamp) - 1)] for stamp in mine}
        last = max(index for index, packet in enumerate(packets) if _stamp(packet) in wanted)
        for packet in [*packets[: last + 1], None]:
            decoder.skip_frame = "DEFAULT" if packet is None or _stamp(packet) in wanted else "NONREF"
            yield from (frame for frame in decoder.decode(packet) if frame.pts in wanted)
        decoder.flush_buffers()


def _groups(
    container: InputContainer, stream: VideoStream, stamps: Sequence[int]
) -> Iterator[tuple[_Group, Sequence[int]]]:
    """The groups that show at any of those times, each with its own."""
    group: _Group = []
    for packet in container.demux(stream):
        if not packet.size:
            continue
        if packet.pts is None:
            packet.pts = packet.dts
        if packet.is_keyframe and group:
            if count := bisect.bisect_left(stamps, _stamp(packet)):
                yield group, stamps[:count]
            group, stamps = [], stamps[count:]
            if not stamps:
                return
        if group or packet.is_keyframe:
            group.append(packet)
        if group and packet.dts is not None and packet.dts > stamps[-1]:
            break
    if group:
        yield group, stamps


def _stamp(packet: av.Packet[VideoStream]) -> int:
    return packet.pts or 0
