"""The stated limits on files. Each is far above what people bring, and checked before the costly work."""

from pathlib import Path

from posecls.core.errors import InputError

MAX_SAMPLE_FILE_BYTES = 256 * 2**20  # about 250,000 samples
MAX_LANDMARK_FILE_BYTES = 1024 * 2**20  # about eight hours at 30 frames a second
MAX_JSON_FILE_BYTES = 256 * 2**20  # parsed JSON takes several times its size in memory
MAX_JSON_NESTING = 32  # MoveNet's files nest five deep
MAX_POSE_FILE_BYTES = 2**20  # a built-in one has about a thousand


def check_file_size(path: Path, limit: int) -> None:
    """Refuse what is not a file, is empty, or is larger than `limit` bytes."""
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}")
    size = path.stat().st_size
    if size == 0:
        raise InputError(f"{path} is empty")
    if size > limit:
        raise InputError(f"{path} has {size / 2**20:,.0f} MB, above the limit of {limit // 2**20:,} MB")
