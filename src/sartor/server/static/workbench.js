// Starts the page, and shows the view that the address names.

import * as api from "./api.js";
import { byId, counted, element, notify } from "./dom.js";
import { showEditor } from "./editor.js";
import { Job } from "./job.js";
import { importFiles, showMemory } from "./memory.js";
import * as shelf from "./shelf.js";

let status, job;

const chosen = () => status.languages[byId("languages").selectedIndex];
const languages = () => ({ source: chosen().source, target: chosen().target });
const keyOf = (pair) => `${pair.source} ${pair.target}`;

async function refreshStatus() {
  status = await api.get("status");
  const options = status.languages.map((each) => element("option", { value: keyOf(each) }, each.name));
  byId("languages").replaceChildren(...options);
  choose(localStorage.getItem("languages"));
}

function choose(key) {
  byId("languages").selectedIndex = Math.max(0, status.languages.map(keyOf).indexOf(key));
  localStorage.setItem("languages", keyOf(chosen()));
  const note = status.can_learn ? "" : " · no store, so corrections are not learnt";
  byId("memory-size").textContent = counted(chosen().pairs, "pair") + note;
}

async function route() {
  const id = Number(location.hash.slice(1));
  if (id && job?.id !== id) setJob(await Job.load(id));
  const view = id && job ? "editor" : location.hash === "#memory" ? "memory" : "jobs";
  for (const name of ["jobs", "editor", "memory"]) {
    byId(name).hidden = name !== view;
    byId(`to-${name}`).ariaCurrent = name === view ? "page" : null;
  }
  byId("languages").disabled = view === "editor";
  if (view === "editor") {
    choose(keyOf(job.languages));
    showEditor(job, status.can_learn, refreshStatus);
  } else {
    await Promise.all([view === "memory" ? showMemory(languages(), refreshStatus) : showJobs(), refreshStatus()]);
  }
}

function setJob(opened) {
  if (job) job.isClosed = true;
  job = opened;
  Object.assign(byId("to-editor"), { hidden: !job, href: `#${job?.id}`, textContent: job?.name });
}

async function showJobs() {
  const items = (await shelf.jobs()).reverse().map(({ id, name, languages: { source, target } }) => {
    const started = new Date(id).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const about = element("span.faint", {}, `${source} → ${target} · ${started}`);
    const discard = element("button.quiet", { onclick: () => discardJob(id, name) }, "Discard");
    return element("li.bar", {}, element("a", { href: `#${id}` }, name), about, discard);
  });
  byId("job-list").replaceChildren(...items);
  byId("open-jobs").hidden = !items.length;
  byId("pasted").focus();
}

async function discardJob(id, name) {
  if (!window.confirm(`Discard ${name}? Confirmed segments stay in the memory.`)) return;
  if (job?.id === id) setJob(undefined);
  await shelf.discard(id);
  await showJobs();
}

async function start(file, isPasted = false) {
  location.hash = await Job.create(file, languages(), { isPasted, redoFuzzy: byId("redo-fuzzy").checked });
}

async function startPasted() {
  if (!byId("pasted").value.trim()) return;
  await start(new File([byId("pasted").value], "Pasted text.txt"), true);
  byId("pasted").value = "";
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover");
  const files = [...event.dataTransfer.files];
  if (event.type === "drop" && files.length) location.hash === "#memory" ? importFiles(files) : start(files[0]);
}

addEventListener("unhandledrejection", (event) => notify(event.reason.message, true));
addEventListener("hashchange", route);
for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag);
byId("start").onclick = startPasted;
byId("pasted").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) startPasted();
});
byId("choose").onclick = () => byId("file").click();
byId("file").onchange = (event) => start(event.target.files[0]).finally(() => (event.target.value = ""));
byId("languages").onchange = (event) => {
  choose(event.target.value);
  route();
};
if (navigator.platform.startsWith("Mac")) {
  document.querySelectorAll("kbd.shortcut").forEach((key) => (key.textContent = "Ctrl"));
}
refreshStatus().then(route);
