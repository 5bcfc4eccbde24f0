// The conversation, which ties the other parts together.
import { ask } from "./api.js";
import { correct } from "./correction.js";
import { byId, element } from "./dom.js";
import { offerPresets } from "./presets.js";
import { drawTurn } from "./turn.js";

const [turns, query, send, trouble] = ["turns", "query", "send", "trouble"].map(byId);
const INVITATION = query.placeholder;
let conversation, suite;

function report(error) {
  trouble.textContent = error.line ? `Mend line ${error.line} of the tools first.` : error.message;
}

function startConversation() {
  conversation = { name: crypto.randomUUID(), before: [] };
  turns.replaceChildren();
  trouble.textContent = "";
  query.placeholder = INVITATION;
}

/** The facts, with this moment as their date unless they have one. */
function dated(facts) {
  if (/(^|;)\s*date\s*:/i.test(facts)) return facts;
  const now = new Date();
  const [day, time] = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().split("T");
  const date = `date: ${day} ${now.toLocaleDateString("en-US", { weekday: "short" })} ${time.slice(0, 5)}`;
  return facts ? `${date}; ${facts}` : date;
}

function showTurn(turn) {
  const saved = element("p.saved", { role: "status" });
  const onSaved = (place) => {
    suite = place.suite;
    saved.textContent = `✓ Saved to ${place.path}:${place.line}`;
  };
  const save = element("button.quiet", { onclick: () => correct(turn, suite, onSaved).catch(report) }, "Correct & save");
  const card = drawTurn(turn, save);
  card.append(saved);
  turns.append(card);
  card.scrollIntoView({ block: "nearest" });

  const outstanding = turn.envelope.function_calls.length;
  query.placeholder = outstanding ? "Say something else, or give the results as JSON" : INVITATION;
}

async function complete(text) {
  const current = conversation;
  const facts = byId("facts").value.trim();
  const turn = { query: text, tools: byId("tools").value, facts, datedFacts: dated(facts) };
  const isChanged = current.before.length > 0 && turn.tools !== current.tools;
  const name = isChanged ? crypto.randomUUID() : current.name;
  turn.envelope = await ask("complete", { tools: turn.tools, query: text, system: turn.datedFacts, conversation: name });
  if (current !== conversation) return;
  if (isChanged) turns.append(element("p.divider", {}, "The tools changed, so this is a new conversation"));
  turn.before = isChanged ? [] : current.before;
  conversation = { name, tools: turn.tools, before: [...turn.before, text] };
  showTurn(turn);
}

/** Whether the request got an envelope. */
async function say(text) {
  if (send.disabled || !text.trim()) return false;
  send.disabled = true;
  trouble.textContent = "";
  try {
    await complete(text);
    return true;
  } catch (error) {
    report(error);
    return false;
  } finally {
    send.disabled = false;
  }
}

byId("composer").onsubmit = async (event) => {
  event.preventDefault();
  const text = query.value;
  if ((await say(text)) && query.value === text) query.value = "";
  query.focus();
};
query.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    query.form.requestSubmit();
  } else if (event.key === "ArrowUp" && !query.value) {
    event.preventDefault();
    query.value = conversation.before.at(-1) ?? "";
  }
};
byId("reset").onclick = () => {
  startConversation();
  query.focus();
};

offerPresets((preset) => {
  suite = preset.name;
  const chips = preset.requests.map((text) => element("button", { onclick: () => say(text), title: text }, text));
  byId("suggestions").replaceChildren(...chips);
  startConversation();
}).catch(report);

ask("model").then(({ name, version, bytes, kernels }) => {
  byId("model").textContent = `${name} ${version} · ${(bytes / 1e6).toFixed(1)} MB · ${kernels}`;
}, report);
