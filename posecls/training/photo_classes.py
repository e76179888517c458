"""Adding to, renaming and removing the class folders that `bootstrap` reads, with the samples kept in step."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from posecls.core.errors import InputError
from posecls.core.orders import Order
from posecls.core.samples import Samples, class_name
from posecls.figure.sample_sets import USER_FOLDER
from posecls.io.order_file import ORDER_FILE, drop_orders, keep_orders, read_orders
from posecls.training.bootstrapping import bootstrap
from posecls.training.manifest import Manifest
from posecls.training.output_folder import OutputFolder
from posecls.training.photo_folder import Photo, class_folders, find_poses, photo_files, photos_in
from posecls.training.sorting import Verdict, sort_photos
from posecls.training.teaching import checked_class_name

PHOTO_FOLDER = Path("pose_photos")
REMOVED_FOLDER = ".removed"  # among the classes; being hidden, it is none of them


class PhotoClasses:
    """The photos that a folder of samples mirrors, or else those in `./pose_photos`."""

    def __init__(self, samples: Path = USER_FOLDER) -> None:
        self.samples, source = samples, Manifest.load(samples).source
        self.folder = (samples / source).resolve() if source else PHOTO_FOLDER.resolve()

    def names(self) -> list[str]:
        return sorted({class_name(home.name) for home in self._homes()})

    def lost_classes(self) -> list[str]:
        """List the classes whose photos are all gone. Learning again would remove their samples."""
        learnt = {Path(name).stem for name, rows in Manifest.load(self.samples).rows.items() if rows}
        return sorted(learnt & self._sampled() - self._filled())

    def check_nothing_lost(self) -> None:
        if lost := self.lost_classes():
            raise InputError(f"the photos of {', '.join(lost)} are no longer in {self.folder}: put them back first")

    def orders(self) -> list[Order]:
        return read_orders(self.samples / ORDER_FILE, lambda order: None)

    def verdicts(self) -> list[Verdict]:
        """Say what `bootstrap` makes of each photo, and write nothing."""
        photos, manifest = self._photos(), Manifest.load(self.samples)
        findings = find_poses(photos, manifest.findings, None, None)
        return sort_photos(photos, findings, manifest.decisions) if photos else []

    def add_class(self, name: str) -> None:
        (self.folder / self._free_name(name)).mkdir(parents=True)

    def add_photo(self, label: str, photo: Path) -> None:
        """Move a photo into a class, under a name that is free there."""
        home = self._homes_of(label)[0]
        shutil.move(photo, _free_path(home / photo.name))

    def rename_class(self, label: str, name: str) -> None:
        homes = self._homes_of(label)
        if class_name(name) == label:
            return
        name = self._free_name(name)
        OutputFolder(self.samples).check_free([name])
        if len(homes) > 1:
            raise InputError(f"{label} has several folders in {self.folder}: make them one first")
        homes[0].rename(self.folder / name)
        manifest = Manifest.load(self.samples)
        theirs = {key: decision for key, decision in manifest.decisions.items() if key.startswith(f"{label}/")}
        if theirs:
            manifest.decisions |= {name + key.removeprefix(label): decision for key, decision in theirs.items()}
            manifest.save(self.samples)
        for order in self.orders():
            if label in order.classes:
                classes = tuple(name if member == label else member for member in order.classes)
                keep_orders(self.samples / ORDER_FILE, [order._replace(classes=classes)])
        self.learn()

    def remove_class(self, label: str) -> None:
        """Its photos may be the only copies, so they are only moved aside."""
        for home in self._homes_of(label):
            if any(home.iterdir()):
                (self.folder / REMOVED_FOLDER).mkdir(exist_ok=True)
                home.rename(_free_path(self.folder / REMOVED_FOLDER / home.name))
            else:
                home.rmdir()
        self.learn()

    def keep_order(self, order: Order) -> None:
        order.check({verdict.photo.label for verdict in self.verdicts() if verdict.is_kept})
        if twins := [kept.name for kept in self.orders() if kept.classes == order.classes and kept.name != order.name]:
            raise InputError(f"that order is kept already, as {twins[0]}")
        keep_orders(self.samples / ORDER_FILE, [order])

    def drop_order(self, name: str) -> None:
        drop_orders(self.samples / ORDER_FILE, [name])

    def learn(self, *, keep: Sequence[str] = (), reject: Sequence[str] = ()) -> None:
        """Run `bootstrap`. An order that has lost a class goes too, or it would stop every count."""
        before = self._sampled()
        if self._filled():
            bootstrap(self.folder, self.samples, keep=keep, reject=reject)
        elif self.samples.is_dir():
            OutputFolder(self.samples).write(Samples.concatenate([]), {})
        lost = before - self._sampled()
        drop_orders(self.samples / ORDER_FILE, [order.name for order in self.orders() if lost & set(order.classes)])

    def _sampled(self) -> set[str]:
        return {path.stem for path in self.samples.glob("*.csv")}

    def _filled(self) -> set[str]:
        return {label for _, label in photo_files(self.folder, self.samples)} if self.folder.is_dir() else set()

    def _photos(self) -> list[Photo]:
        return photos_in(self.folder, self.samples) if self.folder.is_dir() else []

    def _homes(self) -> list[Path]:
        homes = class_folders(self.folder) if self.folder.is_dir() else []
        return [home for home in homes if home.resolve() != self.samples.resolve()]

    def _homes_of(self, label: str) -> list[Path]:
        if homes := [home for home in self._homes() if class_name(home.name) == label]:
            return homes
        raise InputError(f"there is no class called {label!r}")

    def _free_name(self, text: str) -> str:
        if (name := checked_class_name(text)) in self.names():
            raise InputError(f"there is a class called {name} already")
        return name


def _free_path(wanted: Path) -> Path:
    numbered = (wanted.with_stem(f"{wanted.stem} ({number})") for number in count(2))
    return wanted if not wanted.exists() else next(path for path in numbered if not path.exists())
