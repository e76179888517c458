// A line chart with axes, which tells the value under the pointer, zooms by dragging, and reports the point clicked.
/* global uPlot */
/* exported drawChart */
const drawChart = (holder, { times, values, unit, marked = [], dates = false, describe, pick, group }) => {
  const CLICK_PIXELS = 4, DAY_SECONDS = 86400;
  const colour = (name) => getComputedStyle(holder).getPropertyValue(name);
  const size = () => ({ width: holder.clientWidth, height: 170 });
  const axis = { stroke: colour("--soft"), grid: { stroke: colour("--line"), width: 1 }, ticks: { show: false } };
  const day = (time) => new Date(1000 * time).toLocaleDateString([], { day: "numeric", month: "short", year: "numeric" });
  const withUnit = (value) => `${value.toLocaleString()}${unit === "°" ? "" : " "}${unit}`;
  const marks = new Set(marked), readout = holder.parentElement.querySelector("output");
  const tell = ({ cursor: { idx } }) => {
    const known = values[idx] !== null && values[idx] !== undefined;
    if (idx !== null) readout.textContent = `${dates ? day(times[idx]) : `${times[idx].toFixed(1)} s`}: ${known ? withUnit(values[idx]) : "none"}${marks.has(idx) ? describe : ""}`;
  };
  const padded = (_, first, last) => {
    const margin = dates ? Math.max((last - first) / 40, DAY_SECONDS) : 0;
    return [first - margin, last + margin];
  };

  const chart = new uPlot({
    ...size(),
    legend: { show: false },
    cursor: { y: false, sync: group && { key: group } },
    scales: { x: { time: dates, range: (_, first, last) => (first <= times[0] && last >= times.at(-1) ? padded(_, times[0], times.at(-1)) : [first, last]) } },
    axes: [
      { ...axis, size: 30, space: dates ? 95 : 70, ...(dates && { incrs: [1, 2, 7, 14, 30, 60, 90, 180, 365, 730, 1825].map((days) => days * DAY_SECONDS) }),
        values: (_, ticks) => ticks.map((tick) => (dates ? day(tick) : `${tick} s`)) },
      { ...axis, size: 52, label: { "°": "degrees", s: "seconds" }[unit] ?? unit, labelSize: 16, labelFont: "12px system-ui", ...(unit === "reps" && { incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000] }) },
    ],
    series: [
      {},
      { stroke: colour("--accent"), width: 2, points: { show: dates && times.length < 150, size: 6, fill: colour("--accent") } },
      { paths: () => null, points: { show: true, size: 11, width: 2, stroke: colour("--card"), fill: colour("--record") } },
    ],
    hooks: { setCursor: [tell] },
  }, [times, values, values.map((value, place) => (marks.has(place) ? value : null))], holder);

  let pressedAt;
  chart.over.addEventListener("pointerdown", (event) => { pressedAt = event.clientX; });
  chart.over.addEventListener("pointerup", (event) => {
    if (Math.abs(event.clientX - pressedAt) > CLICK_PIXELS) return;
    chart.setCursor({ left: event.clientX - chart.over.getBoundingClientRect().left, top: 0 });
    pick(chart.cursor.idx);
  });
  new ResizeObserver(() => chart.setSize(size())).observe(holder);
  return chart;
};
