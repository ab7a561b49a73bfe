// Search and filters: their controls, and the checks that they select.

const MENUS = {
  status: ["unexpected", "failed", "correct", ...Object.keys(index.outcomes)],
  backend: backends,
  dtype: dtypes,
  direction: ["forward", "backward"],
  tier: ["core", "edge", "invalid"],
  via: distinct(index.verdict.values.map((verdict) => verdict[2])).sort(),
  ...(index.changes.length && { change: index.changes }),
};
const UNFILTERED = { via: "Native or not", change: "Changed or not" };

// Only links set these. Each then shows as a button that takes it away.
const CHIPS = {
  op: (op) => op,
  group: (key) => key,
  model: (name) => name,
  ended: (status) => `by ${status}`,
  scored: () => "counted in the scores",
};
const FILTER_KEYS = ["q", "disagree", ...Object.keys(CHIPS), ...Object.keys(MENUS)];

/** One backend passes and another does not. Not supporting a check is not an opinion on it. */
const disagree = (peers) =>
  peers.some((peer) => peer.status === "pass") && peers.some((peer) => peer.ran && peer.status !== "pass");

/** All that a check's panel says. Whole messages join in once they are unpacked. */
function searchText(check) {
  const { knownReason, weakReason, weakExplained, remarks, blind, blindExcused } = annotations(check);
  const { id, op, family, headline, note, cause, via, tier, location } = check;
  const said = [id, op, family, note, knownReason, weakReason, weakExplained, remarks, cause?.title, via, tier, location];
  if (blind) said.push("blind", blindExcused);
  return [...said, details?.checks[check.place]?.reason ?? headline].join(" ").toLowerCase();
}

/** A dtype's name must begin a word, so that float16 does not find bfloat16. */
function wordTest(word) {
  const whole = /^(float|int)\d+$/.test(word) && new RegExp(`(?<![a-z])${word}`);
  return (check) => {
    const text = details ? (check.text ??= searchText(check)) : searchText(check);
    return whole ? whole.test(text) : text.includes(word);
  };
}

function statusTest(status) {
  if (status === "unexpected") return (check) => UNEXPECTED.includes(check.outcome);
  if (status === "correct") return (check) => CORRECT.includes(check.outcome);
  if (status === "failed") return (check) => check.failed;
  return (check) => check.outcome === status;
}

function selectedChecks(state) {
  const tests = ["op", "group", "backend", "dtype", "direction", "tier", "via", "change", "model"]
    .map((key) => [key, state.get(key)])
    .filter(([, wanted]) => wanted)
    .map(([key, wanted]) => (check) => check[key] === wanted);
  if (state.get("status")) tests.push(statusTest(state.get("status")));
  if (state.get("ended")) tests.push((check) => check.status === state.get("ended"));
  if (state.get("scored")) tests.push((check) => check.scored);
  if (state.get("via")) tests.push((check) => check.ran);
  if (state.get("disagree")) tests.push((check) => disagree(check.peers));
  const words = (state.get("q") ?? "").toLowerCase().match(/\S+/g) ?? [];
  if (words.length && !details) allDetails().then(drawView);
  tests.push(...words.map(wordTest));
  return tests.reduce((kept, test) => kept.filter(test), checks);
}

function buildFilters() {
  const form = byId("filters");
  const menus = Object.entries(MENUS).map(([name, options]) =>
    element("select", { name, "aria-label": name },
      element("option", { value: "" }, UNFILTERED[name] ?? `Any ${name}`),
      options.map((value) => element("option", { value }, value))));
  // A button that disables or hides itself would drop the focus.
  const without = (keys) => () => {
    go(Object.fromEntries(keys.map((key) => [key, ""])));
    form.elements.q.focus();
  };
  form.append(
    element("input", { type: "search", name: "q", "aria-label": "Search", placeholder: "Search names and messages" }),
    ...menus,
    element("label", {}, element("input", { type: "checkbox", name: "disagree" }), "Backends disagree"),
    ...Object.keys(CHIPS).map((name) =>
      element("button.set", { type: "button", name, title: "Take this filter away", onclick: without([name]) })),
    element("button", { type: "button", name: "clear", onclick: without(FILTER_KEYS) }, "Clear"),
  );
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    const value = target.type === "checkbox" ? target.checked && "1" : target.value;
    // A search makes one entry in the history, and so does emptying it.
    go({ [target.name]: value }, { replace: target.name === "q" && value !== "" && currentState().has("q") });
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
  for (const [name, words] of Object.entries(CHIPS)) {
    controls[name].hidden = !state.get(name);
    controls[name].textContent = `${words(state.get(name))} ✕`;
  }
  controls.clear.disabled = !FILTER_KEYS.some((key) => state.get(key));
}
