// Reads the journal as a person means it: the last call, a turn or a session, less what has been undone already.
import { isWithin } from "../../system/paths.ts";
import type { Recorder } from "../recorder.ts";
import type { Entry, HistoryContext, Undid } from "../types.ts";
import { entriesAfter, openCalls } from "./journal.ts";
import { isEmptyDelta } from "./owners.ts";

export interface Choice {
  readonly id?: string | undefined;
  readonly span?: "turn" | "session" | undefined;
  /** Only changes at and below these. If empty, all. */
  readonly paths: readonly string[];
  /** The session from inside which it is asked. Its own calls are then meant. */
  readonly session?: string | undefined;
}

export interface Step {
  readonly entry: Entry;
  /** The entry without what has been undone. */
  readonly rest: Entry;
  readonly isUndone: boolean;
}

/** Before the journal is read: takes in what has happened since, also to a call whose client was killed. */
export async function settle(recorder: Recorder, { state }: HistoryContext): Promise<void> {
  const open = openCalls(state.history).filter(({ kind }) => kind === "call" || kind === "fix");
  for (const call of open.sort((one, other) => other.seq - one.seq || other.time - one.time)) {
    // A client that has gone on to another call would have reported this one's end, had it run.
    const isSuccessor = ({ kind, session, agent, id }: Entry): boolean =>
      kind === "call" && session === call.session && agent === call.agent && id !== call.id;
    if (!entriesAfter(state, call.seq).some(isSuccessor)) await recorder.finish(call.key, { isUnheard: true });
  }
  await recorder.catchUp();
}

/** `entries` come newest first. An undo that has been undone itself counts for nothing. */
export function* stepsOf(entries: Iterable<Entry>): Generator<Step> {
  const undone = new Map<string, Undid[]>();
  for (const entry of entries) {
    const undos = undone.get(entry.id) ?? [];
    const isWhole = undos.some(({ paths }) => paths.length === 0);
    const paths = undos.flatMap((undo) => undo.paths);
    const rest = isWhole
      ? { ...entry, files: [], git: [] }
      : narrowed(entry, (path) => !isAmongPaths(path, paths), true);
    yield { entry, rest, isUndone: undos.length > 0 && isEmptyDelta(rest) };
    for (const id of entry.undid && !isWhole ? entry.undid.ids : [])
      undone.set(id, [...(undone.get(id) ?? []), entry.undid as Undid]);
  }
}

/** Newest first, and only with the changes that are meant. `withUndone` is for showing an entry that is named by its id. */
export function choose(entries: Iterable<Entry>, choice: Choice, withUndone = false): Entry[] {
  const chosen: Entry[] = [];
  let belongs: ((entry: Entry) => boolean) | undefined = choice.id === undefined ? undefined : inCall(choice.id);
  for (const step of stepsOf(entries)) {
    const entry = onlyAt(withUndone && choice.id !== undefined ? step.entry : step.rest, choice.paths);
    if (isEmptyDelta(entry)) continue;
    if (!belongs && isAgentsStep(entry) && (choice.session === undefined || entry.session === choice.session))
      belongs = groupOf(entry, choice.span);
    if (belongs?.(entry)) chosen.push(entry);
  }
  return chosen;
}

function isAgentsStep({ kind }: Entry): boolean {
  return kind === "call" || kind === "fix";
}

function inCall(id: string): (entry: Entry) => boolean {
  return (entry) => entry.id === id || entry.partOf === id;
}

function groupOf(newest: Entry, span: Choice["span"]): (entry: Entry) => boolean {
  if (span === undefined || newest.session === undefined) return inCall(newest.partOf ?? newest.id);
  return (entry) =>
    isAgentsStep(entry) &&
    entry.session === newest.session &&
    (span === "session" || entry.turn?.id === newest.turn?.id);
}

function isAmongPaths(path: string, paths: readonly string[]): boolean {
  return paths.some((each) => isWithin(each, path));
}

function onlyAt(entry: Entry, paths: readonly string[]): Entry {
  return paths.length === 0 ? entry : narrowed(entry, (path) => isAmongPaths(path, paths), false);
}

function narrowed(entry: Entry, keeps: (path: string) => boolean, keepsRefs: boolean): Entry {
  const git = entry.git.filter((change) => (change.kind === "index" ? keeps(change.path) : keepsRefs));
  return { ...entry, files: entry.files.filter(({ path }) => keeps(path)), git };
}
