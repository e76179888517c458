"""Signs that part of a recording is missing or garbled."""

from pathlib import Path

import av

from posecls.core.types import Span

MAX_FRAMING_BYTES = 512  # between two Matroska packets; a longer hole is data that the demuxer could not read
MIN_LOST_SECONDS = 0.2  # a hole in the bytes that costs less time is padding or an index
PARSER_DELAY_PACKETS = 3  # the jump in time can come this long after the sign of damage
_BLOCK_HEADER_BYTES = 4
_MORE_PICTURES = (b"\xa3", b"\xa0", b"\x1f\x43\xb6\x75")  # Matroska's SimpleBlock, BlockGroup and Cluster
_TS_PACKET_BYTES = (188, 192, 204)


class DamageLog:
    """Damage lasts from the last sound frame until the next keyframe, since those between are predicted from it."""

    def __init__(self, container_name: str) -> None:
        self.spans: list[Span] = []
        self._container_name = container_name
        self._open = False
        self._end_of_bytes: int | None = None
        self._suspect_packets = 0

    def read(self, packet: av.Packet) -> None:
        """Any stream's next packet. Demuxers pass over what they cannot read, and raise nothing."""
        hole = packet.is_corrupt
        if self._container_name.startswith("matroska") and packet.pos is not None:
            hole |= self._end_of_bytes is not None and packet.pos - self._end_of_bytes > MAX_FRAMING_BYTES
            self._end_of_bytes = packet.pos + _BLOCK_HEADER_BYTES + packet.size
        if hole:
            self._suspect_packets = PARSER_DELAY_PACKETS

    def lost_between(self, end_of_last: float, start: float) -> bool:
        """Whether a pause before this video packet is lost data, and not a still picture."""
        self._suspect_packets -= 1
        return self._suspect_packets >= 0 and start - end_of_last > MIN_LOST_SECONDS

    def mark(self, start: float, end: float) -> None:
        if self.spans and (self._open or start <= self.spans[-1][1]):
            earlier = self.spans.pop()
            start, end = min(start, earlier[0]), max(end, earlier[1])
        self.spans.append((start, end))
        self._open = True

    def show(self, time: float, *, keyframe: bool) -> None:
        """The next frame that the decoder has no complaint about."""
        if self._open and time >= self.spans[-1][1]:
            self.mark(time, time)
            self._open = not keyframe

    def ends_in_mid_packet(self, path: Path) -> bool:
        """For TS and streamed WebM, whose headers state no length to compare with."""
        if self._container_name == "mpegts":
            return all(path.stat().st_size % size for size in _TS_PACKET_BYTES)
        if self._end_of_bytes is None:
            return False
        with path.open("rb") as file:
            file.seek(self._end_of_bytes)
            return file.read(4).startswith(_MORE_PICTURES)
