// Which of a call's changes are work on the project's own files. Only those are formatted, checked and staged.
import type { Change } from "../../core/work.ts";
import { Git } from "../../project/git.ts";
import { configuredAuditFolder } from "../../project/own-files.ts";
import { locate } from "../../project/project.ts";
import { hasToolsOwnName } from "../../project/regenerable.ts";
import { findRepository } from "../../project/repository.ts";
import { isWithin, parentOf, resolvePath } from "../../system/paths.ts";
import { groupBy } from "../../system/text.ts";
import { gitWithMirror } from "../git.ts";
import type { Delta, FileChange, HistoryContext, OpenCall, Snapshot } from "../types.ts";
import { hasContent } from "../versions.ts";
import { namedBy } from "./owners.ts";

export async function markWork(
  delta: Delta,
  call: OpenCall,
  look: Snapshot | undefined,
  context: HistoryContext,
): Promise<FileChange[]> {
  if (call.kind === "undo") return [...delta.files];
  const isNamed = namedBy({ named: call.written ?? call.named });
  const isGits = await gitsWritesIn(delta, call, look, context);
  const roots = new Map<string, string>();
  for (const change of delta.files) {
    const { path, before, after, stays } = change;
    const isFile = hasContent(before) || hasContent(after);
    const located = isFile && stays !== "git" && (isNamed(path) || !isGits(change)) ? locate(context, path) : undefined;
    const isInToolsFolder = located?.relative.split("/").some((name) => name === ".git" || hasToolsOwnName(name));
    if (located && !isInToolsFolder && !isLogOrSandbox(path, context)) roots.set(path, located.root);
  }
  const ignored = await ignoredAmong(
    [...roots.keys()].filter((path) => !isKnownTracked(path, look)),
    context,
  );
  const viaOf = (path: string): Change["via"] => {
    if (call.kind !== "call") return "fix";
    if (!isNamed(path)) return "scan";
    return call.reach === "file" ? "tool" : "shell";
  };
  return delta.files.map((change) => {
    const root = ignored.has(change.path) ? undefined : roots.get(change.path);
    return { ...change, work: root === undefined ? undefined : { root, via: viaOf(change.path) } };
  });
}

export function isLogOrSandbox(path: string, context: HistoryContext): boolean {
  const { sandboxWrites } = context.config.rewrite;
  const folders = [configuredAuditFolder(context), sandboxWrites && resolvePath(context.project.root, sandboxWrites)];
  return folders.some((folder) => folder && isWithin(folder, path));
}

/** What a checkout, a merge or a stash wrote is somebody's earlier work. */
async function gitsWritesIn(
  { git }: Delta,
  { gitWrites }: OpenCall,
  look: Snapshot | undefined,
  context: HistoryContext,
): Promise<(change: FileChange) => boolean> {
  if (gitWrites !== "also") return () => gitWrites === "only";
  const stashed = new Set<string>();
  for (const change of git) {
    for (const { commit } of change.kind === "stashes" ? change.before.slice(0, 1) : []) {
      const list = (...args: string[]): Promise<string[] | undefined> => gitWithMirror(context, change).fields(args);
      // A stash's first parent is the commit that it was made on, and its third holds the untracked files.
      const names = await Promise.all([
        list("diff-tree", "-r", "-z", "--name-only", `${commit}^1`, commit),
        list("ls-tree", "-r", "-z", "--name-only", `${commit}^3`),
      ]);
      for (const name of names.flatMap((each) => each ?? [])) stashed.add(`${change.top}/${name}`);
    }
  }
  const isCommitted = git.some((change) => change.kind === "head" && change.how === "commit");
  const indexed = new Set(git.flatMap((change) => (change.kind === "index" ? change.path : [])));
  return ({ path, after }) => {
    const isCleanAgain = after.kind !== "absent" && !look?.files[path] && !isCommitted;
    return stashed.has(path) || isCleanAgain || (indexed.has(path) && !isCommitted);
  };
}

function isKnownTracked(path: string, look: Snapshot | undefined): boolean {
  return Object.values(look?.checkouts ?? {}).some(({ tracked }) => tracked[path]?.entries.length);
}

async function ignoredAmong(paths: readonly string[], { disk }: HistoryContext): Promise<Set<string>> {
  const byFolder = groupBy(paths, parentOf);
  const ignored = new Set<string>();
  for (const [top, folders] of groupBy(byFolder.keys(), (folder) => findRepository(folder)?.top)) {
    const group = folders.flatMap((folder) => byFolder.get(folder) ?? []);
    for (const path of top === undefined ? [] : await new Git(disk, top).ignored(group)) ignored.add(path);
  }
  return ignored;
}
