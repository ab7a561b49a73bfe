// Draws the view that the address names, and handles the keyboard.

const VIEWS = new Map([
  ["operators", { title: "Operators", draw: matrixView }],
  ["groups", { title: "Causes", draw: groupsView }],
  ["checks", { title: "Checks", draw: listView }],
  ["accuracy", { title: "Accuracy", draw: accuracyView }],
]);

const viewName = (state) => (VIEWS.has(state.get("view")) ? state.get("view") : index.firstView);

function render() {
  // Opening a check leaves the view beneath as it is, so that focus can return to it.
  const beneath = hrefWith({ check: "" });
  if (beneath !== drawnFor) drawView();
  drawnFor = beneath;
  showDetail(currentState().get("check"));
}

const currentTab = () => byId("tabs").querySelector("[aria-current=true]");

function drawTabs() {
  const current = viewName(currentState());
  const addressed = (view) => (view === current ? currentState().get("view") : view);
  const tab = ([view, { title }]) =>
    element("a", { href: hrefWith({ view: addressed(view), check: "" }), "aria-current": view === current, "data-key": `tab ${view}` }, title);
  byId("tabs").replaceChildren(...[...VIEWS].map(tab));
}

const missingCount = checks.filter((check) => check.status === "missing").length;

function countInWords(selected, state) {
  const all = counted(checks.length, "check") + (missingCount ? ` (with the ${number(missingCount)} missing)` : "");
  if (selected.length === checks.length) return all;
  const hasPeers = viewName(state) === "operators" && !state.get("backend") && withPeers(selected).length > selected.length;
  return `${number(selected.length)} of ${all}${hasPeers ? ", beside the other backends' results for them" : ""}`;
}

function drawView() {
  const state = currentState();
  const selected = selectedChecks(state);
  const focused = document.activeElement;
  const across = byId("view").querySelector(".scroller")?.scrollLeft ?? 0;

  drawTabs();
  showFilters(state);
  byId("shown").textContent = countInWords(selected, state);
  byId("view").replaceChildren(
    selected.length ? VIEWS.get(viewName(state)).draw(selected, state) : element("p.empty", {}, "No check matches."));

  if (across) byId("view").querySelector(".scroller")?.scrollTo(across, 0);
  const again = [...document.querySelectorAll("[data-key]")].find((node) => node.dataset.key === focused.dataset.key);
  if (!focused.isConnected) (again ?? currentTab()).focus({ preventScroll: true });
}

/** Links within the page. One to a check keeps the view; one from the summary scrolls down to its view. */
function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.hasAttribute("data-check")) {
    openDetail(new URLSearchParams(link.hash.slice(1)).get("check"));
    return;
  }
  const fromTabs = byId("tabs").contains(link);
  history.replaceState({ left: link.hash }, "");
  visit(link.hash);
  render();
  if (!fromTabs) revealView();
}

/** Back puts the focus on the link by which the view was left. */
function onHistory() {
  const before = drawnFor;
  render();
  if (drawnFor === before || dialog.open) return;
  [...document.querySelectorAll("a[href^='#']")].find((link) => link.hash === history.state?.left)?.focus({ preventScroll: true });
}

/** The browser would leave a link half hidden behind the column of labels. */
function revealFocus({ target }) {
  if (target.matches("td :focus-visible")) target.closest("td").scrollIntoView({ block: "nearest", inline: "nearest" });
}

function revealView() {
  currentTab().focus({ preventScroll: true });
  byId("explorer").scrollIntoView();
}

const ROW_CONTROLS = "a, button";

/** Up and down move between rows, keeping the column. */
function moveFocus(event) {
  const step = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  const column = event.target.closest("td, th")?.cellIndex;
  for (let row = step && event.target.closest("tr, li")?.[step]; row; row = row[step]) {
    const next = row.cells?.[column]?.querySelector(ROW_CONTROLS) ?? row.querySelector(ROW_CONTROLS);
    if (next) {
      event.preventDefault();
      return next.focus();
    }
  }
}

function onKey(event) {
  if (dialog.open || event.ctrlKey || event.metaKey || event.altKey) return;
  const search = byId("filters").elements.q;
  if (event.target === search) {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    byId("view").querySelector(`:is(tbody, ul) :is(${ROW_CONTROLS})`)?.focus();
  } else if (event.key === "/") {
    event.preventDefault();
    search.focus();
  } else {
    moveFocus(event);
  }
}

function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
  withStorage((storage) => storage.setItem("opconform-theme", style.colorScheme));
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // A CI's sandboxed frame has none, and the theme then lasts until a reload.
  }
}

withStorage((storage) => (document.documentElement.style.colorScheme = storage.getItem("opconform-theme") ?? ""));

const present = new Set(index.verdict.values.map(([outcome]) => outcome));
for (const [outcome, title] of Object.entries(index.outcomes)) {
  if (present.has(outcome)) byId("legend").append(element("span", { title }, mark(outcome)));
}
buildFilters();
byId("theme").addEventListener("click", switchTheme);
document.addEventListener("click", followLink);
document.addEventListener("focusin", revealFocus);
document.addEventListener("keydown", onKey);
addEventListener("popstate", onHistory); // it comes before the browser puts the scroll position back
byId("theme").hidden = byId("explorer").hidden = false;
render();
if (currentState().size) byId("explorer").scrollIntoView();
