// Search and filters: their controls, and the checks that they select.

const MENUS = {
  status: ["unexpected", ...Object.keys(index.outcomes)],
  backend: backends,
  dtype: dtypes,
  direction: ["forward", "backward"],
  via: distinct(index.verdict.values.map((verdict) => verdict[2])).sort(),
  ...(index.changes.length && { change: index.changes }),
};
const UNFILTERED = { via: "Native or not", change: "Changed or not" };
const FILTER_KEYS = ["q", "op", "disagree", ...Object.keys(MENUS)];

/** One backend passes and another does not. Not supporting a check is not an opinion on it. */
const disagree = (peers) =>
  peers.some((peer) => peer.status === "pass") && peers.some((peer) => peer.ran && peer.status !== "pass");

function searchText(check) {
  const { knownReason, weakReason, remarks } = annotations(check);
  const { id, op, family, headline, note } = check;
  return `${id} ${op} ${family} ${headline} ${note} ${knownReason} ${weakReason} ${remarks}`.toLowerCase();
}

function selectedChecks(state) {
  const tests = ["op", "backend", "dtype", "direction", "via", "change"]
    .map((key) => [key, state.get(key)])
    .filter(([, wanted]) => wanted)
    .map(([key, wanted]) => (check) => check[key] === wanted);
  const status = state.get("status");
  const outcomes = status === "unexpected" ? UNEXPECTED : [status];
  if (status) tests.push((check) => outcomes.includes(check.outcome));
  if (state.get("via")) tests.push((check) => check.ran);
  if (state.get("disagree")) tests.push((check) => disagree(check.peers));
  for (const word of (state.get("q") ?? "").toLowerCase().match(/\S+/g) ?? []) {
    tests.push((check) => (check.text ??= searchText(check)).includes(word));
  }
  return tests.reduce((kept, test) => kept.filter(test), checks);
}

function buildFilters() {
  const form = byId("filters");
  const menus = Object.entries(MENUS).map(([name, options]) =>
    element("select", { name, "aria-label": name },
      element("option", { value: "" }, UNFILTERED[name] ?? `Any ${name}`),
      options.map((value) => element("option", { value }, value))));
  const clear = () => go(Object.fromEntries(FILTER_KEYS.map((key) => [key, ""])));
  form.append(
    element("input", { type: "search", name: "q", "aria-label": "Search", placeholder: "Search names and messages" }),
    ...menus,
    element("label", {}, element("input", { type: "checkbox", name: "disagree" }), "Backends disagree"),
    element("button", { type: "button", name: "op", title: "Show every operator", onclick: () => go({ op: "" }) }),
    element("button", { type: "button", name: "clear", onclick: clear }, "Clear"),
  );
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    const value = target.type === "checkbox" ? target.checked && "1" : target.value;
    go({ [target.name]: value }, { replace: target.name === "q" });
  });
}

function showFilters(state) {
  const controls = byId("filters").elements;
  for (const name of ["q", ...Object.keys(MENUS)]) {
    const value = state.get(name) ?? "";
    if (controls[name].value !== value) controls[name].value = value;
    controls[name].classList.toggle("set", Boolean(value));
  }
  controls.disagree.checked = Boolean(state.get("disagree"));
  controls.op.hidden = !state.get("op");
  controls.op.textContent = `${state.get("op")} ✕`;
  controls.clear.disabled = !FILTER_KEYS.some((key) => state.get(key));
}
