// Whose change is it? A look only finds that something changed. A call takes what it can have done, and leaves the rest
// to the person and to the calls that run beside it.
import { isWithin, upwards } from "../../system/paths.ts";
import { blindSpotAt } from "../snapshot/scanner.ts";
import type { Delta, FileChange, GitChange, HistoryContext, OpenCall, Snapshot } from "../types.ts";
import { isWiped } from "../versions.ts";

export interface Claim {
  readonly file: (change: FileChange) => boolean;
  readonly git: (change: GitChange) => boolean;
}

/** A call that stays open for longer has probably been refused, or its client killed. */
const NAMED_RUNS_MS = 60_000;
const SCRIPT_RUNS_MS = 10 * 60_000;
const SAME_MOMENT_MS = 50;

export function namedBy({ named }: Pick<OpenCall, "named">): (path: string) => boolean {
  const paths = new Set(named);
  return (path) => paths.size > 0 && [...upwards(path)].some((each) => paths.has(each));
}

/** One agent's calls that write come one after the other. A background job has to give way to all, and none to it. */
export function rivalsOf(call: OpenCall, open: readonly OpenCall[]): OpenCall[] {
  return open.filter(({ key, kind, session, agent, time, reach }) => {
    const isOthers =
      key !== call.key && kind !== "job" && (call.kind === "job" || session !== call.session || agent !== call.agent);
    return isOthers && Math.abs(Date.now() - time) < (reach === "anything" ? SCRIPT_RUNS_MS : NAMED_RUNS_MS);
  });
}

/** `startedAt` is by the file system's clock. It is undefined if the call did not have to wait. */
export function claimOf(
  call: OpenCall,
  rivals: readonly OpenCall[],
  roots: readonly string[],
  startedAt: number | undefined,
  { agent, machine, project }: HistoryContext,
): Claim {
  const isNamed = namedBy(call);
  const isRivals = namedBy({ named: rivals.flatMap(({ named }) => named) });
  const rootOf = (path: string): string | undefined =>
    roots.filter((root) => isWithin(root, path)).sort((one, other) => other.length - one.length)[0];
  const ownRoots = call.folders.map(rootOf);
  const scriptRoots = rivals.flatMap(({ reach, folders }) => (reach === "anything" ? folders.map(rootOf) : []));
  // A script keeps its own worktree. A command whose targets are known gives way to any script.
  const yieldsAt = (path: string): boolean =>
    scriptRoots.includes(rootOf(path)) &&
    (call.reach !== "anything" || call.kind === "job" || !ownRoots.includes(rootOf(path)));
  const { writtenByClient } = agent.controlFiles(machine, project.root);
  return {
    file: (change): boolean => {
      const { path, at } = change;
      if (call.reach === "file") return isNamed(path);
      if (startedAt !== undefined && at < startedAt) return false;
      if (isNamed(path)) return true;
      return !isRivals(path) && !yieldsAt(path) && (isWiped(change) || !writtenByClient?.test(path));
    },
    git: ({ top }) => call.reach !== "file" && (isNamed(top) || !yieldsAt(top)),
  };
}

/**
 * For a call whose end was never heard of. It may have been refused, and then what has changed is the person's newer work.
 * So it counts as having run only if work has been destroyed, and it is given nothing that happened after that.
 */
export function ifItRan(claim: Claim, call: OpenCall, found: Delta, look: Snapshot | undefined): Claim {
  const isNamed = namedBy(call);
  const canBeIts = (path: string): boolean => isNamed(path) || (call.reach === "anything" && !call.isAsked);
  const isDiscarded = ({ path, before }: FileChange): boolean =>
    before.kind === "saved" && !!look && !look.files[path] && !blindSpotAt(look, path);
  const losses = found.files.filter(
    (change) =>
      claim.file(change) && !change.stays && canBeIts(change.path) && (isWiped(change) || isDiscarded(change)),
  );
  const hasRun = losses.length > 0 || (call.reach === "anything" && found.git.some(isLostInGit));
  const lastLoss = losses.reduce((latest, { at }) => Math.max(latest, at), 0);
  return {
    file: (change) => hasRun && claim.file(change) && (change.at <= lastLoss + SAME_MOMENT_MS || isWiped(change)),
    git: (change) => hasRun && claim.git(change),
  };
}

export function isLostInGit(change: GitChange): boolean {
  if (change.kind === "stashes")
    return change.before.some(({ commit }) => !change.after.some((kept) => kept.commit === commit));
  return change.kind === "lost" || (change.kind === "ref" && change.after === undefined);
}

export function splitDelta({ files, git }: Delta, claim: Claim): { claimed: Delta; rest: Delta } {
  const [ownFiles, ownGit] = [new Set(files.filter(claim.file)), new Set(git.filter(claim.git))];
  return {
    claimed: { files: [...ownFiles], git: [...ownGit] },
    rest: { files: files.filter((change) => !ownFiles.has(change)), git: git.filter((change) => !ownGit.has(change)) },
  };
}

export function isEmptyDelta({ files, git }: Delta): boolean {
  return files.length + git.length === 0;
}
