// The tools editor: a textarea over numbered lines, checked by the core as it is typed in.
import { ask } from "./api.js";
import { byId, element } from "./dom.js";

const PAUSE_MS = 250;
const [input, lines, verdict] = ["tools", "lines", "verdict"].map(byId);
let timer, faultyLine;

function drawLines() {
  const numbered = input.value.split("\n").map((_, index) => element(index + 1 === faultyLine ? "div.faulty" : "div"));
  lines.replaceChildren(...numbered);
  followScroll();
}

function followScroll() {
  lines.style.translate = `0 ${-input.scrollTop}px`;
}

function goTo(line) {
  const above = input.value.split("\n", line);
  const end = above.join("\n").length;
  input.focus();
  input.setSelectionRange(end - above.at(-1).trimStart().length, end);
  input.scrollTop = (lines.children[line - 1]?.offsetTop ?? 0) - input.clientHeight / 2;
}

async function check() {
  const tools = input.value;
  const { names, line, message } = await ask("check", { tools }).catch((error) => error);
  if (tools !== input.value) return;
  faultyLine = line;
  input.ariaInvalid = String(!names);
  verdict.className = names ? "" : "problem";
  if (names) verdict.replaceChildren(`✓ ${names.length} ${names.length === 1 ? "tool" : "tools"}, in YAML or JSON`);
  else if (line) verdict.replaceChildren(element("button", { onclick: () => goTo(line) }, `Line ${line}`), ` ${message}`);
  else verdict.replaceChildren(message);
  drawLines();
}

export function showTools(text) {
  input.value = text;
  input.scrollTop = 0;
  faultyLine = undefined;
  drawLines();
  check();
}

input.addEventListener("scroll", followScroll);
input.addEventListener("input", () => {
  drawLines();
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS);
});
