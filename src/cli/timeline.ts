// `undo --list`: the journal as a timeline, newest first.
import type { SessionContext } from "../features/context.ts";
import { describeGaps } from "../features/history/checks.ts";
import { displayPath } from "../features/rule.ts";
import { combineChanges } from "../history/timeline/moves.ts";
import { type Step, stepsOf } from "../history/timeline/select.ts";
import type { Entry, FileChange, GitChange } from "../history/types.ts";
import { describeHeadMove, describeRef, describeStash } from "../history/undo/refs.ts";
import { hasContent, hasSameContent, isFolderVersion } from "../history/versions.ts";
import { isWithin, parentOf, upwards } from "../system/paths.ts";
import { groupBy, oneLine, printable, someOf, unique } from "../system/text.ts";
import type { CliContext, Status } from "./context.ts";
import { type Asked, chosenEntries, type History, withHistory } from "./history.ts";
import { localTime, say, style } from "./terminal.ts";

export interface Row {
  readonly verb: string;
  readonly what: string;
}

export async function listHistory(cli: CliContext, asked: Asked): Promise<Status> {
  const lines = await withHistory(cli, asked, async (history) => {
    if (asked.id === undefined) return timeline(history);
    const rows = rowsOf(await chosenEntries(history, true), history.context);
    return rows.map(({ verb, what }) => printable(`${verb.padEnd(9)}${what}`));
  });
  say(...(lines ?? ["The history is empty."]));
  return 0;
}

function timeline({ entries, context, choice, recorder }: History): string[] {
  const isWanted = ({ entry }: Step): boolean =>
    choice.paths.length === 0 || entry.files.some(({ path }) => choice.paths.some((each) => isWithin(each, path)));
  const lines: string[] = [];
  let lastHeading: string | undefined;
  for (const step of [...stepsOf(entries())].filter(isWanted)) {
    const heading = headingOf(step.entry);
    if (heading && heading !== lastHeading)
      lines.push(...(lines.length > 0 ? [""] : []), style.dim(printable(heading)));
    lastHeading = heading ?? lastHeading;
    lines.push(...linesOf(step, context));
  }
  const gaps = describeGaps(recorder.look, context).map((gap) => `  ${printable(gap)}`);
  return [
    ...(lines.length > 0 ? lines : ["The history is empty."]),
    ...(gaps.length > 0 ? ["", "Not covered:", ...gaps] : []),
  ];
}

function headingOf({ session, turn }: Entry): string | undefined {
  if (session === undefined) return undefined;
  return `Session ${session.slice(0, 8)}${turn ? `, turn "${oneLine(turn.prompt, 80) || turn.id}"` : ""}`;
}

function linesOf({ entry, isUndone }: Step, context: SessionContext): string[] {
  const notes = [entry.agent && "by a subagent", isUndone && "undone"].filter(Boolean);
  const label = `${oneLine(entry.label, 100)}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
  const byVerb = groupBy(rowsOf([entry], context), ({ verb }) => verb);
  const summary = Array.from(byVerb, ([verb, rows]) => `${verb} ${someOf(rows.map(({ what }) => what))}`).join("; ");
  return [
    `${style.bold(printable(entry.id))}  ${localTime(entry.time)}  ${printable(label)}`,
    ...(summary ? [`    ${printable(summary)}`] : []),
  ];
}

/** `entries` come newest first. */
export function netChanges(entries: readonly Entry[]): FileChange[] {
  const changes = combineChanges(entries.toReversed().flatMap(({ files }) => files));
  const gone = new Set(changes.flatMap(({ path, after }) => (after.kind === "absent" ? path : [])));
  const moved = changes.map((change) =>
    gone.has(change.movedFrom ?? "") ? change : { ...change, movedFrom: undefined },
  );
  const sources = new Set(moved.map(({ movedFrom }) => movedFrom));
  const parents = new Set(changes.flatMap(({ path }) => [...upwards(parentOf(path))]));
  // A folder that came or went with the files in it says nothing of its own.
  const isImplied = ({ path, before, after }: FileChange): boolean =>
    parents.has(path) && !hasContent(before) && !hasContent(after) && before.kind !== after.kind;
  return moved
    .filter((change) => !sources.has(change.path) && !isImplied(change))
    .sort((one, other) => (one.path < other.path ? -1 : 1));
}

function rowsOf(entries: readonly Entry[], context: SessionContext): Row[] {
  const git = entries.toReversed().flatMap((entry) => entry.git.flatMap((change) => gitRows(change, entry, context)));
  const files = netChanges(entries).map((change) => fileRow(change, context));
  return [...files, ...unique(git.map((row) => JSON.stringify(row))).map((row) => JSON.parse(row))];
}

export function fileRow({ path, before, after, movedFrom }: FileChange, context: SessionContext): Row {
  const isFolder = isFolderVersion(after.kind === "absent" ? before : after);
  const name = displayPath(context, path) + (isFolder ? "/" : "");
  if (movedFrom !== undefined) return { verb: "renamed", what: `${displayPath(context, movedFrom)} to ${name}` };
  if (after.kind === "absent") return { verb: "deleted", what: name };
  if (before.kind === "absent")
    return { verb: "created", what: after.kind === "link" ? `${name} -> ${after.target}` : name };
  const isOnlyMode = hasSameContent(before, after) || (isFolderVersion(before) && isFolder);
  const mode = "mode" in after && isOnlyMode ? ` to mode ${(after.mode & 0o7777).toString(8)}` : "";
  return { verb: "changed", what: name + mode };
}

function gitRows(change: GitChange, { git }: Entry, context: SessionContext): Row[] {
  switch (change.kind) {
    case "index":
      return [{ verb: "index", what: displayPath(context, change.path) }];
    case "head":
      return [{ verb: "made", what: describeHeadMove(change) }];
    case "lost":
    case "new":
      return [
        {
          verb: change.kind === "new" ? "created" : "deleted",
          what: `the repository in ${displayPath(context, change.top)}`,
        },
      ];
    case "stashes": {
      const { before, after } = change;
      const only = (list: typeof before, other: typeof before, verb: string): Row[] =>
        list
          .filter(({ commit }) => !other.some((stash) => stash.commit === commit))
          .map((stash) => ({ verb, what: describeStash(stash) }));
      return [...only(before, after, "deleted"), ...only(after, before, "created")];
    }
    case "ref": {
      const isHead = git.some((other) => other.kind === "head" && `refs/heads/${other.after.branch}` === change.name);
      if (change.before && change.after) return isHead ? [] : [{ verb: "moved", what: describeRef(change.name) }];
      return [{ verb: change.after ? "created" : "deleted", what: describeRef(change.name) }];
    }
  }
}
