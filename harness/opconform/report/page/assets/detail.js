// Everything about one check, in a panel over the page.

const dialog = byId("detail");

async function showDetail(id) {
  if (!id) return dialog.close();
  const check = checks.find((other) => other.id === id);
  const body = check ? detailBody(check, await detailsOf(check)) : element("p.empty", {}, "This report has no such check.");
  if (currentState().get("check") !== id) return;
  const close = element("button", { type: "button", autofocus: "", onclick: closeDetail }, "Close");
  const title = element("h2", { id: "detail-title" }, check && mark(check.outcome), " ", element("span.id", {}, id));
  const steps = check ? neighbours(check) : [];
  const focused = dialog.open && document.activeElement.dataset.step;
  dialog.replaceChildren(element("div", {}, element("header", {}, title, element("div.steps", {}, steps, close)), body));
  if (dialog.open) (steps.find((step) => step.dataset.step === focused && !step.disabled) ?? close).focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
}

/** Among the selected checks; from a failure, among their failures. */
function neighbours(check) {
  const listed = worstFirst(selectedChecks(currentState()).filter((other) => other.failed || !check.failed));
  const at = listed.indexOf(check);
  return Object.entries({ Previous: listed[at - 1], Next: at >= 0 && listed[at + 1] }).map(([text, other]) =>
    element("button", { type: "button", "data-step": text, ...(other ? { onclick: () => openDetail(other.id) } : { disabled: "" }) }, text));
}

const openDetail = (id) => go({ check: id }, dialog.open ? { replace: true } : { note: "opened" });

/** Opening made an entry in the history, which closing takes back. A shared link made none, and shows its row. */
function closeDetail() {
  const state = currentState();
  const check = checks.find((other) => other.id === state.get("check"));
  if (history.state === "opened") return history.back();
  const rows = check && viewName(state) === "operators" ? [check.op, `${check.op} ${check.dtype} ${check.direction}`] : [];
  go({ check: "", open: distinct([...state.getAll("open"), ...rows]) }, { replace: true });
  const leadsToIt = (link) => new URLSearchParams(link.hash.slice(1)).get("check") === check?.id;
  [...byId("view").querySelectorAll("a[data-check]")].find(leadsToIt)?.focus();
}

function detailBody(check, { reason, rerun, source, inputs, tensors, leftOut }) {
  const peer = (other) =>
    other === check
      ? element("span.current", {}, mark(other.outcome, other.backend))
      : checkLink("", other, mark(other.outcome, other.backend));
  return [
    check.peers.length > 1 && element("nav.peers", { "aria-label": "This check on each backend" }, check.peers.map(peer)),
    check.diagnosis && element("p.diagnosis", {}, element("b", {}, "Diagnosis: "), check.diagnosis),
    reason && element(`pre.message.${check.outcome}`, {}, reason),
    element("dl", {}, facts(check, inputs).map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)])),
    rerun && copyable("Rerun", rerun),
    tensors.map(tensorSection),
    leftOut && element("p.warning", {}, "This run has too many wrong tensors to draw them all. This one's are in results.json."),
    source && copyable(`Case, from ${check.file}`, source),
  ];
}

function copyable(title, text) {
  const block = element("pre", {}, text);
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(block);
    try {
      await navigator.clipboard.writeText(text);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Selected"; // there is no clipboard over plain HTTP or in some frames
    }
  };
  return element("section.copyable", {},
    element("h3", {}, title, element("button", { type: "button", onclick: copy }, "Copy")), block);
}

dialog.addEventListener("close", () => {
  if (!dialog.open && currentState().has("check")) closeDetail();
});
dialog.addEventListener("click", ({ target }) => {
  if (target === dialog) closeDetail();
});
