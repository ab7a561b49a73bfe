// How much of its bound each backend uses, for each operator and dtype.

function accuracyView(selected, state) {
  const columns = shownBackends(state);
  const measured = selected.filter((check) => check.failed || (check.used !== null && check.ran));
  // Integers and data movement would fill the table with rows that say only "exact".
  const inexact = [...groupBy(measured, (check) => `${check.op} ${check.dtype}`).values()]
    .filter((members) => members.some((check) => check.used > 0))
    .flat();
  if (!inexact.length) {
    return element("p.empty", {}, measured.length ? "Every measured check here is exact." : "No check here measured an error.");
  }

  const dtypeRows = (label, members, op) =>
    sortedGroups(members, (check) => check.dtype).map(([dtype, own], at) => {
      const byBackend = groupBy(own, (check) => check.backend);
      return element(at ? "tr" : "tr.first", {},
        element("th", { scope: "row", "aria-label": `${label} ${dtype}` }, element("b", {}, !at && label), element("span", {}, dtype)),
        columns.map((backend) => usageCell(byBackend.get(backend) ?? [], { op, dtype, backend })));
    });

  const figure = (check) => (state.get("by") === "resolution" ? check.coarseness : check.used);
  const largestPass = (own) => own.reduce((most, check) => Math.max(most, check.status === "pass" ? figure(check) : 0), 0);

  return element("div", {},
    element("p.caption", {},
      "A check's figure is its worst element's error as a share of that element's bound, so lower is more accurate. ",
      "A bar is the largest among passing checks, and opens that check; the tick is their median. ",
      "Where the bound is one rounding, as is common in 16 bits, even the best answer comes near 100%. ",
      "Where every backend is exact, the row is left out. ",
      "Below the bar is the coarsest resolution. A backend's heading sorts the operators by ",
      element("select", { "aria-label": "What to sort by", "data-key": "by", onchange: ({ target }) => go({ by: target.value }) },
        [["", "the share of the bound"], ["resolution", "the resolution"]].map(([value, text]) =>
          element("option", { value, ...(value === state.get("by") && { selected: "" }) }, text)))),
    backendTable("accuracy", "Share of the bound used", columns, [
      dtypeRows("All of these", inexact, state.get("op")),
      familyRows("accuracy", inexact, columns, (op, members) => dtypeRows(op, members, op), largestPass),
    ]));
}

function usageCell(members, filters) {
  const passed = members.filter((check) => check.status === "pass").sort((a, b) => a.used - b.used);
  const failed = members.filter((check) => check.failed).length;
  const coarsest = passed.reduce((most, check) => (check.coarseness > (most?.coarseness ?? 0) ? check : most), null);
  const share = (check) => `${Math.min(check.used, 1) * 100}%`;
  const gauge = (largest, median) =>
    checkLink(".gauge", largest,
      element("span.track", { title: `${counted(passed.length, "passing check")}, median ${usedText(median.used)}` },
        element("i", { style: `width:${share(largest)}` }),
        element("u", { style: `left:${share(median)}` })),
      element("b", {}, usedText(largest.used)));
  return element("td", {},
    element("div.usage", {},
      passed.length > 0 && gauge(passed.at(-1), passed[passed.length >> 1]),
      failed > 0 &&
        element("a.over", { href: hrefWith({ view: "checks", status: "failed", ...filters }), title: `${counted(failed, "check")} failed` },
          mark("fail", number(failed))),
      coarsest && checkLink(".resolution", coarsest, `resolves ${coarsest.resolution}`)));
}
