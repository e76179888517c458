// Filling classes from files or the camera, and trying them.
import { by, closeCamera, frameTaker, Link, openCamera, root, showTexts, spaced } from "./camera.mjs";
import { voice } from "./voice.mjs";

const COUNTDOWN_SECONDS = 5, SHOTS = 12, SHOT_SECONDS = 0.4, PHOTO_SIDE = 960;
const CAMERA_LOST = "The camera was lost.";
const wait = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
const ask = (address, request) => fetch(address, request).then((answer) => answer.json()).catch(() => ({ error: "The app did not answer." }));

// `photos` are pairs of a name and the bytes.
const addPhotos = async (section, photos) => {
  const errors = [], status = section.querySelector(".drop span");
  document.body.setAttribute("aria-busy", "true");
  for (const [place, [name, body]] of photos.entries()) {
    status.textContent = `Sending ${place + 1} of ${photos.length}`;
    errors.push((await ask(`${root}poses/photo?${new URLSearchParams({ class: section.dataset.class, name })}`, { method: "PUT", body })).error);
  }
  status.textContent = "Finding the poses";
  errors.push((await ask(`${root}poses`, { method: "POST", body: new URLSearchParams({ kind: "learn" }), headers: { accept: "application/json" } })).error);
  sessionStorage.setItem("problems", [...new Set(errors.filter(Boolean))].join(". "));
  location.reload();
};

const capture = async (section) => {
  let open = true;
  const close = (message) => { open = false; closeCamera(message); };
  if (!await openCamera(() => close(CAMERA_LOST))) return;
  by("finish").onclick = () => close();
  by("votes").replaceChildren();
  const what = spaced(section.dataset.class), take = frameTaker(PHOTO_SIDE), photos = [], stamp = Date.now();
  for (let left = COUNTDOWN_SECONDS; left && open; left--) {
    showTexts({ what, figure: left, hint: "Get into the pose." });
    voice.say(`${left}`);
    await wait(1);
  }
  if (open) voice.say("Hold it.");
  while (open && photos.length < SHOTS) {
    // Names like this tell `evaluate` that the photos are frames of one take.
    photos.push([`frame__camera-${stamp}__${photos.length}.jpg`, take()]);
    showTexts({ figure: "●", hint: `Hold it, and vary it a little: ${photos.length} of ${SHOTS}` });
    await wait(SHOT_SECONDS);
  }
  if (!open) return;
  voice.say("Done.");
  close();
  addPhotos(section, photos);
};

const showVotes = (votes) => {
  if (!by("votes").children.length) {
    for (const name of Object.keys(votes)) {
      const row = Object.assign(document.createElement("label"), { textContent: spaced(name) });
      row.append(document.createElement("meter"));
      by("votes").append(row);
    }
  }
  Object.values(votes).forEach((share, place) => { by("votes").children[place].lastChild.value = share; });
};

const tryClasses = async () => {
  let link, lost, counted = 0;
  if (!await openCamera(() => { lost = CAMERA_LOST; link.finish(); })) return;
  by("votes").replaceChildren();
  showTexts({ what: "", figure: "", hint: null });
  const onAnswer = ({ votes, count, people }) => {
    const [name, share] = Object.entries(votes).sort((a, b) => b[1] - a[1])[0];
    showTexts({ what: share >= 0.5 ? spaced(name) : "none of them", figure: by("order").value ? count : "", hint: people.length ? null : "Step into view." });
    showVotes(votes);
    while (counted < count) voice.say(`${++counted}.`);
  };
  link = new Link("poses/try", { order: by("order").value }, { onAnswer, onEnd: (answer) => closeCamera(answer ? answer.error ?? lost : "The app has stopped.") });
  by("finish").onclick = () => link.finish();
};

for (const section of document.querySelectorAll("[data-class]")) {
  section.querySelector("[data-capture]").addEventListener("click", () => capture(section));
  const input = section.querySelector("[type=file]");
  const sendChosen = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) addPhotos(section, files.map((file) => [file.name, file]));
  };
  input.addEventListener("change", sendChosen);
  sendChosen();  // some may have been dropped before this script ran
}
let chosen = [];
by("order-choices")?.addEventListener("click", ({ target: { dataset: { step } } }) => {
  if (step === undefined) return;
  chosen = step ? [...chosen, step] : [];
  by("order").value = chosen.join(",");
});
by("try")?.addEventListener("click", tryClasses);
if (sessionStorage.getItem("problems")) closeCamera(sessionStorage.getItem("problems"));
sessionStorage.removeItem("problems");
