"""Score posecls on labelled real clips.

    uv run python scripts/accuracy.py [PART...] [--data FOLDER] [--left-out FOLDER] [--check] [--misses]

With --check it exits with 1 if a figure is worse than its floor in accuracy_floors.toml.
"""

import argparse
import sys
import tomllib
from pathlib import Path

import accuracy_ablation
import accuracy_counting
import accuracy_form
import accuracy_language
import accuracy_markers
import accuracy_own
import accuracy_poses
from labelled import DEFAULT_DATA, print_figures
from workers import leave_sources_out

FLOORS = Path(__file__).with_name("accuracy_floors.toml")
PARTS = accuracy_counting.PARTS | accuracy_ablation.PARTS | accuracy_own.PARTS | accuracy_poses.PARTS
PARTS |= accuracy_form.PARTS | accuracy_markers.PARTS | accuracy_language.PARTS
LOWER_IS_BETTER = {"mae", "error", "error_in_millionths", "missed", "dropped", "misnamed", "given_a_name", "false"}
LOWER_IS_BETTER |= {"unknown_repetitions", "worse_than_without", "lost", "changed"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA)
    parser.add_argument(
        "--left-out",
        type=Path,
        metavar="FOLDER",
        help="count with the weights that `fit_models.py --folds` wrote there",
    )
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--misses", action="store_true", help="name each clip that is miscounted")
    options = parser.parse_args()
    if not options.data.is_dir() or set(options.parts) - set(PARTS):
        parser.error(f"needs the data in {options.data}, and parts from {', '.join(PARTS)}")
    if options.left_out:
        leave_sources_out(options.left_out)
    floors = tomllib.loads(FLOORS.read_text("utf-8")) if options.check else {}
    failures = 0
    for part in options.parts or PARTS:
        for name, figures in PARTS[part](options.data):
            print_figures(name, figures)
            for key, floor in floors.get(name, {}).items():
                if not (figures[key] <= floor if key in LOWER_IS_BETTER else figures[key] >= floor):
                    print(f"  FAILED: {key} is worse than {floor}")
                    failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
