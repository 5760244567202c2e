// What happened to one checkout's HEAD between two looks, and so what its unlisted files held at each.
import type { Version } from "../../core/work.ts";
import { exists } from "../../system/files.ts";
import { joinPath } from "../../system/paths.ts";
import { gitInMirror, gitWithMirror, type HistoryGit, isNullObject, SUBMODULE_MODE } from "../git.ts";
import { readReflog } from "../snapshot/repository.ts";
import type { Checkout, GitPlace, HeadMove, HistoryContext, Snapshot } from "../types.ts";
import { ABSENT } from "../types.ts";

/** Each is `<mode> <object>`, or empty. */
export interface Committed {
  readonly before: string;
  readonly after: string;
}

export interface CheckoutPair extends GitPlace {
  readonly before: Checkout;
  /** Undefined if it is gone, or git now gives no answer. */
  readonly after: Checkout | undefined;
  readonly isLost: boolean;
  readonly move: HeadMove | undefined;
  /** The paths in which the two commits differ. */
  readonly moved: ReadonlyMap<string, Committed>;
  /** The part of that which git brought, as by a pull or a switch. The rest was committed meanwhile. */
  readonly brought: ReadonlyMap<string, Committed>;
}

const NOTHING: ReadonlyMap<string, Committed> = new Map();
/** The reflog's subject for a commit that only records what was in the working tree. */
const PLAIN_COMMIT = /^commit( \((initial|amend)\))?:/;
const MOST_REFLOG_ENTRIES = 1000;

export function placeOf({ top, commonFolder }: Checkout, look: Snapshot): GitPlace {
  return { top, commonFolder, mirror: look.repositories[commonFolder]?.mirror.name ?? "" };
}

export async function pairUp(
  context: HistoryContext,
  before: Checkout,
  looks: readonly [Snapshot, Snapshot],
): Promise<CheckoutPair> {
  const place = placeOf(before, looks[0]);
  const [was, is] = looks.map(({ repositories }) => repositories[before.commonFolder]);
  // After `rm -rf .git && git init`, the repository at this place is another one.
  const isReplaced = !!was && !!is && was.folderId !== is.folderId;
  const after = isReplaced ? undefined : looks[1].checkouts[before.top];
  const unmoved = { ...place, before, after, isLost: false, move: undefined, moved: NOTHING, brought: NOTHING };
  const git = gitWithMirror(context, place);
  if (!after) {
    const moved = await differences(gitInMirror(context, place.mirror), before.top, before.commit, undefined);
    return { ...unmoved, moved, isLost: isReplaced || !(await isSound(git, before)) };
  }
  if (before.commit === after.commit) return { ...unmoved, move: before.branch === after.branch ? undefined : "other" };

  const moved = await differences(git, before.top, before.commit, after.commit);
  if (await wentBack(git, before, after)) return { ...unmoved, moved, move: "back" };
  const landed = await commitBeforeOwnCommits(git, before, after);
  if (landed === before.commit) return { ...unmoved, moved, move: before.branch === after.branch ? "commit" : "other" };
  const brought = landed === after.commit ? moved : await differences(git, before.top, before.commit, landed);
  return { ...unmoved, moved, brought, move: "other" };
}

async function wentBack(git: HistoryGit, before: Checkout, after: Checkout): Promise<boolean> {
  if (before.branch === undefined || before.branch !== after.branch || before.commit === undefined) return false;
  return after.commit === undefined || git.succeeds("merge-base", "--is-ancestor", after.commit, before.commit);
}

/** Whether git can still read the checkout's index and its commit, without the history's help. */
export async function isSound(git: HistoryGit, { top, commit }: Pick<Checkout, "top" | "commit">): Promise<boolean> {
  const alone = { variables: { GIT_ALTERNATE_OBJECT_DIRECTORIES: undefined } };
  const checks = [["ls-files", "--unmerged"], ...(commit ? [["cat-file", "-e", "HEAD^{tree}"]] : [])];
  return exists(`${top}/.git`) && (await Promise.all(checks.map((args) => git.bytes(args, alone)))).every(Boolean);
}

/** What the last commit held at a path, at each look. */
export function committedAt(path: string, { before, after, moved }: CheckoutPair): Committed {
  const same = before.tracked[path]?.committed ?? after?.tracked[path]?.committed ?? "";
  return moved.get(path) ?? { before: same, after: same };
}

export function committedVersion(committed: string, { top, mirror }: GitPlace): Version {
  const [mode = "", hash] = committed.split(" ");
  return hash && mode !== SUBMODULE_MODE
    ? { kind: "committed", mode: Number.parseInt(mode, 8), hash, top, mirror }
    : ABSENT;
}

/** Where HEAD stood after git last moved it. What follows is the commits that were made there. */
async function commitBeforeOwnCommits(git: HistoryGit, before: Checkout, after: Checkout): Promise<string | undefined> {
  const reflog = (await readReflog(git, "HEAD", [`--max-count=${MOST_REFLOG_ENTRIES}`])) ?? [];
  const landing = reflog.find(({ commit, subject }) => commit === before.commit || !PLAIN_COMMIT.test(subject));
  if (landing) return landing.commit;
  return reflog.length > 0 && before.commit === undefined ? undefined : after.commit;
}

/** An undefined commit holds nothing. */
async function differences(
  git: HistoryGit,
  top: string,
  from: string | undefined,
  to: string | undefined,
): Promise<Map<string, Committed>> {
  const found = new Map<string, Committed>();
  if (from === to) return found;
  const [emptyTree = ""] =
    from && to ? [] : ((await git.lines(["hash-object", "-t", "tree", "--stdin"], { stdin: "" })) ?? []);
  const fields =
    (await git.fields(["diff-tree", "-r", "-z", "--no-renames", from ?? emptyTree, to ?? emptyTree])) ?? [];
  // Each change is `:<old mode> <new mode> <old object> <new object> <status>`, and then its path.
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [oldMode = "", newMode = "", oldObject, newObject] = (fields[at] ?? "").slice(1).split(" ");
    found.set(joinPath(top, fields[at + 1] ?? ""), {
      before: isNullObject(oldMode) ? "" : `${oldMode} ${oldObject}`,
      after: isNullObject(newMode) ? "" : `${newMode} ${newObject}`,
    });
  }
  return found;
}
