// Showing the votes and the nearest samples of the moment that is chosen on the timeline, or that is playing.
{
  const MAX_SECONDS_AWAY = 1;
  const video = document.querySelector("video");
  const people = JSON.parse(document.getElementById("reasons-data").textContent);

  const figureOf = ({ pose, name, picture }, distance) => {
    const figure = document.createElement("figure");
    const caption = Object.assign(document.createElement("figcaption"), { textContent: `${pose}, ${distance} away\n${name}` });
    figure.append(Object.assign(new Image(), { src: picture, alt: "" }), caption);
    return figure;
  };

  const explain = (time) => {
    for (const { person, moments, samples } of people) {
      const section = document.getElementById(`reasons${person}`);
      const nearer = (best, moment) => (Math.abs(moment[0] - time) < Math.abs(best[0] - time) ? moment : best);
      const [at, shares, rows, distances] = moments.reduce(nearer);
      const seen = Math.abs(at - time) <= MAX_SECONDS_AWAY;
      section.querySelector("output").textContent = seen ? `At ${at.toFixed(1)} s: ${shares}` : "No pose was found here.";
      section.querySelector(".stills").replaceChildren(...(seen ? rows : []).map((row, place) => figureOf(samples[row], distances[place])));
    }
  };

  for (const timeline of document.querySelectorAll(".timeline")) {
    timeline.addEventListener("click", (event) => {
      const box = timeline.getBoundingClientRect();
      explain(Number(timeline.dataset.from) + timeline.dataset.seconds * (event.clientX - box.left) / box.width);
    });
  }
  video?.addEventListener("timeupdate", () => explain(video.currentTime));
  explain(0);
}
