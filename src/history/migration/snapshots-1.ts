// The snapshots that 0.1.0 stored: one folder each, with a manifest and the saved bytes. They are read as entries of the
// journal that came before all others.
import { readFileSync } from "node:fs";
import type { LostRef, Version } from "../../core/work.ts";
import type { ProjectState, StateFolder } from "../../state/project-state.ts";
import { Fault } from "../../system/errors.ts";
import { entryAt, exists, namesIn, readJson } from "../../system/files.ts";
import { HistoryGit } from "../git.ts";
import { Hasher, type Store } from "../store/store.ts";
import type { Entry, FileChange, GitChange, HistoryContext } from "../types.ts";
import { ABSENT, HISTORY_FORMAT } from "../types.ts";

const SNAPSHOT_FORMAT = 1;

type SavedFile =
  | { readonly path: string; readonly type: "file" | "staged"; readonly mode: number; readonly data: string }
  | { readonly path: string; readonly type: "symlink"; readonly target: string }
  /** Nothing was there. Only the snapshot that an undo took has these. */
  | { readonly path: string; readonly type: "absent" };

export interface OldSnapshot {
  readonly folder: string;
  readonly version: number;
  readonly id: string;
  readonly time: string;
  readonly command: string;
  readonly files: readonly SavedFile[];
  readonly repositories: readonly {
    readonly gitFolder: string;
    readonly pack: string;
    readonly refs: readonly LostRef[];
  }[];
}

/** A snapshot does not say what the command left behind. */
const UNKNOWN: Version = { kind: "unsaved", why: "unreadable", mode: 0, size: 0, stamp: "" };

/** Newest first, with the paths of today. */
export function listSnapshots(folders: readonly StateFolder[], state: ProjectState): OldSnapshot[] {
  const read = (folder: string): OldSnapshot[] => {
    const manifest = readJson<OldSnapshot>(`${folder}/manifest.json`);
    if (typeof manifest?.time !== "string") return [];
    const files = (manifest.files ?? []).map((file) => ({ ...file, path: state.currentPath(file.path) }));
    const repositories = (manifest.repositories ?? []).map((each) => ({
      ...each,
      gitFolder: state.currentPath(each.gitFolder),
    }));
    return [{ ...manifest, folder, files, repositories }];
  };
  return folders
    .flatMap(({ snapshots }) => namesIn(snapshots).flatMap((id) => read(`${snapshots}/${id}`)))
    .sort((one, other) => (one.time < other.time ? 1 : -1));
}

/** Where a file had two versions, the working one is restored. These are the staged ones. */
export function stagedCopiesIn({ files, folder }: OldSnapshot): { path: string; copy: string }[] {
  const working = new Set(files.flatMap(({ type, path }) => (type === "staged" ? [] : path)));
  return files.flatMap((file) =>
    file.type === "staged" && working.has(file.path) ? { path: file.path, copy: `${folder}/${file.data}` } : [],
  );
}

/** Enough to list it. */
export function outlineOf(snapshot: OldSnapshot): Entry {
  return entryOf(snapshot, () => UNKNOWN);
}

/** Takes its bytes into the history. */
export async function importSnapshot(snapshot: OldSnapshot, store: Store): Promise<Entry> {
  const { id, folder, files, repositories } = snapshot;
  if (snapshot.version !== SNAPSHOT_FORMAT)
    throw new Fault(`OldSnapshot ${id} was made by a newer hookwright. Upgrade to restore it.`);
  const parts = [
    ...files.flatMap((file) => ("data" in file ? file.data : [])),
    ...repositories.map(({ pack }) => pack),
  ];
  if (!parts.every((part) => exists(`${folder}/${part}`)))
    throw new Fault(`OldSnapshot ${id} is damaged: files are missing from ${folder}.`);
  const hasher = await Hasher.load();
  return entryOf(snapshot, (file): Version => {
    if (file.type === "absent") return ABSENT;
    if (file.type === "symlink")
      return { kind: "link", target: file.target, hash: hasher.ofBytes(Buffer.from(file.target)) };
    const size = entryAt(`${folder}/${file.data}`)?.size ?? 0;
    return {
      kind: "saved",
      mode: file.mode,
      size,
      stamp: "",
      hash: store.save(`${folder}/${file.data}`, size, hasher) ?? "",
    };
  });
}

/** Gives its repositories the commits of its stashes and branches. */
export async function unpackSnapshot(
  { machine }: HistoryContext,
  { folder, repositories }: OldSnapshot,
): Promise<void> {
  for (const { gitFolder, pack } of repositories)
    await new HistoryGit(machine.env, gitFolder).must(["unpack-objects", "-q"], readFileSync(`${folder}/${pack}`));
}

function entryOf(snapshot: OldSnapshot, versionOf: (file: SavedFile) => Version): Entry {
  const { id, time, command, repositories } = snapshot;
  const shadowed = new Set(stagedCopiesIn(snapshot).map(({ path }) => path));
  const files = snapshot.files
    .filter(({ type, path }) => type !== "staged" || !shadowed.has(path))
    .map((file): FileChange => {
      const isMade = file.type === "absent";
      return { path: file.path, before: isMade ? ABSENT : versionOf(file), after: isMade ? UNKNOWN : ABSENT, at: 0 };
    });
  const git = repositories.flatMap(({ gitFolder, refs }): GitChange[] => {
    const place = { top: gitFolder, commonFolder: gitFolder, mirror: "none" };
    const stashes = refs.flatMap(({ kind, name, commit }) => (kind === "stash" ? { commit, message: name } : []));
    const branches = refs.filter(({ kind }) => kind === "branch");
    return [
      ...branches.map(
        ({ name, commit }): GitChange => ({ ...place, kind: "ref", name: `refs/heads/${name}`, before: commit }),
      ),
      ...(stashes.length > 0 ? [{ ...place, kind: "stashes" as const, before: stashes, after: [] }] : []),
    ];
  });
  return { version: HISTORY_FORMAT, seq: 0, id, time, kind: "call", label: command, files, git };
}
