// What changed between two looks.
import type { Stats } from "node:fs";
import type { Version } from "../../core/work.ts";
import { entryAt, stampFrom } from "../../system/files.ts";
import { isWithin, upwards } from "../../system/paths.ts";
import { trackedFoldersOf } from "../snapshot/checkout.ts";
import type { Saver } from "../snapshot/saver.ts";
import { blindSpotAt } from "../snapshot/scanner.ts";
import type { Delta, FileChange, HistoryContext, Snapshot } from "../types.ts";
import { ABSENT } from "../types.ts";
import { isFolderVersion, isSameVersion, modeOf, realEntryReader } from "../versions.ts";
import { type CheckoutPair, committedAt, committedVersion, pairUp } from "./commits.ts";
import { compareGit } from "./compare-git.ts";

const USUAL_FOLDER_MODE = 0o755;

/** `saver` is the later look's. It saves what that look had no reason to list, such as a file that is clean again. */
export async function compareLooks(
  context: HistoryContext,
  before: Snapshot,
  after: Snapshot,
  saver: Saver,
): Promise<Delta> {
  const isLookedAt = (path: string): boolean => after.roots.some((root) => isWithin(root, path));
  const checkouts = Object.values(before.checkouts).filter(({ top }) => isLookedAt(top));
  const pairs = await Promise.all(checkouts.map((checkout) => pairUp(context, checkout, [before, after])));
  const pairOf = pairFinder(pairs);
  const paths = new Set([
    ...Object.keys(before.files),
    ...Object.keys(after.files),
    ...pairs.flatMap(({ moved }) => [...moved.keys()]),
    ...pairs.flatMap(newlyTrackedFolders),
  ]);

  const sides = new Map<string, { before: Version; after: Version | undefined }>();
  const unlisted = new Map<string, Stats | undefined>();
  const realEntryAt = realEntryReader();
  for (const path of paths) {
    const pair = pairOf(path);
    const was = before.files[path] ?? unlistedBefore(path, before, pair);
    if (!was || was === after.files[path]) continue;
    const isClean = !before.files[path] && pair?.after && pair.moved.has(path);
    const is = after.files[path] ?? (isClean ? committedVersion(committedAt(path, pair).after, pair) : undefined);
    if (!is) unlisted.set(path, realEntryAt(path));
    sides.set(path, { before: was, after: is });
  }
  for (const [path, stats] of unlisted) if (isUntouched(sides.get(path)?.before, stats)) unlisted.delete(path);
  const captured = await saver.versionsOf(unlisted);

  const files = [...sides].flatMap(([path, side]): FileChange[] => {
    const is = side.after ?? captured[path];
    if (!is || isSameVersion(side.before, is)) return [];
    return [
      { path, before: side.before, after: is, at: timeOfChange(path), ...gitsPart(path, pairOf(path), before, after) },
    ];
  });
  return {
    files: files.map((change) => leavingGitsOwn(change, pairs, before, after)),
    git: compareGit(pairs, before, after),
  };
}

/** Finds the innermost checkout that holds a path. */
function pairFinder(pairs: readonly CheckoutPair[]): (path: string) => CheckoutPair | undefined {
  const innermostFirst = pairs.toSorted((one, other) => other.top.length - one.top.length);
  return (path) => innermostFirst.find(({ top }) => path.startsWith(`${top}/`));
}

/** Undefined where the look could not have seen it. That must never be taken for absent, or an undo would delete it. */
function unlistedBefore(path: string, look: Snapshot, pair: CheckoutPair | undefined): Version | undefined {
  const committed = pair ? committedVersion(committedAt(path, pair).before, pair) : ABSENT;
  if (committed.kind !== "absent") return committed;
  if (pair && trackedFoldersOf(pair.before).has(path)) {
    // Git keeps no mode for a folder.
    const stats = [entryAt(path), entryAt(pair.top)].find((each) => each?.isDirectory());
    return { kind: "folder", mode: stats ? modeOf(stats) : USUAL_FOLDER_MODE };
  }
  return blindSpotAt(look, path) ? undefined : ABSENT;
}

/** No look lists a folder that was made and committed between two of them. */
function newlyTrackedFolders({ before, after, move }: CheckoutPair): string[] {
  return after && move ? [...trackedFoldersOf(after)].filter((folder) => !trackedFoldersOf(before).has(folder)) : [];
}

function isUntouched(was: Version | undefined, stats: Stats | undefined): boolean {
  if (!stats || !was || !("stamp" in was) || was.stamp !== stampFrom(stats) || was.mode !== modeOf(stats)) return false;
  return was.kind === "unsaved" || was.ctime === stats.ctimeMs;
}

/** What is gone has left its time on the nearest folder. */
function timeOfChange(path: string): number {
  for (const each of upwards(path)) {
    const stats = entryAt(each);
    if (stats) return stats.ctimeMs;
  }
  return 0;
}

function gitsPart(
  path: string,
  pair: CheckoutPair | undefined,
  before: Snapshot,
  after: Snapshot,
): Partial<FileChange> {
  const brought = pair?.brought.get(path);
  if (!pair || !brought) return {};
  const isAllGits = !before.files[path] && !after.files[path] && brought.after === pair.moved.get(path)?.after;
  if (isAllGits) return { stays: "git" };
  return { upstream: { before: committedVersion(brought.before, pair), after: committedVersion(brought.after, pair) } };
}

/** Git's own files go with a move of HEAD, and with a new checkout. An undo leaves both. */
function leavingGitsOwn(
  change: FileChange,
  pairs: readonly CheckoutPair[],
  before: Snapshot,
  after: Snapshot,
): FileChange {
  const { path } = change;
  if (!/\/\.git(\/|$)/.test(path) || isFolderVersion(change.after)) return change;
  const moved = pairs.filter(({ move }) => move && move !== "back").map((pair) => pair.before);
  const made = Object.values(after.checkouts).filter(({ top }) => !before.checkouts[top]);
  const isTheirs = [...moved, ...made].some(
    ({ top, gitFolder }) => isWithin(gitFolder, path) || path === `${top}/.git`,
  );
  return isTheirs ? { ...change, stays: "git" } : change;
}
