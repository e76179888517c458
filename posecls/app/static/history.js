// The log's charts, whose points lead to their workouts.
/* global drawChart */
JSON.parse(document.getElementById("charts").textContent).forEach((chart, place) => {
  const pick = (row) => location.assign(`${document.body.dataset.root}workouts/${chart.workouts[row]}`);
  drawChart(document.querySelectorAll(".plot")[place], { ...chart, marked: chart.records, describe: ", a record", dates: true, pick });
});
