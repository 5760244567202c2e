import { changesFor } from "../core/audit-event.ts";
import { recordAside } from "../engine/engine.ts";
import type { SessionContext } from "../features/context.ts";
import { displayPath } from "../features/rule.ts";
import { stagedCopiesIn, unpackSnapshot } from "../history/migration/snapshots-1.ts";
import { SKIP_REASONS } from "../history/snapshot/gaps.ts";
import { openCalls } from "../history/timeline/journal.ts";
import { stepsOf } from "../history/timeline/select.ts";
import type { Entry } from "../history/types.ts";
import type { Action, Left } from "../history/undo/plan.ts";
import { type UndoResult, undoEntries } from "../history/undo/undo.ts";
import { isWiped } from "../history/versions.ts";
import { parentOf, upwards } from "../system/paths.ts";
import { groupBy, plural, printable, someOf, unique } from "../system/text.ts";
import type { CliContext, Status } from "./context.ts";
import { type Asked, chosenEntries, type History, withHistory } from "./history.ts";
import { say } from "./terminal.ts";

type Line = string | false | undefined;

const MOST_NAMED = 10;
const WHY_LEFT: Readonly<Record<Left["why"], string>> = {
  ...SKIP_REASONS,
  evicted: "its copy has made room for newer ones, or is damaged",
  arrived: "it was moved here from a place that the history does not cover, so this is its only copy",
};

export async function undo(cli: CliContext, asked: Asked, isDry: boolean): Promise<Status> {
  const status = await withHistory(cli, asked, async (history) => {
    const { context, choice, recorder, snapshots } = history;
    const entries = await chosenEntries(history, false);
    const hint = hintAtOutsideChanges(history, entries);
    if (entries.length === 0) {
      sayLines([
        asked.id === undefined
          ? "There is nothing to undo."
          : `${asked.id} has been undone already, or did not change these paths.`,
        hint,
      ]);
      return 1;
    }
    const snapshot = snapshots.find(({ id }) => entries[0]?.seq === 0 && entries[0].id === id);
    if (snapshot && !isDry) await unpackSnapshot(context, snapshot);
    const result = await undoEntries(recorder, { entries, paths: choice.paths, isDry }, context);
    const staged = (snapshot ? stagedCopiesIn(snapshot) : []).map(
      ({ path, copy }) => `${displayPath(context, path)} also had another version staged. That one is at ${copy}`,
    );
    const back = result.id && `To take this back: ${context.commandLine(`undo ${result.id}`)}`;
    sayLines([heading(entries, asked, isDry), ...describe(result, entries, context, isDry), ...staged, hint, back]);
    const isIncomplete =
      result.left.some(({ why }) => why !== "arrived") ||
      result.files.failed.length + result.refs.unavailable.length > 0;
    if (!isDry) await logUndo(result, entries, asked, !isIncomplete, context);
    return isIncomplete ? 1 : 0;
  });
  if (status === undefined) say("There is nothing to undo: no session has changed anything here.");
  return status ?? 1;
}

/** It goes with the session whose work it takes back. */
function logUndo(
  { id, files }: UndoResult,
  entries: readonly Entry[],
  asked: Asked,
  ok: boolean,
  context: SessionContext,
): Promise<void> {
  const changed = worthNaming(files.done).map(({ path }) => path);
  const record = {
    type: "undo",
    ok,
    subject: heading(entries, asked, false),
    undid: unique(entries.map((entry) => entry.partOf ?? entry.id)),
    paths: asked.paths.length > 0 ? asked.paths : undefined,
    ...changesFor(id, changed),
  } as const;
  return recordAside([record], context, entries[0]?.session);
}

function sayLines(lines: readonly Line[]): void {
  say(...lines.flatMap((line) => (line ? printable(line) : [])));
}

function heading(entries: readonly Entry[], { span }: Asked, isDry: boolean): string {
  const verb = isDry ? "Would undo" : "Undid";
  const oldest = entries.at(-1) as Entry;
  if (!span) return `${verb}: ${oldest.label}`;
  const calls = plural(unique(entries.map(({ id, partOf }) => partOf ?? id)).length, "call");
  const prompt = span === "turn" && oldest.turn?.prompt ? ` "${oldest.turn.prompt}"` : "";
  return `${verb} ${calls} of the ${span}${prompt}.`;
}

function describe(
  { files, left, index, refs, revived, newCheckouts, id }: UndoResult,
  entries: readonly Entry[],
  context: SessionContext,
  isDry: boolean,
): Line[] {
  const names = (paths: readonly string[]): string[] => paths.map((path) => displayPath(context, path));
  const list = (start: string, items: readonly string[], end = "."): Line =>
    items.length > 0 && `${start} ${someOf(unique(items), MOST_NAMED)}${end}`;
  const pathsOf = (is: (action: Action) => unknown): string[] =>
    names(
      worthNaming(files.done)
        .filter(is)
        .map(({ path }) => path),
    );
  const restored = [
    ...names(revived).map((top) => `the repository in ${top}`),
    ...pathsOf(({ wanted }) => wanted.kind !== "absent"),
    ...refs.restored,
  ];
  const saved = isDry || !id ? "" : ` \`${context.commandLine(`diff ${id}`)}\` shows it.`;
  const changes: Line[] = [
    list(isDry ? "Would restore" : "Restored", restored),
    list(isDry ? "Would remove" : "Removed", [...pathsOf(({ wanted }) => wanted.kind === "absent"), ...refs.removed]),
    list(isDry ? "Would put back what was staged for" : "Put back what was staged for", names(index.restored)),
  ];
  return [
    ...changes,
    !changes.some(Boolean) && "No file had to change.",
    list(
      "A later change is kept in",
      pathsOf(({ later }) => later === "kept"),
    ),
    list(
      "A later change does not merge in",
      pathsOf(({ later }) => later === "replaced"),
      `. That version is saved.${saved}`,
    ),
    list(
      "Only a copy from some minutes before the call exists of",
      pathsOf(({ isOlder }) => isOlder),
    ),
    list("What has been staged since stays for", names(index.kept)),
    ...files.setAside.map(
      ({ path, to }) => `${displayPath(context, path)} was in the way, and is now ${displayPath(context, to)}.`,
    ),
    list("Left in place, since the history has no copy:", names(files.tooLarge)),
    ...Array.from(
      groupBy(left, ({ why }) => why),
      ([why, group]) =>
        list(
          why === "arrived" ? "Left in place:" : "Not restored:",
          names(group.map(({ path }) => path)),
          ` (${WHY_LEFT[why]}).`,
        ),
    ),
    list("Not restored:", refs.unavailable, " (its commits are gone)."),
    ...files.failed
      .slice(0, MOST_NAMED)
      .map(({ path, cause }) => `Not restored: ${displayPath(context, path)} (${cause}).`),
    list("Undo drops no commit and takes back no pull or switch, so this stays:", [
      ...refs.stays,
      ...names(newCheckouts).map((top) => `the new repository in ${top}`),
    ]),
    entries.some(({ overlapped }) => overlapped) &&
      "Another session or subagent ran a script at the same time, so some of these changes may have been its.",
  ];
}

/** A folder goes without saying where something in it is named, and so do git's own files. */
function worthNaming(actions: readonly Action[]): Action[] {
  const parents = new Set(actions.flatMap(({ path }) => [...upwards(parentOf(path))]));
  const own = actions.filter(({ path }) => !parents.has(path));
  const inProject = own.filter(({ path }) => !/\/\.git(\/|$)/.test(path));
  return (inProject.length > 0 ? inProject : own).sort((one, other) => (one.path < other.path ? -1 : 1));
}

/** A background job, or a call whose client was killed, leaves damage that belongs to no call. */
function hintAtOutsideChanges({ context, choice, entries }: History, chosen: readonly Entry[]): Line {
  if (choice.id !== undefined) return undefined;
  const isAwaited = openCalls(context.state.history).length > 0;
  for (const { entry, rest } of stepsOf(entries())) {
    if (entry.seq <= (chosen[0]?.seq ?? 0)) break;
    const files =
      entry.kind === "between"
        ? rest.files.filter((change) => isWiped(change) || (isAwaited && change.before.kind === "saved"))
        : [];
    const names = someOf(files.map(({ path }) => displayPath(context, path)));
    if (files.length > 0)
      return `Outside any call, something has also changed ${names}. \`${context.commandLine(`undo ${entry.id}`)}\` would take that back.`;
  }
  return undefined;
}
