// Operators × backends, opening to dtype and direction, and then to checks.

const MOST_COLUMNS = 5; // that fit a window too wide for views.css to make every table scroll

/** A table with a column for each backend; the accuracy view shares it. A heading sorts by its column. */
function backendTable(name, title, columns, rows, addressOfSort = (sort) => ({ sort })) {
  const sorted = currentState().get("sort") ?? "";
  const heading = (text, sort) =>
    element("th", { scope: "col", ...(sort && sort === sorted && { "aria-sort": "descending" }) },
      element("button", { type: "button", "data-key": `sort ${sort}`, onclick: () => go(addressOfSort(sort)) }, text));
  const head = element("tr", {}, heading(title, ""), columns.map((backend) => heading(backend, backend)));
  const table = element(`table.grid.${name}`, { style: `--columns:${columns.length}` },
    element("thead", {}, head), element("tbody", {}, rows));
  return element(columns.length > MOST_COLUMNS ? "div.scroller.wide" : "div.scroller", {}, table);
}

const wideRow = (selector, columns, content) =>
  content && element(`tr${selector}`, {}, element("th", { colspan: columns.length + 1 }, content));

const shownBackends = (state) => (state.get("backend") ? [state.get("backend")] : backends);

/** Rows for each operator under its family, a page at a time. */
function familyRows(key, selected, columns, rowsOf) {
  const families = sortedGroups(selected, (check) => check.family);
  families.sort(([a], [b]) => (a === "graphs") - (b === "graphs"));
  const operators = families.flatMap(([family, members]) =>
    sortedGroups(members, (check) => check.op).map(([op, own], at) => ({ op, own, heading: !at && family })));
  const [page, more] = paged(key, operators);
  return [
    page.map(({ op, own, heading }) => [wideRow(".family", columns, heading), rowsOf(op, own)]),
    wideRow("", columns, more),
  ];
}

/** Rows for each group of checks, the heaviest first, a page at a time. */
function rankedRows(key, groups, columns, rowsOf, weight) {
  const ranked = groups.map((own) => ({ own, weight: weight(own) })).sort((a, b) => b.weight - a.weight);
  const [page, more] = paged(key, ranked);
  return [page.map(({ own }) => rowsOf(own[0].op, own)), wideRow("", columns, more)];
}

/** A match brings its peers along, to show what the other backends made of the same check. */
const withPeers = (selected) => (selected.length === checks.length ? checks : distinct(selected.map((check) => check.peers)).flat());

function matrixView(selected, state) {
  const columns = shownBackends(state);
  const shown = state.get("backend") ? selected : withPeers(selected);

  const settingRows = (op, members) =>
    [...groupBy(inSettingOrder(members), (check) => `${check.dtype} ${check.direction}`)].map(([label, own]) =>
      branch("setting", `${op} ${label}`, label, own, columns, () => caseRows(`${op} ${label}`, own, columns)));
  const operatorRows = (op, members) =>
    branch("operator", op, op.replaceAll("+", "+\u200b"), members, columns, () => settingRows(op, members));

  const sort = state.get("sort");
  const failures = (own) => own.filter((check) => check.backend === sort && check.failed).length;
  const operators = () => sortedGroups(shown, (check) => check.op).map(([, own]) => own);
  return backendTable("matrix", "Operator", columns, columns.includes(sort)
    ? rankedRows("operators", operators(), columns, operatorRows, failures)
    : familyRows("operators", shown, columns, operatorRows));
}

/** A row that opens. It adds and removes its own children, which is far quicker than drawing the table again. */
function branch(level, key, label, members, columns, children) {
  const opened = () => currentState().getAll("open");
  const startsOpen = opened().includes(key);
  const button = element("button", { type: "button", "aria-expanded": startsOpen }, label);
  const byBackend = groupBy(members, (check) => check.backend);
  const row = element(`tr.branch.${level}`, { onclick: toggle },
    element("th", { scope: "row" }, button),
    columns.map((backend) => tallyCell(byBackend.get(backend) ?? [], level === "setting")));

  function toggle() {
    const opening = !opened().includes(key);
    noteInAddress({ open: opening ? [...opened(), key] : opened().filter((other) => other !== key) });
    button.setAttribute("aria-expanded", opening);
    const deeper = level === "operator" ? ".setting, .case" : ".case";
    while (row.nextElementSibling?.matches(deeper)) row.nextElementSibling.remove();
    if (opening) row.after(...children().flat(Infinity).filter(Boolean));
  }

  return [row, startsOpen && children()];
}

const inSettingOrder = (members) =>
  sortedGroups(members, (check) => `${check.dtype} ${check.direction === "forward" ? 0 : 1}`).flatMap(([, own]) => own);

function tallyCell(members, withVia) {
  const byOutcome = groupBy(members, (check) => check.outcome);
  const worst = WORST_FIRST.find((outcome) => byOutcome.has(outcome));
  if (!worst) return element("td");
  const parts = Object.keys(index.outcomes)
    .filter((outcome) => byOutcome.has(outcome))
    .map((outcome) => [outcome, byOutcome.get(outcome).length]);
  const passed = members.filter((check) => check.status === "pass").length;
  const title = parts.map(([outcome, count]) => `${number(count)} ${outcome}`).join(", ");
  return element(`td.tally.${worst}`, { title, "aria-label": title, style: `--passed:${(100 * passed) / members.length}%` },
    parts.map(([outcome, count]) => mark(outcome, number(count))), withVia && viaTags(members));
}

const viaTags = (members) =>
  distinct(members.filter((check) => check.ran && check.via !== "native").map((check) => check.via))
    .map((via) => element("span.via", {}, via));

const severity = (check) => WORST_FIRST.indexOf(check.outcome);

function caseRows(key, members, columns) {
  const worstOf = (peers) => Math.min(...peers.map(severity));
  const cases = [...groupBy(members, (check) => check.peers).values()].sort((a, b) => worstOf(a) - worstOf(b));
  const [page, more] = paged(key, cases);
  const cell = (check) =>
    check
      ? element(`td.${check.outcome}`, { title: why(check) }, checkLink("", check, mark(check.outcome), viaTags([check])))
      : element("td");
  const rows = page.map((peers) =>
    element("tr.case", {},
      element("th", { scope: "row" }, peers[0].caseName),
      columns.map((backend) => cell(peers.find((peer) => peer.backend === backend)))));
  return [rows, wideRow(".case", columns, more)];
}
