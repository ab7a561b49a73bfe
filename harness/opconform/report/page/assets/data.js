// Reads back what data.py wrote.

const index = JSON.parse(byId("index").textContent);

const FAILURES = ["fail", "crash", "timeout", "error"];
const UNEXPECTED = [...FAILURES, "blind", "fixed"];
const CORRECT = ["pass", "weak", "fixed"];
const NO_DTYPE = "no dtype"; // of a call that raised or was not judged
const WORST_FIRST = [...UNEXPECTED, "missing", "known", "weak", "pass", "unsupported"];

const rowOf = (column, place) => column.rows[place] ?? 0;
const read = (column, place) => column.values[rowOf(column, place)];

/** Holds what every view reads; the rest is looked up when wanted, which keeps a large report quick to open. */
class Check {
  text = null; // what search looks in, once it has

  constructor(place) {
    const about = read(index.case, place)[1];
    const setting = read(index.setting, place);
    const verdict = read(index.verdict, place);
    this.place = place;
    this.op = about[0];
    this.family = about[1] || "operators";
    this.dtype = setting[0] || NO_DTYPE;
    this.backend = setting[1];
    this.direction = setting[2];
    this.outcome = verdict[0];
    this.status = verdict[1];
    this.via = verdict[2];
    this.scored = verdict[3];
  }

  get caseName() { return read(index.case, this.place)[0] + read(index.params, this.place); }
  get id() { return this.caseName + read(index.suffix, this.place); }
  get file() { return read(index.case, this.place)[1][2]; }
  get note() { return read(index.case, this.place)[1][3]; }
  get headline() { return read(index.headline, this.place); }
  get change() { return read(index.change, this.place)?.[0] ?? "Unchanged"; }
  get transition() { return read(index.change, this.place)?.[1]; }
  get used() { return read(index.used, this.place); }
  get resolution() { return read(index.resolution, this.place)?.[0]; } // empty if it resolves nothing
  get localResolution() { return read(index.localResolution, this.place)?.[0]; }
  get coarseness() { return read(index.resolution, this.place)?.[1] ?? 0; }
  get model() { return read(index.model, this.place); }
  get location() { return read(index.location, this.place); }
  get diagnosis() { return read(index.diagnosis, this.place); }
  get variant() { return read(index.variant, this.place); }
  get tier() { return read(index.tier, this.place); }
  get cause() { return index.groups[read(index.group, this.place)]; }
  get group() { return this.cause?.key; }
  get weak() { return this.outcome === "weak" || this.outcome === "blind"; }
  get exact() { return this.status === "pass" && this.used === 0 && !this.weak; } // any answer uses none of an endless bound
  get failed() { return FAILURES.includes(this.status); }
  get ran() { return this.status !== "unsupported" && this.status !== "missing"; }

  /** The same check on every backend, this one included. */
  get peers() { return (peersByPlace ??= findPeers())[this.place]; }
}

const checks = Array.from({ length: index.count }, (_, place) => new Check(place));

let peersByPlace;

function findPeers() {
  const found = new Array(checks.length);
  // By name alone: where a model's outputs fail, their operator is that of the wrong part.
  const rowByName = new Map(index.case.values.map(([name], row) => [name, row]));
  const caseOf = ({ place }) => rowByName.get(read(index.case, place)[0]) * index.params.values.length + rowOf(index.params, place);
  for (const ofDtype of groupBy(checks, (check) => check.dtype).values()) {
    for (const ofDirection of groupBy(ofDtype, (check) => check.direction).values()) {
      for (const peers of groupBy(ofDirection, caseOf).values()) {
        for (const check of peers) found[check.place] = peers;
      }
    }
  }
  return found;
}

const distinct = (values) => [...new Set(values)];
const dtypes = distinct(index.setting.values.map(([dtype]) => dtype || NO_DTYPE)).sort(naturally);
const backends = distinct([...index.backends, ...index.setting.values.map(([, backend]) => backend)]);

/** What a check says besides its outcome. */
function annotations(check) {
  const [knownReason, unlistedVersion, weakReason, weakExplained, openElements, remarks, blind, blindExcused, judgedShare, after] =
    read(index.annotations, check.place);
  return { knownReason, unlistedVersion, weakReason, weakExplained, openElements, remarks, blind, blindExcused, judgedShare, after };
}

/** The one line that says why a check came out as it did. */
function why(check) {
  const { knownReason, weakReason, remarks } = annotations(check);
  const { location, diagnosis, headline, outcome } = check;
  if (knownReason && (outcome === "known" || outcome === "fixed")) return knownReason;
  const reason = headline || weakReason || remarks.join("; ");
  const where = location && `${location[0].toLowerCase()}: ${location[1]}`;
  return [where, diagnosis.split(";")[0], reason].filter(Boolean).join("; ");
}

/** The approximations that the backend declared for this check's operators. */
function declaredFor(check) {
  const ops = ["*", ...check.op.split("+")];
  return Object.entries(index.declared[index.backends.indexOf(check.backend)] ?? {})
    .filter(([op]) => ops.includes(op))
    .map(([op, text]) => (op === "*" ? text : `${op}: ${text}`));
}

let unpacked;
let details; // once they are unpacked

const allDetails = () => (unpacked ??= unpack(byId("details").textContent).then((found) => (details = found)));

async function detailsOf(check) {
  const { checks, sources, written, inputs } = await allDetails();
  const found = checks[check.place] ?? { reason: check.headline, tensors: [] };
  const start = check.status !== "missing" && index.reruns[index.backends.indexOf(check.backend)];
  return {
    ...found,
    source: sources[found.source] || sources[written[check.place]],
    rerun: found.rerun || (start && `${start} --id '${check.id.replaceAll("'", `'"'"'`)}'`),
    inputs: check.place < written.length && read(inputs, check.place),
  };
}

function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
