// The selected failures by cause, the worst first, and then the known ones by entry.

function groupsView(selected) {
  const byCause = groupBy(selected.filter((check) => check.cause), (check) => check.cause);
  if (!byCause.size) return element("p.empty", {}, "No check here has failed.");
  const [page, more] = paged("groups", index.groups.filter((group) => byCause.has(group)));
  const line = (group) => {
    const members = byCause.get(group);
    return element("li", {},
      element("a.check", { href: hrefWith({ view: "checks", group: group.key, backend: group.backend }) },
        mark(members[0].outcome, number(members.length) + (members.length < group.size ? ` of ${number(group.size)}` : "")),
        element("span.cause", {}, element("b", {}, group.backend), " ", group.title),
        element("span.why", {}, [group.description, ...group.clues].join("; "))));
  };
  return element("div.panel", {}, element("ul.checks", {}, page.map(line)), more);
}
