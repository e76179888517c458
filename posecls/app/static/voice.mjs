// Speech, with voices on this computer only: a browser's other voices send the words to a server.
const MOST_WAITING = 2;  // behind more than this, a cue would come too late to help
let waiting = 0;

export const voice = {
  muted: false,
  // Words wait their turn, so nothing is cut off. Only what is `optional` is ever dropped.
  say(words, { optional = false } = {}) {
    const local = globalThis.speechSynthesis?.getVoices().filter((one) => one.localService) ?? [];
    const chosen = local.find((one) => one.default) ?? local.find((one) => one.lang.startsWith("en")) ?? local[0];
    if (this.muted || !chosen || (optional && waiting > MOST_WAITING)) return;
    const done = () => { waiting = Math.max(waiting - 1, 0); };
    const rate = waiting > MOST_WAITING ? 1.8 : 1.15;
    waiting += 1;
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice: chosen, rate, onend: done, onerror: done }));
  },
  hush() {
    globalThis.speechSynthesis?.cancel();
    waiting = 0;
  },
};
globalThis.speechSynthesis?.getVoices();  // some browsers load them only once asked
