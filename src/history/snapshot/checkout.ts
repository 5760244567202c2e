// Asks git what one working tree holds beyond its last commit. Nothing here writes, or takes a lock of git's.
import type { Repository } from "../../core/disk.ts";
import { findRepository } from "../../project/repository.ts";
import { exists, listFolder } from "../../system/files.ts";
import { joinPath, parentOf } from "../../system/paths.ts";
import { unique, words } from "../../system/text.ts";
import { HistoryGit, isNullObject, SUBMODULE_MODE } from "../git.ts";
import type { Checkout, Head, HistoryContext, IndexFacts, Staged, Tracked } from "../types.ts";
import { signatureOf } from "../versions.ts";

export interface CheckoutScan {
  readonly checkout: Checkout;
  /** What is not in the index, whether git ignores it or not. A folder stands for all that it holds. */
  readonly otherFiles: readonly string[];
  readonly otherFolders: readonly string[];
}

const STATUS = words(
  "status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=no --ignore-submodules=dirty",
);
const LIST_INDEX = words("ls-files -z -v --stage");
const SHARED_CONTROL_FILES = words("config info/exclude info/attributes shallow objects/info/alternates");
const CONTROL_FILES = words(
  "commondir gitdir config.worktree info/sparse-checkout MERGE_HEAD MERGE_MSG MERGE_MODE CHERRY_PICK_HEAD REVERT_HEAD",
);
/** The letter that `git ls-files -v` puts before a path. Lower case means assume-unchanged. */
const FLAGS: Readonly<Record<string, Staged["flags"]>> = {
  S: ["skip-worktree"],
  h: ["assume-unchanged"],
  s: ["skip-worktree", "assume-unchanged"],
};
/** The empty file, under SHA-1 and under SHA-256. */
const EMPTY_OBJECT = / (e69de29bb2d1d643|473a0f4c3be8a936)/;
const INTENT_TO_ADD_BIT = 0x2000_0000;
const MOST_PATHSPECS = 200;

/** Undefined where git gives no answer. */
export async function scanCheckout(
  context: HistoryContext,
  top: string,
  earlier: Checkout | undefined,
): Promise<CheckoutScan | undefined> {
  const repository = findRepository(top);
  if (repository?.top !== top) return undefined;
  const signature = signatureOf([`${repository.gitFolder}/index`, `${repository.commonFolder}/config`]);
  const isKnown = signature !== undefined && signature === earlier?.index.signature;
  const index = isKnown
    ? earlier.index
    : await readIndex(new HistoryGit(context.machine.env, top), repository, signature);
  return index && askGit(context, repository, index, []);
}

/** Without `pathspecs`, about the whole working tree. */
export async function askGit(
  { machine }: HistoryContext,
  repository: Repository,
  index: IndexFacts,
  pathspecs: readonly string[],
): Promise<CheckoutScan | undefined> {
  const { top } = repository;
  const git = new HistoryGit(machine.env, top, [...index.gitOptions, "--literal-pathspecs"]);
  const [status, others] = await Promise.all([
    git.fields([...STATUS, "--", ...pathspecs]),
    git.fields(["ls-files", "-z", "--others", "--directory", "--", ...pathspecs]),
  ]);
  if (!status || !others) return undefined;
  const tracked = trackedIn(status, top);
  for (const [path, hidden] of Object.entries(index.hidden)) {
    // Once a file that is to be added has gone, git shows it as if it had been committed empty.
    const known = tracked[path]?.committed ?? withoutStage(hidden.entries[0]);
    tracked[path] = { committed: hidden.entries.length === 0 && EMPTY_OBJECT.test(known) ? "" : known, ...hidden };
  }
  const [folders, files] = [others.filter((name) => name.endsWith("/")), others.filter((name) => !name.endsWith("/"))];
  return {
    checkout: { ...repository, ...headIn(status), tracked, index },
    otherFiles: files.map((name) => joinPath(top, name)),
    otherFolders: folders.map((name) => joinPath(top, name.slice(0, -1))),
  };
}

/** Git's own files that are somebody's work, or that it needs to be a repository again. */
export function controlFilesOf({ top, gitFolder, commonFolder }: Repository): string[] {
  const hooks = listFolder(`${commonFolder}/hooks`).filter(
    (item) => !item.isDirectory() && !item.name.endsWith(".sample"),
  );
  return [
    ...(gitFolder === `${top}/.git` ? [] : [`${top}/.git`]),
    ...CONTROL_FILES.map((name) => `${gitFolder}/${name}`),
    ...SHARED_CONTROL_FILES.map((name) => `${commonFolder}/${name}`),
    ...hooks.map(({ name }) => `${commonFolder}/hooks/${name}`),
  ].filter(exists);
}

/** All between the paths and the top, without either. */
export function foldersAround(paths: readonly string[], top: string): string[] {
  const folders = new Set<string>();
  const parent = (path: string): string => path.slice(0, path.lastIndexOf("/"));
  for (const path of paths)
    for (let folder = parent(path); folder.length > top.length && !folders.has(folder); folder = parent(folder))
      folders.add(folder);
  return [...folders];
}

const trackedFolders = new WeakMap<IndexFacts, Set<string>>();

export function trackedFoldersOf({ top, index }: Checkout): Set<string> {
  const folders = trackedFolders.get(index) ?? new Set(index.folders.map((name) => `${top}/${name}`));
  trackedFolders.set(index, folders);
  return folders;
}

export function withoutStage(entry = ""): string {
  return entry.replace(/ \d$/, "");
}

/** Every entry of the index. A line reads `H 100644 <object> 0<tab>src/cart.ts`. */
export async function listIndex(git: HistoryGit, top: string): Promise<Map<string, Staged> | undefined> {
  const lines = await git.fields(LIST_INDEX);
  return lines && stagedIn(lines, git, top);
}

async function stagedIn(lines: readonly string[], git: HistoryGit, top: string): Promise<Map<string, Staged>> {
  const index = new Map<string, Staged>();
  for (const line of lines) {
    const tab = line.indexOf("\t");
    const path = joinPath(top, line.slice(tab + 1));
    index.set(path, {
      entries: [...(index.get(path)?.entries ?? []), line.slice(2, tab)],
      flags: FLAGS[line.charAt(0)],
    });
  }
  const empty = [...index].filter(([, { entries }]) => EMPTY_OBJECT.test(entries[0] ?? "")).map(([path]) => path);
  for (const path of await toBeAddedAmong(empty, git, top))
    index.set(path, { entries: [], flags: ["intent-to-add", ...(index.get(path)?.flags ?? [])] });
  return index;
}

/** Only `--debug` tells these from empty files. It prints a path, a zero byte, and lines that end in `flags: <hex>`. */
async function toBeAddedAmong(paths: readonly string[], git: HistoryGit, top: string): Promise<string[]> {
  if (paths.length === 0) return [];
  const pathspecs = paths.length > MOST_PATHSPECS ? [] : paths;
  const text =
    (await git.fields(["--literal-pathspecs", "ls-files", "-z", "--debug", "--", ...pathspecs]))?.join("\0") ?? "";
  const entries = Array.from(text.matchAll(/([^\0]+)\0.*?flags: (\w+)\n/gs), ([, name = "", flags = ""]) => ({
    name,
    flags,
  }));
  return entries
    .filter(({ flags }) => Number.parseInt(flags, 16) & INTENT_TO_ADD_BIT)
    .map(({ name }) => joinPath(top, name));
}

async function readIndex(
  git: HistoryGit,
  { top, gitFolder }: Repository,
  signature: string | undefined,
): Promise<IndexFacts | undefined> {
  const [lines, gitOptions] = await Promise.all([git.fields(LIST_INDEX), optionsAgainstFilters(git)]);
  if (!lines || !gitOptions) return undefined;
  // Nearly all entries are plain files, of which only the folder matters here.
  const isUnusual = (line: string): boolean => !line.startsWith("H 10") || EMPTY_OBJECT.test(line);
  const index = await stagedIn(lines.filter(isUnusual), git, top);
  const hidden: Record<string, Staged> = {};
  const submodules: string[] = [];
  const isSparse = exists(`${gitFolder}/info/sparse-checkout`);
  const presentFolders = new Map<string, boolean>();
  for (const [path, staged] of index) {
    if (staged.entries[0]?.startsWith(SUBMODULE_MODE)) submodules.push(path);
    if (!staged.flags) continue;
    // A sparse checkout hides whole folders that are not on the disk.
    const folder = parentOf(path);
    if (!presentFolders.has(folder)) presentFolders.set(folder, exists(folder));
    if (presentFolders.get(folder) || !isSparse) hidden[path] = staged;
  }
  const paths = lines.map((line) => `/${line.slice(line.indexOf("\t") + 1)}`);
  const folders = foldersAround(paths, "").map((folder) => folder.slice(1));
  return { signature, hidden, submodules, folders, gitOptions };
}

/**
 * `git status` runs the filter programs that a repository's config names, and a nested repository may have come out of
 * anyone's archive. Without its filter a file can only look changed, and is then saved.
 */
async function optionsAgainstFilters(git: HistoryGit): Promise<string[] | undefined> {
  // The user's own filters, such as Git LFS, stay.
  const variables = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const keys = await git.fields(["config", "-z", "--name-only", "--get-regexp", "^filter\\."], {
    orNo: true,
    variables,
  });
  if (!keys || keys.some((key) => key.includes("="))) return undefined;
  const filters = unique(keys.map((key) => key.slice(0, key.lastIndexOf("."))));
  return filters.flatMap((filter) =>
    ["clean=", "process=", "required=false"].flatMap((setting) => ["-c", `${filter}.${setting}`]),
  );
}

/** From the lines `# branch.oid <commit>` and `# branch.head <name>`. */
function headIn(status: readonly string[]): Head {
  const header = (name: string, none: string): string | undefined => {
    const value = status.find((line) => line.startsWith(`# branch.${name} `))?.split(" ")[2];
    return value === none ? undefined : value;
  };
  return { commit: header("oid", "(initial)"), branch: header("head", "(detached)") };
}

/**
 * `1 <XY> <sub> <commit's mode> <index's mode> <file's mode> <commit's object> <index's object> <path>` is a changed file.
 * `u <XY> <sub> <three stages' modes> <file's mode> <three stages' objects> <path>` is one in conflict.
 */
function trackedIn(status: readonly string[], top: string): Record<string, Tracked> {
  const tracked: Record<string, Tracked> = {};
  for (const line of status) {
    const fields = line.split(" ");
    const entry = (modeAt: number, objectAt: number, stage: number): string[] =>
      isNullObject(fields[modeAt] ?? "0") ? [] : [`${fields[modeAt]} ${fields[objectAt]} ${stage}`];
    const pathFrom = (at: number): string => joinPath(top, fields.slice(at).join(" "));
    if (fields[0] === "1") {
      tracked[pathFrom(8)] = { committed: withoutStage(entry(3, 6, 0)[0]), entries: entry(4, 7, 0) };
    } else if (fields[0] === "u") {
      const entries = [...entry(3, 7, 1), ...entry(4, 8, 2), ...entry(5, 9, 3)];
      tracked[pathFrom(10)] = { committed: withoutStage(entry(4, 8, 2)[0]), entries };
    }
  }
  return tracked;
}
