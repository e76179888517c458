// Sending videos, and showing how the work on them goes. The app keeps the list, so it outlasts this page.
{
  const POLL_MILLISECONDS = 300;
  const root = document.body.dataset.root, list = document.getElementById("jobs"), page = list.dataset.page;
  const unsent = new Map();  // each job's id, and the share of its file that has gone
  let waiting = "waiting" in list.dataset, shown = "", timer;

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const rowOf = (job) => {
    const row = element("section");
    row.append(element("b", { textContent: job.name }));
    if (job.doing) row.append(job.doing, element("progress", { value: job.share }));
    else if (job.error) row.append(element("span", { textContent: job.error, className: "danger" }));
    else row.append(job.workout ? element("a", { textContent: job.result, href: `${root}workouts/${job.workout}` }) : job.result);
    return row;
  };

  const refresh = async () => {
    let jobs = await fetch(`${root}jobs`).then((answer) => answer.json()).catch(() => null);
    document.getElementById("stopped").hidden = Boolean(jobs);
    if (!jobs) return;
    jobs = jobs.filter((job) => job.page === page).map((job) => ({ ...job, share: unsent.get(job.id) ?? job.share }));
    const busy = jobs.some((job) => job.doing);
    if ("reload" in list.dataset) {
      if (waiting && !busy) return location.reload();
      waiting = busy;
      jobs = "results" in list.dataset ? jobs.slice(-1) : jobs.filter((job) => job.doing);
    }
    if (shown !== JSON.stringify(jobs)) list.replaceChildren(...jobs.map(rowOf).reverse());
    shown = JSON.stringify(jobs);
    clearTimeout(timer);
    if (busy) timer = setTimeout(refresh, POLL_MILLISECONDS);
  };

  const tell = (fields) => fetch(`${root}jobs`, { method: "POST", body: new URLSearchParams(fields), keepalive: true });

  // By XMLHttpRequest, since fetch does not tell an upload's progress.
  const send = (file, job, athlete) => new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `${root}upload?${new URLSearchParams({ name: file.name, athlete, job })}`);
    request.upload.onprogress = (event) => unsent.set(job, event.loaded / event.total || 0);
    request.onerror = () => tell({ abandon: job, error: "It could not be sent. Drop it again." });
    request.onloadend = resolve;
    request.send(file);
  });

  document.querySelector("[data-videos] input")?.addEventListener("change", async ({ target }) => {
    const files = [...target.files], athlete = document.getElementById("athlete")?.value ?? "", queue = [];
    target.value = "";
    for (const file of files) {
      const job = await tell({ name: file.name, page }).then((answer) => answer.json()).catch(refresh);
      if (!job) return;
      unsent.set(job.id, 0);
      queue.push([file, job.id]);
    }
    waiting = true;
    refresh();
    for (const [file, job] of queue) {
      await send(file, job, athlete);
      unsent.delete(job);
    }
  });
  addEventListener("beforeunload", (event) => unsent.size && event.preventDefault());
  addEventListener("pagehide", () => unsent.forEach((_, job) => tell({ abandon: job })));
  refresh();
}
