// Speech, with voices on this computer only: a browser's other voices send the words to a server.
export const voice = {
  muted: false,
  say(words) {
    const local = globalThis.speechSynthesis?.getVoices().filter((one) => one.localService) ?? [];
    const chosen = local.find((one) => one.lang.startsWith("en")) ?? local[0];
    if (this.muted || !chosen) return;
    speechSynthesis.cancel();
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice: chosen, rate: 1.15 }));
  },
};
globalThis.speechSynthesis?.getVoices();  // some browsers load them only once asked
