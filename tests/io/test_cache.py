import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import posecls
from posecls.estimation import video_poses
from posecls.io import cache
from tests.helpers import film, reps


@pytest.fixture
def estimates(monkeypatch):
    calls, estimate = [], video_poses.estimate_video
    monkeypatch.setattr(
        video_poses, "estimate_video", lambda *args, **options: calls.append(1) or estimate(*args, **options)
    )
    return calls


def entries():
    return list(Path(".cache").glob("*.poses"))


def test_keyed_on_content_settings_and_code(clip, estimates, monkeypatch):
    first = posecls.classify(clip)
    assert posecls.classify(shutil.copy(clip, "renamed.mp4")).sets == first.sets
    assert len(estimates) == 1
    posecls.classify(clip, every_frame=True)
    with Path("renamed.mp4").open("ab") as file:
        file.write(b"\0")
    posecls.classify("renamed.mp4")
    monkeypatch.setattr(cache, "estimator_digest", lambda: "another model")
    posecls.classify(clip)
    assert len(estimates) == 4


def test_the_switch(clip):
    posecls.classify(clip, cache=False)
    assert not entries()


def test_a_damaged_or_unusable_cache_only_costs_time(clip, monkeypatch):
    posecls.classify(clip)
    entries()[0].write_bytes(entries()[0].read_bytes()[:500])
    assert posecls.classify(clip).count == 2
    monkeypatch.setenv("POSECLS_CACHE_DIR", str(clip / "not a folder"))
    assert posecls.classify(clip).count == 2


def test_the_oldest_go_and_other_files_stay(clip, monkeypatch):
    posecls.classify(clip, every_frame=True)
    (old,) = entries()
    Path(".cache/mine.txt").write_bytes(bytes(100_000))
    monkeypatch.setattr(cache, "MAX_BYTES", old.stat().st_size + 1)
    posecls.classify(clip)
    assert len(entries()) == 1 and not old.exists()
    assert Path(".cache/mine.txt").exists()


def test_any_changed_byte_is_noticed(tmp_path):
    (video := tmp_path / "a.mp4").write_text("stands for a video")
    poses, found = replace(film(reps("squat"))[:2], damaged=((1.0, 2.0),)), []

    def read():
        return cache.cached_poses(video, "", lambda: found.append(1) or poses)

    read()
    assert (read().damaged, len(found)) == (poses.damaged, 1)
    (entry,) = entries()
    whole = entry.read_bytes()
    places = range(0, len(whole), 37)
    for place in places:
        entry.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        assert read() is poses
    assert len(found) == 1 + len(places)
