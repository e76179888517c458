// Playing a workout: its skeletons and counts over the video, and stepping through its repetitions.
/* global Stage */
{
  const MAX_BRIDGED_SECONDS = 0.6, LINGER_SECONDS = 3, EARLY_SECONDS = 0.02;
  const data = JSON.parse(document.getElementById("review-data").textContent);
  const video = document.querySelector("video"), controls = document.getElementById("controls");
  const stage = new Stage(video, document.querySelector(".screen canvas"), data.skeleton);
  const spanOf = (element) => [Number(element.dataset.seek), Number(element.dataset.until)];
  const parts = [...document.querySelectorAll("[data-seek]")];
  const reps = [...document.querySelectorAll("tr.rep")].map(spanOf).sort((a, b) => a[0] - b[0]);
  const isOn = (name) => controls.querySelector(`[data-switch=${name}]`).getAttribute("aria-pressed") === "true";
  let chosen = null;

  const poseAt = ({ time: times, points }, time) => {
    const row = times.findLastIndex((one) => one <= time + 1e-3);
    if (row < 0) return null;
    const step = times[row + 1] - times[row], share = (time - times[row]) / step;
    if (!(step <= MAX_BRIDGED_SECONDS)) return time - times[row] < 0.1 ? points[row] : null;
    return points[row].map((point, joint) => {
      const next = points[row + 1][joint] ?? point;
      return point && point.map((value, axis) => value + share * (next[axis] - value));
    });
  };

  // A repetition plays under its own number.
  const statusAt = (person, time) => {
    const hold = data.holds.find(([who, , start, end]) => who === person && start <= time && time <= end);
    if (hold) return [`${hold[1]} ${Math.round(time - hold[2])} s`];
    const set = data.sets.findLast((one) => one.person === person && one.reps[0][0] <= time + EARLY_SECONDS);
    if (!set || time > set.reps.at(-1)[1] + LINGER_SECONDS) return [];
    const index = set.reps.findLastIndex(([start]) => start <= time + EARLY_SECONDS);
    return [`${set.name} ${index + 1}`, set.reps[index][2]].filter(Boolean);
  };

  const classAt = (person, time) =>
    data.stretches.filter(([who, , start, end]) => who === person && start <= time && time < end).map(([, pose]) => pose);

  const draw = () => {
    stage.clear();
    for (const track of data.people) {
      const time = video.currentTime, points = poseAt(track, time);
      const lines = [...new Set([...statusAt(track.person, time), ...classAt(track.person, time)])];
      if (points && isOn("skeleton")) stage.body(points);
      if (points && lines.length && isOn("counts")) stage.label(points, lines);
    }
  };

  const follow = () => {
    if (chosen && video.currentTime >= chosen[1] - 2 * EARLY_SECONDS) {
      if (isOn("loop")) {
        video.currentTime = chosen[0];
        video.play();
      } else {
        video.pause();
        video.currentTime = chosen[1] - 2 * EARLY_SECONDS;
        chosen = null;
      }
    }
    draw();
    if (!video.paused) requestAnimationFrame(follow);
  };

  const play = (span) => {
    if (!span) return;
    chosen = span[1] - span[0] > 0.2 ? span : [Math.max(span[0] - 1, 0), span[1] + 1];
    video.currentTime = chosen[0];
    video.play();
  };

  const current = () => reps.findLastIndex(([start]) => start <= video.currentTime + EARLY_SECONDS);
  const stepFrame = (frames) => {
    chosen = null;
    video.pause();
    video.currentTime += frames / data.fps;
  };
  const actions = {
    "previous": () => play(reps[Math.max(current() - 1, 0)]),
    "next": () => play(reps[current() + 1]),
    "back": () => stepFrame(-1),
    "forward": () => stepFrame(1),
  };

  controls.hidden = false;
  controls.addEventListener("click", ({ target }) => {
    if (target.dataset.switch) target.setAttribute("aria-pressed", !isOn(target.dataset.switch));
    if (target.dataset.switch === "loop" && isOn("loop")) play(reps[Math.max(current(), 0)]);
    actions[target.dataset.action]?.();
    draw();
  });
  document.addEventListener("keydown", (event) => {
    if (event.target.matches("input, select, textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
    [...controls.children].find((button) => button.getAttribute("aria-keyshortcuts") === event.key)?.click();
  });
  for (const part of parts) {
    part.addEventListener("click", (event) => event.target.closest("button") || play(spanOf(part)));
    part.addEventListener("keydown", (event) => event.key === "Enter" && event.target === part && play(spanOf(part)));
  }
  video.addEventListener("play", follow);
  video.addEventListener("seeking", () => {
    if (chosen && (video.currentTime < chosen[0] - 0.1 || video.currentTime > chosen[1])) chosen = null;
  });
  video.addEventListener("timeupdate", () => {
    const now = video.currentTime + EARLY_SECONDS;
    for (const part of parts) part.classList.toggle("now", !part.matches("h2") && part.dataset.seek <= now && now < part.dataset.until);
    for (const field of document.querySelectorAll("[data-playhead]")) field.value = video.currentTime.toFixed(2);
  });
  for (const event of ["seeked", "loadeddata"]) video.addEventListener(event, draw);
  addEventListener("resize", draw);
}
