// Every selected check on a line of its own, the worst first.

function listView(selected) {
  const byOutcome = groupBy(selected, (check) => check.outcome);
  const [page, more] = paged("checks", WORST_FIRST.flatMap((outcome) => byOutcome.get(outcome) ?? []));
  const line = (check) =>
    element("li", {},
      checkLink(".check", check,
        mark(check.outcome, check.transition || check.outcome),
        element("span.id", {}, check.id),
        element("span.why", {}, why(check))));
  return element("div.panel", {}, element("ul.checks", {}, page.map(line)), more);
}
