// Everything about one check, in a panel over the page.

const dialog = byId("detail");

const VIA = new Map([
  ["native", "the backend's own operator"],
  ["decomposed", "opconform's decomposition into other operators, not the backend's own operator"],
  ["gradient-graph", "opconform's gradient graph, run as a forward pass"],
]);

async function showDetail(id) {
  if (!id) return dialog.close();
  const check = checks.find((other) => other.id === id);
  const body = check ? detailBody(check, await detailsOf(check)) : element("p.empty", {}, "This report has no such check.");
  if (currentState().get("check") !== id) return;
  const close = element("button", { type: "button", autofocus: "", onclick: closeDetail }, "Close");
  const title = element("h2", { id: "detail-title" }, check && mark(check.outcome), " ", element("span.id", {}, id));
  dialog.replaceChildren(element("div", {}, element("header", {}, title, close), body));
  if (dialog.open) close.focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
}

function closeDetail() {
  go({ check: "" }, { replace: true });
}

function detailBody(check, { reason, rerun, source, tensors, leftOut }) {
  const peer = (other) =>
    other === check
      ? element("span.current", {}, mark(other.outcome, other.backend))
      : checkLink("", other, mark(other.outcome, other.backend));
  return [
    check.peers.length > 1 && element("nav.peers", { "aria-label": "This check on each backend" }, check.peers.map(peer)),
    reason && element(`pre.message.${check.outcome}`, {}, reason),
    element("dl", {}, facts(check).map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)])),
    rerun && copyable("Rerun", rerun),
    tensors.map(tensorSection),
    leftOut && element("p.warning", {}, "This run has too many wrong tensors to draw them all. This one's are in results.json."),
    source && copyable(`Case, from ${check.file}`, source),
  ];
}

function facts(check) {
  const { knownReason, unlistedVersion, weakReason, weakExplained, openElements, remarks } = annotations(check);
  const status = check.outcome === "known" || check.outcome === "fixed" ? `; its status is ${check.status}` : "";
  return [
    ["Outcome", index.outcomes[check.outcome] + status],
    ["Since the baseline", check.transition],
    ["Known failure", knownReason],
    ["Version", unlistedVersion && "not one that the known-failures entry lists, so no outcome fails the run"],
    ["Weak because", weakReason],
    ["The case explains", weakExplained],
    ["Ran as", check.ran && (VIA.get(check.via) ?? check.via)],
    ["Worst error", check.used !== null && (check.used ? `${usedText(check.used)} ${check.used > 1 ? "" : "of "}its bound` : "none")],
    ["Resolution", check.resolution && `a scale error of ${check.resolution} would have failed`],
    ["Declared precision", check.ran && declaredFor(check).join("\n")],
    ["Not judged", openElements && `${counted(openElements, "element")} that the specification leaves open`],
    ["Backend's remarks", remarks.join("\n")],
    ["Note", check.note],
  ].filter(([, value]) => value);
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
