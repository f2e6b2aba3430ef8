// The tuning cache in IndexedDB. Each entry is a record of its own, so two tabs never overwrite each other's work.
// Storage may be missing, blocked, full or damaged, and none of that fails a run.

const DATABASE = "sluice-gpu";
const STORE = "tuning";
const PATIENCE_MS = 1000;

/** Resolves when the transaction has ended in any way, or when patience runs out. */
function transact(mode: IDBTransactionMode, work: (store: IDBObjectStore) => void): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PATIENCE_MS);
    const end = (event?: Event): void => {
      // Firefox would report the request's error as uncaught.
      event?.preventDefault();
      clearTimeout(timer);
      resolve();
    };
    try {
      const opening = indexedDB.open(DATABASE);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
      opening.onerror = end;
      opening.onsuccess = () => {
        try {
          const transaction = opening.result.transaction(STORE, mode);
          transaction.oncomplete = transaction.onabort = transaction.onerror = end;
          work(transaction.objectStore(STORE));
        } catch {
          end();
        }
        opening.result.close();
        // A database that has lost its store would stay useless. The next use makes a new one.
        if (!opening.result.objectStoreNames.contains(STORE)) indexedDB.deleteDatabase(DATABASE);
      };
    } catch {
      end();
    }
  });
}

/** The stored documents of one device, as text if they are sound. */
export async function loadDocuments(device: string): Promise<unknown[]> {
  let documents: unknown[] = [];
  await transact("readonly", (store) => {
    const request = store.getAll(IDBKeyRange.bound(`${device} `, `${device}!`));
    request.onsuccess = () => (documents = request.result);
  });
  return documents;
}

/** With no document, the entry was dropped. */
export interface Change {
  key: string;
  document?: object;
}

export async function saveChanges(changes: readonly Change[]): Promise<void> {
  if (changes.length === 0) return;
  await transact("readwrite", (store) => {
    for (const { key, document } of changes) {
      if (document) store.put(JSON.stringify(document), key);
      else store.delete(key);
    }
  });
}
