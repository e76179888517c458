from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

import posecls
from posecls.core.skeleton import HIPS, LIMB_JOINTS
from posecls.figure.drawing import backdrop, draw_figure, draw_frames
from posecls.figure.motion import Motion, torso_pixels
from tests.helpers import (
    CLIP_COUNT,
    CLIP_FPS,
    CLIP_SIZE,
    SHARED,
    counted,
    encode,
    film,
    photo_of,
    poses_of,
    reps,
    squat_frames,
)

WIDE = (720, 360)
GREEN = (60, 190, 90)


def test_the_drawn_joints_are_found(clip):
    truth = film(reps("squat", CLIP_COUNT, 1.4), CLIP_FPS, noise=0, size=CLIP_SIZE)
    found = posecls.landmarks(clip)
    assert found.frame.tolist() == truth.frame.tolist()
    assert np.median(np.linalg.norm((found.points - truth.points)[:, LIMB_JOINTS, :2], axis=2)) < 0.15 * torso_pixels(
        CLIP_SIZE
    )


@pytest.mark.parametrize("every_frame", [False, True])
def test_results_do_not_depend_on_the_cores(clip, every_frame):
    one, two = (posecls.landmarks(clip, jobs=jobs, every_frame=every_frame, cache=False) for jobs in (1, 2))
    np.testing.assert_array_equal(one.joint_values(), two.joint_values())


def test_a_pose_does_not_move_while_the_pixels_do_not():
    frames = squat_frames()
    found = posecls.landmarks(encode("frozen.mp4", frames[:10] + frames[10:11] * 30 + frames[11:], g="10"))
    assert not np.ptp(found.points[13:40], axis=0).any()
    assert np.ptp(found.points[40:, HIPS, 1]) > 0.3 * torso_pixels(CLIP_SIZE)


def test_sampling_is_sparse_at_rest_and_dense_in_fast_repetitions():
    motion = reps("pushup", 6, 0.5).wait(6)
    path = encode("a.mp4", [rgb for _, rgb in draw_frames(film(motion, 30, noise=0, size=(480, 360)))], fps=30)
    time = posecls.landmarks(path, every_frame=False).time
    assert ((time > 1) & (time < 3)).sum() >= 14
    assert (time > 7).sum() <= 14
    assert counted(path) == [("pushup", 6)]


def test_someone_who_comes_back_is_found_again():
    empty = [backdrop(CLIP_SIZE)] * 20
    path = encode("a.mp4", empty + squat_frames() + empty + [rgb[:, ::-1] for rgb in squat_frames()])
    poses = posecls.landmarks(path)
    assert not poses.found[:20].any()
    assert poses.found.sum() >= 2 * len(squat_frames()) - 2
    assert posecls.classify(path).count == 2 * CLIP_COUNT


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_person_is_found(quarters):
    Image.fromarray(np.rot90(photo_of("standing", 20), quarters)).save("a.png")
    assert posecls.landmarks("a.png").found.all()


def test_a_small_person_in_a_wide_shot():
    wide = [cv2.copyMakeBorder(rgb, 440, 40, 860, 100, cv2.BORDER_REPLICATE) for rgb in squat_frames()]
    assert counted(encode("a.mp4", wide, preset="ultrafast")) == [("squat", CLIP_COUNT)]


def scene(*actors):
    """Each actor is a motion, its x offset over time, and its shirt. Later ones are in front."""
    seconds = max(motion.seconds for motion, _, _ in actors)
    time = np.arange(0, seconds, 1 / 15)
    frames = [backdrop(WIDE) for _ in time]
    for motion, offsets, shirt in actors:
        shifts = np.interp(time, np.linspace(0, seconds, len(offsets)), offsets)
        for pixels, points, shift in zip(frames, motion.film(time, WIDE, 35).points, shifts, strict=True):
            draw_figure(pixels, points + np.array([shift, 0, 0]), torso_pixels(WIDE), shirt)
    return encode("scene.mp4", frames, fps=15)


def test_two_people_get_a_count_each():
    path = scene((reps("curl", 2), [-170], GREEN), (reps("squat", 3, 1.5), [170], (206, 72, 62)))
    everyone = posecls.classify(path, person="all")
    assert sorted((one.person, one.exercise, one.count) for one in everyone.sets) == [(0, "curl", 2), (1, "squat", 3)]
    assert counted(path) == [("squat", 3)]
    assert counted(path, person=0) == [("curl", 2)]
    assert posecls.landmarks(path).people == [1]
    with pytest.raises(posecls.InputError, match=r"no person 5; .* 0, 1"):
        counted(path, person=5)


def test_the_skeleton_stays_through_a_crossing():
    # The passer-by hides the pause between two repetitions: one that is hidden at its turn cannot be seen.
    squats = reps("squat", 2).wait(1.5).repeat(poses_of("squat"), 3, 1.5).wait(0.5)
    path = scene((squats, [0], (206, 72, 62)), (Motion().wait(11), [-450, -300, 300, 450], GREEN))
    assert counted(path) == [("squat", 5)]
    hips = posecls.landmarks(path).points[:, HIPS, 0].mean(axis=1)
    assert np.mean(np.abs(hips - WIDE[0] / 2) < 70) > 0.9
    assert np.nanmax(np.abs(hips - WIDE[0] / 2)) < 150


def test_two_numbers_that_never_meet_are_one_person():
    poses = film(reps("squat", 4))
    assert counted(replace(poses, person=(poses.time > 3.4).astype(int))) == [("squat", 4)]


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "right"),
    [
        pytest.param("pullup_04", ("pullup", 2), marks=pytest.mark.xfail(reason="one of the two is missed")),
        ("shoulder_press_02", ("shoulder_press", 2)),
        ("jumping_jack_07", ("jumping_jack", 1)),
    ],
)
def test_real_bystanders(name, right):
    assert counted(SHARED / "workouts" / f"{name}.mp4") == [right]


@pytest.mark.shared
def test_real_clips_side_by_side():
    from posecls.media.video import Video

    def frames(name):
        with Video.open(SHARED / "workouts" / f"{name}.mp4") as video:
            return [frame.picture.resized((270, 480)) for frame in video.frames()]

    left, right = frames("jumping_jack_02"), frames("curl_05")
    joined = [np.hstack([left[min(index, len(left) - 1)], rgb]) for index, rgb in enumerate(right)]
    sets = posecls.classify(encode("two.mp4", joined, fps=30, preset="veryfast"), person="all").sets
    assert sorted((one.person, one.exercise, one.count) for one in sets) == [(0, "jumping_jack", 12), (1, "curl", 4)]


def test_a_building_is_no_person():
    from sklearn.datasets import load_sample_image

    Image.fromarray(load_sample_image("china.jpg")).save("pagoda.png")
    assert not posecls.landmarks("pagoda.png").found.any()
