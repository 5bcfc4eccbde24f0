// The dialog in which a turn is corrected and saved to a suite.
import { ask, parse } from "./api.js";
import { byId, element } from "./dom.js";

const DATE_OR_TIME = /\d{4}-\d\d-\d\d|\d\d:\d\d/;
const dialog = byId("correction");
const [rows, problem, save, replace] = ["case-calls", "case-problem", "case-save", "case-replace"].map(byId);

function callRow(names, call) {
  const options = names.map((name) => new Option(name, name, false, name === call.name));
  const text = JSON.stringify(call.arguments, null, 2);
  const row = element(
    "div.row",
    {},
    element("select", { ariaLabel: "Tool" }, options),
    element("button.quiet", { type: "button", onclick: () => row.remove() }, "Remove"),
    element("textarea", { ariaLabel: "Arguments, in JSON", spellcheck: false, rows: 4, value: text }),
  );
  return row;
}

function readCall(row) {
  const name = row.querySelector("select").value;
  try {
    return { name, arguments: parse(row.querySelector("textarea").value.trim() || "{}") };
  } catch (error) {
    throw new Error(`The arguments of ${name} are not JSON: ${error.message}`);
  }
}

function readCase(turn) {
  const calls = [...rows.children].map(readCall);
  return {
    before: byId("case-before").checked ? turn.before : undefined,
    query: turn.query,
    kind: byId("case-kind").value.trim() || undefined,
    // "Tomorrow" must mean the same day whenever the suite is run.
    system: DATE_OR_TIME.test(JSON.stringify(calls)) ? turn.datedFacts : undefined,
    calls,
  };
}

function showProblem(error) {
  problem.textContent = error?.message ?? "";
  replace.hidden = error?.status !== 409;
  save.hidden = !replace.hidden;
}

function leansOnEarlierTurns({ query, envelope }) {
  const sources = envelope.evidence.flatMap(Object.values).map(({ source }) => source);
  return envelope.amends || /^\s*[[{]/.test(query) || sources.includes("earlier_turn") || sources.includes("tool_result");
}

/** Calls `onSaved` with the suite's name, its path and the case's line. */
export async function correct(turn, suite, onSaved) {
  const { names } = await ask("check", { tools: turn.tools });
  byId("case-query").textContent = turn.query;
  byId("case-suite").value = suite;
  byId("case-kind").value = "";
  byId("case-before-row").hidden = !turn.before.length;
  byId("case-before").checked = turn.before.length > 0 && leansOnEarlierTurns(turn);
  rows.replaceChildren(...turn.envelope.function_calls.map((call) => callRow(names, call)));
  showProblem();

  // A call that was wrongly withheld is the likeliest to be added.
  const withheld = [...turn.envelope.withheld];
  byId("add-call").onclick = () => rows.append(callRow(names, withheld.shift() ?? { arguments: {} }));
  dialog.querySelector("form").onsubmit = async (event) => {
    event.preventDefault();
    const body = { suite: byId("case-suite").value, tools: turn.tools, system: turn.facts };
    try {
      const saved = await ask("save", { ...body, case: readCase(turn), replace: event.submitter === replace });
      dialog.close();
      onSaved({ suite: body.suite, ...saved });
    } catch (error) {
      showProblem(error);
    }
  };
  dialog.showModal();
}

byId("case-suite").oninput = () => showProblem();
byId("case-cancel").onclick = () => dialog.close();
