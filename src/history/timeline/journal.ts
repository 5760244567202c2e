// The journal: one numbered file for each entry, and one for each call that is still open.
import type { HistoryPaths, ProjectState } from "../../state/project-state.ts";
import { Fault } from "../../system/errors.ts";
import { exists, namesIn, readJson, readText } from "../../system/files.ts";
import { readMetadata, type Store } from "../store/store.ts";
import type { Entry, OpenCall } from "../types.ts";
import { HISTORY_FORMAT } from "../types.ts";

/** Short enough to type. Where two are the same, the newer one is meant. */
export function newId(): string {
  return Math.floor(Math.random() * 16 ** 7)
    .toString(16)
    .padStart(7, "0");
}

export function entryFile(paths: HistoryPaths, seq: number): string {
  return `${paths.entries}/${seq}.json`;
}

/** A process that was killed may have written entries that the ledger does not count yet. */
export function lastSeq(paths: HistoryPaths, counted: number = readMetadata(paths).lastSeq): number {
  let seq = counted;
  while (exists(entryFile(paths, seq + 1))) seq++;
  return seq;
}

export function appendEntry(store: Store, fields: Omit<Entry, "version" | "seq" | "time">): Entry {
  const seq = lastSeq(store.paths, store.ledger.lastSeq) + 1;
  const entry = { version: HISTORY_FORMAT, seq, time: new Date().toISOString(), ...fields };
  store.write(entryFile(store.paths, seq), entry);
  store.ledger.lastSeq = seq;
  if (entry.kind === "undo") store.ledger.lastUndoSeq = seq;
  return entry;
}

/** Undefined if it has expired, or is damaged. Its paths are those of today, also if the project has been renamed. */
export function readEntry(state: ProjectState, seq: number, paths: HistoryPaths = state.history): Entry | undefined {
  const [root, ...formerRoots] = state.roots.map((path) => JSON.stringify(path).slice(0, -1));
  let text = readText(entryFile(paths, seq)) ?? "null";
  // Paths are values and keys all through an entry, so they are replaced in its text.
  for (const former of formerRoots.filter((each) => !`${root}/`.startsWith(`${each}/`)))
    text = text.replaceAll(`${former}/`, () => `${root}/`).replaceAll(`${former}"`, () => `${root}"`);
  const entry = parsed(text);
  if (entry && entry.version > HISTORY_FORMAT)
    throw new Fault("The history was written by a newer hookwright. Upgrade to use it.");
  return Array.isArray(entry?.files) && Array.isArray(entry.git) ? entry : undefined;
}

function parsed(text: string): Entry | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Oldest first. */
export function entriesAfter(state: ProjectState, seq: number, upTo: number = lastSeq(state.history)): Entry[] {
  const count = Math.max(0, upTo - seq);
  return Array.from({ length: count }, (_, at) => readEntry(state, seq + at + 1) ?? []).flat();
}

/** Lists the whole journal, so it is for commands and for tidying up, and never for a call. */
export function allSeqs(paths: HistoryPaths): number[] {
  return namesIn(paths.entries)
    .flatMap((name) => name.match(/^(\d+)\.json$/)?.[1] ?? [])
    .map(Number)
    .sort((one, other) => one - other);
}

export function* newestFirst(state: ProjectState): Generator<Entry> {
  for (const seq of allSeqs(state.history).reverse()) {
    const entry = readEntry(state, seq);
    if (entry) yield entry;
  }
}

export function readOpenCall(paths: HistoryPaths, key: string): OpenCall | undefined {
  return readJson<OpenCall>(paths.openCall(key));
}

export function openCalls(paths: HistoryPaths): OpenCall[] {
  const names = namesIn(paths.openCalls).filter((name) => name.endsWith(".json"));
  return names.flatMap((name) => readJson<OpenCall>(`${paths.openCalls}/${name}`) ?? []);
}
