// A workout planned as sets with targets and rests.
const list = document.getElementById("plan");
export const spaced = (name) => name.replaceAll("_", " ");

const planned = () => [...list.children].map((row) => ({
  name: row.querySelector("select").value,
  hold: "hold" in row.querySelector("select").selectedOptions[0].dataset,
  target: Math.max(Number(row.querySelector("[name=target]").value), 1),
  rest: Number(row.querySelector("[name=rest]").value),
}));
const remember = () => localStorage.setItem("plan", JSON.stringify(planned()));

const addRow = (set = {}) => {
  const row = document.getElementById("planned-set").content.firstElementChild.cloneNode(true);
  for (const field of row.querySelectorAll("[name]")) field.value = set[field.name] ?? field.value;
  if (row.querySelector("select").selectedIndex < 0) row.querySelector("select").value = "";
  row.querySelector("button").addEventListener("click", () => { row.remove(); remember(); });
  list.append(row);
};
for (const set of JSON.parse(localStorage.getItem("plan")) ?? []) addRow(set);
list.addEventListener("change", remember);
document.getElementById("add-set").addEventListener("click", () => { addRow(planned().at(-1)); remember(); });

export class Plan {
  constructor() {
    Object.assign(this, { sets: planned(), index: 0, done: 0, restUntil: null, since: 0 });
  }

  get set() { return this.sets[this.index]; }
  get finished() { return this.sets.length > 0 && !this.set; }
  get words() { return `${this.set.target}${this.set.hold ? " s" : " ×"} ${spaced(this.set.name || "any exercise")}`; }

  // Ends the rest or the set, and returns what to say.
  advance(time) {
    const rest = this.restUntil === null ? this.sets[this.index++].rest : 0;
    Object.assign(this, { done: 0, since: time, restUntil: rest && this.set ? time + rest : null });
    if (!this.set) return "Done.";
    return rest ? `Rest ${rest} seconds.` : `Go: ${spaced(this.set.name || "next set")}.`;
  }

  // Takes in an answer from the counter. Returns what to say if the plan has moved on.
  update({ events, state }, time) {
    if (!this.set) return null;
    if (this.restUntil !== null) return time >= this.restUntil ? this.advance(time) : null;
    const { name, hold, target } = this.set;
    if (hold && state.hold === name) this.done = Math.floor(Math.min(state.hold_seconds, time - this.since));
    // One that has no sure name is taken to be the planned one.
    const fits = (event) => event.turn > this.since && (!name || [name, "unknown"].includes(event.exercise));
    if (!hold) this.done += events.filter(fits).length;
    return this.done >= target ? `${target}. ${this.advance(time)}` : null;
  }
}
