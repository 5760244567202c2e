// How a call ran, and what ran beside it.
import { branchOf, findRepository } from "../../project/repository.ts";
import { parentOf, upwards } from "../../system/paths.ts";
import type { HistoryContext } from "../context.ts";
import type { Snapshot } from "../snapshot/types.ts";
import type { Journal } from "./journal.ts";
import type { CallFacts, Changes, ConcurrentCall, Intent, OpenCall, Undid } from "./types.ts";

export interface Ending {
  /** How long the client says that it ran. */
  readonly ranMs?: number | undefined;
  /** How long ago we heard of its end. */
  readonly agoMs?: number | undefined;
  readonly endNotReported?: boolean | undefined;
  /** For an undo. Its operation is written even if nothing changed. */
  readonly undid?: Undid | undefined;
}

interface Found {
  readonly changes: Changes;
  readonly after: readonly Snapshot[];
  readonly journal: Journal;
}

export function callFacts(
  call: OpenCall,
  { endedAt, ranMs, endNotReported }: Ending & { readonly endedAt: number },
  { changes, after, journal }: Found,
  { agent, machine, project }: HistoryContext,
): CallFacts {
  // A command can name thousands of paths, and only those matter at or below which something has changed.
  const changed = [...changes.files.map(({ path }) => path), ...changes.git.map(({ top }) => `${top}/.git`)];
  const relevant = new Set(changed.flatMap((path) => [...upwards(path)]));
  const { writtenByClient } = agent.controlFiles(machine, project.root);
  const checkouts = after.flatMap((snapshot) => Object.values(snapshot.checkouts));
  return {
    ...narrowed(call, relevant),
    beganAt: call.beganAt,
    endedAt,
    ranMs,
    endNotReported,
    isAsked: call.isAsked,
    isVouchedFor: call.kind === "undo",
    concurrent: call.reach === "file" ? [] : concurrentCalls(call, journal, relevant),
    clientFiles: changes.files.flatMap(({ path, after: is }) =>
      is.kind !== "absent" && writtenByClient?.test(path) ? path : [],
    ),
    gitFolders: Object.fromEntries(checkouts.map(({ top, gitFolder }) => [top, gitFolder])),
  };
}

function narrowed(intent: Intent, relevant: ReadonlySet<string>): Intent {
  const { reach, named, discarded, writtenFirst, outputs, mentioned, folders } = intent;
  const { gitCommands, gitWords, rewrites, installers, isCheck } = intent;
  const isRelevant = (path: string): boolean => relevant.has(path);
  return {
    ...{ reach, mentioned, folders, gitCommands, gitWords, rewrites, installers, isCheck },
    named: named.filter(isRelevant),
    discarded: discarded?.filter(isRelevant),
    writtenFirst: writtenFirst?.filter(isRelevant),
    outputs: outputs?.filter(isRelevant),
  };
}

/** Each has begun by now, so it is either still open or has been recorded since this one began. */
function concurrentCalls(call: OpenCall, journal: Journal, relevant: ReadonlySet<string>): ConcurrentCall[] {
  // One agent's calls that write come one after the other, so another of its own that is open was refused.
  const isRefused = ({ kind, session, agent }: OpenCall): boolean =>
    kind === "call" && call.kind !== "job" && session === call.session && agent === call.agent;
  // A change that a foreground call may have made is never attributed to a background job.
  const open = journal
    .openCalls()
    .filter(
      (other) =>
        other.id !== call.id &&
        other.kind !== "job" &&
        other.kind !== "undo" &&
        !other.hasOutlivedAgent &&
        !isRefused(other),
    );
  const ended = journal.after(call.seq).filter(({ id, kind }) => id !== call.id && kind !== "job");
  return [
    ...open.map((other) => ({ ...narrowed(other, relevant), id: other.id, kind: other.kind, beganAt: other.beganAt })),
    ...ended.flatMap(({ id, kind, call: facts }) =>
      facts ? { ...narrowed(facts, relevant), id, kind, beganAt: facts.beganAt, endedAt: facts.endedAt } : [],
    ),
  ];
}

/** Without asking git, for a file tool. Where refs are kept in a table, HEAD's file does not tell. */
export function branchesAround(paths: readonly string[], { disk }: HistoryContext): Record<string, string> {
  const repositories = paths.flatMap((path) => findRepository(parentOf(path)) ?? []);
  const branches = repositories.map((repository) => [repository.top, branchOf(disk, repository) ?? ""]);
  return Object.fromEntries(branches.filter(([, branch]) => branch !== ".invalid"));
}
