// Draws one turn: the request with its evidence marked, then what the envelope holds.
import { element } from "./dom.js";

const HUES = 5;
const RUN_THRESHOLD = 0.7;
const SOURCES = { earlier_turn: "from an earlier turn", tool_result: "from a result", fact: "from the facts" };
const REASONS = {
  missing_argument: "missing",
  invalid_argument: "invalid",
  ambiguous: "ambiguous",
  negated: "negated",
  low_confidence: "low confidence",
  declined: "declined",
};

const percent = (share) => `${Math.floor(share * 100 + 1e-6)}%`;

/** Each scalar within a value, under the dotted path that `evidence` uses. */
function leaves(value, path = []) {
  const members = value && typeof value === "object" && !JSON.isRawJSON?.(value) ? Object.entries(value) : [];
  if (members.length) return members.flatMap(([key, member]) => leaves(member, [...path, key]));
  return path.length ? [{ path: path.join("."), value }] : [];
}

/** Evidence counts UTF-8 bytes, and spans may overlap, so the request is cut at every edge. */
function markedRequest(query, spans) {
  const bytes = new TextEncoder().encode(query);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const edges = [...new Set([0, bytes.length, ...spans.flatMap(({ start, end }) => [start, end])])];
  edges.sort((a, b) => a - b);
  return edges.slice(1).map((end, index) => {
    const words = decoder.decode(bytes.subarray(edges[index], end));
    const covering = spans.filter((span) => span.start < end && end <= span.end);
    if (!covering.length) return words;
    const mark = element(`mark.hue${covering[0].hue}`, { title: covering.map(({ path }) => path).join(", ") }, words);
    covering.forEach((span) => span.marks.push(mark));
    return mark;
  });
}

/** Adds to `spans` those words of the request that the arguments came from. */
function argumentRows(call, evidence, spans) {
  return leaves(call.arguments).map(({ path, value }) => {
    const found = Object.hasOwn(evidence, path) ? evidence[path] : undefined;
    const span = found?.source === "request" && found.end > found.start && { ...found, path, marks: [] };
    if (span) span.hue = (spans.push(span) - 1) % HUES;
    const light = (on) => span && span.marks.forEach((mark) => mark.classList.toggle("lit", on));
    const shown = element(span ? `code.hue${span.hue}` : "code", {}, JSON.stringify(value));
    const source = SOURCES[found?.source] && element("span.note", { title: found.text }, SOURCES[found.source]);
    return element(
      "div.argument",
      { onpointerenter: () => light(true), onpointerleave: () => light(false) },
      element("span.key", {}, path),
      element("span.value", {}, shown, " ", source),
      element("span.note", { title: "This argument's probability" }, found && percent(found.probability)),
    );
  });
}

function callCard(selector, call, tag, rows) {
  const heading = element("div.name", {}, element("code", {}, call.name), tag && element("span.tag", {}, tag));
  return element(selector, {}, heading, rows);
}

function withheldCard(call) {
  const tag = `withheld: ${[REASONS[call.reason] ?? call.reason, call.fields.join(", ")].join(" ").trim()}`;
  return callCard("div.call.withheld", call, tag, argumentRows(call, {}, []));
}

function confidenceMeter(confidence) {
  if (confidence === null) return element("span", {}, "no confidence");
  const title = `The chance that the whole response is right. By default, run executes nothing under ${RUN_THRESHOLD}.`;
  const meter = element("meter", { value: confidence, low: RUN_THRESHOLD, optimum: 1, ariaLabel: "Confidence" });
  return element("span.confidence", { title }, meter, `${percent(confidence)} confident`);
}

function remark(envelope) {
  if (!envelope.success) return element("p.problem", {}, `${envelope.error_code}: ${envelope.error}`);
  if ("text" in envelope) return element("p.prose", {}, envelope.text);
  if (!envelope.function_calls.length && !envelope.withheld.length) return element("p.remark", {}, envelope.reasoning);
}

/** `actions` are shown beside the figures. */
export function drawTurn({ query, envelope }, ...actions) {
  const spans = [];
  const calls = envelope.function_calls.map((call, index) =>
    callCard("div.call", call, envelope.amends && "amends", argumentRows(call, envelope.evidence[index], spans)),
  );
  const raw = element("pre.raw", { hidden: true, tabIndex: 0 }, JSON.stringify(envelope, null, 2));
  const toggle = element("button.quiet", { ariaExpanded: "false" }, "Envelope");
  toggle.onclick = () => {
    raw.hidden = !raw.hidden;
    toggle.ariaExpanded = String(!raw.hidden);
    raw.scrollIntoView({ block: "nearest" });
  };
  const footer = element(
    "footer",
    {},
    element(`span.type.${envelope.type}-type`, {}, envelope.type),
    confidenceMeter(envelope.confidence),
    element("span.latency", {}, `${envelope.usage.latency_ms.toFixed(1)} ms`),
    element("span.actions", {}, toggle, actions),
  );
  const request = element("p.request", { dir: "auto" }, markedRequest(query, spans));
  const cards = element("div.calls", {}, calls, envelope.withheld.map(withheldCard));
  return element("article.turn", {}, request, cards, remark(envelope), footer, raw);
}
