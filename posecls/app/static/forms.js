// Small comforts that the plain forms lack.
for (const button of document.querySelectorAll("[data-confirm]")) {
  button.addEventListener("click", (event) => confirm(button.dataset.confirm) || event.preventDefault());
}
document.querySelector("[data-back]")?.addEventListener("click", () => history.back());
document.querySelector("[data-instant]")?.addEventListener("change", (event) => event.currentTarget.submit());
for (const field of document.querySelectorAll("[data-remember]")) {
  field.value = localStorage.getItem(field.id) ?? "";
  field.addEventListener("input", () => localStorage.setItem(field.id, field.value));
}

// After a correction, the page opens where it was left.
{
  const video = document.querySelector(".screen video"), left = JSON.parse(sessionStorage.getItem("left"));
  sessionStorage.removeItem("left");
  if (left?.path === location.pathname) {
    document.querySelectorAll("details").forEach((details, index) => { details.open ||= left.open[index]; });
    scrollTo(0, left.top);
    if (video) video.currentTime = left.time;
  }
  addEventListener("submit", () => {
    const open = [...document.querySelectorAll("details")].map((details) => details.open);
    sessionStorage.setItem("left", JSON.stringify({ path: location.pathname, top: scrollY, time: video?.currentTime ?? 0, open }));
  });
}
