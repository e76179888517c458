// A plot says its value under the pointer or finger.
for (const plot of document.querySelectorAll(".timeline")) {
  const points = plot.dataset.points?.split(" ").map((point) => point.split(","));
  const tell = (event) => {
    const box = plot.getBoundingClientRect(), time = plot.dataset.seconds * (event.clientX - box.left) / box.width;
    const within = (span) => span.dataset.span.split(" ")[0] <= time && time <= span.dataset.span.split(" ")[1];
    const value = points ? points.findLast(([at]) => at <= time)?.[1] : [...plot.querySelectorAll("b")].find(within)?.textContent;
    plot.querySelector("output").textContent = `${time.toFixed(1)} s: ${value && value !== "nan" ? value : "none"}`;
  };
  for (const event of ["pointermove", "pointerdown"]) plot.addEventListener(event, tell);
}
