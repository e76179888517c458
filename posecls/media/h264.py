"""Just enough of H.264's headers (ITU-T H.264, 7.3) to tell which frames others are predicted from."""

from collections.abc import Iterator
from typing import NamedTuple

_SLICE, _RESTART_SLICE, _SEQUENCE, _PICTURE = 1, 5, 7, 8
_P, _B, _I = range(3)
_MAIN_PROFILES = (66, 77, 88)  # the others say how their colour is stored
HEADER_BYTES = 96  # a slice's header takes about ten


class Header(NamedTuple):
    """What a packet's frame is.

    restarts: no later frame uses one before it. between: it is a B-frame. used: others may be predicted from it.
    chained: it is predicted from the last frame that is not a B-frame alone, or from none.
    """

    restarts: bool = False
    between: bool = False
    used: bool = True
    chained: bool = False


class _Bits:
    """Raises ValueError at their end."""

    def __init__(self, payload: bytes) -> None:
        unescaped = payload.replace(b"\0\0\3", b"\0\0")
        self._bits = f"{int.from_bytes(unescaped):0{8 * len(unescaped)}b}"
        self._place = 0

    def fixed(self, count: int) -> int:
        self._place += count
        if self._place > len(self._bits):
            raise ValueError("the header is cut off")
        return int(self._bits[self._place - count : self._place], 2)

    def golomb(self) -> int:
        zeros = self._bits.index("1", self._place) - self._place
        return self.fixed(2 * zeros + 1) - 1


class HeaderReader:
    """Feed it the packets of an MP4 or Matroska stream in order. Of a rare or damaged one it promises nothing."""

    def __init__(self, configuration: bytes) -> None:
        self._sequences: dict[int, tuple[int, int]] = {}
        self._pictures: dict[int, tuple[int, int, int]] = {}
        self._last_number: int | None = None
        self._length_bytes = (int.from_bytes(configuration[4:5]) & 3) + 1
        place = 5
        for count_mask in (31, 255):
            count = int.from_bytes(configuration[place : place + 1]) & count_mask
            place += 1
            for _ in range(count):
                end = place + 2 + int.from_bytes(configuration[place : place + 2])
                self._read_units([configuration[place + 2 : end]])
                place = end

    def read(self, packet: memoryview) -> Header:
        return self._read_units(list(self._units(packet)))

    def hollowed(self, packet: memoryview) -> bytes:
        """The packet without most of its pixels. The decoder still files the frame, and so keeps others in order."""
        return b"".join(len(unit).to_bytes(self._length_bytes) + unit for unit in self._units(packet))

    def _units(self, packet: memoryview) -> Iterator[bytes]:
        """The beginning of each."""
        end = 0
        while (start := end + self._length_bytes) < len(packet):
            if not (length := int.from_bytes(packet[end:start])):
                return
            end = start + length
            yield bytes(packet[start : start + min(length, HEADER_BYTES)])

    def _read_units(self, units: list[bytes]) -> Header:
        slices = set()
        try:
            for unit in units:
                kind = unit[0] & 31
                if kind == _SEQUENCE:
                    self._read_sequence(_Bits(unit[1:]))
                elif kind == _PICTURE:
                    self._read_picture(_Bits(unit[1:]))
                elif kind in (_SLICE, _RESTART_SLICE):
                    slices.add(self._read_slice(_Bits(unit[1:]), kind == _RESTART_SLICE, used=unit[0] > 31))
            ((header, number),) = slices
        except (ValueError, LookupError):
            self._last_number = None
            return Header()
        if header.used and not header.between:
            self._last_number = number
        brings_settings = any(unit[0] & 31 in (_SEQUENCE, _PICTURE) for unit in units)
        return Header() if header.between and brings_settings else header

    def _read_sequence(self, bits: _Bits) -> None:
        profile, _, number = bits.fixed(8), bits.fixed(16), bits.golomb()
        self._sequences.pop(number, None)
        if profile not in _MAIN_PROFILES:
            separate_planes = bits.golomb() == 3 and bits.fixed(1)
            bits.golomb(), bits.golomb(), bits.fixed(1)  # bit depths, and lossless coding
            if separate_planes or bits.fixed(1):  # scaling tables
                return
        number_bits = bits.golomb() + 4
        if bits.golomb() or number_bits > 16:  # another way of ordering frames
            return
        order_bits = bits.golomb() + 4
        bits.golomb(), bits.fixed(1), bits.golomb(), bits.golomb()  # frames kept, gaps, width and height
        if bits.fixed(1):  # not interlaced
            self._sequences[number] = number_bits, order_bits

    def _read_picture(self, bits: _Bits) -> None:
        number, sequence, arithmetic, field_order = bits.golomb(), bits.golomb(), bits.fixed(1), bits.fixed(1)
        self._pictures.pop(number, None)
        # In the other coding, CAVLC, a hollowed frame can stop FFmpeg in mid-block, whose remains spoil later frames.
        if not arithmetic or bits.golomb():  # slice groups
            return
        further_sources = bits.golomb()
        bits.golomb(), bits.fixed(3), bits.golomb(), bits.golomb(), bits.golomb(), bits.fixed(2)  # weights, quality
        if not bits.fixed(1):  # redundant slices
            self._pictures[number] = sequence, field_order, further_sources

    def _read_slice(self, bits: _Bits, restarts: bool, *, used: bool) -> tuple[Header, int]:
        _, kind = bits.golomb(), bits.golomb() % 5
        sequence, field_order, further_sources = self._pictures[bits.golomb()]
        number_bits, order_bits = self._sequences[sequence]
        number = bits.fixed(number_bits)
        chained = kind == _I
        if kind == _P:
            bits.fixed(order_bits)
            if field_order:
                bits.golomb()
            if bits.fixed(1):
                further_sources = bits.golomb()
            # The source is the frame numbered just before, unless a command reaches further back.
            command, back = (bits.golomb(), bits.golomb() + 1) if bits.fixed(1) else (0, 1)
            chained = not further_sources and not command and (number - back) % 2**number_bits == self._last_number
        return Header(restarts, kind == _B, used, chained), number
