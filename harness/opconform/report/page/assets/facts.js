// What there is to say of one check, as names and texts.

const VIA = new Map([
  ["native", "the backend's own operator"],
  ["decomposed", "opconform's decomposition into other operators, not the backend's own operator"],
  ["gradient-graph", "opconform's gradient graph, run as a forward pass"],
]);

function facts(check, inputs) {
  const { knownReason, unlistedVersion, weakReason, weakExplained, openElements, remarks, blind, blindExcused, judgedShare, after } =
    annotations(check);
  const isExpected = check.outcome === "known" || check.outcome === "fixed";
  return [
    ["Outcome", index.outcomes[check.outcome] + (isExpected ? `; its status is ${check.status}` : "")],
    ["Since the baseline", check.transition],
    check.location ?? [],
    ["Fails only", check.variant],
    ["Fails only after", after.join("\n")],
    [isExpected ? "Known failure" : "An entry names it", knownReason],
    ["Group", check.cause && check.outcome !== "known" && `${check.cause.title}\n${check.cause.description}`],
    ["Tier", check.tier],
    ["Inputs", inputs],
    ["Version", unlistedVersion && "not one that the known-failures entry lists, so no outcome fails the run"],
    [blind ? "Blind because" : "Weak because", weakReason],
    ["The case explains", weakExplained],
    ["Accepted because", blindExcused],
    ["Ran as", check.ran && MENUS.via.some((via) => via !== "native") && (VIA.get(check.via) ?? check.via)],
    ["Worst error", worstError(check)],
    ["Resolution", resolutionText(check.resolution, blind ? "a tensor that was compared" : "any one tensor")],
    ["Local resolution", check.resolution && resolutionText(check.localResolution, "any one large part")],
    ["Declared precision", check.ran && declaredFor(check).join("\n")],
    ["Judged", judgedShare && `a sample of its rows, with ${Number((100 * judgedShare).toPrecision(2))}% of its elements`],
    ["Not judged", openElements && `${counted(openElements, "element")} that the specification leaves open`],
    ["Remarks", remarks.join("\n")],
    ["Note", check.note],
  ].filter(([, value]) => value);
}

function worstError({ used, exact, failed }) {
  if (!used) return exact && "none";
  if (used > 1) return `${usedText(used)} its bound`;
  return `${usedText(used)} of its bound${failed ? ", so it fails for another reason" : ""}`;
}

function resolutionText(resolution, where) {
  if (resolution === "") return "none: a scale error of 100 times would have passed too";
  return resolution && `a scale error of ${resolution} in ${where} would have failed`;
}
