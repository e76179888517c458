"""Training in front of the camera."""

import pytest
from playwright.sync_api import expect

import posecls
from posecls.app.planned_sets import PlannedSets
from tests.app.serving import PATIENCE, VOICES, ask, camera_of, origin_of, running
from tests.helpers import reps
from tests.log.workouts import made_up

# Plays steps to a coach: a number is a second, and the rest is what the counter says, or a button.
COACH = """async ([address, sets, steps, atTurn]) => {
    const { Coach } = await import(`${address}static/coach.mjs`), said = [], commands = [], boards = [];
    const say = (words) => said.push(words), command = (words) => commands.push(words);
    const coach = new Coach(sets, { say, command, atTurn });
    coach.begin(0);
    for (const [time, step] of steps) {
        if (typeof step === "string") coach[step](time);
        else coach.update({ events: step.events ?? [], state: { phase: null, ...step.state } }, time);
        boards.push(Object.values(coach.board(time)).slice(0, 2).join(" "));
    }
    return { said, commands, boards };
}"""


def rep(time, exercise="squat", cue=None):
    return {"exercise": exercise, "start": time - 1, "turn": time - 0.5, "end": time, "cue": cue, "count": 2}


def test_a_planned_workout_from_the_camera(address, browse):
    page = browse(camera=camera_of(reps("squat", 8, 2.4)))
    page.add_init_script(VOICES)
    said = []
    page.on("console", lambda message: said.append(message.text))
    page.goto(f"{address}live")
    page.get_by_role("button", name="Add a set").click()
    page.get_by_label("Exercise").select_option("squat")
    page.get_by_label("Target").fill("2")
    page.get_by_label("Rest").fill("0")
    page.get_by_role("button", name="Add a set").click()
    page.get_by_role("button", name="Start").click()
    page.wait_for_url("**/workouts/1", timeout=PATIENCE)
    words = [line.removeprefix("usual: ") for line in said if len(line) < 20]
    assert words == ["Go: squat.", "1.", "2.", "Go: squat.", "1.", "2.", "Done."]
    (entry,) = posecls.Log().entries()
    assert [part.name for part in entry.parts()] == ["squat", "squat"] and entry.workout.count >= 3
    assert entry.digest is None


def test_plans_outlast_the_app_and_a_lost_camera_is_told(browse):
    page = browse(camera=camera_of(reps("squat", 1)))
    with running() as app:
        page.goto(f"{app.entrance.address}live")
        page.get_by_role("button", name="Add a set").click()
        page.get_by_label("Exercise").select_option("plank")
        page.get_by_label("Target").fill("-3")
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#watching")).to_be_hidden()
        page.get_by_label("Target").fill("45")
        page.get_by_label("The plan's name").fill("Core")
        with page.expect_response(lambda answer: "plan:Core" in (answer.request.post_data or "")):
            page.get_by_role("button", name="Save plan").click()
        with page.expect_response("**/settings"):
            page.get_by_role("button", name="No plan").click()
    page.evaluate("() => dispatchEvent(new Event('focus'))")
    expect(page.locator("#stopped")).to_be_visible()
    with running() as app:
        page.add_init_script(
            "window.locks = 0; navigator.wakeLock.request = async () => ({ release() {}, n: locks++ })"
        )
        page.goto(f"{app.entrance.address}live")
        page.get_by_role("button", name="Core").click()
        expect(page.get_by_label("Target")).to_have_value("45")
        page.get_by_role("button", name="Start").click()
        page.get_by_role("button", name="Pause").click()
        expect(page.locator("#what")).to_have_text("paused")
        assert page.evaluate("() => (document.dispatchEvent(new Event('visibilitychange')), locks)") == 2
        page.evaluate(
            "() => document.querySelector('video').srcObject.getVideoTracks()[0].dispatchEvent(new Event('ended'))"
        )
        expect(page.locator("#message")).to_contain_text("The camera was lost", timeout=PATIENCE)


@pytest.mark.parametrize("planned", [{"target": -1}, {"target": 1e9}, {"rest": -5}, {"target": 2.5}, {"name": 3}])
def test_an_absurd_plan_is_refused(address, planned):
    plan = [{"name": "squat", "target": 5, "rest": 60} | planned]
    assert (
        ask("PUT", f"{address}settings", json={"plan": plan}, headers={"origin": origin_of(address)}).status_code == 400
    )


def test_what_the_coach_says(address, browse):
    page = browse()
    page.goto(address)

    def play(sets, *steps, at_turn=False):
        return page.evaluate(COACH, [address, sets, steps, at_turn])

    squats = {"name": "squat", "target": 3, "rest": 30}
    heard = play(
        [squats] * 2, (2, {"events": [rep(1), rep(2, cue="Lower.")]}), (4, {"events": [rep(3, "row"), rep(4, "row")]})
    )
    assert heard["said"] == ["Go: squat.", "1.", "2.", "Lower.", "That is row. The plan says squat."]
    assert heard["commands"] == [{"begin": 0}, {"expect": "squat"}]

    heard = play(
        [squats] * 2,
        (2, {"events": [rep(2)]}),
        (3, "restart"),
        (5, "advance"),
        (6, "pause"),
        (16, "resume"),
        (30, {"events": [rep(30)]}),
    )
    assert heard["boards"] == ["squat 1", "squat 0", "rest 0:30", "paused ‖", "rest 0:29", "squat 1"]
    assert {"discard": [0, 3]} in heard["commands"] and {"begin": 29} in heard["commands"]

    phases = [
        (3 + step, {"state": {"phase": phase, "exercise": "squat"}}) for step, phase in enumerate([0.1, 0.9, 0.5])
    ]
    heard = play([], (2, {"events": [rep(2)]}), *phases, (6, {"events": [rep(6)]}), at_turn=True)
    assert heard["boards"] == ["squat 1", "squat 1", "squat 2", "squat 2", "squat 2"] and heard["said"] == ["1.", "2."]

    held = [
        (time, {"state": {"hold": "plank", "hold_seconds": seconds} if seconds else {}})
        for time, seconds in [(20, 20), (22, 0), (27, 3)]
    ]
    assert play([], *held)["boards"] == ["plank 0:20", "plank 0:20", "plank 0:23"]
    restarted = play(
        [], (2, {"events": [rep(2)]}), (20, {"state": {"hold": "plank", "hold_seconds": 5}}), (21, "restart")
    )
    assert restarted["commands"] == [{"discard": [15, 21]}]
    assert play([{"name": "plank", "hold": True, "target": 23, "rest": 0}], *held)["said"][-1] == "Done."


def test_planned_sets_stay_apart_and_a_restarted_one_goes():
    workout = PlannedSets([0, 5, 9], [(5, 9)]).apply_to(made_up(("squat", [2, 4, 6, 8, 10])))
    assert [[rep.turn for rep in found.reps] for found in workout.sets] == [[2, 4], [10]]
    held = posecls.Workout("", 40, (), (posecls.Hold("plank", 0, 15, 40),))
    assert [(hold.start, hold.end) for hold in PlannedSets([], [(15, 21)]).apply_to(held).holds] == [(21, 40)]
