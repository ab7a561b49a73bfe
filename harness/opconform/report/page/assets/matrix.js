// Operators × backends, opening to dtype and direction, and then to checks.

/** A table with a column for each backend; the accuracy view shares it. A heading sorts by its column. */
function backendTable(name, title, columns, rows) {
  const sorted = currentState().get("sort") ?? "";
  const heading = (text, sort) =>
    element("th", { scope: "col", ...(sort && sort === sorted && { "aria-sort": "descending" }) },
      element("button", { type: "button", "data-key": `sort ${sort}`, onclick: () => go({ sort }) }, text));
  const head = element("tr", {}, heading(title, ""), columns.map((backend) => heading(backend, backend)));
  const table = element(`table.grid.${name}`, { style: `--columns:${columns.length}` },
    element("thead", {}, head), element("tbody", {}, rows));
  return element("div.scroller", {}, table);
}

const wideRow = (selector, columns, content) =>
  content && element(`tr${selector}`, {}, element("th", { colspan: columns.length + 1 }, content));

const shownBackends = (state) => (state.get("backend") ? [state.get("backend")] : backends);

/** Rows for each operator, a page at a time: under its family, or by `weight` in the backend that sorts. */
function familyRows(key, selected, columns, rowsOf, weight) {
  const sort = currentState().get("sort");
  const families = sortedGroups(selected, (check) => check.family);
  families.sort(([a], [b]) => (a === "graphs") - (b === "graphs"));
  const operators = families.flatMap(([family, members]) =>
    sortedGroups(members, (check) => check.op).map(([op, own], at) => ({ op, own, heading: !at && family })));
  if (columns.includes(sort)) {
    for (const row of operators) Object.assign(row, { heading: false, weight: weight(row.own.filter((check) => check.backend === sort)) });
    operators.sort((a, b) => b.weight - a.weight);
  }
  const [page, more] = paged(key, operators);
  return [
    page.map(({ op, own, heading }) => [wideRow(".family", columns, heading), rowsOf(op, own)]),
    wideRow("", columns, more),
  ];
}

function matrixView(selected, state) {
  const columns = shownBackends(state);
  // A match brings its peers along, to show what the other backends made of the same check.
  const shown = selected.length === checks.length ? checks : distinct(selected.map((check) => check.peers)).flat();

  const settingRows = (op, members) =>
    [...groupBy(inSettingOrder(members), (check) => `${check.dtype} ${check.direction}`)].map(([label, own]) =>
      branch("setting", `${op} ${label}`, label, own, columns, () => caseRows(`${op} ${label}`, own, columns)));
  const operatorRows = (op, members) =>
    branch("operator", op, op.replaceAll("+", "+\u200b"), members, columns, () => settingRows(op, members));

  const failures = (own) => own.filter((check) => check.failed).length;
  return backendTable("matrix", "Operator", columns, familyRows("operators", shown, columns, operatorRows, failures));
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
  const cases = distinct(members.map((check) => check.peers)).sort((a, b) => worstOf(a) - worstOf(b));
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
