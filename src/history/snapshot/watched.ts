// What a process that stays remembers between its looks at a project. The scan is the truth: a watch only says which
// parts of the last one still hold.
import { isDeepStrictEqual } from "node:util";
import { entryAt, stampFrom, stampOf, walk } from "../../system/files.ts";
import { isWithin, nameOf } from "../../system/paths.ts";
import type { Watch } from "../../system/watch.ts";
import type { Checkout, HistoryContext, Latest, Snapshot } from "../types.ts";
import { type CheckoutScan, scanCheckout } from "./checkout.ts";
import { rescan } from "./rescan.ts";
import type { CheckoutSource } from "./scanner.ts";

const READER = "history";
/** Git writes these in its own folder without changing anything that a look holds. */
const GITS_NOTES = /\.lock$|^(FETCH_HEAD|ORIG_HEAD|COMMIT_EDITMSG|gc\.(log|pid))$/;
const GIT_SUBFOLDERS = ["info", "hooks", "worktrees", "objects/info", "logs/refs", "reftable", "refs"];
/** A write through `mmap` or another hard link raises no event. So this many saved files are checked at every look. */
const MOST_CHECKED = 200;

const known = new WeakMap<Watch, WatchedProject>();

export function watchedProject({ watch }: HistoryContext): WatchedProject | undefined {
  if (!watch?.isWorking) return undefined;
  const watched = known.get(watch) ?? new WatchedProject(watch);
  known.set(watch, watched);
  return watched;
}

export class WatchedProject {
  private readonly watch: Watch;
  /** What git said at the last look, by the top of each checkout. */
  private answers = new Map<string, CheckoutScan>();
  private kept: { readonly latest: Latest; readonly conditions: string } | undefined;

  constructor(watch: Watch) {
    this.watch = watch;
  }

  /** The latest look, if a new one would be the same. */
  async unchanged(context: HistoryContext, roots: readonly string[]): Promise<Latest | undefined> {
    const { kept } = this;
    const isSame = (await this.isQuiet()) && kept?.conditions === conditionsOf(context, roots);
    return isSame && kept === this.kept && isAsSaved(kept.latest.look, MOST_CHECKED) ? kept.latest : undefined;
  }

  /** Takes a look in which git is asked only about what has changed, and then watches all that it has covered. */
  async look(context: HistoryContext, take: (source: CheckoutSource) => Promise<Snapshot>): Promise<Snapshot> {
    await this.watch.settle();
    const changes = this.worthKnowing(this.watch.take(READER));
    const earlier = this.answers;
    // Should this look fail, the changes are spent, and nothing of the last one may be used again.
    this.forget();
    const answers = new Map<string, CheckoutScan>();
    const look = await take(async (top, checkout) => {
      const last = earlier.get(top);
      const updated = last && changes && (await rescan(context, last, changes));
      const answer = updated ?? (await scanCheckout(context, top, checkout));
      if (answer) answers.set(top, answer);
      return answer;
    });
    await this.watch.cover(foldersOf(look));
    this.answers = answers;
    return look;
  }

  /** To be called once `latest` has been written. */
  keep(context: HistoryContext, latest: Latest): void {
    const isWhole = Object.values(latest.look.files).every(
      (version) => version.kind !== "unsaved" || !/^(slow|restless|disk)$/.test(version.why),
    );
    this.kept = isWhole ? { latest, conditions: conditionsOf(context, latest.look.roots) } : undefined;
  }

  /** Scans in full, without the history's lock. If that finds what no event told of, the watch is not trusted again. */
  async verify(context: HistoryContext): Promise<void> {
    const { answers, kept } = this;
    if (!kept || !(await this.isQuiet())) return;
    if (!isAsSaved(kept.latest.look, Number.POSITIVE_INFINITY)) this.kept = undefined;
    let isSame = true;
    for (const [top, answer] of answers) {
      const scanned = await scanCheckout(context, top, answer.checkout);
      isSame &&= !scanned || isDeepStrictEqual(essenceOf(scanned), essenceOf(answer));
    }
    if (!isSame && (await this.isQuiet()) && answers === this.answers) this.watch.giveUp("a change raised no event");
  }

  private async isQuiet(): Promise<boolean> {
    await this.watch.settle();
    return this.worthKnowing(this.watch.peek(READER))?.length === 0;
  }

  private worthKnowing(changes: ReadonlySet<string> | undefined): string[] | undefined {
    const gitFolders = Array.from(this.answers.values(), ({ checkout }) => checkout.commonFolder);
    const isNote = (path: string): boolean =>
      GITS_NOTES.test(nameOf(path)) && gitFolders.some((folder) => isWithin(folder, path));
    return changes && [...changes].filter((path) => !isNote(path));
  }

  private forget(): void {
    this.answers = new Map();
    this.kept = undefined;
  }
}

/** All else that a look depends on. Another process may have taken one since. */
function conditionsOf({ state, config }: HistoryContext, roots: readonly string[]): string {
  return JSON.stringify([stampOf(state.history.latestLook), config.undo.maxMegabytes, roots]);
}

function isAsSaved({ files }: Snapshot, most: number): boolean {
  let count = 0;
  for (const path in files) {
    const version = files[path];
    if (version?.kind !== "saved") continue;
    if (++count > most) break;
    const stats = entryAt(path);
    if (stampFrom(stats) !== version.stamp || (version.ctime ?? stats?.ctimeMs) !== stats?.ctimeMs) return false;
  }
  return true;
}

function essenceOf({ checkout: { commit, tracked }, otherFiles, otherFolders }: CheckoutScan): unknown {
  return [commit, Object.keys(tracked).sort(), otherFiles.toSorted(), otherFolders.toSorted()];
}

/** Each comes after the folder that holds it. */
function foldersOf({ files, checkouts }: Snapshot): Set<string> {
  const walked = Object.keys(files).filter((path) => files[path]?.kind === "folder");
  const tracked = Object.values(checkouts).flatMap(({ top, index }) => [
    top,
    ...index.folders.map((name) => `${top}/${name}`),
  ]);
  return new Set([...walked, ...tracked, ...Object.values(checkouts).flatMap(gitFoldersOf)].sort());
}

function gitFoldersOf({ gitFolder, commonFolder }: Checkout): string[] {
  const refs = [...walk(`${commonFolder}/refs`)].filter(({ entry }) => entry.isDirectory()).map(({ path }) => path);
  return [
    gitFolder,
    `${gitFolder}/info`,
    commonFolder,
    ...GIT_SUBFOLDERS.map((name) => `${commonFolder}/${name}`),
    ...refs,
  ];
}
