// The camera, full screen, and its frames' way to the app and back.
/* global Stage */
const FRAME_SIDE = 640, FRAME_SECONDS = 0.075;  // the counter gains nothing from more
export const by = (id) => document.getElementById(id);
export const root = document.body.dataset.root;
export const spaced = (name) => name.replaceAll("_", " ");
const video = document.querySelector(".mirror video");
const stage = new Stage(video, document.querySelector(".mirror canvas"), JSON.parse(by("skeleton").textContent));

export const showTexts = (texts) => {
  for (const [id, text] of Object.entries(texts)) {
    if (by(id).textContent !== `${text ?? ""}`) by(id).textContent = text ?? "";
  }
  if ("hint" in texts) by("hint").hidden = !texts.hint;
};

// The system takes the lock back whenever the tab is hidden.
let wakeLock;
const stayAwake = async () => {
  if (video.srcObject?.active && !document.hidden) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
};
document.addEventListener("visibilitychange", stayAwake);

export const closeCamera = (message) => {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  wakeLock?.release();
  by("watching").hidden = true;
  Object.assign(by("message"), { hidden: !message, textContent: message ?? "" });
  if (message) by("message").scrollIntoView({ block: "center" });
};

// Returns whether it opened. `onLost` is called if it is unplugged, or another program takes it.
export const openCamera = async (onLost) => {
  by("message").hidden = true;
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { width: { ideal: 1280 }, facingMode: "user" } });
    await video.play();
  } catch (error) {
    closeCamera(error.name === "NotAllowedError" ? "The browser did not allow the camera. Allow it in the address bar, and start again." : "No camera could be opened. Is another program using it?");
    return false;
  }
  video.srcObject.getVideoTracks()[0].onended = onLost;
  by("watching").hidden = false;
  by("finish").focus();
  stage.clear();
  stayAwake();
  return true;
};

export const isCameraSilent = () => video.srcObject.getVideoTracks()[0].muted;

// Returns a function that takes the present frame, as the bytes of a JPEG.
export const frameTaker = (side = FRAME_SIDE) => {
  const scale = Math.min(side / Math.max(video.videoWidth, video.videoHeight), 1);
  const canvas = Object.assign(document.createElement("canvas"), { width: video.videoWidth * scale, height: video.videoHeight * scale });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  return () => {
    pen.drawImage(video, 0, 0, canvas.width, canvas.height);
    // Not toBlob, which waits for the browser to be idle.
    return Uint8Array.from(atob(canvas.toDataURL("image/jpeg", 0.85).split(",")[1]), (letter) => letter.charCodeAt(0));
  };
};

// Sends one frame at a time. `onEnd` gets the app's last word, or nothing if the app has gone.
export class Link {
  constructor(path, query, { onReady, onAnswer, onEnd }) {
    Object.assign(this, { began: performance.now(), take: frameTaker(), paused: false, finishing: false, taken: 0 });
    this.socket = new WebSocket(`ws://${location.host}${root}${path}?${new URLSearchParams(query)}`);
    this.socket.onclose = () => onEnd();
    this.socket.onmessage = (message) => {
      const answer = JSON.parse(message.data), start = this.began + 1000 * this.taken;
      if (answer.ended) {
        this.socket.onclose = null;
        return onEnd(answer);
      }
      if (answer.ready) onReady?.();
      else {
        stage.clear();
        answer.people.forEach((points) => stage.body(points));
        onAnswer(answer);
        requestAnimationFrame(() => performance.measure("frame to display", { start }));
      }
      setTimeout(() => this.sendFrame(), 1000 * (this.taken + FRAME_SECONDS - this.now));
    };
  }

  get now() { return (performance.now() - this.began) / 1000; }
  get isOpen() { return !this.finishing && this.socket.readyState === WebSocket.OPEN; }

  sendFrame() {
    if (!this.isOpen) return;
    if (this.paused) {
      stage.clear();
      return setTimeout(() => this.sendFrame(), 1000 * FRAME_SECONDS);
    }
    this.taken = this.now;
    const jpeg = this.take(), message = new Uint8Array(8 + jpeg.length);
    new DataView(message.buffer).setFloat64(0, this.taken, true);
    message.set(jpeg, 8);
    this.socket.send(message);
  }

  command(command) { if (this.isOpen) this.socket.send(JSON.stringify(command)); }

  finish() {
    if (this.isOpen) this.socket.send("finish");
    else if (this.socket.readyState === WebSocket.CONNECTING) this.socket.onopen = () => this.socket.send("finish");
    this.finishing = true;
  }
}
