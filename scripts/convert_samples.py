"""Convert a public pose set, whose layout is its own, to samples.

uv run python scripts/convert_samples.py ten_classes FOLDER OUT.csv
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from posecls import Samples
from posecls.core.skeleton import JOINTS
from posecls.io.sample_csv import write_sample_csv


def ten_classes(folder: Path) -> Samples:
    """Kaggle's muhannadtuameh/exercise-recognition: landmarks in one file, labels in another."""
    table = pd.read_csv(folder / "labels.csv").merge(pd.read_csv(folder / "landmarks.csv"), on="pose_id")
    points = table.iloc[:, 2:].to_numpy(np.float32).reshape(len(table), len(JOINTS), 3)
    return Samples(points, table["pose"].to_numpy(str), table["pose_id"].to_numpy(str))


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] != "ten_classes":
        sys.exit(__doc__)
    write_sample_csv(sys.argv[3], ten_classes(Path(sys.argv[2])), with_class=True)
