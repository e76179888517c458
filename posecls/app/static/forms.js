// Sending forms without losing one's place, or what was typed into the others.
{
  const root = document.body.dataset.root;
  const showLost = () => { document.getElementById("stopped").hidden = false; };
  for (const button of document.querySelectorAll("[data-confirm]")) {
    button.addEventListener("click", (event) => confirm(button.dataset.confirm) || event.preventDefault());
  }
  document.querySelector("[data-back]")?.addEventListener("click", () => history.back());
  let saving = Promise.resolve();
  document.getElementById("athlete")?.addEventListener("input", ({ target }) => {
    const save = () => fetch(`${root}settings`, { method: "PUT", body: JSON.stringify({ athlete: target.value.trim() || null }), keepalive: true });
    saving = saving.then(save).catch(showLost);
  });
  addEventListener("focus", () => fetch(`${root}jobs`).then((answer) => answer.ok || showLost(), showLost));

  const fields = () => [...document.querySelectorAll("form[method] :is(input:not([type=hidden], [data-playhead]), select)")];
  const keyOf = ({ form, name }) => ["kind", "part", "class", "person", "frame"].map((key) => form.querySelector(`[type=hidden][name=${key}]`)?.value).concat(name).join("/");
  const shown = new Map(fields().map((field) => [field, field.value]));
  const video = document.querySelector(".screen video");
  let sent = null;

  const left = JSON.parse(sessionStorage.getItem("left"));
  sessionStorage.removeItem("left");
  if (left?.path === location.pathname && Date.now() - left.when < 10_000) {
    for (const id of left.open) document.getElementById(id)?.setAttribute("open", "");
    for (const field of fields()) field.value = left.typed[keyOf(field)] ?? field.value;
    scrollTo(0, left.top);
    if (video) video.currentTime = left.time;
  }
  addEventListener("pagehide", () => {
    const typed = fields().filter((field) => field.form !== sent && field.value !== shown.get(field));
    // A typed load means nothing without the unit that stood beside it.
    const changed = typed.flatMap((field) => field.name === "load" ? [field, field.form.elements.unit] : [field]);
    sessionStorage.setItem("left", JSON.stringify({
      path: location.pathname, when: Date.now(), top: scrollY, time: video?.currentTime ?? 0,
      open: [...document.querySelectorAll("details[open]")].map((details) => details.id),
      typed: Object.fromEntries(changed.map((field) => [keyOf(field), field.value])),
    }));
  });
  // A page that the Back button brings out of the browser's memory may show what is no longer so.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches("[method]")) return;
    event.preventDefault();
    if (sent) return;
    sent = form;
    document.body.setAttribute("aria-busy", "true");
    document.querySelector(".refusal")?.remove();
    const request = { method: "POST", body: new URLSearchParams(new FormData(form)), headers: { accept: "application/json" } };
    const answer = await fetch(location.pathname, request).then((response) => response.json()).catch(() => ({}));
    if (answer.go) return answer.go === location.pathname + location.search ? location.reload() : location.assign(answer.go);
    sent = null;
    document.body.removeAttribute("aria-busy");
    if (!answer.error) return showLost();
    const refusal = Object.assign(document.createElement("p"), { className: "refusal", role: "alert", textContent: answer.error });
    (form.closest("table, .tools") ?? form).after(refusal);
    refusal.scrollIntoView({ block: "nearest" });
  });

  for (const input of document.querySelectorAll(".drop input")) {
    for (const event of ["dragenter", "dragleave", "drop"]) {
      input.addEventListener(event, () => input.parentElement.classList.toggle("over", event === "dragenter"));
    }
  }
}
