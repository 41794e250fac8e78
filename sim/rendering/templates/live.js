// The server draws every part. This fetches those that have changed, and sends what the buttons say.
const LOOK_MS = 200;
const SLOW_MS = 1500;
const TRIES = 10; // So many failures in a row mean that the server has stopped.
const STOPPED = "Brawlsim has stopped, so this page is old. Run brawlsim serve again, and open its new address.";
const byId = (id) => document.getElementById(id);
let refreshing = Promise.resolve();
let answeredTables = null; // While the server works on a press, the tables that it was made on.
let wantedTurn = null; // The slider may move on while the server is answering.

function say(text, isCalm) {
  byId("message").hidden = !text;
  byId("message").className = isCalm ? "calm" : "";
  byId("message").firstChild.textContent = text;
}

// What the reader had opened, typed or focused stays so when a part is drawn again.
function redraw(part, html) {
  const keyOf = (element) => `${element.closest("[id]").id} ${element.ariaLabel ?? element.textContent.trim().slice(0, 30)}`;
  const controls = () => [...part.querySelectorAll("a, button, summary, input, [tabindex]")];
  const opened = new Set([...part.querySelectorAll("details[open] > summary")].map(keyOf));
  const typed = new Map([...part.querySelectorAll("input[type=search]")].map((input) => [keyOf(input), input.value]));
  const focused = part.contains(document.activeElement) && keyOf(document.activeElement);
  const wasOnUndo = document.activeElement.id === "undo";
  const sorted = [...part.querySelectorAll("th")].flatMap((header, place) => (header.ariaSort ? [[place, header.ariaSort]] : []));
  const isTable = ["play", "watch"].includes(part.dataset.part);
  part.innerHTML = html;
  if (!isTable) enliven(part);
  for (const element of isTable ? [] : controls()) {
    if (element.matches("summary") && opened.has(keyOf(element))) element.parentElement.open = true;
    if (element.matches("input") && (element.value = typed.get(keyOf(element)) ?? "")) element.dispatchEvent(new Event("input"));
  }
  if (wantedTurn !== null && byId("turn")) byId("turn").value = wantedTurn;
  showView(false);
  for (const [place, order] of sorted) {
    const header = part.querySelectorAll("th")[place];
    for (let clicks = order === "ascending" ? 1 : 2; header && clicks > 0; clicks--) header.click();
  }
  // After a move the first of the next moves is ready. Undo keeps the focus, or a second Enter would make a move.
  const keepsFocus = part.dataset.part !== "play" || wasOnUndo;
  const same = keepsFocus && controls().find((element) => keyOf(element) === focused && !element.disabled);
  const otherwise = part.querySelector(wasOnUndo ? "h2" : "[data-first]") ?? byId("edited");
  if (focused) (same || otherwise).focus({ preventScroll: !isTable });
  if (part.dataset.part === "editor") listEditable();
  if (isTable) showNews();
  if (part.dataset.part === "play") readyTable();
}

// What has happened since the last move is shown from its beginning.
function showNews() {
  for (const story of document.querySelectorAll(".story")) {
    story.scrollTop = story.querySelector(".fresh")?.offsetTop ?? story.scrollHeight;
  }
}

async function fetched(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

async function fetchChanged() {
  const versions = await (await fetched("versions")).json();
  for (const part of document.querySelectorAll("[data-part]")) {
    const version = String(versions[part.dataset.part]);
    if (version === part.dataset.version) continue;
    redraw(part, await (await fetched(`parts/${part.dataset.part}`)).text());
    part.dataset.version = version;
  }
}

let failures = 0;

function refresh() {
  const succeeded = () => {
    if (byId("message").firstChild.textContent === STOPPED) say("");
    failures = 0;
  };
  const failed = () => ++failures === TRIES && say(STOPPED);
  return (refreshing = refreshing.then(fetchChanged).then(succeeded, failed));
}

async function keepLooking() {
  await refresh();
  setTimeout(keepLooking, failures < TRIES ? LOOK_MS : SLOW_MS);
}

// The cards that have been clicked so far, towards a move of several.
let picked = [];

function movesAfter(keys) {
  return [...byId("part-play").querySelectorAll("[data-cards]")].filter((move) =>
    keys.every((key, n) => JSON.parse(move.dataset.cards)[n] === key),
  );
}

function showPicked() {
  const moves = movesAfter(picked);
  const next = new Set(moves.map((move) => JSON.parse(move.dataset.cards)[picked.length]));
  for (const move of movesAfter([])) move.hidden = !moves.includes(move);
  for (const piece of byId("part-play").querySelectorAll("[data-key]")) {
    piece.classList.toggle("playable", next.has(piece.dataset.key));
    piece.classList.toggle("picked", picked.includes(piece.dataset.key));
  }
}

// A card that leaves one move makes it. Otherwise only its moves stay listed, until it is clicked again.
function pick(piece) {
  picked = piece.matches(".playable") ? [...picked, piece.dataset.key] : [];
  const [only, ...others] = movesAfter(picked);
  const isWhole = picked.length && !others.length && JSON.parse(only.dataset.cards).length === picked.length;
  if (isWhole) act("move", JSON.parse(only.dataset.body));
  else showPicked();
}

function readyTable() {
  picked = [];
  showPicked();
  if (document.querySelector("[data-review]")) fetch("do/review", { method: "POST", body: "{}" }).catch(() => {});
}

function followLink() {
  if (!location.hash.startsWith("#replay=")) return;
  const game = JSON.parse(decodeURIComponent(location.hash.slice("#replay=".length)));
  location.replace("#watch");
  act("watch", game);
}

// A second press on the same table is dropped. One on the next table counts, however soon that is drawn.
async function act(action, body, then) {
  const isAtTable = !["variants", "remove"].includes(action);
  const tables = ["part-play", "part-watch"].map((id) => byId(id).dataset.version).join();
  if (isAtTable && tables === answeredTables) return false;
  if (isAtTable) answeredTables = tables;
  const slow = setTimeout(() => say("Working… The first time, a game or a bot may take a minute to get ready.", true), SLOW_MS);
  try {
    const response = await fetch(`do/${action}`, { method: "POST", body: JSON.stringify(body) });
    const faults = response.ok ? (await response.json()).faults : [await response.text()];
    clearTimeout(slow);
    say(faults.join("\n"));
    await refresh();
    if (then && !faults.length) location.hash = then;
    return !faults.length;
  } catch {
    say("That may not have reached Brawlsim. See whether it was done, and try again.");
    return false;
  } finally {
    clearTimeout(slow);
    if (isAtTable && tables === answeredTables) answeredTables = null;
  }
}

// The edits that have been typed, over any number of cards, by their keys.
const pending = new Map();
let editable = [];

function listEditable() {
  editable = JSON.parse(byId("part-editor").firstElementChild.dataset.choices);
  const chosen = byId("edited").selectedOptions[0]?.value;
  const groups = new Map();
  for (const { id, name, group } of editable) {
    if (!groups.has(group)) groups.set(group, made("optgroup", { label: group }));
    groups.get(group).append(new Option(name, id, false, id === chosen));
  }
  byId("edited").replaceChildren(...groups.values());
  showFields();
}

function fieldFor({ key, label, value, options, is_long: isLong }) {
  const input = made(options?.length ? "select" : isLong ? "textarea" : "input", { name: key, spellcheck: false });
  for (const option of options ?? []) input.append(new Option(option));
  input.value = pending.get(key) ?? value;
  const field = made("label", { textContent: label, className: isLong ? "wide" : options ? "setting" : "" });
  const mark = () => {
    if (input.value === value) pending.delete(key);
    else pending.set(key, input.value);
    field.classList.toggle("changed", pending.has(key));
    byId("pending").textContent = pending.size ? `To try: ${[...pending].map((pair) => pair.join(" = ")).join("; ")}` : "";
  };
  input.addEventListener("input", mark);
  input.addEventListener("restore", () => {
    input.value = pending.get(key) ?? value;
    mark();
  });
  mark();
  field.append(input);
  return field;
}

function showFields() {
  byId("fields").replaceChildren(...editable.find(({ id }) => id === byId("edited").value).fields.map(fieldFor));
}

function startAfresh() {
  pending.clear();
  showFields();
}

// What was typed while the server was answering stays.
async function tryEdits(sent) {
  if (!(await act("variants", { changes: Object.fromEntries(sent) }))) return;
  for (const [key, value] of sent) if (pending.get(key) === value) pending.delete(key);
  for (const input of byId("fields").querySelectorAll("[name]")) input.dispatchEvent(new Event("restore"));
}

byId("edited").addEventListener("change", showFields);
byId("editor").addEventListener("reset", (event) => {
  event.preventDefault();
  startAfresh();
});
byId("message").lastChild.addEventListener("click", () => say(""));

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = new FormData(event.target);
  if (event.target.id === "editor") return tryEdits(new Map(pending));
  if ("dropsGame" in event.target.dataset && !confirm("Drop the game that you are playing?")) return;
  const setup = { seats: form.getAll("seats"), named: form.getAll("named"), number: form.get("number") };
  act(event.target.dataset.action, { ...setup, variant: form.get("variant") ?? 0 });
});

document.addEventListener("click", ({ target, detail: clicks }) => {
  // The second half of a double click would land on the next table.
  if (clicks > 1 && target.closest("#part-play")) return;
  if (target.closest("#part-play [data-key]")) pick(target.closest("[data-key]"));
  const button = target.closest("button");
  const { post, body, then, copy, edit } = button?.dataset ?? {};
  if (post) act(post, JSON.parse(body), then);
  if (copy) navigator.clipboard.writeText(copy).then(() => (button.textContent = "Copied"));
  if (edit && editable.some(({ id }) => id === edit)) {
    byId("edited").value = edit;
    showFields();
    location.hash = "what-if";
  }
});

document.addEventListener("change", async ({ target }) => {
  if (target.name === "players") {
    for (const seat of target.form.querySelectorAll("[data-seat]")) seat.hidden = seat.disabled = +seat.dataset.seat >= +target.value;
  }
  if (target.name === "seats" && target.value === "human") {
    for (const other of target.form.querySelectorAll("[name=seats]")) if (other !== target && other.value === "human") other.selectedIndex = 1;
  }
  if (target.id !== "turn") return;
  const isUnderWay = wantedTurn !== null;
  wantedTurn = +target.value;
  if (isUnderWay) return;
  for (let sent = null; sent !== wantedTurn; ) await act("turn", { turn: (sent = wantedTurn) });
  wantedTurn = null;
});

addEventListener("hashchange", showNews);
addEventListener("hashchange", followLink);
listEditable();
showNews();
readyTable();
followLink();
keepLooking();
