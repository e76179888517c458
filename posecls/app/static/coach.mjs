// What to show and say during a workout, with or without a plan. It knows no page, so it can be tested alone.
const RESTING_SECONDS = 5, HINT_SECONDS = 3, AGAIN_SECONDS = 12;
const BREAK_SECONDS = 10;  // a hold that is taken up again within this goes on
const AT_TURN = 0.7, AT_START = 0.4;  // of the phase
const spaced = (name) => name.replaceAll("_", " ");
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export class Coach {
  // `say` takes words, and `command` what the counter must know of the plan.
  constructor(sets, { say, command, atTurn = false }) {
    Object.assign(this, { sets, say, command, atTurn, index: 0, restUntil: null, pausedAt: null, lastRepEnd: -Infinity });
    Object.assign(this, { hint: { words: "", time: -Infinity }, state: { framing: null }, hold: null });
    this.countFrom(0);
  }

  get set() { return this.sets[this.index]; }
  get finished() { return this.sets.length > 0 && !this.set; }
  get resting() { return this.restUntil !== null; }

  countFrom(time) { Object.assign(this, { since: time, done: 0, spoken: 0, early: false, exercise: null, hold: null }); }

  begin(time) {
    this.restUntil = null;
    this.countFrom(time);
    if (!this.set) return;
    this.command({ begin: time });
    this.command({ expect: this.set.name || null });
    this.say(`Go: ${spaced(this.set.name || "any exercise")}.`);
  }

  // Ends the rest or the set.
  advance(time) {
    if (!this.set) return;
    const rest = this.resting ? 0 : this.sets[this.index++].rest;
    if (!this.set) return this.say("Done.");
    if (!rest) return this.begin(time);
    this.restUntil = time + rest;
    this.command({ expect: null });
    this.say(`Rest ${rest} second${rest === 1 ? "" : "s"}.`);
  }

  // Throws away the set under way, or during a rest the one before it.
  restart(time) {
    if (this.resting) this.index -= 1;
    const holding = !this.set && this.hold?.end > this.lastRepEnd;
    this.command({ discard: [holding ? this.hold.first : this.since, time] });
    if (this.set) return this.begin(time);
    this.countFrom(time);
    this.say("Again.");
  }

  pause(time) { this.pausedAt = time; }

  resume(time) {
    if (this.resting) this.restUntil += time - this.pausedAt;
    this.pausedAt = null;
  }

  // Takes in an answer from the counter.
  update({ events, state }, time) {
    this.state = state;
    if (this.finished) return;
    if (this.resting && time >= this.restUntil) this.begin(time);
    for (const rep of events) this.takeRepetition(rep, time);
    this.timeHold(state, time);
    if (this.resting || this.finished) return;
    // The first repetition of a set is known only once it is whole.
    if (this.atTurn && this.done && !this.set?.hold && state.phase !== null && this.fits(state.exercise)) {
      this.early = state.phase >= AT_TURN || (this.early && state.phase > AT_START);
      if (this.early) this.speakUpTo(this.done + 1);
    }
    if (this.set?.hold && this.hold?.pose === this.set.name) this.done = Math.floor(this.heldSeconds);
    if (this.set?.hold && this.done >= this.set.target) this.advance(time);
  }

  // One that has no sure name is taken to be the planned one.
  fits(exercise) { return !this.set?.name || [this.set.name, "unknown"].includes(exercise); }

  takeRepetition(rep, time) {
    const afterRest = rep.start - this.lastRepEnd;
    this.lastRepEnd = rep.end;
    // Someone who starts the next set early has ended the rest. One more of the last set has not.
    if (this.resting && afterRest > RESTING_SECONDS && rep.exercise === this.set.name) this.begin(rep.start);
    if (this.resting || this.finished || rep.turn <= this.since) return;
    if (this.set?.hold || !this.fits(rep.exercise)) {
      if (rep.exercise !== "unknown") this.giveHint(`That is ${spaced(rep.exercise)}. The plan says ${spaced(this.set.name)}.`, time);
      return;
    }
    const isNewSet = afterRest > BREAK_SECONDS || ![rep.exercise, "unknown"].includes(this.exercise) && rep.count === 1;
    if (!this.set && isNewSet) this.countFrom(rep.start);
    Object.assign(this, { exercise: rep.exercise, done: this.done + 1, early: false });
    this.speakUpTo(this.done);
    if (rep.cue) this.giveHint(rep.cue, time);
    if (this.done === this.set?.target) this.advance(time);
  }

  speakUpTo(count) { while (this.spoken < count) this.say(`${++this.spoken}.`); }

  giveHint(words, time) {
    if (words === this.hint.words && time - this.hint.time < AGAIN_SECONDS) return;
    this.hint = { words, time };
    this.say(words, { optional: true });
  }

  // The stretches of one pose add up: all those of a planned set, and else those with short breaks.
  timeHold({ hold: pose, hold_seconds: seconds }, time) {
    if (!pose || (this.set && pose !== this.set.name)) return;
    const start = Math.max(time - seconds, this.since), last = this.hold;
    if (last?.pose !== pose || (!this.set && start - last.end > BREAK_SECONDS)) this.hold = { pose, before: 0, start, first: start };
    else if (start > last.start + 1) Object.assign(last, { before: last.before + Math.min(last.end, start) - last.start, start });
    this.hold.end = time;
  }

  get heldSeconds() { return this.hold.before + this.hold.end - this.hold.start; }

  board(time) {
    const { set, state, hold } = this, count = this.done + Number(this.early);
    if (this.finished) return { what: "done", figure: "✓", next: "" };
    if (this.pausedAt !== null) return { what: "paused", figure: "‖", next: "" };
    if (this.resting) return { what: "rest", figure: clock(Math.ceil(this.restUntil - time)), next: `Next: ${set.target}${set.hold ? " s" : " ×"} ${spaced(set.name || "any exercise")}` };
    if (set) return { what: spaced(set.name || this.exercise || "go"), figure: count, next: `of ${set.target}${set.hold ? " s" : ""} · set ${this.index + 1} of ${this.sets.length}` };
    if (hold && time - hold.end < BREAK_SECONDS && hold.end > this.lastRepEnd) return { what: spaced(hold.pose), figure: clock(this.heldSeconds), next: "" };
    if (state.rest_seconds > RESTING_SECONDS) return { what: "rest", figure: clock(state.rest_seconds), next: "" };
    return { what: this.exercise === "unknown" ? "repetitions" : spaced(this.exercise ?? "ready"), figure: count, next: "" };
  }

  hintAt(time) {
    if (this.pausedAt !== null) return null;
    if (time - this.hint.time < HINT_SECONDS) return this.hint.words;
    // Curls are fine from the waist up, so a set that is being counted gets no hint to step back.
    return this.resting || time - this.lastRepEnd < RESTING_SECONDS ? null : this.state.framing;
  }
}
