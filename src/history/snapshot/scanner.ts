// Takes a look: finds all in some folders that git could not give back, and saves it.
import type { Stats } from "node:fs";
import type { Version } from "../../core/work.ts";
import { configuredAuditFolder } from "../../project/own-files.ts";
import { hasToolsOwnName, isToolchainOutput } from "../../project/regenerable.ts";
import { entryAt } from "../../system/files.ts";
import { below, nameOf, parentOf, upwards } from "../../system/paths.ts";
import { groupBy, unique } from "../../system/text.ts";
import { asFields, HistoryGit, SUBMODULE_MODE } from "../git.ts";
import type { Store } from "../store/store.ts";
import type { Checkout, HistoryContext, Scope, Skip, Snapshot } from "../types.ts";
import { modeOf, realEntryReader } from "../versions.ts";
import { type CheckoutScan, controlFilesOf, foldersAround, scanCheckout } from "./checkout.ts";
import { scanRepository } from "./repository.ts";
import { Saver } from "./saver.ts";
import { type Branch, walkFairly } from "./walk.ts";

/** Each costs a `stat` before and after every call. */
export const MOST_PATHS = 25_000;
/** What a nested repository gets, however much the folders around it have taken. */
const LEAST_SHARE = 2000;
const MOST_CHECKOUTS = 64;

/** Says what a checkout holds. `earlier` is the same one in an earlier look. */
export type CheckoutSource = (top: string, earlier: Checkout | undefined) => Promise<CheckoutScan | undefined>;

export class Scanner {
  readonly saver: Saver;
  private readonly context: HistoryContext;
  private readonly store: Store;
  private readonly earlier: readonly Snapshot[];
  private readonly found = new Map<string, Stats | undefined>();
  private readonly entryAt = realEntryReader();
  private readonly asked = new Set<string>();
  private readonly unanswered = new Set<string>();
  private readonly look: Omit<Snapshot, "time" | "roots" | "files"> = {
    skipped: {},
    checkouts: {},
    repositories: {},
  };

  /** What is unchanged since one of the `earlier` looks is not read again. */
  constructor(context: HistoryContext, store: Store, earlier: readonly Snapshot[], insists = false) {
    this.context = context;
    this.store = store;
    this.earlier = earlier;
    this.saver = new Saver(store, {
      maxBytes: context.config.undo.maxMegabytes * 2 ** 20,
      earlier: (path): Version | undefined => this.known(({ files }) => files[path]),
      insists,
    });
  }

  async take(
    { roots, paths }: Scope,
    source: CheckoutSource = (top, earlier): ReturnType<CheckoutSource> => scanCheckout(this.context, top, earlier),
  ): Promise<Snapshot> {
    const time = this.store.now();
    for (const path of paths) this.add(path);
    let branches = roots.flatMap((root) => this.addOrEnter(root));
    while (branches.length > 0) branches = await this.walk(branches, source);
    const files = await this.saver.versionsOf(this.found);
    for (const [folder, why] of Object.entries(this.look.skipped)) {
      const version = skippedFolder(folder, why);
      if (version) files[folder] = version;
    }
    return { ...this.look, time, roots, files };
  }

  private known<T>(pick: (look: Snapshot) => T | undefined): T | undefined {
    for (const look of this.earlier) {
      const value = pick(look);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  private add(path: string): Stats | undefined {
    const stats = this.entryAt(path);
    this.found.set(path, stats);
    return stats;
  }

  private addOrEnter(path: string): Branch[] {
    return this.add(path)?.isDirectory() ? [{ folder: path }] : [];
  }

  /** Walks as far as the next checkouts, and gives what git does not track in those. */
  private async walk(branches: readonly Branch[], source: CheckoutSource): Promise<Branch[]> {
    const { context, look, asked } = this;
    const ownFolders = [context.machine.stateFolder, configuredAuditFolder(context)];
    const walked = walkFairly(branches, Math.max(MOST_PATHS - this.found.size, LEAST_SHARE), {
      disk: context.disk,
      isOwn: (folder) => ownFolders.includes(folder),
      mayAskGit: (folder) => !this.unanswered.has(folder),
    });
    for (const path of walked.paths) this.found.set(path, entryAt(path));
    Object.assign(look.skipped, walked.skipped);

    // A worktree inside the project is found twice: from git's list, and by walking.
    const tops = unique(walked.checkouts).filter((top) => !asked.has(top));
    for (const top of tops.splice(Math.max(0, MOST_CHECKOUTS - asked.size))) look.skipped[top] = "crowded";
    for (const top of tops) asked.add(top);
    const answers = await Promise.all(
      tops.map((top) =>
        source(
          top,
          this.known(({ checkouts }) => checkouts[top]),
        ),
      ),
    );
    const next: Branch[][] = [];
    for (const [at, top] of tops.entries()) {
      const answer = answers[at];
      const isAnswered = answer && (await this.addRepositoryOf(answer));
      if (!isAnswered) this.unanswered.add(top);
      next.push(isAnswered ? await this.addCheckout(answer) : [{ folder: top }]);
    }
    return next.flat();
  }

  private async addRepositoryOf({ checkout }: CheckoutScan): Promise<boolean> {
    const { commonFolder } = checkout;
    const earlier = this.known(({ repositories }) => repositories[commonFolder]);
    const repository =
      this.look.repositories[commonFolder] ?? (await scanRepository(this.context, this.store, checkout, earlier));
    if (repository) this.look.repositories[commonFolder] = repository;
    return repository !== undefined;
  }

  private async addCheckout({ checkout, otherFiles, otherFolders }: CheckoutScan): Promise<Branch[]> {
    const { top, tracked, index } = checkout;
    this.look.checkouts[top] = checkout;
    for (const path of [...controlFilesOf(checkout), ...foldersAround(Object.keys(tracked), top)]) this.add(path);
    // Git does not list a folder that has taken the place of a tracked file.
    const changed = Object.keys(tracked).filter((path) => !tracked[path]?.entries[0]?.startsWith(SUBMODULE_MODE));
    const inPlaceOfFiles = [...changed, ...index.submodules].flatMap((path) => this.addOrEnter(path));
    const output = await this.outputAmong(otherFolders, top);
    for (const folder of output) this.look.skipped[folder] = "regenerable";

    const folders = unique([...otherFolders, ...inPlaceOfFiles.map(({ folder }) => folder)]);
    const looseFiles = groupBy(
      otherFiles.filter((path) => !hasToolsOwnName(nameOf(path))),
      parentOf,
    );
    return [
      ...folders.filter((folder) => !output.includes(folder)).map((folder) => ({ folder })),
      ...Array.from(looseFiles, ([folder, files]) => ({ folder, looseFiles: files })),
    ];
  }

  private async outputAmong(folders: readonly string[], top: string): Promise<string[]> {
    const likely = folders.filter((folder) => isToolchainOutput(this.context.disk, folder));
    if (likely.every((folder) => this.known(({ skipped }) => skipped[folder]) === "regenerable")) return likely;
    const stdin = asFields(likely.map((folder) => `./${below(top, folder)}`));
    const git = new HistoryGit(this.context.machine.env, top);
    const ignored = await git.fields(["check-ignore", "-z", "--stdin"], { stdin, orNo: true });
    return likely.filter((folder) => ignored?.includes(`./${below(top, folder)}`));
  }
}

/** Its inode lets it be followed when it is renamed. */
function skippedFolder(folder: string, why: Skip): Version | undefined {
  const stats = why === "crowded" || why === "unreadable" ? entryAt(folder) : undefined;
  if (!stats) return undefined;
  return {
    kind: "unsaved",
    isFolder: true,
    why: why as "crowded",
    mode: modeOf(stats),
    size: 0,
    stamp: `folder:${stats.ino}`,
  };
}

/** Why a look knows nothing of an untracked file at this path. Undefined where it would have listed one. */
export function blindSpotAt(look: Snapshot, path: string): Skip | "outside" | undefined {
  if (hasToolsOwnName(nameOf(path)) && !look.files[path]) return "regenerable";
  for (const folder of upwards(path)) {
    const why = look.skipped[folder];
    const applies = why === "loose-files" ? folder === parentOf(path) : folder !== path || !look.files[path];
    if (why && applies) return why;
    if (look.roots.includes(folder) || look.checkouts[folder]) return undefined;
  }
  return "outside";
}
