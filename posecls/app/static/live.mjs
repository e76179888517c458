// The live page: the camera, the coach and the buttons, put together.
import { by, closeCamera, isCameraSilent, Link, openCamera, root, showTexts } from "./camera.mjs";
import { Coach } from "./coach.mjs";
import { planned, remember, settings } from "./plans.mjs";
import { voice } from "./voice.mjs";

const CAMERA_LOST = "The camera was lost.";

const stop = (message) => {
  closeCamera(message);
  by("setup").hidden = by("start").disabled = false;
};

const train = async () => {
  let link, lost = false;
  const onLost = () => {
    lost = true;
    voice.say(CAMERA_LOST);
    link.finish();
  };
  if (!await openCamera(onLost)) return stop(by("message").textContent);
  by("setup").hidden = true;

  const say = (...words) => voice.say(...words), command = (words) => link.command(words);
  const coach = new Coach(planned(), { say, command, atTurn: by("count-at").value === "turn" });
  const draw = () => {
    showTexts({ ...coach.board(link.now), hint: isCameraSilent() ? "The camera sends no picture." : coach.hintAt(link.now) });
    by("phase").value = coach.state.phase ?? 0;
    if (coach.finished) link.finish();
  };
  const onEnd = (answer) => {
    if (!answer) return stop("The app has stopped. What was counted until then is in the log.");
    const outcome = answer.workout ? "What was counted is in the log." : "Nothing was counted, so nothing was kept.";
    if (answer.workout && !lost && !answer.error) return location.assign(`${root}workouts/${answer.workout}`);
    stop([lost && CAMERA_LOST, answer.error, outcome].filter(Boolean).join(" "));
    if (answer.workout) by("message").append(" ", Object.assign(document.createElement("a"), { href: `${root}workouts/${answer.workout}`, textContent: "Open it" }));
  };
  const onAnswer = (answer) => {
    coach.update(answer, link.taken);
    draw();
  };
  link = new Link("watch", { athlete: by("athlete").value }, { onReady: () => coach.begin(link.now), onAnswer, onEnd });

  const setPaused = (paused) => {
    if (paused !== link.paused) coach[paused ? "pause" : "resume"](link.now);
    by("pause").ariaPressed = link.paused = paused;
  };
  const actions = {
    pause: () => setPaused(!link.paused),
    restart: () => { setPaused(false); coach.restart(link.now); },
    skip: () => { setPaused(false); coach.advance(link.now); },
    finish: () => link.finish(),
  };
  for (const [id, act] of Object.entries(actions)) by(id).onclick = () => { act(); draw(); };
  by("skip").hidden = !coach.set;
  setPaused(false);
  by("pause").focus();
  draw();
};

by("setup").addEventListener("submit", (event) => {
  event.preventDefault();
  by("start").disabled = true;
  train();
});
by("count-at").addEventListener("change", ({ target }) => remember({ count_at_turn: target.value === "turn" }));
by("mute").ariaPressed = voice.muted = Boolean(settings.muted);
by("mute").addEventListener("click", () => {
  by("mute").ariaPressed = voice.muted = !voice.muted;
  voice.hush();
  remember({ muted: voice.muted });
});
