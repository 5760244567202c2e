// Keeps the journal. There is one line of looks for a project, whoever takes them, so each change is found once.
import { readJson, remove, writePrivate } from "../system/files.ts";
import { type LockTimeouts, withLock } from "../system/lock.ts";
import { unique } from "../system/text.ts";
import { blindSpotAt, Scanner } from "./snapshot/scanner.ts";
import { projectRoots, scopeOfCall } from "./snapshot/scope.ts";
import { watchedProject } from "./snapshot/watched.ts";
import { Store } from "./store/store.ts";
import { compareLooks } from "./timeline/compare.ts";
import { appendEntry, entriesAfter, entryFile, lastSeq, newId, openCalls, readOpenCall } from "./timeline/journal.ts";
import { combineChanges, withArrivals, withMoves } from "./timeline/moves.ts";
import { type Claim, claimOf, ifItRan, isEmptyDelta, isLostInGit, rivalsOf, splitDelta } from "./timeline/owners.ts";
import { markWork } from "./timeline/work.ts";
import type { CallPlan, Delta, Entry, FileChange, HistoryContext, Latest, OpenCall, Snapshot, Undid } from "./types.ts";
import { HISTORY_FORMAT } from "./types.ts";
import { isSameVersion, isWiped } from "./versions.ts";

export interface Ending {
  /** How long the call waited before it ran. What changed meanwhile is the person's. */
  readonly waitedMs?: number | undefined;
  /** Nothing says that it ran, or that it is over. It stays open. */
  readonly isUnheard?: boolean | undefined;
  /** For an undo. Its entry is written even if nothing changed. */
  readonly undid?: Undid | undefined;
}

const PATIENCE: LockTimeouts = { staleMs: 30_000, waitMs: 90_000 };
const NO_CHANGE: Delta = { files: [], git: [] };

export function withRecorder<T>(context: HistoryContext, work: (recorder: Recorder) => Promise<T>): Promise<T> {
  const record = async (): Promise<T> => {
    const store = new Store(context.state.history);
    noteDayOfUse(store);
    try {
      return await work(new Recorder(context, store));
    } finally {
      const { isDueForCleanup, cleanUp } = await import("./store/cleanup.ts");
      if (isDueForCleanup(store, context)) cleanUp(store, context);
      store.saveMetadata();
    }
  };
  return withLock(context.state.history.lock, record, PATIENCE);
}

export function readLatest({ state, project }: HistoryContext): Latest | undefined {
  const latest = readJson<Latest>(state.history.latestLook);
  return latest?.version === HISTORY_FORMAT && latest.mainRoot === project.mainRoot ? latest : undefined;
}

function noteDayOfUse({ ledger, paths }: Store): void {
  const date = new Date().toISOString().slice(0, 10);
  if (!ledger.days.some((day) => day.date === date))
    ledger.days.push({ date, seq: lastSeq(paths, ledger.lastSeq) + 1, time: Date.now() });
}

export class Recorder {
  private readonly context: HistoryContext;
  readonly store: Store;
  /** The look at the project that this recorder took last. */
  look: Snapshot | undefined;

  constructor(context: HistoryContext, store: Store) {
    this.context = context;
    this.store = store;
  }

  /** Saves all that the project holds now, and records what has changed outside any call. */
  async catchUp(): Promise<void> {
    const { delta, keep } = await this.scanProject();
    this.recordBetween(delta);
    keep();
  }

  /** Saves what the call could destroy. With `id`, a call that has had to wait begins again. */
  async begin(plan: CallPlan, id: string = newId()): Promise<OpenCall> {
    const { context, store } = this;
    if (plan.reach !== "file") await this.catchUp();
    const scope = scopeOfCall(plan, plan.reach === "file" ? undefined : this.look, context);
    const own = await new Scanner(context, store, this.look ? [this.look] : [], true).take(scope);
    const call = { ...plan, id, time: Date.now(), seq: lastSeq(store.paths, store.ledger.lastSeq), scope, own };
    this.writeOpen(call);
    return call;
  }

  /** Records what the call changed. Undefined if that is nothing. */
  async finish(key: string, ending: Ending = {}): Promise<Entry | undefined> {
    const { store } = this;
    const call = readOpenCall(store.paths, key);
    if (!call) return undefined;
    const found = call.reach === "file" ? undefined : await this.scanProject();
    const rivals = rivalsOf(call, openCalls(store.paths));
    const between = this.entriesAfter(call.seq).filter(({ kind }) => kind === "between");
    const [inProject, inScope] = [found?.delta ?? NO_CHANGE, await this.changesInScopeOf(call)];
    const claim = this.claimFor(call, rivals, ending, [...between, inProject, inScope]);
    const unclaimed = between
      .map((entry) => ({ entry, ...splitDelta(entry, claim) }))
      .filter(({ claimed }) => !isEmptyDelta(claimed));
    const { claimed, rest } = splitDelta(inProject, claim);
    const own = splitDelta(inScope, { ...claim, file: ownClaim(call, claim, ending) }).claimed;
    const delta = await this.assemble(call, [...unclaimed.map((each) => each.claimed), claimed], own);

    this.recordBetween(rest);
    const { kind, label, session, turn, agent, partOf, id } = call;
    const overlapped = call.reach === "anything" && rivals.some(({ reach }) => reach === "anything") ? true : undefined;
    const fields = {
      id,
      kind,
      label,
      session,
      turn,
      agent,
      partOf,
      overlapped,
      undid: ending.undid,
      ...delta,
    } as const;
    const entry = isEmptyDelta(delta) && !ending.undid ? undefined : appendEntry(store, fields);
    // Only now, so that a kill leaves a change recorded twice, and never not at all.
    for (const each of unclaimed) this.trim(each.entry, each.rest);
    found?.keep();
    if (!ending.isUnheard) this.forget(call);
    else if (entry) this.keepOpen(call, own);
    return entry;
  }

  forget({ key }: OpenCall): void {
    remove(this.store.paths.openCall(key));
  }

  /** These come and go with each call, so the ledger does not count them. */
  private writeOpen(call: OpenCall): void {
    writePrivate(this.store.paths.openCall(call.key), JSON.stringify(call));
  }

  /** What has been recorded of it is not to be found again. */
  private keepOpen(call: OpenCall, recorded: Delta): void {
    for (const { path, after } of recorded.files) call.own.files[path] = after;
    this.writeOpen(call);
  }

  private entriesAfter(seq: number): Entry[] {
    return entriesAfter(this.context.state, seq, lastSeq(this.store.paths, this.store.ledger.lastSeq));
  }

  private claimFor(
    call: OpenCall,
    rivals: readonly OpenCall[],
    { waitedMs = 0, isUnheard }: Ending,
    found: readonly Delta[],
  ): Claim {
    const claim = claimOf(
      call,
      rivals,
      this.look?.roots ?? [],
      waitedMs > 0 ? call.own.time + waitedMs : undefined,
      this.context,
    );
    const all = { files: found.flatMap(({ files }) => files), git: found.flatMap(({ git }) => git) };
    return isUnheard ? ifItRan(claim, call, all, this.look) : claim;
  }

  private async changesInScopeOf({ own, scope }: OpenCall): Promise<Delta> {
    if (scope.roots.length + scope.paths.length === 0) return NO_CHANGE;
    const scanner = new Scanner(this.context, this.store, this.look ? [this.look, own] : [own], true);
    return compareLooks(this.context, own, await scanner.take(scope), scanner.saver);
  }

  /** The call's own look has the exact bytes and modes. The project's knows git's part in a change. */
  private async assemble(call: OpenCall, inProject: readonly Delta[], own: Delta): Promise<Delta> {
    const byPath = new Map(
      combineChanges(inProject.flatMap(({ files }) => files)).map((change) => [change.path, change]),
    );
    for (const change of own.files) {
      const known = byPath.get(change.path);
      if (!known?.stays) byPath.set(change.path, { ...known, ...change });
    }
    const git = [...inProject, own].flatMap((delta) => delta.git);
    const sorted = [...byPath.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
    const files = withArrivals(withMoves(sorted), call.own.time);
    return { files: await markWork({ files, git }, call, this.look, this.context), git };
  }

  /** `keep` makes it the latest. That must wait until its changes are in the journal. */
  private async scanProject(): Promise<{ delta: Delta; keep: () => void }> {
    const { context, store } = this;
    const roots = projectRoots(context);
    const watched = watchedProject(context);
    const unchanged = await watched?.unchanged(context, roots);
    const write = (look: Snapshot): void => {
      const seq = lastSeq(store.paths, store.ledger.lastSeq);
      if (seq === unchanged?.seq) return;
      const latest = { version: HISTORY_FORMAT, mainRoot: context.project.mainRoot, seq, look: { ...look, roots } };
      store.write(store.paths.latestLook, latest);
      watched?.keep(context, latest);
    };
    if (unchanged) {
      this.look = unchanged.look;
      return { delta: NO_CHANGE, keep: (): void => write(unchanged.look) };
    }

    const latest = readLatest(context);
    const missed = latest ? this.bringUpToDate(latest) : [];
    const scanner = new Scanner(context, store, latest ? [latest.look] : []);
    // A worktree that has just been removed is looked for once more.
    const scope = { roots: unique([...roots, ...(latest?.look.roots ?? [])]), paths: [] };
    const look = await (watched ? watched.look(context, (source) => scanner.take(scope, source)) : scanner.take(scope));
    const delta = latest ? await compareLooks(context, latest.look, look, scanner.saver) : NO_CHANGE;
    this.look = look;
    return { delta: { files: [...missed, ...delta.files], git: delta.git }, keep: (): void => write(look) };
  }

  /** Takes in what file tools have recorded since. Gives what had been wiped before one of them came to it. */
  private bringUpToDate({ look, seq }: Latest): FileChange[] {
    const missed: FileChange[] = [];
    for (const { path, before, after } of this.entriesAfter(seq).flatMap(({ files }) => files)) {
      const known = look.files[path];
      if (after.kind === "committed" || (!known && blindSpotAt(look, path))) continue;
      const gap = known && !isSameVersion(known, before) ? { path, before: known, after: before, at: 0 } : undefined;
      if (gap && isWiped(gap)) missed.push(gap);
      look.files[path] = after;
    }
    return missed;
  }

  /** An open call may yet claim any of it. Otherwise only what git could not give back is worth an entry. */
  private recordBetween(delta: Delta): void {
    const isAwaited = openCalls(this.store.paths).some(({ reach }) => reach !== "file");
    const isLoss = ({ before, stays }: FileChange): boolean =>
      !stays && (before.kind === "saved" || before.kind === "link");
    const kept = isAwaited ? delta : splitDelta(delta, { file: isLoss, git: isLostInGit }).claimed;
    const withWholeRepository = kept.git.some(({ kind }) => kind === "lost") ? delta : kept;
    if (!isEmptyDelta(withWholeRepository))
      appendEntry(this.store, { id: newId(), kind: "between", label: "outside any call", ...withWholeRepository });
  }

  private trim(entry: Entry, rest: Delta): void {
    const file = entryFile(this.store.paths, entry.seq);
    if (isEmptyDelta(rest)) this.store.remove(file);
    else this.store.write(file, { ...entry, ...rest });
  }
}

/** A file tool's own look also has the folders that it made. */
function ownClaim({ reach }: OpenCall, claim: Claim, { isUnheard }: Ending): Claim["file"] {
  return (change) => claim.file(change) || (reach === "file" && !isUnheard && change.after.kind === "folder");
}
