// The plots of the measures page, which zoom together and lead to their moments in the video.
/* global drawChart */
{
  const video = document.querySelector("video"), lines = JSON.parse(document.getElementById("lines").textContent);
  const seek = (time) => video && (video.currentTime = time);
  const charts = [...document.querySelectorAll(".plot")].map((holder, place) => {
    const line = lines[place], pick = (row) => seek(line.times[row]);
    const chart = drawChart(holder, { ...line, marked: line.peaks, describe: ", a peak", group: "measures", pick });
    chart.over.append(Object.assign(document.createElement("div"), { className: "playhead", hidden: true }));
    return chart;
  });
  video?.addEventListener("timeupdate", () => {
    for (const chart of charts) {
      const playhead = Object.assign(chart.over.querySelector(".playhead"), { hidden: false });
      playhead.style.left = `${chart.valToPos(video.currentTime, "x")}px`;
    }
  });
  for (const button of document.querySelectorAll("[data-moment]")) {
    button.addEventListener("click", () => seek(Number(button.dataset.moment)));
  }

  // A band of labels says the one under the pointer or finger.
  for (const band of document.querySelectorAll(".timeline")) {
    const tell = (event) => {
      const box = band.getBoundingClientRect(), time = band.dataset.seconds * (event.clientX - box.left) / box.width;
      const within = ({ dataset }) => dataset.from <= time && time <= dataset.until;
      band.querySelector("output").textContent = `${time.toFixed(1)} s: ${[...band.querySelectorAll("b")].find(within)?.textContent ?? "none"}`;
    };
    for (const event of ["pointermove", "pointerdown"]) band.addEventListener(event, tell);
  }
}
