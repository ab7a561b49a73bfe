// Operators × backends, opening to dtype and direction, and then to checks.

/** A table with a column for each backend; the accuracy view shares it. */
function backendTable(name, title, columns, rows) {
  const head = element("tr", {}, [title, ...columns].map((text) => element("th", { scope: "col" }, text)));
  const table = element(`table.grid.${name}`, { style: `--columns:${columns.length}` },
    element("thead", {}, head), element("tbody", {}, rows));
  return element("div.scroller", {}, table);
}

const wideRow = (selector, columns, content) =>
  content && element(`tr${selector}`, {}, element("th", { colspan: columns.length + 1 }, content));

const shownBackends = (state) => (state.get("backend") ? [state.get("backend")] : backends);

/** Rows for each operator under a heading for its family, a page at a time. */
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

function matrixView(selected, state) {
  const columns = shownBackends(state);
  const open = state.getAll("open");
  // A match brings its peers along, to show what the other backends made of the same check.
  const shown = distinct(selected.map((check) => check.peers)).flat();

  const branch = (selector, key, label, members, children) => {
    const isOpen = open.includes(key);
    const onclick = () => go({ open: isOpen ? open.filter((other) => other !== key) : [...open, key] }, { replace: true });
    const byBackend = groupBy(members, (check) => check.backend);
    const row = element(`tr.branch${selector}`, { onclick },
      element("th", { scope: "row" }, element("button", { type: "button", "aria-expanded": isOpen, "data-key": key }, label)),
      columns.map((backend) => tallyCell(byBackend.get(backend) ?? [], selector === ".setting")));
    return [row, isOpen && children()];
  };

  const operatorRows = (op, members) =>
    branch(".operator", op, op.replaceAll("+", "+\u200b"), members, () =>
      [...groupBy(inSettingOrder(members), (check) => `${check.dtype} ${check.direction}`)].map(([label, own]) =>
        branch(".setting", `${op} ${label}`, label, own, () => caseRows(`${op} ${label}`, own, columns))));

  return backendTable("matrix", "Operator", columns, familyRows("operators", shown, columns, operatorRows));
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
  const title = parts.map(([outcome, count]) => `${number(count)} ${outcome}`).join(", ");
  return element(`td.tally.${worst}`, { title, "aria-label": title },
    element("div.marks", {}, parts.map(([outcome, count]) => mark(outcome, number(count))), withVia && viaTags(members)),
    element("div.bar", {}, parts.map(([outcome, count]) => element("i", { "data-part": outcome, style: `flex:${count}` }))));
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
  return [rows, wideRow("", columns, more)];
}
