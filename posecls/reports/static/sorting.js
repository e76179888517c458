// A click on a column's head sorts the table by it, and another click the other way.
for (const head of document.querySelectorAll("thead th")) {
  head.querySelector("button").addEventListener("click", () => {
    const way = head.ariaSort === "ascending" ? -1 : 1, body = document.querySelector("tbody");
    const key = (row) => row.cells[head.cellIndex].dataset.number ?? row.cells[head.cellIndex].textContent;
    const compare = (a, b) => ("number" in head.dataset ? a - b : a.localeCompare(b, [], { numeric: true }));
    body.append(...[...body.rows].sort((a, b) => way * compare(key(a), key(b))));
    for (const other of head.parentElement.cells) other.ariaSort = null;
    head.ariaSort = way > 0 ? "ascending" : "descending";
  });
}
