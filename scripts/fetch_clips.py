"""Fetch the public clips in docs/clips.csv, as the folders that fit_models.py reads.

    uv run python scripts/fetch_clips.py FOLDER

The clips are other people's, and most have no licence: keep them to yourself.
"""

import argparse
import csv
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

import numpy as np
from labelled import read_timed_sets

import posecls

CLIPS_FILE = Path(__file__).parents[1] / "docs" / "clips.csv"
GITHUB = "https://raw.githubusercontent.com/{github_repository}/HEAD/{path}"
TITLED_SECONDS = 30  # of these clips, only the landmarks of the opening are kept


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--address", default=GITHUB, help="where a clip is; by default %(default)s")
    options = parser.parse_args()
    with CLIPS_FILE.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["kind"]]
    labels = defaultdict(list)
    for row in rows:
        target = options.folder / row["clip"]
        try:
            if not target.exists():
                fetch(options.address.format_map({key: quote(value) for key, value in row.items()}), target)
        except (OSError, posecls.InputError) as error:
            print(f"{row['clip']}: {error}", file=sys.stderr)
        else:
            labels[target.parent].append(label_of(row))
    for folder, own in labels.items():
        with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, own[0])
            writer.writeheader()
            writer.writerows(own)
    fetched = sum(map(len, labels.values()))
    print(f"{fetched} of {len(rows)} clips are in {options.folder}")
    return int(fetched < len(rows))


def fetch(address: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with urlopen(address, timeout=60) as answer, tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        ready = Path(scratch, "clip" + Path(address).suffix)
        ready.write_bytes(answer.read())
        if target.suffix == ".npz":
            poses = posecls.landmarks(ready, every_frame=False, cache=False)
            poses, ready = poses[poses.time <= TITLED_SECONDS], ready.with_suffix(".npz")
            np.savez(ready, time=poses.time, landmarks=np.dstack([poses.points, poses.visibility]), size=poses.size)
        ready.replace(target)


def label_of(row: dict[str, str]) -> dict[str, str | int]:
    """The count is that of the timed repetitions, where all of them are timed."""
    path, sets = Path(row["clip"]), read_timed_sets().get(row["clip"], [])
    count = sum(len(timed.times) for timed in sets) if sets and all(timed.complete for timed in sets) else ""
    exercise = path.stem.rpartition("_")[0]
    return {"file": path.name, "exercise": exercise, "kind": row["kind"], "source": row["source"], "count": count}


if __name__ == "__main__":
    sys.exit(main())
