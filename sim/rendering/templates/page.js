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
  if (!moves || !target) return;
  target.querySelector(":scope > .closed")?.setAttribute("open", "");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  if (target === shown) scrollTo(0, 0);
  else target.scrollIntoView();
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
      const text = [...row.cells].map((cell) => cell.textContent).join(" ");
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
    if (rows > 2) makeSortable(table);
    if (table.closest("#all_cards") || rows > 12) addFilters(table, Boolean(table.closest("#all_cards")));
  }
}

enliven(document);
addEventListener("hashchange", () => showView(true));
addEventListener("load", () => showView(true));
showView(false);
