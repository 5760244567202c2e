// Keeps the history within undo.keepDays and its size. It runs on a new day and when the history is full, and then frees
// enough to last a while, so that a call does not pay for the history's length.
import type { Version } from "../../core/work.ts";
import { entryAt, exists, namesIn, readJson, remove, walk } from "../../system/files.ts";
import { nameOf } from "../../system/paths.ts";
import { allSeqs, entryFile, openCalls, readEntry } from "../timeline/journal.ts";
import type { Entry, HistoryContext, Snapshot } from "../types.ts";
import { roomFor, type Store } from "./store.ts";

interface Stored {
  readonly path: string;
  readonly bytes: number;
  readonly time: number;
}

/** The whole history may take this many times undo.maxMegabytes. */
export const TOTAL_IN_LOOKS = 5;
const FILLED_AFTER_CLEANUP = 0.8;

function limitOf({ config }: HistoryContext): number {
  return config.undo.maxMegabytes * 2 ** 20 * TOTAL_IN_LOOKS;
}

/** Only days of use count, so that neither a holiday nor a clock that jumps deletes anything. */
function expiredDays({ ledger }: Store, { config }: HistoryContext): number {
  return Math.max(0, ledger.days.length - 1 - Math.ceil(config.undo.keepDays));
}

export function isDueForCleanup(store: Store, context: HistoryContext): boolean {
  return store.needsMeasuring || store.ledger.bytes > limitOf(context) || expiredDays(store, context) > 0;
}

export function cleanUp(store: Store, context: HistoryContext): void {
  const { ledger, paths } = store;
  const target = limitOf(context) * FILLED_AFTER_CLEANUP;
  const inUse = hashesInUse(store, context);
  const evict = (files: readonly Stored[]): void => {
    for (const { path, bytes } of files) {
      if (ledger.bytes <= target) return;
      if (inUse.has(nameOf(path))) continue;
      remove(path);
      ledger.bytes -= bytes;
    }
  };
  // Mostly the large copies make room enough, and then the journal need not be read.
  const isOnlyFull = !store.needsMeasuring && ledger.mirrorBytes === 0 && expiredDays(store, context) === 0;
  if (isOnlyFull) evict(oldestFirst(paths.largeCopies));
  if (isOnlyFull && ledger.bytes <= target) return;

  const keptSince = expire(store, context);
  const entries = allSeqs(paths).flatMap((seq) => readEntry(context.state, seq) ?? []);
  removeUnreferenced(store, new Set([...inUse, ...entries.flatMap(hashesInEntry)]));
  const objects = unsharedObjects(store, entries, keptSince);
  ledger.mirrorBytes = sum(objects);
  const counted = [paths.entries, paths.smallCopies, paths.largeCopies, context.state.snapshots];
  ledger.bytes = ledger.mirrorBytes + roomFor(entryAt(paths.latestLook)?.size ?? 0) + sum(counted.flatMap(oldestFirst));
  if (ledger.bytes <= limitOf(context) && !isOnlyFull) return;

  evict(objects.filter(({ path }) => path.endsWith(".pack")));
  removeIndexesWithoutPack(objects);
  ledger.mirrorBytes = sum(objects.filter(({ path }) => exists(path)));
  evict(oldestFirst(paths.largeCopies));
  evict(namesIn(context.state.snapshots).map((id) => wholeFolder(`${context.state.snapshots}/${id}`)));
  evict(oldestFirst(paths.smallCopies));
  evict(entries.slice(0, -1).map(({ seq }) => stored(entryFile(paths, seq))));
}

/** Removes the entries of the days that have expired. Gives the time since which things are kept. */
function expire(store: Store, context: HistoryContext): number {
  const { ledger, paths } = store;
  const expired = ledger.days.splice(0, expiredDays(store, context));
  const [firstKept] = ledger.days;
  if (expired.length === 0 || !firstKept) return 0;
  for (const seq of allSeqs(paths)) if (seq < firstKept.seq) remove(entryFile(paths, seq));
  for (const call of openCalls(paths)) if (call.seq < firstKept.seq - 1) remove(paths.openCall(call.key));
  // What 0.1.0 saved is older than the history's first day.
  remove(context.state.snapshots);
  return firstKept.time;
}

/** What the next call and the next undo need. */
function hashesInUse({ paths, ledger }: Store, { state }: HistoryContext): Set<string> {
  const latest = readJson<{ look?: Snapshot }>(paths.latestLook)?.look;
  const looks = [...(latest ? [latest] : []), ...openCalls(paths).map(({ own }) => own)];
  const newest = readEntry(state, ledger.lastSeq);
  return new Set([
    ...looks.flatMap(({ files }) => Object.values(files).flatMap(hashesIn)),
    ...(newest ? hashesInEntry(newest) : []),
  ]);
}

function hashesInEntry({ files }: Entry): string[] {
  return files.flatMap(({ before, after }) => [...hashesIn(before), ...hashesIn(after)]);
}

function hashesIn(version: Version): string[] {
  const copy = version.kind === "unsaved" ? version.olderCopy : version;
  return copy?.kind === "saved" ? [copy.hash] : [];
}

function removeUnreferenced({ paths }: Store, referenced: ReadonlySet<string>): void {
  remove(paths.drafts);
  for (const { path } of [paths.smallCopies, paths.largeCopies].flatMap(oldestFirst))
    if (!referenced.has(nameOf(path))) remove(path);
}

/**
 * The git objects that take room, since no repository links to them any more. All that is left of a wiped repository is
 * neither counted nor evicted while its entry lasts: it took that room before.
 */
function unsharedObjects({ paths }: Store, entries: readonly Entry[], keptSince: number): Stored[] {
  const wiped = new Set(
    entries.flatMap(({ git }) => git.flatMap(({ kind, mirror }) => (kind === "lost" ? mirror : []))),
  );
  const mirrors = namesIn(paths.mirrors).filter((name) => !wiped.has(name));
  const objects = mirrors.flatMap((name) => oldestFirst(`${paths.mirrors}/${name}/objects`));
  const unshared = objects.filter(({ path }) => entryAt(path)?.nlink === 1);
  // Losing a link changes a file's ctime.
  const expired = new Set(unshared.filter(({ path }) => (entryAt(path)?.ctimeMs ?? 0) < keptSince));
  for (const { path } of expired) remove(path);
  return unshared.filter((object) => !expired.has(object));
}

function removeIndexesWithoutPack(objects: readonly Stored[]): void {
  for (const { path } of objects) if (path.endsWith(".idx") && !exists(path.replace(/idx$/, "pack"))) remove(path);
}

function stored(path: string): Stored {
  const stats = entryAt(path);
  return { path, bytes: roomFor(stats?.size ?? 0), time: stats?.mtimeMs ?? 0 };
}

function wholeFolder(path: string): Stored {
  return { ...stored(path), bytes: sum(oldestFirst(path)) };
}

function oldestFirst(folder: string): Stored[] {
  const files = [...walk(folder)].filter(({ entry }) => !entry.isDirectory());
  return files.map(({ path }) => stored(path)).sort((one, other) => one.time - other.time);
}

function sum(files: readonly Stored[]): number {
  return files.reduce((total, { bytes }) => total + bytes, 0);
}
