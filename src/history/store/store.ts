// The history's copies of files, each stored once under its hash, and the ledger that counts them.
import type { createHash, Hash } from "node:crypto";
import { closeSync, constants, openSync, readSync, renameSync, statfsSync, writeFileSync } from "node:fs";
import type { SavedVersion } from "../../core/work.ts";
import type { HistoryPaths } from "../../state/project-state.ts";
import { Fault } from "../../system/errors.ts";
import {
  entryAt,
  inPrivateFolder,
  OWNER_FILE,
  readJson,
  remove,
  uniqueName,
  writePrivate,
} from "../../system/files.ts";
import { parentOf } from "../../system/paths.ts";
import { rawPath } from "../../system/raw-names.ts";
import { HISTORY_FORMAT } from "../types.ts";

/** All that a call needs to know of the history's past, so that it never has to list it. */
export interface StoreMetadata {
  version: number;
  /** The room that the history takes. */
  bytes: number;
  /** The part of that in git objects: those that had to be copied, and those that their repository has dropped. */
  mirrorBytes: number;
  lastSeq: number;
  lastUndoSeq: number;
  /** The days on which it was used, in order, each with the first entry that it could have. */
  days: { readonly date: string; readonly seq: number; readonly time: number }[];
}

export type Copy = Pick<SavedVersion, "hash" | "size">;

export const LARGE_BYTES: number = 256 * 1024;
const BLOCK_BYTES = 4096;
const CHUNK_BYTES = 2 ** 20;
/** One look takes at most this part of the disk's free space, so the history never fills a disk. */
const SHARE_OF_FREE_SPACE = 0.1;
const FRESH: StoreMetadata = {
  version: HISTORY_FORMAT,
  bytes: 0,
  mirrorBytes: 0,
  lastSeq: 0,
  lastUndoSeq: 0,
  days: [],
};

export function readMetadata(paths: HistoryPaths): StoreMetadata {
  const ledger = { ...structuredClone(FRESH), ...readJson<StoreMetadata>(paths.ledger) };
  if (ledger.version > HISTORY_FORMAT)
    throw new Fault("The history was written by a newer hookwright. Upgrade to use it.");
  return ledger;
}

export function roomFor(size: number): number {
  return Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
}

export function copyPath(paths: HistoryPaths, { hash, size }: Copy): string {
  return size > LARGE_BYTES ? `${paths.largeCopies}/${hash}` : `${paths.smallCopies}/${hash.slice(0, 2)}/${hash}`;
}

export function hasCopy(paths: HistoryPaths, copy: Copy): boolean {
  return entryAt(copyPath(paths, copy))?.size === copy.size;
}

/** Names bytes as git does, so that a file can be compared with a commit's without reading that. */
export class Hasher {
  private readonly create: typeof createHash;

  private constructor(create: typeof createHash) {
    this.create = create;
  }

  static async load(): Promise<Hasher> {
    return new Hasher((await import("node:crypto")).createHash);
  }

  ofBytes(bytes: Buffer): string {
    return this.start(bytes.length).update(bytes).digest("hex");
  }

  /** Reads at most `size` bytes. Undefined if the file has become shorter than that. */
  ofFile(path: string, size: number, onChunk?: (chunk: Buffer) => void): string | undefined {
    // Without O_NONBLOCK, a pipe that has just taken the file's place would never open.
    const descriptor = openSync(rawPath(path), constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    try {
      const hash = this.start(size);
      for (let done = 0; done < size; ) {
        const buffer = Buffer.allocUnsafe(Math.min(size - done, CHUNK_BYTES));
        const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, done));
        if (chunk.length === 0) return undefined;
        hash.update(chunk);
        onChunk?.(chunk);
        done += chunk.length;
      }
      return hash.digest("hex");
    } finally {
      closeSync(descriptor);
    }
  }

  private start(size: number): Hash {
    return this.create("sha1").update(`blob ${size}\0`);
  }
}

/** Only the holder of the history's lock has one. */
export class Store {
  readonly paths: HistoryPaths;
  readonly ledger: StoreMetadata;
  /** A repository has dropped objects, so the links to them now take room. */
  needsMeasuring = false;
  private readonly ledgerAtStart: string;

  constructor(paths: HistoryPaths) {
    this.paths = paths;
    this.ledger = readMetadata(paths);
    this.ledgerAtStart = JSON.stringify(this.ledger);
  }

  /** The time by the clock that files' times come from. */
  now(): number {
    writeFileSync(this.paths.clock, "\n", { mode: OWNER_FILE });
    return entryAt(this.paths.clock)?.mtimeMs ?? Date.now();
  }

  freeShare(): number {
    const { bavail, bsize, blocks } = statfsSync(this.paths.folder);
    // Some virtual file systems report no size at all.
    return blocks === 0 ? Number.POSITIVE_INFINITY : bavail * bsize * SHARE_OF_FREE_SPACE;
  }

  /** Gives the hash, or undefined if the file shrank while it was read. */
  save(path: string, size: number, hasher: Hasher): string | undefined {
    if (size > LARGE_BYTES) return this.keepDraft(size, (write) => hasher.ofFile(path, size, write));
    // A small file is read first, since there is often a copy already.
    const chunks: Buffer[] = [];
    const hash = hasher.ofFile(path, size, (chunk) => chunks.push(chunk));
    if (hash === undefined || hasCopy(this.paths, { hash, size })) return hash;
    return this.keepDraft(size, (write) => {
      chunks.forEach(write);
      return hash;
    });
  }

  /** Writes one of the history's own files, and counts it. */
  write(file: string, value: object): void {
    const text = JSON.stringify(value);
    const earlier = entryAt(file)?.size ?? 0;
    writePrivate(file, text);
    this.ledger.bytes += roomFor(Buffer.byteLength(text)) - roomFor(earlier);
  }

  remove(file: string): void {
    this.ledger.bytes -= roomFor(entryAt(file)?.size ?? 0);
    remove(file);
  }

  saveMetadata(): void {
    const text = JSON.stringify(this.ledger);
    if (text !== this.ledgerAtStart) writePrivate(this.paths.ledger, text);
  }

  /** A copy gets its name only once it is whole, so a killed process leaves no false one. */
  private keepDraft(size: number, fill: (write: (chunk: Buffer) => void) => string | undefined): string | undefined {
    const draft = `${this.paths.drafts}/${uniqueName()}`;
    const descriptor = inPrivateFolder(this.paths.drafts, () => openSync(draft, "wx", OWNER_FILE));
    let isKept = false;
    try {
      const hash = closing(descriptor, () => fill((chunk) => writeFileSync(descriptor, chunk)));
      if (hash === undefined || hasCopy(this.paths, { hash, size })) return hash;
      const copy = copyPath(this.paths, { hash, size });
      inPrivateFolder(parentOf(copy), () => renameSync(draft, copy));
      isKept = true;
      this.ledger.bytes += roomFor(size);
      return hash;
    } finally {
      if (!isKept) remove(draft);
    }
  }
}

function closing<T>(descriptor: number, work: () => T): T {
  try {
    return work();
  } finally {
    closeSync(descriptor);
  }
}
