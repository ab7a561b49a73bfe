// Reads back what data.py wrote.

const index = JSON.parse(byId("index").textContent);

const UNEXPECTED = ["fail", "crash", "timeout", "error", "fixed"];
const WORST_FIRST = [...UNEXPECTED, "missing", "known", "weak", "pass", "unsupported"];

const checks = index.case.rows.map((_, place) => {
  const read = (column) => column.values[column.rows[place]];
  const [name, op, family, file, note] = read(index.case);
  const [suffix, dtype, backend, direction] = read(index.setting);
  const [outcome, status, via, headline] = read(index.verdict);
  const [change, transition] = read(index.change);
  const caseName = name + read(index.params);
  return {
    place, caseName, op, family: family || "operators", file, note, dtype, backend, direction,
    outcome, status, via, headline, change, transition,
    id: caseName + suffix,
    used: read(index.used),
    ran: status !== "unsupported" && status !== "missing",
    peers: null, // the same check on every backend, this one included
    text: null, // what search looks in, made when first needed
  };
});

const peerKey = ({ place, dtype, direction }) =>
  `${index.case.rows[place]} ${index.params.rows[place]} ${dtype} ${direction}`;
for (const peers of groupBy(checks, peerKey).values()) {
  for (const check of peers) check.peers = peers;
}

const distinct = (values) => [...new Set(values)];
const backends = distinct([...index.backends, ...index.setting.values.map((setting) => setting[2])]);

/** What a check says besides its outcome. */
function annotations(check) {
  const [knownReason, unlistedVersion, weakReason, weakExplained, openElements, remarks] =
    index.verdict.values[index.verdict.rows[check.place]].slice(4);
  return { knownReason, unlistedVersion, weakReason, weakExplained, openElements, remarks };
}

/** The one line that says why a check came out as it did. */
function why(check) {
  const { knownReason, weakReason, remarks } = annotations(check);
  return knownReason || check.headline || weakReason || remarks.join("; ");
}

/** The approximations that the backend declared for this check's operators. */
function declaredFor(check) {
  const ops = ["*", ...check.op.split("+")];
  return Object.entries(index.declared[index.backends.indexOf(check.backend)] ?? {})
    .filter(([op]) => ops.includes(op))
    .map(([op, text]) => (op === "*" ? text : `${op}: ${text}`));
}

let unpacked;

async function detailsOf(check) {
  unpacked ??= unpack(byId("details").textContent);
  const { checks, sources } = await unpacked;
  const found = checks[check.place];
  return found ? { ...found, source: sources[found.source] } : { reason: check.headline, tensors: [] };
}

function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
