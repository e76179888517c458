// The camera's frames go to the counter one at a time, and its answers onto the screen.
/* global Stage */
import { Plan, spaced } from "./plan.mjs";
import { voice } from "./voice.mjs";

const FRAME_SIDE = 640, FRAME_SECONDS = 0.075;  // the counter gains nothing from more
const RESTING_SECONDS = 5, CUE_SECONDS = 3, CUE_AGAIN_SECONDS = 12;
const by = (id) => document.getElementById(id);
const video = document.querySelector("video"), root = document.body.dataset.root;
const stage = new Stage(video, document.querySelector(".mirror canvas"), JSON.parse(by("skeleton").textContent));
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

const stop = (message) => {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  by("watching").hidden = true;
  by("setup").hidden = by("start").disabled = false;
  Object.assign(by("message"), { hidden: !message, textContent: message });
};

const board = (state, plan, time) => {
  if (plan.set && plan.restUntil !== null) return ["rest", clock(Math.ceil(plan.restUntil - time)), `Next: ${plan.words}`];
  if (plan.set) return [plan.set.name || state.exercise || "go", plan.done, `of ${plan.set.target} · set ${plan.index + 1} of ${plan.sets.length}`];
  if (state.hold) return [state.hold, clock(state.hold_seconds), ""];
  if (state.rest_seconds > RESTING_SECONDS) return ["rest", clock(state.rest_seconds), ""];
  return state.exercise ? [state.exercise === "unknown" ? "repetitions" : state.exercise, state.count, ""] : ["ready", 0, ""];
};

const watch = () => {
  const plan = new Plan(), began = performance.now(), now = () => (performance.now() - began) / 1000;
  const socket = new WebSocket(`ws://${location.host}${root}watch?${new URLSearchParams({ athlete: by("athlete").value })}`);
  const scale = Math.min(FRAME_SIDE / Math.max(video.videoWidth, video.videoHeight), 1);
  const canvas = Object.assign(document.createElement("canvas"), { width: video.videoWidth * scale, height: video.videoHeight * scale });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  let taken = 0, cue = { words: "", time: -Infinity }, finishing = false;

  const sendFrame = () => {
    if (finishing || socket.readyState !== WebSocket.OPEN) return;
    taken = now();
    pen.drawImage(video, 0, 0, canvas.width, canvas.height);
    // Not toBlob, which waits for the browser to be idle.
    const jpeg = Uint8Array.from(atob(canvas.toDataURL("image/jpeg", 0.85).split(",")[1]), (letter) => letter.charCodeAt(0));
    const message = new Uint8Array(8 + jpeg.length);
    new DataView(message.buffer).setFloat64(0, taken, true);
    message.set(jpeg, 8);
    socket.send(message);
  };
  const finish = () => {
    if (!finishing && socket.readyState === WebSocket.OPEN) socket.send("finish");
    finishing = true;
  };

  const show = (answer) => {
    const { state, people, events } = answer, time = now(), moved = plan.update(answer, time), last = events.at(-1);
    const [what, figure, next] = board(state, plan, time);
    const newCue = last?.cue && (last.cue !== cue.words || time - cue.time > CUE_AGAIN_SECONDS);
    if (newCue) cue = { words: last.cue, time };
    if (moved) voice.say(moved);
    else if (last && what !== "rest") voice.say(`${figure}. ${newCue ? cue.words : ""}`);
    // Curls are fine from the waist up, so a set that is being counted gets no hint to step back.
    const framing = state.exercise && state.rest_seconds < RESTING_SECONDS ? null : state.framing;
    const hint = time - cue.time < CUE_SECONDS ? cue.words : framing;
    for (const [id, text] of Object.entries({ what: spaced(what), figure: `${figure}`, next, hint })) {
      if (by(id).textContent !== (text ?? "")) by(id).textContent = text;
    }
    by("hint").hidden = !hint;
    by("phase").value = state.phase ?? 0;
    stage.clear();
    people.forEach((points) => stage.body(points));
    const start = began + 1000 * taken;
    requestAnimationFrame(() => performance.measure("frame to display", { start }));
    if (plan.finished) finish();
  };

  socket.onmessage = (message) => {
    const answer = JSON.parse(message.data);
    if (answer.ended) {
      socket.onclose = null;
      if (answer.workout) location.assign(`${root}workouts/${answer.workout}`);
      return stop(answer.error ?? (answer.workout ? "" : "Nothing was counted, so nothing was kept."));
    }
    if (answer.state) show(answer);
    setTimeout(sendFrame, 1000 * (taken + FRAME_SECONDS - now()));
  };
  socket.onclose = () => stop("The app has stopped. What was counted until then is in the log, unless it was killed.");
  video.srcObject.getVideoTracks()[0].onended = by("finish").onclick = finish;
  by("skip").hidden = !plan.set;
  by("skip").onclick = () => plan.set && voice.say(plan.advance(now()));
};

by("start").addEventListener("click", async () => {
  by("start").disabled = by("message").hidden = true;
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { width: { ideal: 1280 }, facingMode: "user" } });
    await video.play();
  } catch (error) {
    return stop(error.name === "NotAllowedError" ? "The browser did not allow the camera. Allow it in the address bar, and start again." : "No camera could be opened. Is another program using it?");
  }
  by("setup").hidden = true;
  by("watching").hidden = false;
  by("finish").focus();
  navigator.wakeLock?.request("screen").catch(() => {});
  watch();
});
by("mute").addEventListener("click", () => {
  voice.muted = !voice.muted;
  by("mute").setAttribute("aria-pressed", voice.muted);
  globalThis.speechSynthesis?.cancel();
});
