// A job's segments, side by side with their translations.

import { byId, counted, element, field, notify, similarityBadge, text } from "./dom.js";
import { inspect } from "./inspector.js";

let job, rows, learns, afterStoring, isTallyDue;

export function showEditor(opened, canLearn, onStored) {
  learns = canLearn;
  afterStoring = onStored;
  if (job !== opened) {
    job = opened;
    rows = job.segments.map(makeRow);
    const list = document.createDocumentFragment();
    rows.forEach((row) => list.append(row.item));
    byId("segments").replaceChildren(list);
    byId("copy").hidden = !job.isPasted;
    job.position = Math.max(0, job.segments.findIndex((each) => !each.isConfirmed));
    job.onChange = (segment, isRelearnt) => job === opened && refresh(segment, isRelearnt);
    job.segments.forEach((segment) => refresh(segment));
  }
  moveTo(job.position);
  job.fetchSuggestions();
}

function makeRow(segment) {
  const target = field(`Translation of segment ${segment.index + 1}`, job.languages.target);
  const source = Object.assign(text(segment.text), { lang: job.languages.source });
  const state = element("div.state");
  const item = element("li.row", {}, element("div.number.faint", {}, `${segment.index + 1}`), source, target.box, state);
  item.onclick = () => getSelection().isCollapsed && target.area.focus();
  item.onanimationend = () => item.classList.remove("relearnt");
  target.area.onfocus = () => select(segment);
  target.area.oninput = () => job.edit(segment, target.area.value);
  target.area.onkeydown = (event) => {
    const action = !event.isComposing && actionFor(event, segment);
    if (!action) return;
    event.preventDefault();
    action();
  };
  return { item, target, state };
}

function actionFor(event, segment) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return () => confirm(segment);
  // On a Mac, Option with these keys types signs that a translator needs.
  const isShortcut = navigator.platform.startsWith("Mac") ? event.ctrlKey : event.altKey && !event.ctrlKey;
  const taking = (translation) => translation && (() => take(translation));
  const actions = {
    ArrowUp: () => moveTo(segment.index - 1),
    ArrowDown: () => moveTo(segment.index + 1),
    KeyS: taking(segment.text),
    Digit0: taking(segment.suggestion),
    ...Object.fromEntries(segment.matches.map((match, n) => [`Digit${n + 1}`, taking(match.target)])),
  };
  return (isShortcut || (event.altKey && event.code.startsWith("Arrow"))) && actions[event.code];
}

/** As if it were typed, so that it can be undone. */
function take(translation) {
  const { area } = rows[job.position].target;
  area.focus();
  area.select();
  document.execCommand("insertText", false, translation);
}

async function confirm(segment) {
  const own = job;
  const next = job.segments.find((each) => each.index > segment.index && !each.isConfirmed);
  if (next && segment.translation.trim()) moveTo(next.index);
  await own.confirm(segment, learns);
  if (segment.warnings.length) notify(`Segment ${segment.index + 1}: ${segment.warnings.join("; ")}`, true);
  await Promise.all([afterStoring(), own.fetchSuggestions()]);
}

function moveTo(index) {
  rows[index]?.target.area.focus({ preventScroll: true });
  rows[index]?.item.scrollIntoView({ block: "nearest" });
}

function select(segment) {
  rows[job.position].item.classList.remove("active");
  job.position = segment.index;
  rows[job.position].item.classList.add("active");
  inspect(job, segment, take);
}

function refresh(segment, isRelearnt) {
  const { item, target, state } = rows[segment.index];
  target.set(segment.translation);
  item.classList.toggle("waiting", segment.isDue && !segment.isEdited);
  item.classList.toggle("confirmed", Boolean(segment.isConfirmed));
  if (isRelearnt) item.classList.add("relearnt");
  const caution = element("span.badge.caution", { title: segment.warnings.join("\n") }, "!");
  state.replaceChildren(...(segment.warnings.length ? [caution] : []), badge(segment));
  if (segment.index === job.position) inspect(job, segment, take);
  if (!isTallyDue) isTallyDue = setTimeout(tally);
}

function badge(segment) {
  if (segment.isConfirmed) return element("span.badge.good", { title: "Confirmed" }, "✓");
  if (segment.isEdited) return element("span.badge", {}, "edited");
  if (segment.isDue) return element("span.faint", { title: "Being translated" }, "…");
  if (segment.origin === "model" || !segment.matches.length) return element("span.badge", {}, "new");
  return Object.assign(similarityBadge(segment.matches[0].similarity), { title: "The best match" });
}

function tally() {
  isTallyDue = false;
  const count = (test) => job.segments.filter(test).length;
  const [confirmed, due] = [count((each) => each.isConfirmed), count((each) => each.isDue)];
  const warned = count((each) => each.warnings.length);
  Object.assign(byId("progress"), { max: rows.length, value: confirmed });
  const parts = [`${confirmed} of ${counted(rows.length, "segment")} confirmed`];
  byId("tally").textContent = [...parts, warned && `${warned} with warnings`, due && `translating ${due}`]
    .filter(Boolean)
    .join(" · ");
}

async function finishedFile() {
  const empty = job.segments.find((each) => !each.translation.trim());
  if (empty) {
    moveTo(empty.index);
    throw new Error(`Segment ${empty.index + 1} has no translation yet`);
  }
  const { blob, warnings } = await job.finishedFile();
  if (warnings.length) notify(warnings.slice(0, 5).join("\n"), true);
  return blob;
}

byId("download").onclick = async () => {
  const href = URL.createObjectURL(await finishedFile());
  const name = job.name.replace(/\.(gz|xz)$/i, "").replace(/\.pot$/i, ".po");
  element("a", { href, download: name.replace(/(\.[^.]*)?$/, `.${job.languages.target}$1`) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
};

byId("copy").onclick = async () => {
  await navigator.clipboard.writeText(await (await finishedFile()).text());
  notify("The translation is on the clipboard");
};
