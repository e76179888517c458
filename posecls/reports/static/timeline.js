// Clicking a timeline seeks, and its playhead follows the video.
{
  const video = document.querySelector("video");
  for (const timeline of document.querySelectorAll(".timeline")) {
    const from = Number(timeline.dataset.from), seconds = Number(timeline.dataset.seconds);
    timeline.addEventListener("click", (event) => {
      const box = timeline.getBoundingClientRect();
      video.currentTime = from + seconds * (event.clientX - box.left) / box.width;
    });
    video.addEventListener("timeupdate", () => {
      timeline.querySelector(".playhead").style.left = `${100 * (video.currentTime - from) / seconds}%`;
    });
  }
}
