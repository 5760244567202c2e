// Appends to the hash-chained log. A small head file holds the last link, so that a log whose end was cut off is not
// simply continued as if nothing were missing.
import { closeSync, constants, fstatSync, ftruncateSync, openSync, writeFileSync, writeSync } from "node:fs";
import { namesIn, OWNER_FILE, readJson, readTail, remove, statOf } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { withLock } from "../../system/lock.ts";
import { DAY_MS, isoTime } from "../../system/time.ts";
import { type Link, LOG_FILE, NO_HASH, parseRecord, RECORD_FORMAT } from "./record.ts";

export interface Head extends Link {
  readonly file: string;
  readonly size: number;
}

export interface Retention {
  readonly keepDays: number;
  readonly maxBytes: number;
  /** The first file that must stay because it has not been exported yet. */
  readonly heldFrom: () => string | undefined;
}

type Fields = Readonly<Record<string, unknown>>;

const HEAD_BYTES = 200;
const FILES_PER_LIMIT = 8;
/** Holds two of the longest records, which name a thousand long paths. */
const TAIL_BYTES = 16 * 2 ** 20;

export function logFiles(folder: string): string[] {
  return namesIn(folder).filter((name) => LOG_FILE.test(name));
}

export function readHead(folder: string): Head | undefined {
  const head = readJson<Head>(`${folder}/.head`);
  if (typeof head?.seq !== "number" || typeof head.size !== "number") return undefined;
  return /^[\da-f]{64}$/.test(head.hash) && LOG_FILE.test(head.file) ? head : undefined;
}

/** `common` holds the fields that every record has. */
export function append(
  folder: string,
  common: Fields,
  records: readonly { readonly type: string }[],
  retention: Retention,
): Promise<void> {
  return withLock(`${folder}/.lock`, () => {
    let head = recover(folder);
    const time = isoTime(Date.now());
    const file = fileFor(head, dayOf(time), retention.maxBytes / FILES_PER_LIMIT);
    const isNewFile = file !== head.file;
    const expired = isNewFile ? expiredFiles(folder, retention) : [];
    const all = [...retentionRecords(folder, expired), ...records];
    // The head names a new file before that exists, so that the next writer knows where to look after a crash.
    if (isNewFile) head = writeHead(folder, { ...head, file, size: 0 });

    const { text, last } = chainRecords(head, time, common, all);
    const descriptor = openSync(`${folder}/${file}`, "a", OWNER_FILE);
    try {
      writeFileSync(descriptor, text);
      writeHead(folder, { ...last, file, size: fstatSync(descriptor).size });
    } finally {
      closeSync(descriptor);
    }
    for (const name of expired) remove(`${folder}/${name}`);
  });
}

/** Says up to which record the log is removed, so that its new start does not look cut off. */
function retentionRecords(folder: string, expired: readonly string[]): Fields[] {
  const through = expired.map((name) => lastLink(`${folder}/${name}`).link).findLast(Boolean);
  return through ? [{ type: "retention", removed: expired, through }] : [];
}

/** The lines for records that follow `previous`, each with its number, the hash before it and its own. */
function chainRecords(
  previous: Link,
  time: string,
  common: Fields,
  records: readonly Fields[],
): { text: string; last: Link } {
  let text = "";
  let { seq, hash } = previous;
  for (const record of records) {
    seq++;
    const fields = { v: RECORD_FORMAT, seq, time, type: record.type, ...common, ...record, prev: hash };
    const withoutClosingBrace = JSON.stringify(fields).slice(0, -1);
    hash = sha256(withoutClosingBrace);
    text += `${withoutClosingBrace},"hash":"${hash}"}\n`;
  }
  return { text, last: { seq, hash } };
}

/** Where the log really ends. After a writer was killed, that is past the head: its whole records count. */
function recover(folder: string): Head {
  const head = readHead(folder) ?? { seq: 0, hash: NO_HASH, file: logFiles(folder).at(-1) ?? "", size: 0 };
  if (head.file === "") return head;
  const path = `${folder}/${head.file}`;
  const size = statOf(path)?.size ?? 0;
  if (size === head.size) return head;
  if (size === 0) return { ...head, size };

  const { link, end } = lastLink(path);
  if (end < size) settlePartialLine(path, { start: end, end: size }, head);
  // If the file ends before the head's record, numbering goes on from the head, and the gap stays visible.
  const { seq, hash } = link && link.seq > head.seq ? link : head;
  return { seq, hash, file: head.file, size: end };
}

/** A half-written line is dropped. But what the head vouches for is evidence, and only gets its line end. */
function settlePartialLine(path: string, line: { start: number; end: number }, head: Head): void {
  const descriptor = openSync(path, "r+");
  if (line.start >= head.size) ftruncateSync(descriptor, line.start);
  else writeSync(descriptor, "\n", line.end);
  closeSync(descriptor);
}

/** The last whole record of a file, and where its line ends. */
function lastLink(path: string): { link: Link | undefined; end: number } {
  const { bytes, start } = readTail(path, TAIL_BYTES);
  const lineEnd = bytes.lastIndexOf("\n") + 1;
  const lineStart = bytes.lastIndexOf("\n", Math.max(0, lineEnd - 2)) + 1;
  const record = parseRecord(bytes.toString("utf8", lineStart, lineEnd));
  return { link: record && { seq: record.seq, hash: record.hash }, end: start + lineEnd };
}

function writeHead(folder: string, head: Head): Head {
  // One write of a fixed size, in place: a kill cannot leave it half done.
  const descriptor = openSync(`${folder}/.head`, constants.O_WRONLY | constants.O_CREAT, OWNER_FILE);
  try {
    writeSync(descriptor, JSON.stringify({ v: RECORD_FORMAT, ...head }).padEnd(HEAD_BYTES), 0);
  } finally {
    closeSync(descriptor);
  }
  return head;
}

/** A new file for each day, and another when one is full. A clock that was set back stays in the current file. */
function fileFor({ file, size }: Head, day: string, maxBytes: number): string {
  if (dayOf(file) < day) return `${day}.jsonl`;
  if (size < maxBytes) return file;
  // 2026-01-31.jsonl, then 2026-01-31_0001.jsonl
  const part = Number(file.match(/_(\d+)/)?.[1] ?? 0);
  return `${dayOf(file)}_${String(part + 1).padStart(4, "0")}.jsonl`;
}

/** Oldest first. */
function expiredFiles(folder: string, { keepDays, maxBytes, heldFrom }: Retention): string[] {
  const oldestDay = dayOf(isoTime(Math.max(0, Date.now() - keepDays * DAY_MS)));
  const firstHeld = heldFrom();
  const expired: string[] = [];
  // The file that is about to start gets its share, and the others fill what is left, newest first.
  let room = maxBytes - maxBytes / FILES_PER_LIMIT;
  for (const name of logFiles(folder).reverse()) {
    room -= statOf(`${folder}/${name}`)?.size ?? 0;
    const isHeld = firstHeld !== undefined && name >= firstHeld;
    if (!isHeld && (room < 0 || dayOf(name) < oldestDay)) expired.unshift(name);
  }
  return expired;
}

/** Of an ISO time or a log file's name. */
function dayOf(text: string): string {
  return text.slice(0, "YYYY-MM-DD".length);
}
