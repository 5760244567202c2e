// The one file of the history that is ever replaced. It holds no record, only counts and pointers to them.
import type { HistoryPaths, StateFolder } from "../../state/project-state.ts";
import { Fault } from "../../system/errors.ts";
import { exists, readJson } from "../../system/files.ts";
import type { LockTimeouts } from "../../system/lock.ts";

export const HISTORY_FORMAT = 2;

export interface DayOfUse {
  readonly date: string;
  /** The first operation that it could have. */
  readonly seq: number;
  readonly time: number;
}

/** All that a call needs to know of the history's past, so that it never has to list it. */
export interface StoreMetadata {
  version: number;
  /** The room that the history takes. */
  bytes: number;
  /** The part of that in git objects: those that had to be copied, and those that their repository has dropped. */
  mirrorBytes: number;
  lastSeq: number;
  lastUndoSeq: number;
  /** In order. */
  days: DayOfUse[];
  /** The project's newest snapshot. Operations after `seq` are of file tools, which scan only their own files. */
  latest?: { readonly snapshot: string; readonly seq: number; readonly lacksCopies?: true } | undefined;
  bytesAfterCleanup?: number | undefined;
  /** When it last saw to the machine's other histories, and its own size then. */
  swept?: { readonly date: string | undefined; readonly bytes: number } | undefined;
  /** From the project's config, for the other projects to go by. */
  keepDays?: { readonly history: number; readonly log: number } | undefined;
  /** Its room has been measured since the project was found to be gone. */
  isProjectGone?: true | undefined;
  /** A migration has yet to remove the old files. */
  hasLeftovers?: true | undefined;
}

export const LOCK_TIMEOUTS: LockTimeouts = { staleMs: 30_000, waitMs: 90_000 };

export function readMetadata(paths: HistoryPaths): StoreMetadata {
  const fresh = { version: HISTORY_FORMAT, bytes: 0, mirrorBytes: 0, lastSeq: 0, lastUndoSeq: 0, days: [] };
  const metadata = { ...fresh, ...readJson<StoreMetadata>(paths.metadata) };
  refuseNewer(metadata);
  return metadata;
}

export function refuseNewer({ version }: { readonly version: number }): void {
  if (version > HISTORY_FORMAT) throw new Fault("The history was written by a newer hookwright. Upgrade to use it.");
}

/** A history that has never been used may have an earlier release's snapshots to take in, from under another folder's name. */
export function needsMigration({ version, hasLeftovers, days }: StoreMetadata, { unmigrated }: StateFolder): boolean {
  return version < HISTORY_FORMAT || !!hasLeftovers || days.length === 0 || exists(unmigrated);
}
