// Works out what each path is to hold after an undo, without touching any. Changes are taken back one by one, newest first.
import type { SkipReason, Version } from "../../core/work.ts";
import type { VersionAt } from "../store/contents.ts";
import type { Entry, FileChange } from "../types.ts";
import { hasSameContent, isExecutable, isFolderVersion } from "../versions.ts";
import { type FileItem, type Item, type Items, NOTHING } from "./items.ts";

export interface Action {
  readonly path: string;
  readonly now: Item;
  readonly wanted: Item;
  /** A change that came after the calls: it has been merged in, or has had to give way. */
  readonly later?: "kept" | "replaced" | undefined;
  /** Only a copy from some time before the call was to be had. */
  readonly isOlder?: boolean | undefined;
}

export interface Left {
  readonly path: string;
  readonly why: SkipReason | "evicted" | "arrived";
}

export interface FilePlan {
  readonly actions: readonly Action[];
  readonly left: readonly Left[];
}

const READ_BITS = 0o444;
const EXECUTE_BITS = 0o111;

export function versionsNeededBy(entries: readonly Entry[]): VersionAt[] {
  const changes = entries.flatMap(({ files }) => files).filter(({ stays }) => !stays);
  return changes.flatMap(({ path, before, after, upstream }) =>
    [before, after, ...(upstream ? [upstream.before, upstream.after] : [])].map((version) => ({ path, version })),
  );
}

export async function planFiles(entries: readonly Entry[], items: Items): Promise<FilePlan> {
  const planner = new Planner(items);
  for (const { files } of entries) await planner.takeBack(files);
  return planner.result();
}

class Planner {
  private readonly items: Items;
  private readonly actions = new Map<string, Action>();
  private readonly left = new Map<string, Left>();

  constructor(items: Items) {
    this.items = items;
  }

  async takeBack(changes: readonly FileChange[]): Promise<void> {
    const byPath = new Map(changes.map((change) => [change.path, change]));
    const movedBack = new Set<string>();
    for (const change of changes) {
      const source = change.movedFrom === undefined ? undefined : byPath.get(change.movedFrom);
      if (source && !change.stays && this.moveBack(change, source)) movedBack.add(change.path).add(source.path);
    }
    for (const change of changes) {
      const { path, stays } = change;
      if (stays === "arrived") this.left.set(path, { path, why: "arrived" });
      else if (!stays && !movedBack.has(path)) await this.revert(change);
    }
  }

  result(): FilePlan {
    const differs = ({ now, wanted }: Action): boolean =>
      !this.items.haveSameContent(now, wanted) || modeOfItem(now) !== modeOfItem(wanted);
    return { actions: [...this.actions.values()].filter(differs), left: [...this.left.values()] };
  }

  private actionAt(path: string): Action {
    const known = this.actions.get(path);
    if (known) return known;
    const now = this.items.onDisk(path);
    return { path, now, wanted: now };
  }

  private set(path: string, wanted: Item, more: Partial<Action> = {}): void {
    const action = this.actionAt(path);
    const later = action.later === "replaced" ? action.later : (more.later ?? action.later);
    this.actions.set(path, { ...action, ...more, later, wanted });
    this.left.delete(path);
  }

  /** The thing itself goes back where there is no copy of it, and where it has been edited since. */
  private moveBack({ path, after }: FileChange, source: FileChange): boolean {
    const current = this.actionAt(path).wanted;
    const isStillThere = current.kind === (isFolderVersion(after) ? "folder" : "file");
    if (!isStillThere || this.actionAt(source.path).wanted.kind !== "absent") return false;
    const isEdited = !this.items.holds(current, path, after);
    if (!isEdited && this.items.of(source.path, source.before)) return false;
    this.set(source.path, current, { later: isEdited ? "kept" : undefined });
    this.set(path, NOTHING);
    return true;
  }

  private async revert(change: FileChange): Promise<void> {
    const { items } = this;
    const { path, before, after } = change;
    const current = this.actionAt(path).wanted;
    const older = before.kind === "unsaved" && after.kind === "absent" ? before.olderCopy : undefined;
    const earlier = await this.earlierItem(change, older ?? before);
    if (!earlier) {
      this.left.set(path, { path, why: before.kind === "unsaved" ? before.why : "evicted" });
      return;
    }
    const isAsLeft = items.holds(current, path, after);
    if (earlier.kind === "absent" && !isAsLeft && (current.kind === "folder" || isFolderVersion(after))) return;
    const withMode = (item: Item): Item =>
      "mode" in item ? { ...item, mode: modeAfterUndo(item, current, change) } : item;

    const isOnlyMode = hasSameContent(before, after) && current.kind === "file";
    if (isOnlyMode || items.haveSameContent(current, earlier)) this.set(path, withMode(current));
    else if (isAsLeft) this.set(path, withMode(earlier), { isOlder: !!older });
    else {
      const merged = await items.merge(current, items.of(path, after), earlier);
      const later = current.kind === "absent" ? undefined : "replaced";
      this.set(path, withMode(merged ?? earlier), { later: merged ? "kept" : later, isOlder: !!older });
    }
  }

  /** The version from before, with what a pull or a switch has brought into it since. */
  private async earlierItem({ path, upstream }: FileChange, version: Version): Promise<Item | undefined> {
    const earlier = this.items.of(path, version);
    if (!earlier || !upstream) return earlier;
    const [base, next] = [this.items.of(path, upstream.before), this.items.of(path, upstream.after)];
    if (base && this.items.haveSameContent(earlier, base)) return next;
    return (await this.items.merge(earlier, base, next)) ?? earlier;
  }
}

function modeOfItem(item: Item): number | undefined {
  return "mode" in item ? item.mode : undefined;
}

/** A mode that has been set since the call stays. */
function modeAfterUndo(item: Pick<FileItem, "mode"> & Item, current: Item, { before, after }: FileChange): number {
  if (current.kind !== item.kind || !("mode" in current)) return item.mode;
  if (!("mode" in before)) return current.mode;
  if ("mode" in after) {
    const isAsLeft =
      after.kind === "committed"
        ? isExecutable(after.mode) === isExecutable(current.mode)
        : after.mode === current.mode;
    if (!isAsLeft) return current.mode;
  }
  if (before.kind !== "committed") return before.mode;
  // Git knows only whether it could be executed. Whoever may read it may then execute it.
  if (isExecutable(before.mode) === isExecutable(current.mode)) return current.mode;
  return isExecutable(before.mode) ? current.mode | ((current.mode & READ_BITS) >> 2) : current.mode & ~EXECUTE_BITS;
}
