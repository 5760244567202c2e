// Takes back changes to one repository's branches, tags and stashes. No commit is dropped, and no pull or switch undone.
import { gitWithMirror, HistoryGit } from "../git.ts";
import { readRefs, STASH_REF } from "../snapshot/repository.ts";
import type { GitChange, GitPlace, HistoryContext, Snapshot, Stash } from "../types.ts";
import { provideObjects } from "./objects.ts";

type Of<Kind extends GitChange["kind"]> = GitChange & { readonly kind: Kind };

/** Each is a few words for the person, such as "branch topic". */
export interface RefsResult {
  readonly restored: string[];
  readonly removed: string[];
  readonly stays: string[];
  readonly unavailable: string[];
}

const BRANCHES = "refs/heads/";
const SHORT_ID = 7;

export function describeRef(name: string): string {
  return name.replace(BRANCHES, "branch ").replace("refs/tags/", "tag ");
}

export function describeStash({ message }: Stash): string {
  return `stash "${message}"`;
}

export function describeHeadMove({ before, after, how }: Of<"head">): string {
  const short = (commit: string | undefined): string => commit?.slice(0, SHORT_ID) ?? "no commit";
  if (how === "commit") return `commit ${short(after.commit)}`;
  if (how === "back") return `the reset to ${short(after.commit)}`;
  if (before.branch !== after.branch) return `the switch to ${after.branch ?? short(after.commit)}`;
  return `the move of ${after.branch ?? "HEAD"} from ${short(before.commit)} to ${short(after.commit)}`;
}

export class RefsUndo {
  private readonly context: HistoryContext;
  private readonly place: GitPlace;
  private readonly result: RefsResult;
  private readonly isDry: boolean;
  private readonly git: HistoryGit;
  private readonly checkedOut: ReadonlySet<string>;
  private refs: Record<string, string | undefined> = {};
  private stashes: readonly Stash[] = [];

  constructor(context: HistoryContext, place: GitPlace, look: Snapshot, result: RefsResult, isDry: boolean) {
    this.context = context;
    this.place = place;
    this.result = result;
    this.isDry = isDry;
    this.git = new HistoryGit(context.machine.env, place.top);
    const checkouts = Object.values(look.checkouts).filter(({ commonFolder }) => commonFolder === place.commonFolder);
    this.checkedOut = new Set(checkouts.map(({ branch }) => BRANCHES + branch));
  }

  /** The changes of one entry, whose `id` names what has to come back under another name. */
  async takeBack(changes: readonly GitChange[], id: string): Promise<void> {
    const current = await readRefs(this.git);
    if (current) [this.refs, this.stashes] = [{ ...current.refs }, current.stashes];
    const heads = changes.filter((change) => change.kind === "head");
    const refs = changes.filter((change) => change.kind === "ref");
    // What comes back first may hold the commits of what is removed afterwards.
    for (const change of refs.filter(({ before }) => before)) await this.restoreRef(change, heads, id);
    for (const change of refs.filter(({ before }) => !before)) await this.removeRef(change);
    for (const change of changes) if (change.kind === "stashes") await this.restoreStashes(change);
    for (const change of heads) await this.leaveHead(change, id);
  }

  private async restoreRef(
    { name, before = "", after }: Of<"ref">,
    heads: readonly Of<"head">[],
    id: string,
  ): Promise<void> {
    const current = this.refs[name];
    if (current === before) return;
    if (current === undefined) return this.setRef(name, before);
    const move = heads.find((head) => BRANCHES + head.after.branch === name);
    if (await this.isAncestor(before, current)) {
      if (!move) this.result.stays.push(`the new commits of ${describeRef(name)}`);
      return;
    }
    // A branch that is checked out can only move together with its files.
    const mayMove = current === after && (!this.checkedOut.has(name) || move?.how === "back");
    if (mayMove && ((await this.isAncestor(current, before)) || (await this.isHeldElsewhere(current, name))))
      return this.setRef(name, before);
    if (!(await this.isHeldElsewhere(before, name))) return this.setRef(`${name}-${id}`, before);
    if (!move) this.result.stays.push(`${describeRef(name)} where it is now`);
  }

  private async removeRef({ name, after }: Of<"ref">): Promise<void> {
    const current = this.refs[name];
    if (current === undefined) return;
    if (current !== after || this.checkedOut.has(name) || !(await this.isHeldElsewhere(current, name))) {
      this.result.stays.push(describeRef(name));
      return;
    }
    if (!this.isDry) await this.git.must(["update-ref", "-d", name, current]);
    this.refs[name] = undefined;
    this.result.removed.push(describeRef(name));
  }

  private async leaveHead(change: Of<"head">, id: string): Promise<void> {
    const { before, how } = change;
    if (how !== "back" || this.refs[BRANCHES + before.branch] !== before.commit)
      this.result.stays.push(describeHeadMove(change));
    // Commits that only a detached HEAD held have lost their last name.
    if (before.branch !== undefined || before.commit === undefined || how === "commit") return;
    const isOrphan =
      !(await this.isHeldElsewhere(before.commit, "")) && !(await this.isAncestor(before.commit, "HEAD"));
    if (isOrphan) await this.setRef(`${BRANCHES}detached-${id}`, before.commit);
  }

  private async restoreStashes({ before, after }: Of<"stashes">): Promise<void> {
    const isIn = (list: readonly Stash[], { commit }: Stash): boolean => list.some((stash) => stash.commit === commit);
    const dropped = before.filter((stash) => !isIn(after, stash) && !isIn(this.stashes, stash));
    const available = await this.available(dropped.map(({ commit }) => commit));
    const newer = this.stashes.filter((stash) => !isIn(before, stash) && !isIn(after, stash));
    const wanted = [...newer, ...before.filter((stash) => isIn(this.stashes, stash) || available.has(stash.commit))];
    for (const stash of dropped)
      this.result[available.has(stash.commit) ? "restored" : "unavailable"].push(describeStash(stash));
    this.result.removed.push(...this.stashes.filter((stash) => !isIn(wanted, stash)).map(describeStash));
    if (!this.isDry) await this.writeStashes(wanted);
    this.stashes = wanted;
  }

  /**
   * The stashes are a reflog, which only grows at the top. So the wanted ones are added first, and the others are dropped
   * from beneath them: a kill in between leaves too many, and never too few.
   */
  private async writeStashes(wanted: readonly Stash[]): Promise<void> {
    const { stashes, git } = this;
    let common = 0;
    while (
      common < Math.min(wanted.length, stashes.length) &&
      wanted.at(-1 - common)?.commit === stashes.at(-1 - common)?.commit
    )
      common++;
    const added = wanted.slice(0, wanted.length - common);
    // Git writes no reflog entry for a ref that stays as it is. The top stash then serves again where it lies.
    const reusesTop = added.length > 0 && added.at(-1)?.commit === stashes[0]?.commit;
    for (const { commit, message } of added.toReversed())
      await git.must(["update-ref", "--create-reflog", "-m", message || "stash", STASH_REF, commit]);
    const surplus = stashes.length - common - Number(reusesTop);
    for (let count = 0; count < surplus; count++)
      await git.must(["stash", "drop", "--quiet", `stash@{${added.length}}`]);
  }

  private async setRef(name: string, object: string): Promise<void> {
    if (!(await this.available([object])).has(object)) {
      this.result.unavailable.push(describeRef(name));
      return;
    }
    if (!this.isDry) await this.git.must(["update-ref", "-m", "hookwright undo", name, object]);
    this.refs[name] = object;
    this.result.restored.push(describeRef(name));
  }

  private async available(objects: readonly string[]): Promise<Set<string>> {
    return this.isDry || objects.length === 0 ? new Set(objects) : provideObjects(this.context, this.place, objects);
  }

  private isAncestor(older: string, newer: string): Promise<boolean> {
    return gitWithMirror(this.context, this.place).succeeds("merge-base", "--is-ancestor", older, newer);
  }

  private async isHeldElsewhere(object: string, name: string): Promise<boolean> {
    const git = gitWithMirror(this.context, this.place);
    const holders = (await git.lines(["for-each-ref", "--format=%(refname)", "--contains", object])) ?? [];
    return holders.some((holder) => holder !== name && holder !== STASH_REF);
  }
}
