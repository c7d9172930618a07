// A document on its way: its segments are suggested, edited and confirmed.

import * as api from "./api.js";
import * as shelf from "./shelf.js";

const BATCH = 16;
const BATCH_CHARACTERS = 4000;
const SIMILAR = 0.3; // the share of their words that two segments have in common
const RARE = 0.05; // or else they share a word that only so many of the segments have
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}]+/gu;

/** How a job's file is read, which has to be the same when it is filled in. */
const reading = (job) => ({ ...job.languages, redo_fuzzy: job.redoFuzzy, joins_lines: job.joinsLines });

export class Job {
  /** Is told of each segment that changes. */
  onChange = () => {};
  /** Suggestions are fetched from here on first. */
  position = 0;
  #isFetching = false;
  #asked = new Set(); // the segments whose answer is on its way, and will still hold
  #words;

  constructor(about, segments) {
    Object.assign(this, about, { segments });
  }

  /** Gives its id. */
  static async create(file, languages, options) {
    const { name, content } = await api.upload(file);
    const about = { id: Date.now(), name, languages, joinsLines: true, ...options };
    const parts = await api.post("files/segments", { name, content, ...reading(about) });
    if (!parts.length) throw new Error(`${name} has nothing left to translate`);
    const blank = { job: about.id, translation: "", warnings: [], matches: [], isDue: true };
    await shelf.add(about, content, parts.map((part, index) => ({ ...part, ...blank, index })));
    return about.id;
  }

  static async load(id) {
    const about = await shelf.job(id);
    return about && new Job(about, await shelf.segments(id));
  }

  /** Until no segment is due, in batches that start small so that the first come soon. */
  async fetchSuggestions() {
    if (this.#isFetching) return;
    this.#isFetching = true;
    try {
      for (let size = 2, batch; (batch = this.#nextBatch(size)).length; size = Math.min(2 * size, BATCH)) {
        this.#asked = new Set(batch);
        const results = await this.#translate(batch);
        if (this.isClosed) return;
        batch.forEach((segment, n) => this.#asked.has(segment) && this.#suggest(segment, results[n]));
        await shelf.save(batch);
      }
    } finally {
      this.#isFetching = false;
    }
  }

  edit(segment, translation) {
    const isEdited = translation !== segment.suggestion;
    return this.#update(segment, { translation, isEdited, isConfirmed: false });
  }

  /** With `learns`, the pair is stored first, and the similar segments below are due again. */
  async confirm(segment, learns) {
    const { text, translation, context } = segment;
    if (!translation.trim()) throw new Error("There is no translation to confirm");
    await this.#update(segment, { isEdited: true });
    const pair = { ...this.languages, text, translation, context };
    const { warnings } = learns ? await api.post("memory/pairs", pair) : { warnings: [] };
    await this.#update(segment, { warnings, isConfirmed: segment.translation === translation });
    const similar = learns ? this.#similarBelow(segment) : [];
    similar.forEach((other) => this.#asked.delete(other));
    similar.forEach((other) => this.onChange(Object.assign(other, { isDue: true })));
    await shelf.save(similar);
  }

  async finishedFile() {
    const segments = this.segments.map((each) => ({
      unit: each.unit,
      text: each.text,
      translation: each.translation,
      is_confirmed: Boolean(each.isConfirmed),
    }));
    const file = { name: this.name, content: await shelf.content(this.id) };
    const { content, warnings } = await api.post("files/fill", { ...file, ...reading(this), segments });
    return { blob: new Blob([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))]), warnings };
  }

  #update(segment, changes) {
    this.onChange(Object.assign(segment, changes));
    return shelf.save([segment]);
  }

  #nextBatch(size) {
    const due = this.segments.filter((each) => each.isDue);
    const first = Math.max(0, due.findIndex((each) => each.index >= this.position));
    let characters = 0;
    return due.slice(first, first + size).filter((each, n) => (characters += each.text.length) < BATCH_CHARACTERS || !n);
  }

  async #translate(batch) {
    const segments = batch.map(({ text, context, is_prose, flags }) => ({ text, context, is_prose, flags }));
    try {
      return await api.post("translate", { ...this.languages, segments });
    } catch (error) {
      if (error.status !== 413) throw error;
      return [{ translation: "", warnings: ["too long to translate here"], matches: [] }];
    }
  }

  #suggest(segment, { translation, origin, warnings, matches }) {
    const isOpen = !segment.isEdited && !segment.isConfirmed;
    const isRelearnt = isOpen && Boolean(segment.suggestion) && translation !== segment.suggestion;
    Object.assign(segment, { suggestion: translation, origin, matches, isDue: false });
    if (isOpen) Object.assign(segment, { translation, warnings });
    this.onChange(segment, isRelearnt);
  }

  #similarBelow(segment) {
    this.#words ??= this.segments.map((each) => new Set(each.text.toLowerCase().match(WORD)));
    const own = [...this.#words[segment.index]];
    const holders = (word) => this.#words.filter((words) => words.has(word)).length;
    const rare = own.filter((word) => holders(word) <= Math.max(3, RARE * this.segments.length));
    return this.segments.slice(segment.index + 1).filter((other) => {
      const words = this.#words[other.index];
      const shared = own.filter((word) => words.has(word)).length;
      const isSimilar = 2 * shared >= SIMILAR * (own.length + words.size) || rare.some((word) => words.has(word));
      return isSimilar && !other.isConfirmed;
    });
  }
}
