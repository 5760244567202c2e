// Runs git for the history, in one checkout. Paths go in and out as bytes, whatever their encoding.
import { delimiter } from "node:path";
import { type RunGitOptions, runGit } from "../project/run-git.ts";
import { Fault } from "../system/errors.ts";
import type { Env } from "../system/machine.ts";
import { parentOf } from "../system/paths.ts";
import { bytesOfName, nameFromBytes } from "../system/raw-names.ts";
import { words } from "../system/text.ts";
import type { HistoryContext, StoreContext } from "./context.ts";
import type { GitPlace } from "./timeline/types.ts";

/** A person waits for a restore, which may have a whole project to write. */
const RESTORING_MS = 30 * 60_000;

export class HistoryGit {
  private readonly env: Env;
  private readonly cwd: string;
  private readonly options: readonly string[];
  private readonly variables: Env;

  constructor(env: Env, cwd: string, options: readonly string[] = [], variables: Env = {}) {
    this.env = env;
    this.cwd = cwd;
    this.options = options;
    // Where a .git is broken, git would go on to the repository around it.
    this.variables = { GIT_CEILING_DIRECTORIES: parentOf(cwd), ...variables };
  }

  bytes(args: readonly string[], { variables, ...options }: RunGitOptions = {}): Promise<Buffer | undefined> {
    const location = { cwd: this.cwd, options: this.options };
    return runGit(this.env, location, args, { ...options, variables: { ...this.variables, ...variables } });
  }

  async succeeds(...args: string[]): Promise<boolean> {
    return (await this.bytes(args)) !== undefined;
  }

  async lines(args: readonly string[], options?: RunGitOptions): Promise<string[] | undefined> {
    return (await this.bytes(args, options))?.toString().split("\n").filter(Boolean);
  }

  /** For commands given `-z`. */
  async fields(args: readonly string[], options?: RunGitOptions): Promise<string[] | undefined> {
    return (await this.bytes(args, options))?.toString("latin1").split("\0").filter(Boolean).map(nameFromBytes);
  }

  /** For a step of a restore, which must not fail in silence. */
  async must(args: readonly string[], stdin?: string | Uint8Array): Promise<void> {
    if (!(await this.bytes(args, { stdin, timeoutMs: RESTORING_MS })))
      throw new Fault(
        `git ${args[0]} failed in ${this.cwd}. Is another git command running? Nothing is lost: try again.`,
      );
  }
}

export function asFields(items: readonly string[]): Buffer {
  return Buffer.concat(items.map((item) => bytesOfName(`${item}\0`)));
}

export function mirrorFolder({ state }: Pick<StoreContext, "state">, name: string): string {
  return `${state.history.mirrors}/${name}`;
}

/** Reads the repository's objects, and those that only the history still has. */
export function gitWithMirror(context: HistoryContext, { top, mirror }: Pick<GitPlace, "top" | "mirror">): HistoryGit {
  return new HistoryGit(context.machine.env, top, [], alsoReading(mirrorFolder(context, mirror)));
}

/** The variable that lets git read another repository's objects too. */
export function alsoReading(gitFolder: string): Env {
  const objects = `${gitFolder}/objects`;
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: objects.includes(delimiter) ? JSON.stringify(objects) : objects };
}

/** Reads objects where the repository itself is gone. */
export function gitInMirror(
  context: HistoryContext,
  name: string,
  options: readonly string[] = [],
  variables: Env = {},
): HistoryGit {
  const folder = mirrorFolder(context, name);
  return new HistoryGit(context.machine.env, folder, [`--git-dir=${folder}`, ...options], variables);
}

export function isNullObject(id: string): boolean {
  return /^0+$/.test(id);
}

export const SUBMODULE_MODE = "160000";
export const BRANCHES = "refs/heads/";

/** Where git keeps a merge, a rebase, a cherry-pick, a revert or an `am` that it has not finished. */
export const PROGRESS_FOLDERS: readonly string[] = words("rebase-merge rebase-apply sequencer");
export const PROGRESS_FILES: readonly string[] = words(
  "MERGE_HEAD MERGE_MSG MERGE_MODE MERGE_AUTOSTASH SQUASH_MSG REBASE_HEAD CHERRY_PICK_HEAD REVERT_HEAD",
);
const PROGRESS = new RegExp(`/(${[...PROGRESS_FOLDERS, ...PROGRESS_FILES].join("|")})(/|$)`);

/** A git folder with all in it, or the file that stands for one in a worktree. */
export function isGitsOwn(path: string): boolean {
  return /\/\.git(\/|$)|\.(git|bare)\/worktrees\//.test(path);
}

export function isProgressFile(path: string): boolean {
  return isGitsOwn(path) && PROGRESS.test(path);
}
