// A canvas over a video, drawn on in thousandths of the picture.
/* exported Stage */
class Stage {
  constructor(video, canvas, skeleton) {
    Object.assign(this, { video, canvas, skeleton, pen: canvas.getContext("2d") });
  }

  clear() {
    const { video, canvas } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const scale = Math.min(canvas.width / video.videoWidth, canvas.height / video.videoHeight);
    this.size = [video.videoWidth * scale, video.videoHeight * scale];
    this.unit = Math.max(Math.hypot(...this.size) / 40, 13 * devicePixelRatio);
  }

  place([x, y]) {
    const [width, height] = this.size;
    return [(this.canvas.width - width) / 2 + x * width / 1000, (this.canvas.height - height) / 2 + y * height / 1000];
  }

  body(points) {
    const { pen } = this;
    pen.lineCap = "round";
    for (const outline of [true, false]) {
      for (const [first, second, colour] of this.skeleton) {
        if (!points[first] || !points[second]) continue;
        pen.strokeStyle = outline ? "#18181c" : colour;
        pen.lineWidth = this.unit * (outline ? 0.3 : 0.18);
        pen.beginPath();
        pen.moveTo(...this.place(points[first]));
        pen.lineTo(...this.place(points[second]));
        pen.stroke();
      }
    }
  }

  // Above the body, and inside the canvas.
  label(points, lines) {
    const { pen, unit, canvas } = this;
    const seen = points.filter(Boolean).map((point) => this.place(point));
    if (!seen.length) return;
    pen.font = `600 ${unit}px system-ui, sans-serif`;
    const width = Math.max(...lines.map((line) => pen.measureText(line).width)) + unit, height = (1.2 * lines.length + 0.4) * unit;
    const middle = seen.reduce((sum, [x]) => sum + x, 0) / seen.length;
    const left = Math.max(0, Math.min(middle - width / 2, canvas.width - width));
    const top = Math.max(0, Math.min(...seen.map(([, y]) => y)) - height - 2 * unit);
    pen.fillStyle = "#000b";
    pen.fillRect(left, top, width, height);
    pen.fillStyle = "#fff";
    lines.forEach((line, row) => pen.fillText(line, left + unit / 2, top + (1.2 * row + 1.15) * unit));
  }
}
