// Sending videos, and showing how their counting goes.
{
  const POLL_MILLISECONDS = 300;
  const root = document.body.dataset.root, list = document.getElementById("jobs"), workout = list.dataset.workout;
  const sending = [];
  let waiting = "waiting" in list.dataset, shown = "", timer;

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const rowOf = (job) => {
    const row = element("section");
    row.append(element("b", { textContent: job.name }));
    if (job.doing) row.append(job.doing, element("progress", { value: job.share }));
    else if (job.error) row.append(element("span", { textContent: job.error, className: "danger" }));
    else row.append(element("a", { textContent: job.result, href: `${root}workouts/${job.workout}` }));
    return row;
  };

  const refresh = async () => {
    const stopped = [{ name: "posecls", error: "The app has stopped. Start it again with: posecls app" }];
    let jobs = await fetch(`${root}jobs`).then((answer) => answer.json()).catch(() => stopped);
    if (workout && jobs !== stopped) {
      jobs = jobs.filter((job) => job.workout === Number(workout) && job.doing);
      if (waiting && !jobs.length && !sending.length) return location.reload();
    }
    jobs = [...jobs, ...sending];
    if (shown !== JSON.stringify(jobs)) list.replaceChildren(...jobs.map(rowOf).reverse());
    shown = JSON.stringify(jobs);
    clearTimeout(timer);
    if (jobs.some((job) => job.doing)) timer = setTimeout(refresh, POLL_MILLISECONDS);
  };

  // By XMLHttpRequest, since fetch does not tell an upload's progress.
  const send = (file, job) => new Promise((resolve) => {
    const request = new XMLHttpRequest(), athlete = document.getElementById("athlete")?.value ?? "";
    request.open("PUT", `${root}upload?${new URLSearchParams({ name: file.name, athlete, workout: workout ?? "" })}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => { job.share = event.loaded / event.total || 0; };
    request.onloadend = () => {
      if (request.status === 200) sending.splice(sending.indexOf(job), 1);
      else Object.assign(job, { doing: "", error: request.response?.error ?? "It could not be sent. Is it above the limit?" });
      waiting = true;
      resolve();
    };
    request.send(file);
  });

  const input = document.querySelector(".drop input");
  input?.addEventListener("change", async () => {
    const queue = [...input.files].map((file) => [file, { name: file.name, doing: "Sending", share: 0 }]);
    input.value = "";
    sending.push(...queue.map(([, job]) => job));
    refresh();
    for (const [file, job] of queue) await send(file, job);
    refresh();
  });
  for (const event of ["dragenter", "dragleave", "drop"]) {
    input?.addEventListener(event, () => input.parentElement.classList.toggle("over", event === "dragenter"));
  }
  refresh();
}
