// The open jobs, kept in the browser so that a reload loses nothing.

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

const opening = indexedDB.open("sartor", 1);
opening.onupgradeneeded = () => {
  opening.result.createObjectStore("jobs", { keyPath: "id" });
  opening.result.createObjectStore("files");
  opening.result.createObjectStore("segments", { keyPath: ["job", "index"] });
};
const database = await done(opening);

const ofJob = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);
const reading = (name) => database.transaction(name).objectStore(name);

function write(change) {
  const transaction = database.transaction(["jobs", "files", "segments"], "readwrite");
  change((name) => transaction.objectStore(name));
  transaction.commit();
  return done(transaction);
}

export const jobs = () => done(reading("jobs").getAll());
export const job = (id) => done(reading("jobs").get(id));
export const content = (id) => done(reading("files").get(id));
export const segments = (id) => done(reading("segments").getAll(ofJob(id)));

export const save = (changed) => write((store) => changed.forEach((each) => store("segments").put(each)));

export const add = (job, content, segments) =>
  write((store) => {
    store("jobs").put(job);
    store("files").put(content, job.id);
    segments.forEach((each) => store("segments").put(each));
  });

export const discard = (id) =>
  write((store) => {
    store("jobs").delete(id);
    store("files").delete(id);
    store("segments").delete(ofJob(id));
  });
