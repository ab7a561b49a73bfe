// How much of its bound each backend uses, for each operator and dtype.

const isPass = (check) => check.status === "pass";
const isNotable = (check) => check.failed || check.weak;
const largest = (passes, figure) => passes.reduce((most, check) => Math.max(most, figure(check) ?? 0), 0);

/** Each but the first ranks the rows by a figure of their passes. */
const ORDERS = new Map([
  ["", { text: "by family" }],
  ["used", { text: "nearest their bound first", weight: (passes) => largest(passes, (check) => check.used) }],
  ["resolution", { text: "coarsest resolution first", weight: (passes) => largest(passes, (check) => check.coarseness) }],
  ["weak", { text: "most weak passes first", weight: (passes) => passes.filter((check) => check.weak).length }],
]);

function accuracyView(selected, state) {
  const columns = shownBackends(state);
  const measured = selected.filter((check) => isNotable(check) || (isPass(check) && check.used !== null));
  // Integers and data movement would fill the table with rows that say only "exact".
  const rows = sortedGroups(measured, (check) => `${check.op} ${check.dtype}`)
    .map(([, members]) => members)
    .filter((members) => members.some((check) => isNotable(check) || check.used > 0));
  if (!rows.length) {
    return element("p.empty", {}, measured.length ? "Every measured check here is exact." : "No check here measured an error.");
  }

  const dtypeRows = (label, members, op) =>
    sortedGroups(members, (check) => check.dtype).map(([dtype, own], at) => {
      const byBackend = groupBy(own, (check) => check.backend);
      return element(at ? "tr" : "tr.first", {},
        element("th", { scope: "row", "aria-label": `${label} ${dtype}` }, element("b", {}, !at && label), element("span", {}, dtype)),
        columns.map((backend) => usageCell(byBackend.get(backend) ?? [], { op, dtype, backend })));
    });
  const operatorRows = (op, members) => dtypeRows(op.replaceAll("+", "+\u200b"), members, op);

  // A backend's heading ranks by that backend alone.
  const sort = columns.includes(state.get("sort")) && state.get("sort");
  const order = ORDERS.get(state.get("by"))?.weight ? state.get("by") : sort ? "used" : "";
  const weight = (members) => ORDERS.get(order).weight(members.filter((check) => isPass(check) && (!sort || check.backend === sort)));
  const body = order
    ? rankedRows("accuracy", rows, columns, operatorRows, weight)
    : [dtypeRows("All of these", measured, state.get("op")), familyRows("accuracy", rows.flat(), columns, operatorRows)];

  return element("div", {},
    element("p.caption", {},
      "A bar is the largest share of its bound that a passing check has used, and opens that check; the tick is their median. ",
      "Where the bound is one rounding, as is common in 16 bits, even the best answer comes near 100%. ",
      "Below the bar is the coarsest resolution. A row is left out if it has only exact, sharp passes."),
    orderMenu(order),
    backendTable("accuracy", "Share of the bound used", columns, body, (backend) => (backend ? { sort: backend } : { sort: "", by: "" })));
}

function orderMenu(order) {
  const choose = ({ target }) => go(target.value ? { by: target.value } : { by: "", sort: "" });
  return element("label.order", {}, "Order the rows ",
    element("select", { name: "by", "data-key": "by", onchange: choose },
      [...ORDERS].map(([value, { text }]) => element("option", { value, ...(value === order && { selected: "" }) }, text))));
}

function usageCell(members, filters) {
  const passes = members.filter(isPass);
  const gauged = passes.filter((check) => check.used > 0 || check.exact).sort((a, b) => a.used - b.used);
  const coarsest = passes.reduce((most, check) => (check.coarseness > (most?.coarseness ?? 0) ? check : most), null);
  const byOutcome = groupBy(members.filter(isNotable), (check) => check.outcome);
  const count = (outcome) => {
    const words = `${number(byOutcome.get(outcome).length)} ${outcome}`;
    return element("a.among", { href: hrefWith({ view: "checks", status: outcome, ...filters }) }, mark(outcome, words));
  };
  return element("td", {},
    element("div.usage", {},
      gauged.length > 0 && gauge(gauged),
      coarsest && checkLink(".resolution", coarsest, `resolves ${coarsest.resolution || "nothing"}`),
      WORST_FIRST.filter((outcome) => byOutcome.has(outcome)).map(count)));
}

/** Of passes in the order of their share. */
function gauge(passes) {
  const [most, median] = [passes.at(-1), passes[passes.length >> 1]];
  const share = (check) => `${Math.min(check.used, 1) * 100}%`;
  return checkLink(".gauge", most,
    element("span.track", { title: `${counted(passes.length, "passing check")}, median ${usedText(median.used)}` },
      element("i", { style: `width:${share(most)}` }),
      element("u", { style: `left:${share(median)}` })),
    element("b", {}, usedText(most.used)));
}
