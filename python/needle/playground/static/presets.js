// The menu of presets. Edits to each are kept in the browser, for as long as the preset itself stays the same.
import { ask } from "./api.js";
import { byId, element } from "./dom.js";
import { showTools } from "./editor.js";

const [menu, tools, facts, revert] = ["preset", "tools", "facts", "revert"].map(byId);

function option(preset, index) {
  const label = preset.error ? `${preset.file} (malformed)` : (preset.file ?? preset.name);
  return element("option", { value: index, disabled: "error" in preset, title: preset.error ?? "" }, label);
}

/** Fills the menu, and calls `onChosen` with the first preset and with each that is chosen later. */
export async function offerPresets(onChosen) {
  const presets = await ask("presets");
  const draftKey = () => JSON.stringify(["name", "file", "tools", "system"].map((key) => presets[menu.value][key]));

  function keepDraft() {
    const preset = presets[menu.value];
    revert.hidden = tools.value === preset.tools && facts.value === preset.system;
    if (revert.hidden) localStorage.removeItem(draftKey());
    else localStorage.setItem(draftKey(), JSON.stringify({ tools: tools.value, system: facts.value }));
  }

  function show(contents) {
    showTools(contents.tools);
    facts.value = contents.system;
    keepDraft();
  }

  for (const [label, own] of Object.entries({ "Your files": true, Examples: false })) {
    const options = presets.map(option).filter((_, index) => Boolean(presets[index].file) === own);
    if (options.length) menu.append(element("optgroup", { label }, options));
  }
  tools.oninput = facts.oninput = keepDraft;
  revert.onclick = () => show(presets[menu.value]);
  menu.onchange = () => {
    sessionStorage.setItem("preset", menu.selectedOptions[0].text);
    show(JSON.parse(localStorage.getItem(draftKey())) ?? presets[menu.value]);
    onChosen(presets[menu.value]);
  };
  const usable = [...menu.options].filter(({ disabled }) => !disabled);
  menu.value = (usable.find(({ text }) => text === sessionStorage.getItem("preset")) ?? usable[0]).value;
  menu.onchange();
}
