// A file that the visitor picked is too large for localStorage, so it is kept in IndexedDB.

const [DATABASE, STORE] = ["sluice-demo-files", "files"];
/** Some browsers never answer a request to open a database. */
const PATIENCE_MS = 3000;

/** Has the latest word on each key until the page is closed, whatever the browser has stored. */
const inMemory = new Map<string, File | undefined>();

export async function recallFile(key: string): Promise<File | undefined> {
  if (inMemory.has(key)) return inMemory.get(key);
  const stored: unknown = await transact("readonly", (store) => store.get(key)).catch(() => undefined);
  return stored instanceof File ? stored : undefined;
}

/** Resolves with whether the file will outlast a reload. */
export async function rememberFile(key: string, file: File): Promise<boolean> {
  inMemory.set(key, file);
  try {
    await transact("readwrite", (store) => store.put(file, key));
    return true;
  } catch {
    // Otherwise a reload would bring back the file before this one.
    if (inMemory.get(key) === file) await erase(key);
    return false;
  }
}

export function forgetFile(key: string): Promise<unknown> {
  inMemory.set(key, undefined);
  return erase(key);
}

const erase = (key: string): Promise<unknown> => transact("readwrite", (store) => store.delete(key)).catch(() => {});

async function transact<T>(mode: IDBTransactionMode, ask: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
    setTimeout(() => reject(new Error("the database did not open")), PATIENCE_MS);
  });
  return new Promise<T>((resolve, reject) => {
    const transaction = database.transaction(STORE, mode);
    const request = ask(transaction.objectStore(STORE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}
