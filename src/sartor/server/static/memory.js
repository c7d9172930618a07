// Searching, correcting and filling the memory.

import * as api from "./api.js";
import { byId, counted, differences, element, field, notify, provenance, text } from "./dom.js";

const LIMIT = 50;
let languages, onChange, timer, latest;

export function showMemory(pair, changed) {
  [languages, onChange] = [pair, changed];
  byId("query").focus();
  return search();
}

export async function importFiles(files) {
  const reports = [];
  try {
    for (const file of files) {
      notify(`Importing ${file.name}…`);
      reports.push((await api.post("files/import", { ...languages, ...(await api.upload(file)) })).report);
    }
    notify(reports.join("\n"));
  } catch (error) {
    notify([...reports, error.message].join("\n"), true);
  }
  await Promise.all([search(), onChange()]);
}

async function search() {
  const query = byId("query").value.trim();
  const asked = (latest =
    byId("fuzzy").checked && query
      ? api.get("memory/matches", { ...languages, text: query, limit: LIMIT })
      : api.get("memory/pairs", { ...languages, containing: query, limit: LIMIT }));
  const found = await asked;
  if (asked !== latest) return;
  byId("pairs").replaceChildren(...found.map((pair) => row(pair, query)));
  const count = found.length === LIMIT ? `The first ${LIMIT} pairs` : counted(found.length, "pair");
  byId("pairs-note").textContent = found.length
    ? `${count}. To correct one, edit it and press Ctrl+Enter.`
    : query
      ? "No pair has that."
      : "The memory is empty. Import or drop a TMX, XLIFF, PO, CSV or Excel file.";
}

function row(pair, query) {
  const target = field("Stored translation", languages.target);
  const button = element("button.quiet", {}, "Erase");
  const region = pair.languages[1] === languages.target ? "" : ` · ${pair.languages[1]}`;
  const about = element("div.faint", { title: pair.origin }, provenance(pair) + region);
  const source = pair.differences ? differences(pair.differences) : highlighted(pair.source, query);
  const item = element("li.row", {}, source, target.box, about, element("div.state", {}, button));
  const stored = { ...languages, text: pair.source, context: pair.context, origin: pair.origin, languages: pair.languages };
  target.set(pair.target);
  let saved = target.area.value; // a text area spells line breaks its own way

  async function save() {
    const translation = target.area.value;
    const { warnings } = await api.post("memory/pairs", { ...stored, translation, replaces: pair.target });
    pair.target = saved = translation;
    target.area.oninput();
    notify(["The pair is corrected", ...warnings].join("\n"), warnings.length > 0);
  }

  async function erase() {
    if (!window.confirm(`Erase this pair for good?\n\n${pair.source}\n${pair.target}`)) return;
    await api.post("memory/remove", { ...stored, translation: pair.target });
    await Promise.all([search(), onChange()]);
  }

  const isEdited = () => target.area.value !== saved;
  target.area.oninput = () => (button.textContent = isEdited() ? "Save" : "Erase");
  target.area.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && isEdited()) save();
  });
  button.onclick = () => (isEdited() ? save() : erase());
  return item;
}

function highlighted(source, query) {
  if (!query) return text(source);
  const parts = source.split(new RegExp(`(${query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i"));
  return text(parts.map((part, n) => (n % 2 ? element("mark", {}, part) : part)));
}

byId("query").oninput = byId("fuzzy").onchange = () => {
  clearTimeout(timer);
  timer = setTimeout(search, 200);
};
byId("choose-import").onclick = () => byId("import").click();
byId("import").onchange = (event) => importFiles([...event.target.files]).finally(() => (event.target.value = ""));
