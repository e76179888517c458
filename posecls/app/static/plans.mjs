// Editing plans. They, and the page's settings, are kept in the log.
import { by, root } from "./camera.mjs";

const NAMED = "plan:";
export const settings = JSON.parse(by("settings").textContent);
export const remember = async (changes) => {
  Object.assign(settings, changes);
  const answer = await fetch(`${root}settings`, { method: "PUT", body: JSON.stringify(changes) }).then((response) => response.json()).catch(() => null);
  by("stopped").hidden = Boolean(answer);
  Object.assign(by("message"), { hidden: !answer?.error, textContent: answer?.error ?? "" });
};

export const planned = () => [...by("plan").children].map((row) => ({
  name: row.querySelector("select").value,
  hold: "hold" in row.querySelector("select").selectedOptions[0].dataset,
  target: row.querySelector("[name=target]").valueAsNumber,
  rest: row.querySelector("[name=rest]").valueAsNumber,
}));
const rememberPlan = () => by("setup").reportValidity() && remember({ plan: planned() });

const addRow = (set = {}) => {
  const row = by("planned-set").content.firstElementChild.cloneNode(true), choice = row.querySelector("select");
  for (const field of row.querySelectorAll("[name]")) field.value = set[field.name] ?? field.value;
  if (choice.selectedIndex < 0) choice.value = "";
  row.querySelector("button").addEventListener("click", () => { row.remove(); rememberPlan(); });
  by("plan").append(row);
};
const load = (sets, name = "") => {
  by("plan").replaceChildren();
  sets.forEach(addRow);
  by("plan-name").value = name;
  listSaved();
};

const currentKey = () => NAMED + by("plan-name").value.trim();
const listSaved = () => {
  const keys = Object.keys(settings).filter((key) => key.startsWith(NAMED) && settings[key]).sort();
  by("saved-plans").replaceChildren(...keys.map((key) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: key.slice(NAMED.length), ariaPressed: key === currentKey() });
    button.addEventListener("click", () => { load(settings[key], button.textContent); rememberPlan(); });
    return button;
  }));
  by("delete-plan").hidden = !settings[currentKey()];
};

const sameAsCurrent = (key) => key.startsWith(NAMED) && JSON.stringify(settings[key]) === JSON.stringify(settings.plan);
load(settings.plan ?? [], Object.keys(settings).find(sameAsCurrent)?.slice(NAMED.length));
by("plan").addEventListener("change", rememberPlan);
by("plan-name").addEventListener("input", listSaved);
by("plan-name").addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), by("save-plan").click()));
by("add-set").addEventListener("click", () => { addRow(planned().at(-1)); rememberPlan(); });
by("clear-plan").addEventListener("click", () => { load([]); rememberPlan(); });
by("delete-plan").addEventListener("click", () => { remember({ [currentKey()]: null }); listSaved(); });
by("save-plan").addEventListener("click", () => {
  if (currentKey() === NAMED) return by("plan-name").focus();
  if (by("setup").reportValidity()) remember({ [currentKey()]: planned() });
  listSaved();
});
