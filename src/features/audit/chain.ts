// Appends to the hash-chained log. A small head file holds the last link, so that a log whose end was cut off is not
// simply continued as if nothing were missing.
import { closeSync, constants, fstatSync, ftruncateSync, openSync, writeFileSync, writeSync } from "node:fs";
import { namesIn, OWNER_FILE, readJson, readTail, remove, statOf } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { withLock } from "../../system/lock.ts";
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
const TAIL_BYTES = 2 ** 20;

export function logFiles(folder: string): string[] {
  return namesIn(folder).filter((name) => LOG_FILE.test(name));
}

export function readHead(folder: string): Head | undefined {
  const head = readJson<Head>(`${folder}/.head`);
  return typeof head?.seq === "number" &&
    typeof head.size === "number" &&
    /^[\da-f]{64}$/.test(head.hash) &&
    LOG_FILE.test(head.file)
    ? head
    : undefined;
}

/** `common` holds the fields that every record has. */
export function append(
  folder: string,
  common: Fields,
  records: readonly Fields[],
  retention: Retention,
): Promise<void> {
  return withLock(`${folder}/.lock`, () => {
    let head = recover(folder);
    const time = new Date().toISOString();
    const file = fileFor(head, time.slice(0, 10), retention.maxBytes / FILES_PER_LIMIT);
    const expired = file === head.file ? [] : expiredFiles(folder, retention);
    const through = expired.map((name) => lastLink(`${folder}/${name}`).link).findLast(Boolean);
    // The head names a new file before that exists, so that the next writer knows where to look after a crash.
    if (file !== head.file) head = writeHead(folder, { ...head, file, size: 0 });

    let { seq, hash } = head;
    const lines = [...(through ? [{ type: "retention", removed: expired, through }] : []), ...records].map((record) => {
      const body = JSON.stringify({
        v: RECORD_FORMAT,
        seq: ++seq,
        time,
        type: record.type,
        ...common,
        ...record,
        prev: hash,
      }).slice(0, -1);
      hash = sha256(body);
      return `${body},"hash":"${hash}"}\n`;
    });
    const descriptor = openSync(`${folder}/${file}`, "a", OWNER_FILE);
    try {
      writeFileSync(descriptor, lines.join(""));
      writeHead(folder, { seq, hash, file, size: fstatSync(descriptor).size });
    } finally {
      closeSync(descriptor);
    }
    for (const name of expired) remove(`${folder}/${name}`);
  });
}

/** After a writer was killed, takes up the whole records that it wrote, and drops its half-written one. */
function recover(folder: string): Head {
  const known = readHead(folder);
  const file = known?.file ?? logFiles(folder).at(-1) ?? "";
  const size = statOf(`${folder}/${file}`)?.size ?? 0;
  if (file === "" || known?.size === size) return known ?? { seq: 0, hash: NO_HASH, file, size: 0 };
  const { link, end } = size > 0 ? lastLink(`${folder}/${file}`) : { link: undefined, end: 0 };
  if (end < size) {
    const descriptor = openSync(`${folder}/${file}`, "r+");
    // What the head vouches for is evidence, and is never cut. It only gets its line end.
    if (end >= (known?.size ?? 0)) ftruncateSync(descriptor, end);
    else writeSync(descriptor, "\n", size);
    closeSync(descriptor);
  }
  const latest = link && link.seq > (known?.seq ?? 0) ? link : known;
  return { seq: latest?.seq ?? 0, hash: latest?.hash ?? NO_HASH, file, size: end };
}

/** The last whole record of a file, and where its last line ends. */
function lastLink(path: string): { link: Link | undefined; end: number } {
  const { bytes: buffer, start } = readTail(path, TAIL_BYTES);
  const whole = buffer.lastIndexOf("\n") + 1;
  const record = parseRecord(buffer.toString("utf8", buffer.lastIndexOf("\n", Math.max(0, whole - 2)) + 1, whole));
  return { link: record && { seq: record.seq, hash: record.hash }, end: start + whole };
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
  if (file.slice(0, 10) < day) return `${day}.jsonl`;
  return size < maxBytes
    ? file
    : `${file.slice(0, 10)}_${String(Number(file.slice(11, 15)) + 1 || 1).padStart(4, "0")}.jsonl`;
}

function expiredFiles(folder: string, { keepDays, maxBytes, heldFrom }: Retention): string[] {
  const oldestDay = new Date(Math.max(0, Date.now() - keepDays * 24 * 3600_000)).toISOString().slice(0, 10);
  const held = heldFrom();
  let room = maxBytes - maxBytes / FILES_PER_LIMIT;
  const isExpired = (name: string): boolean => {
    room -= statOf(`${folder}/${name}`)?.size ?? 0;
    return (room < 0 || name.slice(0, 10) < oldestDay) && (held === undefined || name < held);
  };
  return logFiles(folder).reverse().filter(isExpired).reverse();
}
