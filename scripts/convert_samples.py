"""Convert two public pose sets, whose layouts are their own, to samples.

uv run python scripts/convert_samples.py ten_classes FOLDER OUT.csv
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from posecls import Samples
from posecls.core.samples import class_name
from posecls.core.skeleton import FROM_BODY_25, JOINTS
from posecls.io.sample_csv import write_sample_csv

STANCE_PIXELS = 200  # the stances are stored in body sizes


def ten_classes(folder: Path) -> Samples:
    """Kaggle's muhannadtuameh/exercise-recognition: landmarks in one file, labels in another."""
    table = pd.read_csv(folder / "labels.csv").merge(pd.read_csv(folder / "landmarks.csv"), on="pose_id")
    points = table.iloc[:, 2:].to_numpy(np.float32).reshape(len(table), len(JOINTS), 3)
    return Samples(points, table["pose"].to_numpy(str), table["pose_id"].to_numpy(str))


def body25_stances(folder: Path) -> Samples:
    """ArthurFDLR/pose-classification-kit: BODY_25 with y pointing up. The joints that it lacks are NaN."""
    parts = []
    for path in sorted(folder.glob("*/keypoints.csv")):
        keypoints = pd.read_csv(path).to_numpy(np.float32).reshape(-1, 25, 3)
        keypoints[keypoints[:, :, 2] == 0] = np.nan
        points = np.full((len(keypoints), len(JOINTS), 3), np.nan, np.float32)
        points[:, list(FROM_BODY_25.values()), :2] = keypoints[:, list(FROM_BODY_25), :2] * (
            STANCE_PIXELS,
            -STANCE_PIXELS,
        )
        parts.append(Samples.of_class(class_name(path.parent.name), points, path.parent.name))
    return Samples.concatenate(parts)


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] != "ten_classes":
        sys.exit(__doc__)
    write_sample_csv(sys.argv[3], ten_classes(Path(sys.argv[2])), with_class=True)
