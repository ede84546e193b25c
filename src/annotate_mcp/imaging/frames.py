"""Decodes the frames that show at given times, and as few others as the codec allows."""

import itertools
import os
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from annotate_mcp.imaging.containers import packets_of


class _Coded(NamedTuple):
    number: int
    """In the order of decoding, which is not that of showing."""
    stamp: int
    packet: av.Packet[VideoStream]


def frames_at(
    container: InputContainer, stream: VideoStream, stamps: Sequence[int]
) -> Iterator[av.VideoFrame]:
    """`stamps` ascend, in the stream's time base. A frame that shows at several of them comes once."""
    decoder = stream.cctx
    # FFmpeg's own choice is one thread more than there are cores, which is slower when frames are skipped.
    decoder.thread_type, decoder.thread_count = "AUTO", min(16, os.process_cpu_count() or 1)
    packets = packets_of(container, stream)
    if container.format.name == "avi" and decoder.has_b_frames:
        yield from _by_counting(packets, stream, stamps)
        return
    needed, wanted = _plan(packets, deque(stamps))
    for _, group in itertools.groupby(enumerate(needed), key=lambda each: each[1].number - each[0]):
        run = [coded for _, coded in group]
        # What shows before the run's keyframe builds on frames that were left out.
        for coded in (coded for coded in run if coded.stamp >= run[0].stamp):
            decoder.skip_frame = "DEFAULT" if coded.stamp in wanted else "NONREF"
            yield from (frame for frame in decoder.decode(coded.packet) if frame.pts in wanted)
        yield from (frame for frame in decoder.decode(None) if frame.pts in wanted)
        decoder.flush_buffers()


def _plan(packets: Iterator[av.Packet[VideoStream]], stamps: deque[int]) -> tuple[list[_Coded], set[int]]:
    """The packets to decode, and the time stamps of the frames to keep."""
    needed: dict[int, _Coded] = {}
    wanted: set[int] = set()
    previous: list[_Coded] = []
    current: list[_Coded] = []

    def settle(stamp: int) -> None:
        chain = _chain_to(stamp, [*previous, *current])
        needed.update((coded.number, coded) for coded in chain)
        wanted.add(chain[-1].stamp)

    for number, packet in enumerate(packets):
        # No frame shows before it is decoded, so all that show by then are in hand.
        while current and stamps and packet.dts is not None and packet.dts > stamps[0]:
            settle(stamps.popleft())
        if not stamps:
            break
        if packet.pts is None:
            packet.pts = packet.dts
        if packet.is_keyframe:
            previous, current = current, []
        if current or packet.is_keyframe:
            current.append(_Coded(number, packet.pts or 0, packet))
    for stamp in stamps if current else ():
        settle(stamp)
    return [needed[number] for number in sorted(needed)], wanted


def _chain_to(stamp: int, window: list[_Coded]) -> list[_Coded]:
    """From a keyframe to the frame that shows at that time, or to the first if none does yet."""
    first = window[0]
    shown = max(
        (coded for coded in window if first.stamp <= coded.stamp <= stamp),
        key=lambda coded: coded.stamp,
        default=first,
    )
    keys = [coded for coded in window if coded.packet.is_keyframe and coded.stamp <= shown.stamp]
    return window[keys[-1].number - first.number : shown.number - first.number + 1]


def _by_counting(
    packets: Iterator[av.Packet[VideoStream]], stream: VideoStream, stamps: Sequence[int]
) -> Iterator[av.VideoFrame]:
    """AVI does not say when a reordered frame shows. They leave the decoder in order, one to a packet."""
    pending, slots = deque(stamps), deque[int]()
    for packet in itertools.chain(packets, [None]):
        if packet is not None:
            slots.append(packet.dts or 0)
        for frame in stream.cctx.decode(packet):
            frame.pts = slots.popleft()
            end = slots[0] if slots else stamps[-1] + 1
            if pending and pending[0] < end:
                pending = deque(stamp for stamp in pending if stamp >= end)
                yield frame
        if not pending:
            return
