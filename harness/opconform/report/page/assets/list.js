// Every selected check on a line of its own, the worst first.

/** Within an outcome, the worst group comes first, and its smallest failure before its others. */
function worstFirst(selected) {
  const place = (check) => 2 * read(index.group, check.place) + (check.id !== check.cause.smallest);
  const inOrder = (alike) => (alike[0].cause ? alike.sort((a, b) => place(a) - place(b)) : alike);
  const byOutcome = groupBy(selected, (check) => check.outcome);
  return WORST_FIRST.filter((outcome) => byOutcome.has(outcome)).flatMap((outcome) => inOrder(byOutcome.get(outcome)));
}

function listView(selected) {
  const [page, more] = paged("checks", worstFirst(selected));
  const line = (check) =>
    element("li", {},
      checkLink(".check", check,
        mark(check.outcome, check.transition || check.outcome),
        element("span.id", {}, check.id),
        element("span.why", {}, why(check))));
  return element("div.panel", {}, element("ul.checks", {}, page.map(line)), more);
}
