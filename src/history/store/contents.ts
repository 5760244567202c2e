// Gets at the bytes of versions. The history's copies are files already, and git writes out what a commit holds.
import { readFileSync, readlinkSync } from "node:fs";
import type { CommittedVersion, Version } from "../../core/work.ts";
import { entryAt, makePrivateFolder, remove, uniqueName } from "../../system/files.ts";
import { below } from "../../system/paths.ts";
import { bytesOfName, rawPath } from "../../system/raw-names.ts";
import { groupBy } from "../../system/text.ts";
import { asFields, gitInMirror, gitWithMirror, type HistoryGit } from "../git.ts";
import type { HistoryContext } from "../types.ts";
import { copyPath, hasCopy } from "./store.ts";

export interface VersionAt {
  readonly path: string;
  readonly version: Version;
}

const WRITING_MS = 30 * 60_000;

export async function withContents<T>(
  context: HistoryContext,
  wanted: readonly VersionAt[],
  use: (contents: Contents) => T | Promise<T>,
): Promise<T> {
  const contents = new Contents(context);
  try {
    await contents.fetch(wanted);
    return await use(contents);
  } finally {
    remove(contents.folder);
  }
}

export class Contents {
  /** Private, and removed afterwards. */
  readonly folder: string;
  private readonly context: HistoryContext;
  private readonly written = new Map<string, string>();

  constructor(context: HistoryContext) {
    this.context = context;
    this.folder = `${context.state.history.scratch}/${uniqueName()}`;
  }

  newPath(): string {
    makePrivateFolder(this.folder);
    return `${this.folder}/${uniqueName()}`;
  }

  /** A file or a symlink with this content. Undefined if the history does not have it, or no longer does. */
  fileOf({ path, version }: VersionAt): string | undefined {
    const { history } = this.context.state;
    if (version.kind === "saved") return hasCopy(history, version) ? copyPath(history, version) : undefined;
    const file = version.kind === "committed" ? this.written.get(keyOf(path, version)) : undefined;
    return file !== undefined && entryAt(file) ? file : undefined;
  }

  /** A symlink's are those of its target. What is absent has none. */
  bytesOf(at: VersionAt, maxBytes: number): Buffer | undefined {
    const { version } = at;
    if (version.kind === "absent") return Buffer.alloc(0);
    if (version.kind === "link") return bytesOfName(version.target);
    const file = this.fileOf(at);
    const stats = file === undefined ? undefined : entryAt(file);
    if (file === undefined || !stats || stats.size > maxBytes) return undefined;
    return stats.isSymbolicLink() ? readlinkSync(rawPath(file), "buffer") : readFileSync(rawPath(file));
  }

  async fetch(wanted: readonly VersionAt[]): Promise<void> {
    const committed = wanted.flatMap(({ path, version }) => (version.kind === "committed" ? { path, version } : []));
    const distinct = new Map(committed.map((each) => [keyOf(each.path, each.version), each]));
    for (const group of groupBy(distinct.values(), ({ version }) => version.top).values()) {
      for (const batch of withoutClashes(group)) await this.checkOut(batch);
    }
  }

  /** Through an index of our own, so that git converts line ends and runs filters as a checkout would. */
  private async checkOut(batch: readonly { path: string; version: CommittedVersion }[]): Promise<void> {
    const place = batch[0]?.version;
    if (!place) return;
    const folder = this.newPath();
    makePrivateFolder(folder);
    const nameOf = (path: string): string => below(place.top, path) ?? "";
    const stdin = asFields(
      batch.map(({ path, version }) => `${version.mode.toString(8)} ${version.hash} 0\t${nameOf(path)}`),
    );
    const writeWith = async (git: HistoryGit): Promise<boolean> => {
      const options = { variables: { GIT_INDEX_FILE: this.newPath() }, timeoutMs: WRITING_MS };
      // A split index would put its shared part into the user's .git.
      const filled = await git.bytes(["-c", "core.splitIndex=false", "update-index", "-z", "--index-info"], {
        ...options,
        stdin,
      });
      return !!filled && !!(await git.bytes(["checkout-index", "--all", "--force", `--prefix=${folder}/`], options));
    };
    if (!(await writeWith(gitWithMirror(this.context, place))))
      await writeWith(gitInMirror(this.context, place.mirror, [`--work-tree=${folder}`]));
    for (const { path, version } of batch) this.written.set(keyOf(path, version), `${folder}/${nameOf(path)}`);
  }
}

function keyOf(path: string, { mode, hash }: CommittedVersion): string {
  return `${mode} ${hash} ${path}`;
}

/** An index holds one version of a path, and cannot hold both a file and something below it. */
function withoutClashes<T extends VersionAt>(items: readonly T[]): T[][] {
  const batches: { items: T[]; files: Set<string>; folders: Set<string> }[] = [];
  for (const item of items) {
    const folders = Array.from(item.path.matchAll(/\//g), ({ index }) => item.path.slice(0, index));
    const fits = (batch: (typeof batches)[number]): boolean =>
      !batch.files.has(item.path) &&
      !batch.folders.has(item.path) &&
      !folders.some((folder) => batch.files.has(folder));
    const batch = batches.find(fits) ?? { items: [], files: new Set<string>(), folders: new Set<string>() };
    if (batch.items.length === 0) batches.push(batch);
    batch.items.push(item);
    batch.files.add(item.path);
    for (const folder of folders) batch.folders.add(folder);
  }
  return batches.map((batch) => batch.items);
}
