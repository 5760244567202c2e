// Takes back changes to git's index.
import { entryAt, remove, uniqueName, writePrivate } from "../../system/files.ts";
import { below, joinPath } from "../../system/paths.ts";
import { groupBy } from "../../system/text.ts";
import { asFields, HistoryGit, SUBMODULE_MODE } from "../git.ts";
import { listIndex } from "../snapshot/checkout.ts";
import { isSameStaged } from "../timeline/compare-git.ts";
import type { GitChange, HistoryContext, Staged } from "../types.ts";
import { provideObjects } from "./objects.ts";

type IndexChange = GitChange & { readonly kind: "index" };

export interface IndexResult {
  readonly restored: string[];
  /** Something else has been staged there since. */
  readonly kept: string[];
}

const NOT_STAGED: Staged = { entries: [] };

/** `changes` come newest first. */
export async function undoIndex(
  changes: readonly IndexChange[],
  context: HistoryContext,
  isDry: boolean,
): Promise<IndexResult> {
  const result: IndexResult = { restored: [], kept: [] };
  for (const [top, group] of groupBy(changes, (change) => change.top)) {
    const git = new HistoryGit(context.machine.env, top);
    const index = await listIndex(git, top);
    if (!index || !group[0]) continue;
    const now = (path: string): Staged => index.get(path) ?? NOT_STAGED;
    const wanted = new Map<string, Staged>();
    for (const { path, before, after } of group) {
      const current = wanted.get(path) ?? now(path);
      if (isSameStaged(current, after)) wanted.set(path, before);
      else if (!isSameStaged(current, before)) result.kept.push(path);
    }
    for (const [path, staged] of wanted) if (isSameStaged(staged, now(path))) wanted.delete(path);
    result.restored.push(...wanted.keys());
    if (isDry || wanted.size === 0) continue;
    await provideObjects(context, group[0], objectsIn([...wanted.values()]));
    await writeIndex(context, top, wanted);
  }
  return result;
}

export function objectsIn(staged: readonly Staged[]): string[] {
  const entries = staged.flatMap((each) => each.entries).filter((entry) => !entry.startsWith(SUBMODULE_MODE));
  return entries.map((entry) => entry.split(" ")[1] ?? "");
}

export async function writeIndex(
  context: HistoryContext,
  top: string,
  wanted: ReadonlyMap<string, Staged>,
): Promise<void> {
  if (wanted.size === 0) return;
  const git = new HistoryGit(context.machine.env, top);
  const named = Array.from(wanted, ([path, staged]) => ({ name: below(top, path) ?? "", ...staged }));
  // Mode 0 removes a path with all its stages. Any object will do there, and this one has the repository's length.
  const [anyObject] = (await git.lines(["hash-object", "--stdin"], { stdin: "" })) ?? [];
  const removals = named.map(({ name }) => `0 ${anyObject} 0\t${name}`);
  const additions = named.flatMap(({ name, entries }) => entries.map((entry) => `${entry}\t${name}`));
  await git.must(["update-index", "-z", "--index-info"], asFields([...removals, ...additions]));
  for (const flag of ["intent-to-add", "assume-unchanged", "skip-worktree"] as const) {
    const names = named.filter(({ flags }) => flags?.includes(flag)).map(({ name }) => name);
    if (flag === "intent-to-add") for (const name of names) await markToBeAdded(context, git, top, name);
    else if (names.length > 0) await git.must(["update-index", `--${flag}`, "-z", "--stdin"], asFields(names));
  }
}

/** Git wants to see the file. Where it has gone, one in a folder of our own stands in. */
async function markToBeAdded({ state }: HistoryContext, git: HistoryGit, top: string, name: string): Promise<void> {
  const stats = entryAt(joinPath(top, name));
  const standIn = stats && !stats.isDirectory() ? undefined : `${state.history.scratch}/${uniqueName()}`;
  if (standIn) writePrivate(joinPath(standIn, name), "");
  const workTree = standIn ? [`--work-tree=${standIn}`] : [];
  await git.bytes([...workTree, "--literal-pathspecs", "add", "--force", "--intent-to-add", "--", name]);
  if (standIn) remove(standIn);
}
