"""Cut long labelled recordings into a folder of single gestures per class, for `posecls gestures`.

    uv run python scripts/cut_gestures.py RECORDINGS_FOLDER OUT_FOLDER

A recording is a landmark CSV with a `ground_truth` column.
"""

import sys
from pathlib import Path

import pandas as pd

NOT_GESTURES = ("idle", "invalid")


def cut_gestures(recordings: Path, output: Path) -> None:
    for path in sorted(recordings.glob("*.csv")):
        table = pd.read_csv(path)
        labels = table.pop("ground_truth")
        for number, segment in table.groupby((labels != labels.shift()).cumsum()):
            if (label := labels[segment.index[0]]) not in NOT_GESTURES:
                (output / label).mkdir(parents=True, exist_ok=True)
                segment.to_csv(output / label / f"{path.stem}_{number}.csv", index=False)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    cut_gestures(Path(sys.argv[1]), Path(sys.argv[2]))
