// Takes entries back. An undo is recorded like any call, so what it overwrites is saved, and it can be undone itself.
import { exists } from "../../system/files.ts";
import { groupBy, unique } from "../../system/text.ts";
import type { Recorder } from "../recorder.ts";
import { blindSpotAt } from "../snapshot/scanner.ts";
import { withContents } from "../store/contents.ts";
import { Hasher } from "../store/store.ts";
import type { Entry, GitChange, HistoryContext, OpenCall, Snapshot } from "../types.ts";
import { type Applied, applyPlan } from "./files.ts";
import { type IndexResult, undoIndex } from "./index-file.ts";
import { Items } from "./items.ts";
import { type Left, planFiles, versionsNeededBy } from "./plan.ts";
import { type RefsResult, RefsUndo } from "./refs.ts";
import { refChangesOf, revive } from "./revive.ts";

export interface UndoRequest {
  /** Newest first. */
  readonly entries: readonly Entry[];
  /** What they have been narrowed to. */
  readonly paths: readonly string[];
  readonly isDry: boolean;
}

export interface UndoResult {
  readonly files: Applied;
  readonly left: readonly Left[];
  readonly index: IndexResult;
  readonly refs: RefsResult;
  /** The tops of the repositories that were made again, and of the new ones that stay. */
  readonly revived: readonly string[];
  readonly newCheckouts: readonly string[];
  /** Takes the undo back. Undefined if it changed nothing. */
  readonly id?: string | undefined;
}

/** One at a time holds the history's lock, so the next undo also takes the place of one that was killed. */
const KEY = "undo";

/** The recorder has just looked at the project. */
export async function undoEntries(
  recorder: Recorder,
  request: UndoRequest,
  context: HistoryContext,
): Promise<UndoResult> {
  const { entries, paths, isDry } = request;
  const ids = unique(entries.map(({ id }) => id));
  const named = unique(entries.flatMap(({ files }) => files.flatMap(({ path, stays }) => (stays ? [] : path))));
  const folders = unique(entries.flatMap(({ git }) => git.map(({ top }) => top)));
  const label = `undo of ${ids.length === 1 ? ids[0] : `${ids.length} entries`}`;
  const call = isDry
    ? undefined
    : await recorder.begin({ key: KEY, kind: "undo", label, named, reach: "anything", folders });
  const look = recorder.look as Snapshot;

  const hasher = await Hasher.load();
  const { files, left } = await withContents(context, versionsNeededBy(entries), async (contents) => {
    const plan = await planFiles(entries, new Items(context, contents, hasher));
    const asPlanned = { done: [...plan.actions], setAside: [], tooLarge: [], failed: [] };
    const isHeld = (path: string): boolean => !!call && isHeldBy(call, look, path);
    return { left: plan.left, files: call ? applyPlan(plan.actions, { isHeld, contents, id: call.id }) : asPlanned };
  });
  const inGit = await undoInGit(
    entries,
    { ...look, checkouts: { ...call?.own.checkouts, ...look.checkouts } },
    context,
    isDry,
  );

  // After a failure the calls do not count as undone, so that the next undo tries them again.
  const undid = { ids: files.failed.length === 0 ? ids : [], paths };
  const entry = call && (await recorder.finish(KEY, { undid }));
  return { files, left, ...inGit, id: entry && entry.files.length + entry.git.length > 0 ? entry.id : undefined };
}

function isHeldBy({ own }: OpenCall, project: Snapshot, path: string): boolean {
  const version = own.files[path] ?? project.files[path];
  // What a look covers and does not list is as its commit holds it.
  return version ? version.kind !== "unsaved" : [own, project].some((look) => !blindSpotAt(look, path));
}

async function undoInGit(
  entries: readonly Entry[],
  look: Snapshot,
  context: HistoryContext,
  isDry: boolean,
): Promise<Pick<UndoResult, "index" | "refs" | "revived" | "newCheckouts">> {
  const refs: RefsResult = { restored: [], removed: [], stays: [], unavailable: [] };
  const revived: string[] = [];
  let staged: (GitChange & { kind: "index" })[] = [];
  for (const { git, id } of entries) {
    // A repository comes before its worktrees and submodules, whose git folders lie inside its own.
    const lost = git
      .filter((change) => change.kind === "lost")
      .sort((one, other) => one.checkout.gitFolder.length - other.checkout.gitFolder.length);
    for (const change of lost) {
      if (isDry || (await revive(change, context))) revived.push(change.top);
      else refs.unavailable.push(`the commits of ${change.top}`);
    }
    const changes = [...git, ...lost.flatMap(refChangesOf)].filter(({ kind }) => /^(ref|stashes|head)$/.test(kind));
    for (const group of groupBy(changes, ({ commonFolder }) => commonFolder).values()) {
      const place = group.find(({ top }) => exists(top)) ?? group[0];
      if (place) await new RefsUndo(context, place, look, refs, isDry).takeBack(group, id);
    }
    staged = [...staged, ...git.filter((change) => change.kind === "index").reverse()];
  }
  const index = await undoIndex(staged, context, isDry);
  const made = entries.flatMap(({ git }) => git.flatMap(({ kind, top }) => (kind === "new" && exists(top) ? top : [])));
  return { index, refs, revived, newCheckouts: unique(made) };
}
