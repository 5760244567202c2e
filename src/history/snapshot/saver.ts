// Turns the paths that a look found into versions, and copies the files, small ones first, until a limit is reached.

import { readlinkSync, type Stats, utimesSync } from "node:fs";
import { setImmediate as letOthersRun } from "node:timers/promises";
import type { SavedVersion, SkipReason, UnsavedVersion, Version } from "../../core/work.ts";
import { codeOf, pathOf } from "../../system/errors.ts";
import { stampFrom } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { nameFromBytes, rawPath } from "../../system/raw-names.ts";
import { DAY_MS } from "../../system/time.ts";
import { copyPath, Hasher, LARGE_BYTES, roomFor, type Store } from "../store/store.ts";
import { ABSENT } from "../types.ts";
import { modeOf, settledCtime } from "../versions.ts";

export type Found = ReadonlyMap<string, Stats | undefined>;

/** What is left over is taken up by the next look. */
const COPYING_MS = 8000;
/** The resident child must get to say that it is alive. */
const BUSY_MS = 250;
/** A file as large as this, which has changed this often in a row, is copied only this seldom. */
const RESTLESS = { bytes: 32 * 2 ** 20, changes: 3, everyMs: 5 * 60_000 };
const TEN_YEARS_MS = 10 * 365 * DAY_MS;

export interface SaverOptions {
  readonly maxBytes: number;
  /** What earlier looks found at a path. */
  readonly earlier: (path: string) => Version | undefined;
  /** The call names these files, so they are copied however often they change. */
  readonly insists?: boolean;
}

/** The limits hold for all that one saver is given. */
export class Saver {
  private readonly store: Store;
  private readonly options: SaverOptions;
  private hasher: Hasher | undefined;
  private room: number;
  private diskRoom: number | undefined;
  private spentMs = 0;

  constructor(store: Store, options: SaverOptions) {
    this.store = store;
    this.options = options;
    this.room = options.maxBytes;
  }

  async versionsOf(found: Found): Promise<Record<string, Version>> {
    const versions: Record<string, Version> = {};
    const files: [string, Stats][] = [];
    for (const [path, stats] of found) {
      if (!stats) versions[path] = ABSENT;
      else if (stats.isDirectory()) versions[path] = { kind: "folder", mode: modeOf(stats) };
      else if (stats.isSymbolicLink()) versions[path] = await this.linkAt(path);
      else if (stats.isFile()) files.push([path, stats]);
    }
    let restedAt = performance.now();
    for (const [path, stats] of files.sort(([, one], [, other]) => one.size - other.size)) {
      versions[path] = this.stillSaved(path, stats) ?? (await this.save(path, stats));
      if (performance.now() - restedAt < BUSY_MS) continue;
      await letOthersRun();
      restedAt = performance.now();
    }
    return versions;
  }

  private async linkAt(path: string): Promise<Version> {
    this.hasher ??= await Hasher.load();
    try {
      const target = readlinkSync(rawPath(path), "buffer");
      return { kind: "link", target: nameFromBytes(target.toString("latin1")), hash: this.hasher.ofBytes(target) };
    } catch {
      // It has just gone.
      return ABSENT;
    }
  }

  private stillSaved(path: string, stats: Stats): Version | undefined {
    const earlier = this.options.earlier(path);
    const isSame = earlier?.kind === "saved" && earlier.ctime === stats.ctimeMs && earlier.stamp === stampFrom(stats);
    if (!isSame || stats.size > this.room) return undefined;
    this.room -= stats.size;
    return earlier;
  }

  private async save(path: string, stats: Stats): Promise<Version> {
    const { size } = stats;
    const earlier = this.options.earlier(path);
    const onDisk = { mode: modeOf(stats), size, stamp: stampFrom(stats), churn: churnOf(stats, earlier) };
    const olderCopy = earlier?.kind === "unsaved" ? earlier.olderCopy : earlier?.kind === "saved" ? earlier : undefined;
    const unsaved = (why: SkipReason): UnsavedVersion => ({
      ...onDisk,
      kind: "unsaved",
      why,
      olderCopy: why === "restless" ? olderCopy : undefined,
    });
    const obstacle = this.obstacleTo(onDisk);
    if (obstacle) return unsaved(obstacle);

    this.hasher ??= await Hasher.load();
    const started = performance.now();
    const ctime = settledCtime(stats);
    try {
      const hash = this.store.save(path, size, this.hasher);
      if (hash === undefined) return unsaved("unreadable");
      this.room -= size;
      const churn = onDisk.churn && { ...onDisk.churn, copiedAt: Date.now() };
      return this.markIfRestless({ ...onDisk, kind: "saved", hash, ctime, churn });
    } catch (error) {
      if (/^(ENOSPC|EDQUOT)$/.test(codeOf(error) ?? "")) return unsaved("disk");
      if (isWithin(this.store.paths.folder, pathOf(error) ?? "")) throw error;
      return unsaved("unreadable");
    } finally {
      this.spentMs += performance.now() - started;
    }
  }

  private obstacleTo({ size, churn }: Pick<SavedVersion, "size" | "churn">): SkipReason | undefined {
    if (size > this.options.maxBytes) return "large";
    if (size > this.room) return "full";
    if (this.spentMs > COPYING_MS) return "slow";
    const isRestless = size > RESTLESS.bytes && churn && churn.count > RESTLESS.changes;
    if (isRestless && !this.options.insists && Math.abs(Date.now() - churn.copiedAt) < RESTLESS.everyMs)
      return "restless";
    this.diskRoom = (this.diskRoom ?? this.store.freeShare()) - roomFor(size);
    return this.diskRoom < 0 ? "disk" : undefined;
  }

  /** Old copies are evicted first, so the many copies of a busy database are dated back, and push nothing else out. */
  private markIfRestless(version: SavedVersion): SavedVersion {
    if ((version.churn?.count ?? 0) < RESTLESS.changes) return version;
    const longAgo = new Date(Date.now() - TEN_YEARS_MS);
    utimesSync(copyPath(this.store.paths, version), longAgo, longAgo);
    return version;
  }
}

function churnOf(stats: Stats, earlier: Version | undefined): SavedVersion["churn"] {
  if (stats.size <= LARGE_BYTES || !earlier || !("stamp" in earlier)) return undefined;
  const { count = 0, copiedAt = 0 } = earlier.churn ?? {};
  return { count: earlier.stamp === stampFrom(stats) ? count : count + 1, copiedAt };
}
