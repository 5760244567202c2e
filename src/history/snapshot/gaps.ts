// What the history does not hold, in words.
import type { SkipReason } from "../../core/work.ts";
import { below, isWithin, parentOf, upwards } from "../../system/paths.ts";
import { groupBy } from "../../system/text.ts";
import type { Snapshot } from "../types.ts";

export interface Uncovered {
  readonly path: string;
  readonly why: SkipReason;
  /** How many files or folders at and below the path. */
  readonly count: number;
}

export const SKIP_REASONS: Readonly<Record<SkipReason, string>> = {
  large: "larger than undo.maxMegabytes",
  full: "beyond undo.maxMegabytes, which smaller files have filled",
  disk: "more than the disk has room for",
  slow: "not copied yet",
  restless: "large, and changing so often that it is copied only every few minutes",
  unreadable: "not readable",
  crowded: "a folder with too many files",
  home: "the home folder, of which only what a command names or runs in is saved",
};

export function gapsIn(look: Snapshot): Uncovered[] {
  const gaps: Uncovered[] = [];
  for (const [path, version] of Object.entries(look.files))
    if (version.kind === "unsaved") gaps.push({ path, why: version.why, count: 1 });
  for (const [path, why] of Object.entries(look.skipped))
    if (why === "loose-files") gaps.push({ path, why: "crowded", count: 1 });
  for (const [path, { mirror }] of Object.entries(look.repositories))
    if (mirror.gap) gaps.push({ path, why: mirror.gap, count: 1 });
  return gaps;
}

/** Those that lie below the same child of a root, and have the same cause, as their common folder. */
export function summarised(gaps: readonly Uncovered[], roots: readonly string[]): Uncovered[] {
  const branchOf = (path: string): string =>
    [...upwards(path)].find((each) => roots.includes(each) || roots.includes(parentOf(each))) ?? path;
  return Array.from(groupBy(gaps, ({ path, why }) => `${why} ${branchOf(path)}`).values()).flatMap((group) => {
    const [first] = group;
    const holdsAll = (folder: string): boolean => group.every(({ path }) => below(folder, path) !== undefined);
    return first ? { ...first, path: [...upwards(first.path)].find(holdsAll) ?? first.path, count: group.length } : [];
  });
}

/** The first gap that destroying these paths would run into. `isHeldApart` is for what a call's own look has saved. */
export function gapHitBy(
  paths: readonly string[],
  gaps: readonly Uncovered[],
  isHeldApart: (path: string) => boolean,
): Uncovered | undefined {
  if (gaps.length === 0) return undefined;
  const doomed = new Set(paths);
  const isDoomed = (path: string): boolean => [...upwards(path)].some((each) => doomed.has(each));
  const folders = gaps.filter(({ why }) => why === "crowded" || why === "unreadable");
  const inside = (gap: Uncovered): boolean => paths.some((path) => isWithin(gap.path, path) && !isHeldApart(path));
  return gaps.find(({ path }) => isDoomed(path) && !isHeldApart(path)) ?? folders.find(inside);
}
