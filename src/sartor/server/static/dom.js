// Builds the page's elements. A string always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

/** `element("p.faint", {title: "…"}, "text", child)` */
export function element(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const text = (...children) => element("div.text", { dir: "auto" }, ...children);

/** A text area that grows with its text. Some browsers' spelling checkers upload what is typed. */
export function field(label, lang) {
  const area = element("textarea", { rows: 1, dir: "auto", lang, spellcheck: false, ariaLabel: label });
  const box = element("div.field", {}, area);
  const fit = () => (box.dataset.text = area.value);
  area.addEventListener("input", fit);
  const set = (value) => {
    if (area.value !== value) area.value = value;
    fit();
  };
  return { box, area, set };
}

export function differences(stretches) {
  return text(
    stretches.flatMap((each) => {
      if (each.old === each.new) return each.old;
      const [old, added] = [each.old.trim(), each.new.trim()];
      const space = /^\s/.test(each.old || each.new) && " ";
      return [space, old && element("del", {}, old), added && element("ins", {}, added)];
    }),
  );
}

export function similarityBadge(similarity) {
  const kind = similarity === 1 ? ".good" : similarity >= 0.5 ? ".close" : "";
  return element(`span.badge${kind}`, {}, `${Math.floor(100 * similarity + 1e-9)}%`);
}

export function provenance(match) {
  const origin = match.origin.split("/").pop();
  return [origin, match.context, match.date?.slice(0, 10)].filter(Boolean).join(" · ");
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

let noticeTimer;

/** A failure stays until it is clicked away. */
export function notify(message, isFailure = false) {
  const notice = byId("notice");
  Object.assign(notice, { textContent: message, hidden: false, onclick: () => (notice.hidden = true) });
  notice.classList.toggle("failure", isFailure);
  clearTimeout(noticeTimer);
  if (!isFailure) noticeTimer = setTimeout(notice.onclick, 5000);
}
