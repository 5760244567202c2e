// A clone or a worktree that a call made goes again as a whole, as long as nobody has worked in it.
import { isWithin } from "../../system/paths.ts";
import { isGitsOwn } from "../git.ts";
import { unpackAround } from "../snapshot/bulk.ts";
import { gapsIn } from "../snapshot/gaps.ts";
import type { Checkout, Snapshot } from "../snapshot/types.ts";
import type { Snapshots } from "../store/snapshots.ts";
import type { GitChange, Operation } from "../timeline/types.ts";
import { ABSENT, hasContent, isSameVersion } from "../versions.ts";
import { commitOf, type GitState, refIn } from "./git-state.ts";
import type { FilePlanner } from "./plan.ts";

export interface Plans {
  readonly files: FilePlanner;
  readonly git: GitState;
  /** Those from just before the undo. */
  readonly now: readonly Snapshot[];
  readonly snapshots: Snapshots;
}

/** The checkout as it is now, if all in it is the work of the calls that are undone. */
export async function removableCheckout(
  made: GitChange<"new">,
  operation: Operation,
  plans: Plans,
): Promise<Checkout | undefined> {
  const { top, commonFolder } = made;
  const { project, scope } = operation.snapshots;
  const then = [project, scope].map((pair) => plans.snapshots.read(pair?.after)).find((each) => each?.checkouts[top]);
  const found = plans.now.find(({ checkouts }) => checkouts[top]);
  const now = found && unpackAround(found, plans.snapshots, [top]);
  const [was, is] = [then?.checkouts[top], now?.checkouts[top]];
  if (!then || !now || !was || !is) return undefined;

  const [repository, checkout] = [await plans.git.repositoryOf(made), await plans.git.checkoutOf(made)];
  const had = then.repositories[commonFolder];
  const ownsRefs = is.gitFolder === commonFolder;
  const names = Object.keys(repository.refsNow).filter((name) => !name.startsWith("refs/remotes/"));
  const hasNewRefs =
    names.some((name) => refIn(repository, name) !== had?.refs[name]) ||
    repository.stashes.length > (had?.stashes.length ?? 0);
  // The branch of a new worktree may be planned to go already.
  const commit = checkout.head && (commitOf(checkout.head, repository) ?? was.commit);
  const isInside = (path: string): boolean => isWithin(top, path) && path !== top;
  const asMade = unpackAround(then, plans.snapshots, [top]).files;
  const isAsMade = (path: string): boolean => !!asMade[path] && isSameVersion(asMade[path], now.files[path] ?? ABSENT);
  const isOthers = (path: string): boolean =>
    isInside(path) && !isGitsOwn(path) && !isAsMade(path) && !plans.files.accountsFor(path);
  const hasOthersWork =
    Object.entries(now.files).some(([path, version]) => hasContent(version) && isOthers(path)) ||
    Object.keys(is.tracked).some((path) => isOthers(path) && !checkout.index.has(path)) ||
    Object.keys(now.checkouts).some((other) => isInside(other) && !then.checkouts[other]) ||
    gapsIn(now).some(({ path }) => isWithin(top, path));
  return commit === was.commit && !(ownsRefs && hasNewRefs) && !hasOthersWork ? is : undefined;
}
