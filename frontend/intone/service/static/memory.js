// What the browser keeps between visits. Where it may keep nothing, the page still works.

const KEY = "intone";

export function recall() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

export function remember(work) {
  try {
    localStorage.setItem(KEY, JSON.stringify(work));
  } catch {
    // There is no room, or storage is switched off.
  }
}

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function withFiles(ask) {
  const opening = indexedDB.open(KEY);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await settled(opening);
  const request = ask(database.transaction("files", "readwrite").objectStore("files"));
  database.close(); // once that is done
  return settled(request);
}

export const recallFile = () => withFiles((store) => store.get(KEY)).catch(() => null);

export const rememberFile = (file) => withFiles((store) => store.put(file, KEY)).catch(() => {});
