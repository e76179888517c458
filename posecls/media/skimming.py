"""Decoding only some of a video's frames, each of them exactly as a full decoding would."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import av

from posecls.media.h264 import Header, HeaderReader

SURE_FRAMES_PER_SECOND = 4  # decoded even if nothing refers to them, so that skipping leaves no long hole
MAX_SKIPPED_SECONDS = 0.15  # unless the frames that others refer to are this close anyway
MAX_GROUP_BYTES = 2**25  # read ahead: eight seconds of 4K


class Order(NamedTuple):
    """optional: decode it only if other frames refer to it. hollow: its frame will have no picture."""

    packet: av.Packet
    optional: bool = False
    hollow: bool = False


def skim(packets: Iterable[av.Packet], stream: av.VideoStream, fps: float) -> Iterator[Order]:
    """What to give the decoder. The packets must carry their display times."""
    configuration = stream.codec_context.extradata or b""
    prefixed_h264 = stream.codec_context.name == "h264" and configuration.startswith(b"\1")
    orders = _unreferenced_as_optional(packets, fps)
    return _without_b_frames(orders, HeaderReader(configuration)) if prefixed_h264 else orders


def display_time(packet: av.Packet) -> float:
    return float(packet.pts * packet.time_base) if packet.pts is not None and packet.time_base else math.nan


def _unreferenced_as_optional(packets: Iterable[av.Packet], fps: float) -> Iterator[Order]:
    stride = max(1, round(fps / SURE_FRAMES_PER_SECOND))
    earliest, latest, leap = math.inf, -math.inf, math.inf
    for packet in packets:
        # Packets come in decoding order: first a frame ahead, then the B-frames that lead up to it.
        time = display_time(packet)
        bridged = time < latest and leap <= MAX_SKIPPED_SECONDS
        latest, leap = (time, time - latest) if time > latest else (latest, leap)
        if time < earliest and not packet.is_discard:  # the clock starts at the first frame shown
            earliest = time
        yield Order(packet, optional=time > earliest and (bridged or round(time * fps) % stride > 0))


def _without_b_frames(orders: Iterable[Order], reader: HeaderReader) -> Iterator[Order]:
    """Many encoders predict B-frames from B-frames, but nothing else. Then none need be decoded.

    That is known only once a whole group, up to the next restart, has been read.
    """
    group: list[tuple[Order, Header]] = []
    size = 0
    for order in orders:
        header = reader.read(memoryview(order.packet))
        if header.restarts:
            yield from _thinned(group, reader)
            group, size = [], 0
        size += order.packet.size
        if (group or header.restarts) and (header.between or header.chained) and size <= MAX_GROUP_BYTES:
            group.append((order, header))
        else:
            yield from (earlier for earlier, _ in group)
            yield order
            group = []
    yield from _thinned(group, reader)


def _thinned(group: list[tuple[Order, Header]], reader: HeaderReader) -> Iterator[Order]:
    times = [display_time(order.packet) for order, _ in group]
    kept = [time for time, (_, header) in zip(times, group, strict=True) if not header.between]
    ends = [*kept, max(times, default=0)]
    dense = all(0 <= later - earlier <= MAX_SKIPPED_SECONDS for earlier, later in pairwise(ends))
    dense &= not any(order.packet.is_discard for order, _ in group)  # a trimmed clip may begin on a B-frame
    for order, header in group:
        if not (dense and header.between):
            yield order
        elif header.used:
            # Left out, it would leave a gap in the numbering, at which FFmpeg makes its threads wait for each other.
            content = reader.hollowed(memoryview(order.packet))
            packet = av.Packet(len(content))  # made by size, it has the padding that the decoder reads into
            packet.update(content)
            packet.pts, packet.dts, packet.time_base = order.packet.pts, order.packet.dts, order.packet.time_base
            yield Order(packet, hollow=True)
