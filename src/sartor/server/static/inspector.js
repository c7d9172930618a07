// The grounds for one segment's suggestion: warnings, what the memory changed, and matches.

import * as api from "./api.js";
import { byId, differences, element, provenance, similarityBadge, text } from "./dom.js";

const LINGER = 250; // ms on a segment before its unadapted translation is asked for
const ORIGINS = {
  memory: "The memory has this very segment.",
  model: "The memory has nothing like this, so the general model translated it.",
  unchanged: "There are no words to translate.",
};
let shown, timer;

export function inspect(job, segment, take) {
  const grounds = JSON.stringify([job.id, segment.index, segment.suggestion, segment.warnings, segment.matches]);
  if (shown === grounds) return;
  shown = grounds;
  clearTimeout(timer);
  const section = (title, parts) => (parts.length ? [element("h2", {}, title), ...parts] : []);
  const place = [`Segment ${segment.index + 1}`, !job.isPasted && segment.place, segment.context];
  byId("inspector").replaceChildren(
    element("div.faint", {}, place.filter(Boolean).join(" · ")),
    ...section("Warnings", segment.warnings.map((each) => element("div.card.caution", {}, each))),
    ...section("What the memory changed", segment.origin ? [changes(job, segment)] : []),
    ...section("Matches", segment.matches.map((match) => matchCard(match, take))),
  );
}

function changes(job, segment) {
  const card = element("div.card.changes", {}, element("span.faint", {}, ORIGINS[segment.origin] ?? "…"));
  if (segment.origin !== "adapted") return card;
  timer = setTimeout(async () => {
    const given = { ...job.languages, text: segment.text, translation: segment.suggestion };
    const general = await api.post("compare", given);
    const same = element("span.faint", {}, "Nothing: the general model says the same.");
    card.replaceChildren(general.translation === given.translation ? same : differences(general.differences));
  }, LINGER);
  return card;
}

function matchCard(match, take) {
  const about = element("span.faint", { title: match.origin }, provenance(match));
  const use = element("button.quiet", { onclick: () => take(match.target) }, "Take");
  const head = element("div.bar", {}, similarityBadge(match.similarity), about, use);
  return element("div.card.match", {}, head, differences(match.differences), text(match.target));
}
