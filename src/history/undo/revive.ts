// Makes a repository again whose .git has been wiped or broken. Its config and hooks have come back as ordinary files.
import { mkdirSync, writeFileSync } from "node:fs";
import { exists, readText, remove } from "../../system/files.ts";
import { HistoryGit } from "../git.ts";
import { readRefs } from "../snapshot/repository.ts";
import { linkBack } from "../store/mirror.ts";
import type { GitChange, HistoryContext } from "../types.ts";
import { objectsIn, writeIndex } from "./index-file.ts";
import { provideObjects } from "./objects.ts";

export type Lost = GitChange & { readonly kind: "lost" };

const VALID_HEAD = /^(ref: refs\/|[\da-f]{40})/;

/** Its branches and stashes come back as if they had been deleted one by one. */
export function refChangesOf({ top, commonFolder, mirror, checkout, repository }: Lost): GitChange[] {
  const place = { top, commonFolder, mirror };
  // A linked worktree has no refs of its own.
  if (checkout.gitFolder !== commonFolder) return [];
  const own = Object.entries(repository.refs).filter(([name]) => name.startsWith("refs/heads/"));
  return [
    ...own.map(([name, before]): GitChange => ({ ...place, kind: "ref", name, before })),
    { ...place, kind: "stashes", before: repository.stashes, after: [] },
  ];
}

/** Gives git its folders, its objects and all refs whose names are free. False if the commit is no longer to be had. */
export async function revive(lost: Lost, context: HistoryContext): Promise<boolean> {
  const { top, commonFolder, mirror, checkout, repository } = lost;
  const { gitFolder, branch, commit, tracked } = checkout;
  const git = new HistoryGit(context.machine.env, top);
  for (const folder of [top, gitFolder, `${commonFolder}/objects`, `${commonFolder}/refs`])
    mkdirSync(folder, { recursive: true });
  if (/^\s*refstorage\s*=\s*reftable/im.test(readText(`${commonFolder}/config`) ?? "")) {
    // There HEAD is only a placeholder, and the real one is set below.
    for (const folder of [gitFolder, commonFolder]) mkdirSync(`${folder}/reftable`, { recursive: true });
  }
  const hadHead = VALID_HEAD.test(readText(`${gitFolder}/HEAD`) ?? "");
  if (!hadHead) writeFileSync(`${gitFolder}/HEAD`, "ref: refs/heads/.invalid\n");
  linkBack(context, mirror, commonFolder);

  const isUnborn = !(await git.succeeds("rev-parse", "--verify", "--quiet", "HEAD"));
  if (isUnborn && branch !== undefined) await pointHead(git, gitFolder, `ref: refs/heads/${branch}`);
  else if (isUnborn && commit !== undefined) await pointHead(git, gitFolder, commit);
  const staged = Object.values(tracked);
  const available = await provideObjects(context, lost, [...Object.values(repository.refs), ...objectsIn(staged)]);
  const present = (await readRefs(git))?.refs ?? {};
  const missing =
    gitFolder === commonFolder
      ? Object.entries(repository.refs).filter(([name, object]) => !present[name] && available.has(object))
      : [];
  await git.must(["update-ref", "--stdin"], missing.map(([name, object]) => `create ${name} ${object}\n`).join(""));
  for (const [name, target] of missing.length > 0 ? Object.entries(repository.symbolicRefs) : [])
    await git.must(["symbolic-ref", name, target]);

  if (!isUnborn && exists(`${gitFolder}/index`) && (await git.succeeds("ls-files", "--unmerged"))) return true;
  remove(`${gitFolder}/index`);
  if (commit !== undefined && !(await git.succeeds("cat-file", "-e", "HEAD^{tree}"))) return false;
  if (commit !== undefined) await git.must(["read-tree", "HEAD"]);
  await writeIndex(context, top, new Map(Object.entries(tracked)));
  // Without files' times in the index, git would read every file again each time that it is asked.
  await git.bytes(["update-index", "-q", "--refresh"]);
  return true;
}

async function pointHead(git: HistoryGit, gitFolder: string, target: string): Promise<void> {
  if (!exists(`${gitFolder}/reftable`)) writeFileSync(`${gitFolder}/HEAD`, `${target}\n`);
  else if (target.startsWith("ref: ")) await git.must(["symbolic-ref", "HEAD", target.slice("ref: ".length)]);
  else await git.must(["update-ref", "--no-deref", "HEAD", target]);
}
