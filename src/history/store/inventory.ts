// What a history's files are needed for, most valuable first. Whatever none of this names is waste.
import type { SavedVersion } from "../../core/work.ts";
import { entryAt, exists, namesIn, walk } from "../../system/files.ts";
import { unique } from "../../system/text.ts";
import type { StoreContext } from "../context.ts";
import { mirrorFolder } from "../git.ts";
import { unpack } from "../snapshot/bulk.ts";
import type { Snapshot } from "../snapshot/types.ts";
import { ignoredAmong } from "../timeline/evidence.ts";
import type { Journal } from "../timeline/journal.ts";
import type { GitChange, Operation } from "../timeline/types.ts";
import { copyIn } from "../versions.ts";
import { chunkListPath, chunksOf, copyPath } from "./copies.ts";
import type { StoreMetadata } from "./metadata.ts";
import { RANKS, type Rank } from "./rank.ts";
import { snapshotFile } from "./snapshots.ts";
import { copiesByWorth } from "./worth.ts";

/** Files that are of use only together. */
export interface Holding {
  /** `present` is a copy of what the project holds now. `last` is the last copy of something that was destroyed. */
  readonly worth: "needed" | "present" | "last" | Rank;
  readonly files: readonly string[];
  /** The file of which it is a copy. */
  readonly path?: string;
}

export interface InventoryOptions {
  /** Objects that their repository dropped before this time are waste. */
  readonly keptSince: number;
  /** How much of one kind of file counts as last copies. */
  readonly mostAhead: number;
  /** Git has to be asked what it ignores, which only matters where something may be evicted. */
  readonly isRanked: boolean;
}

export async function takeInventory(
  journal: Journal,
  metadata: StoreMetadata,
  options: InventoryOptions,
  context: StoreContext,
): Promise<Holding[]> {
  const { history } = context.state;
  const { snapshots } = journal;
  const operations = [...journal.newestFirst()].reverse();
  const known = new Map<string, string[]>();
  const filesOfCopy = (copy: SavedVersion): string[] => {
    const chunks = (): string[] => (chunksOf(history, copy) ?? []).map((chunk) => copyPath(history, chunk));
    const files = known.get(copy.hash) ?? [copyPath(history, copy), chunkListPath(history, copy), ...chunks()];
    known.set(copy.hash, files);
    return files;
  };
  const filesOfSnapshots = (ids: readonly (string | undefined)[]): string[] =>
    unique(ids)
      .flatMap((id) => (id === undefined ? [] : snapshots.partsOf(id)))
      .map((id) => snapshotFile(history, id));
  const copiesIn = (id: string | undefined, worth: Holding["worth"]): Holding[] => {
    const snapshot = snapshots.read(id);
    const files = Object.entries(snapshot ? unpack(snapshot, snapshots, () => true).files : {});
    const copies = files.flatMap(([path, version]) => {
      const copy = copyIn(version);
      return copy ? { path, copy } : [];
    });
    return copies
      .sort((one, other) => one.copy.size - other.copy.size)
      .map(({ path, copy }) => ({ worth, path, files: filesOfCopy(copy) }));
  };

  const open = journal.openCalls().flatMap(({ before }) => [before.project, before.scope]);
  const latest = metadata.latest?.snapshot;
  const ignored = options.isRanked ? await ignoredIn(operations, context) : new Set();
  const copies = copiesByWorth(operations, (path) => ignored.has(path), options.mostAhead);
  const ofCopies = copies.map(({ version, seq, isLast, rank, path }): Holding => {
    const worth = seq === metadata.lastSeq ? "needed" : isLast ? "last" : rank;
    return { worth, path, files: [...filesOfCopy(version), journal.fileOf(seq)] };
  });
  const newestFirst = operations.toReversed();
  const ofObjects = objectHoldings(newestFirst, snapshots.read(latest), options.keptSince, context);
  const pairsOf = ({ snapshots: { project, scope } }: Operation): (string | undefined)[] =>
    [project, scope].flatMap((pair) => [pair?.before, pair?.after]);
  const isAllIgnored = ({ files, git, undid }: Operation): boolean =>
    git.length === 0 && !undid && files.every(({ path }) => ignored.has(path));
  const all: Holding[] = [
    { worth: "needed", files: filesOfSnapshots([latest, ...open]) },
    ...unique(open).flatMap((id) => copiesIn(id, "needed")),
    ...copiesIn(latest, "present"),
    ...newestFirst.map(
      (operation): Holding => ({
        worth: isAllIgnored(operation) ? "churn" : "tracked",
        files: [journal.fileOf(operation.seq)],
      }),
    ),
    ...ofCopies,
    ...ofObjects,
    ...newestFirst.map((operation): Holding => ({ worth: "ignored", files: filesOfSnapshots(pairsOf(operation)) })),
  ];
  const order = ["needed", "present", "last", ...RANKS];
  return all.sort((one, other) => order.indexOf(one.worth) - order.indexOf(other.worth));
}

async function ignoredIn(operations: readonly Operation[], context: StoreContext): Promise<Set<string>> {
  const changes = operations.flatMap(({ files }) => files);
  const asked = new Set(operations.flatMap(({ call, files }) => (call ? files.map(({ path }) => path) : [])));
  const rest = unique(changes.map(({ path }) => path)).filter((path) => !asked.has(path));
  return new Set([
    ...changes.flatMap(({ path, isIgnored }) => (isIgnored ? path : [])),
    ...(await ignoredAmong(rest, context)),
  ]);
}

/** The git objects that take room, since no repository links to them. */
export function unsharedObjectsIn(mirror: string): string[] {
  const files = ["objects", "lfs"].flatMap((name) => [...walk(`${mirror}/${name}`)]);
  return files.flatMap(({ path, entry }) => (entry.isFile() && entryAt(path)?.nlink === 1 ? path : []));
}

function objectHoldings(
  operations: readonly Operation[],
  latest: Snapshot | undefined,
  keptSince: number,
  context: StoreContext,
): Holding[] {
  const live = new Map(Object.entries(latest?.repositories ?? {}).map(([folder, { mirror }]) => [mirror.name, folder]));
  const lost = operations.flatMap(({ git }) => git.filter((change) => change.kind === "lost"));
  const { mainRoot } = context.project;
  return namesIn(context.state.history.mirrors).flatMap((name): Holding[] => {
    const mirror = mirrorFolder(context, name);
    const files = unsharedObjectsIn(mirror);
    const loss = lost.find((change) => change.mirror === name && change.checkout.gitFolder === change.commonFolder);
    const repository = live.get(name);
    // All that is left of the project itself is kept whatever its size. It took that room before.
    if (loss && `${mainRoot}/`.startsWith(`${loss.top}/`)) return [{ worth: "needed", files }];
    if (repository !== undefined && !exists(repository))
      return [{ worth: exists(mainRoot) ? "last" : "needed", files }];
    if (loss) return [{ worth: holdsOwnCommits(loss) ? "last" : "ignored", files, path: loss.top }];
    return files.flatMap((file): Holding[] => {
      if (repository !== undefined && exists(repository + file.slice(mirror.length)))
        return [{ worth: "needed", files: [file] }];
      // Losing a link changes a file's ctime.
      if ((entryAt(file)?.ctimeMs ?? 0) < keptSince || file.endsWith(".idx")) return [];
      // A pack that git has dropped is nearly all in the one that took its place.
      const isPack = file.endsWith(".pack");
      return [
        { worth: isPack ? "ignored" : "untracked", files: isPack ? [file, file.replace(/pack$/, "idx")] : [file] },
      ];
    });
  });
}

/** A clone that had nothing which its remote lacks can be cloned again. */
function holdsOwnCommits({ repository: { refs, stashes } }: GitChange<"lost">): boolean {
  const fetched = new Set(Object.keys(refs).flatMap((name) => (name.startsWith("refs/remotes/") ? [refs[name]] : [])));
  return (
    stashes.length > 0 || Object.keys(refs).some((name) => name.startsWith("refs/heads/") && !fetched.has(refs[name]))
  );
}
