// What `undo`, `undo --list` and `diff` share: finding the entries that the person means.
import { sessionAround } from "../agents/index.ts";
import type { SessionContext } from "../features/context.ts";
import { importSnapshot, listSnapshots, type OldSnapshot, outlineOf } from "../history/migration/snapshots-1.ts";
import { type Recorder, withRecorder } from "../history/recorder.ts";
import { newestFirst, openCalls } from "../history/timeline/journal.ts";
import { type Choice, choose, settle } from "../history/timeline/select.ts";
import type { Entry } from "../history/types.ts";
import { projectAt } from "../project/project.ts";
import { allStateFolders, ProjectState } from "../state/project-state.ts";
import { Fault } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { expandHome, realEntry, realPath, resolvePath } from "../system/paths.ts";
import { unique } from "../system/text.ts";
import { type CliContext, openAt, openHere, stateFoldersOf } from "./context.ts";

/** As the person typed it. */
export type Asked = Omit<Choice, "session">;

export interface History {
  readonly context: SessionContext;
  readonly choice: Choice;
  /** Newest first. */
  readonly entries: () => Iterable<Entry>;
  readonly snapshots: readonly OldSnapshot[];
  /** It has just looked at the project. */
  readonly recorder: Recorder;
}

/** Gives undefined, and saves nothing, where no session has ever been recorded. */
export async function withHistory<T>(
  cli: CliContext,
  asked: Asked,
  use: (history: History) => Promise<T>,
): Promise<T | undefined> {
  const here = await openHere(cli);
  const context = asked.id === undefined ? here : await ownerOf(asked.id, here, cli);
  const { state, machine } = context;
  const isWanted = ({ id }: OldSnapshot): boolean => id === asked.id;
  const near = listSnapshots(stateFoldersOf(context), state);
  const snapshots = near.some(isWanted)
    ? near
    : [...near, ...listSnapshots(allStateFolders(machine), state).filter(isWanted)];
  if (!exists(state.history.folder) && snapshots.length === 0) {
    if (asked.id !== undefined) throw noSuchId(asked.id, context);
    return undefined;
  }
  // A link stands for itself, and for the file that a call has changed through it.
  const given = asked.paths.map((path) => resolvePath(here.cwd, expandHome(path, machine.home)));
  const paths = unique(given.flatMap((path) => [realEntry(path), realPath(path)]));
  const choice = { ...asked, paths, session: sessionAround(machine.env) || undefined };
  function* entries(): Iterable<Entry> {
    yield* newestFirst(state);
    yield* snapshots.map(outlineOf);
  }
  state.claim();
  return withRecorder(context, async (recorder) => {
    await settle(recorder, context);
    return use({ context, choice, entries, snapshots, recorder });
  });
}

/** With the bytes of any snapshot among them. */
export async function chosenEntries(
  { context, choice, entries, snapshots, recorder }: History,
  withUndone: boolean,
): Promise<Entry[]> {
  const chosen = choose(entries(), choice, withUndone);
  const snapshot = snapshots.find(({ id }) => chosen[0]?.seq === 0 && chosen[0].id === id);
  if (snapshot) return choose([await importSnapshot(snapshot, recorder.store)], { ...choice, id: snapshot.id });
  if (
    choice.id !== undefined &&
    chosen.length === 0 &&
    choose(entries(), { id: choice.id, paths: [] }, true).length === 0
  )
    throw noSuchId(choice.id, context);
  return chosen;
}

function noSuchId(id: string, { commandLine }: SessionContext): Fault {
  const hint = exists(id)
    ? `For a path, write \`${commandLine(`undo -- ${id}`)}\`.`
    : `\`${commandLine("undo --list")}\` shows what there is.`;
  return new Fault(
    `The history has nothing under ${id}. That call changed nothing, did not run, or has expired. ${hint}`,
  );
}

/** An id from a message works in any folder, also where the project itself is gone. */
async function ownerOf(id: string, here: SessionContext, cli: CliContext): Promise<SessionContext> {
  const has = (state: ProjectState): boolean => {
    for (const entry of newestFirst(state)) if (entry.id === id) return true;
    return openCalls(state.history).some((call) => call.id === id);
  };
  if (has(here.state)) return here;
  const projects = allStateFolders(here.machine)
    .flatMap((folder) => folder.recordedRoot() ?? [])
    .map(projectAt);
  const owner = projects.find((project) => has(new ProjectState(here.machine, project)));
  return owner ? openAt(cli, owner) : here;
}
