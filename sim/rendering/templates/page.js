// One view is shown at a time: the one that holds what the address names. Without scripts, all are.
function showView(moves) {
  const target = document.getElementById(location.hash.slice(1));
  const views = [...document.querySelectorAll(".view")];
  const awaited = location.hash.length > 1 && document.querySelector("[data-awaits-report]");
  const shown = target?.closest(".view") ?? (awaited || views[0]);
  for (const view of views) view.hidden = view !== shown;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.hash === `#${shown?.dataset.menu ?? shown?.id}` ? "page" : null;
  }
  if (moves && history.state?.scrolls) return returnTo(history.state);
  if (!moves || !target) return;
  if (target !== shown) target.querySelector(":scope > .closed")?.setAttribute("open", "");
  target.closest("details")?.setAttribute("open", "");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  if (target === shown) scrollTo(0, 0);
  else target.scrollIntoView();
}

// Where the reader stands is kept with the page's entry in the history, for Back.
function keepPlace() {
  history.replaceState({ y: scrollY, scrolls: [...document.querySelectorAll(".scroll")].map((box) => box.scrollTop) }, "");
}

function returnTo({ y, scrolls }) {
  document.querySelectorAll(".scroll").forEach((box, n) => (box.scrollTop = scrolls[n]));
  scrollTo(0, y);
}

// A spreadsheet would run text that begins with such a sign as a formula.
function csvOf(table) {
  const quoted = (cell) => {
    const text = cell.textContent.replace(/[\u200e\u2066-\u2069]/g, "").trim().replace(/^–$/, "");
    const isFormula = /^[=+\-@]/.test(text) && !/^[-+][\d,.]+%?$/.test(text);
    return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
  };
  const rows = [table.tHead.rows[0], ...table.tBodies[0].rows].filter((row) => !row.hidden);
  return `\ufeff${rows.map((row) => [...row.cells].map(quoted).join(",")).join("\r\n")}\r\n`;
}

// A cell counts as a number if it begins with one. An empty one is null.
function valueOf(cell) {
  const text = cell.textContent.trim();
  if (text === "–" || text === "") return null;
  const isWords = cell.classList.contains("text") && !/^[-+]?[\d,.]+$/.test(text);
  const number = isWords ? NaN : parseFloat(text.replaceAll(",", ""));
  return Number.isNaN(number) ? text : number;
}

function inOrder(a, b) {
  return typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b));
}

function made(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// Empty cells go last either way.
function makeSortable(table) {
  const body = table.tBodies[0];
  const headers = [...table.tHead.rows[0].cells];
  headers.forEach((header, column) => {
    header.replaceChildren(made("button", { type: "button", textContent: header.textContent }));
    header.addEventListener("click", () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      headers.forEach((other) => (other.ariaSort = null));
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      const rows = [...body.rows].map((row) => [valueOf(row.cells[column]), row]);
      rows.sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : sign * inOrder(a, b)));
      body.append(...rows.map(([, row]) => row));
    });
  });
}

function hasWords(text, typed) {
  return typed.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));
}

// In a column of numbers, 3 means just that number, and >3, <3, >=3 and <=3 mean what they say.
function passes(cell, typed) {
  const [, sign, number] = typed.trim().match(/^([<>]?=?)\s*([-+]?\d*\.?\d+)$/) ?? [];
  if (number === undefined || cell.classList.contains("text")) return hasWords(cell.textContent, typed);
  const value = valueOf(cell);
  if (typeof value !== "number") return false;
  return value === +number ? !["<", ">"].includes(sign) : sign.startsWith(value < +number ? "<" : ">");
}

function addFilters(table, byColumn) {
  const search = (label, more) => made("input", { type: "search", ariaLabel: label, autocomplete: "off", ...more });
  const whole = search("Filter rows", { placeholder: "Filter rows", className: "filter" });
  const count = made("p", { className: "small about", role: "status" });
  const headers = byColumn ? [...table.tHead.rows[0].cells] : [];
  const columns = headers.map((header) => search(`Filter by ${header.textContent}`, { size: 1 }));
  const line = byColumn && table.tHead.insertRow();
  columns.forEach((input) => line.insertCell().append(input));
  const rows = [...table.tBodies[0].rows];
  const filter = () => {
    for (const row of rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(" ") + (row.dataset.words ?? "");
      row.hidden = !(hasWords(text, whole.value) && columns.every((input, x) => passes(row.cells[x], input.value)));
    }
    const left = rows.filter((row) => !row.hidden).length;
    const help = byColumn ? "Click a heading to sort. Type under one to filter, as in weak or >3." : "";
    const some = left ? `Showing ${left} of the ${rows.length} rows.` : "No row matches. Clear a filter to see more.";
    count.textContent = left === rows.length ? help : some;
  };
  table.parentElement.before(whole, count);
  for (const input of [whole, ...columns]) input.addEventListener("input", filter);
  addEventListener("pageshow", filter);
  filter();
}

function enliven(root) {
  for (const table of root.querySelectorAll(".scroll > table:has(thead)")) {
    const rows = table.tBodies[0].rows.length;
    const headings = [...table.tHead.rows[0].cells].map((header) => header.textContent);
    table.classList.toggle("stacks", headings.length > 3 || Boolean(table.querySelector(".long, code")));
    for (const cell of table.tBodies[0].querySelectorAll("td")) {
      cell.dataset.heading = headings[cell.cellIndex];
      cell.classList.toggle("empty", valueOf(cell) === null);
    }
    if (rows > 2) makeSortable(table);
    if (table.closest("#all_cards") || rows > 12) addFilters(table, Boolean(table.closest("#all_cards")));
  }
}

enliven(document);
history.scrollRestoration = "manual";
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (link?.matches("[data-table]")) {
    link.href = `data:text/csv;charset=utf-8,${encodeURIComponent(csvOf(link.closest("section").querySelector("table")))}`;
  } else if (link && link.hash !== location.hash) {
    keepPlace();
  }
});
addEventListener("hashchange", () => showView(true));
addEventListener("load", () => showView(true));
showView(false);
