import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFile

import posecls
from posecls.media.photo import read_photo
from tests.helpers import photo_of

RGB = photo_of("downward_dog", 80)[120:]
PHOTO = Image.fromarray(RGB)
TURNS = Image.Transpose
# What a camera stores for each EXIF orientation.
STORED = {2: TURNS.FLIP_LEFT_RIGHT, 3: TURNS.ROTATE_180, 4: TURNS.FLIP_TOP_BOTTOM, 5: TURNS.TRANSPOSE}
STORED |= {6: TURNS.ROTATE_90, 7: TURNS.TRANSVERSE, 8: TURNS.ROTATE_270}


def assert_same_as_clean(name):
    photo = read_photo(Path(name))
    assert photo.size == PHOTO.size
    assert np.abs(photo.pixels.mean(axis=2) - RGB.mean(axis=2)).mean() < 3
    assert posecls.classify(name).pose == "downward_dog"


@pytest.mark.parametrize("suffix", ["jpg", "png", "tiff", "avif", "webp"])
@pytest.mark.parametrize("orientation", STORED)
def test_exif_orientation(orientation, suffix):
    exif = Image.Exif()
    exif[0x0112] = orientation
    PHOTO.transpose(STORED[orientation]).save(f"a.{suffix}", exif=exif.tobytes())
    assert_same_as_clean(f"a.{suffix}")


@pytest.mark.parametrize(
    ("name", "mode", "image_format"),
    [
        ("a.jpg", "CMYK", "JPEG"),
        ("a.png", "P", "PNG"),
        ("a.gif", "P", "GIF"),
        ("png.JPG", "RGB", "PNG"),
        ("photo.mp4", "RGB", "JPEG"),
        ("no_suffix", "RGBA", "WEBP"),
    ],
)
def test_colours_and_wrong_extensions(name, mode, image_format):
    PHOTO.convert(mode, palette=Image.Palette.ADAPTIVE).save(name, image_format)
    assert_same_as_clean(name)


def test_sixteen_bits():
    grey = np.asarray(PHOTO.convert("L"))
    Image.fromarray(grey.astype(np.uint16) * 257).save("a.png")
    np.testing.assert_array_equal(read_photo(Path("a.png")).pixels, np.dstack([grey] * 3))


def test_what_is_transparent_is_not_seen():
    figure = (RGB[:, :1] != RGB).any(axis=2, keepdims=True)
    noise = np.random.default_rng(0).integers(0, 256, RGB.shape, np.uint8)
    Image.fromarray(np.dstack([np.where(figure, RGB, noise), figure * np.uint8(255)])).save("a.png")
    assert posecls.classify("a.png").pose == "downward_dog"


def test_a_large_photo_keeps_its_own_coordinates():
    PHOTO.save("small.png")
    PHOTO.resize((PHOTO.width * 8, PHOTO.height * 8)).save("large.jpg")
    small, large = (posecls.landmarks(name).points[0, :, :2] for name in ("small.png", "large.jpg"))
    assert np.median(np.abs(large / 8 - small)) < 4


def test_a_photo_past_the_limit_is_refused_unread():
    PHOTO.save("a.png")
    content = Path("a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + content[24:29]
    Path("a.png").write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])
    with pytest.raises(posecls.InputError, match=r"a\.png is above the limit"):
        posecls.classify("a.png")


def test_heic_as_a_phone_turns_it():
    assert_same_as_clean(Path(__file__).with_name("drawn_and_turned.heic"))


@pytest.mark.parametrize(("name", "options"), [("a.jpg", {}), ("a.jpg", {"progressive": True}), ("a.png", {})])
def test_a_download_that_lacks_its_end(name, options):
    PHOTO.save(name, **options)
    Path(name).write_bytes(Path(name).read_bytes()[:-200])
    assert np.abs(read_photo(Path(name)).pixels.astype(int) - RGB)[:200].mean() < 3


def test_pillows_settings_are_left_alone():
    PHOTO.save("a.jpg")
    read_photo(Path("a.jpg"))
    assert not ImageFile.LOAD_TRUNCATED_IMAGES
    assert Image.MAX_IMAGE_PIXELS < 100_000_000 and "HEIF" not in Image.OPEN
