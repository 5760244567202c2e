// What changed in git between two looks: the index, refs, stashes, HEAD, and whole checkouts.
import { unique } from "../../system/text.ts";
import { withoutStage } from "../snapshot/checkout.ts";
import type { GitChange, GitPlace, RepositoryState, Snapshot, Staged } from "../types.ts";
import { type CheckoutPair, committedAt, placeOf } from "./commits.ts";

/** What a fetch does to the other refs is nobody's work. */
const OWN_REFS = /^refs\/(heads|tags|notes)\//;

export function compareGit(pairs: readonly CheckoutPair[], before: Snapshot, after: Snapshot): GitChange[] {
  const changes: GitChange[][] = [];
  const compared = new Set<string>();
  for (const pair of pairs) {
    const { top, commonFolder, mirror } = pair;
    const place = { top, commonFolder, mirror };
    const [was, is] = [before.repositories[commonFolder], after.repositories[commonFolder]];
    if (pair.isLost && was) changes.push([{ ...place, kind: "lost", checkout: pair.before, repository: was }]);
    if (!pair.after) continue;
    changes.push(headChange(pair, place), indexChanges(pair, place));
    if (was && is && !compared.has(commonFolder)) changes.push(refChanges(was, is, place));
    compared.add(commonFolder);
  }
  const made = Object.values(after.checkouts).filter(({ top }) => !before.checkouts[top]);
  return [...changes.flat(), ...made.map((checkout): GitChange => ({ ...placeOf(checkout, after), kind: "new" }))];
}

export function isSameStaged(one: Staged, other: Staged): boolean {
  return one.flags?.join() === other.flags?.join() && one.entries.join() === other.entries.join();
}

function headChange({ before, after, move }: CheckoutPair, place: GitPlace): GitChange[] {
  if (!move || !after) return [];
  const [from, to] = [before, after].map(({ commit, branch }) => ({ commit, branch }));
  return from && to ? [{ ...place, kind: "head", before: from, after: to, how: move }] : [];
}

function indexChanges(pair: CheckoutPair, place: GitPlace): GitChange[] {
  const headStays = pair.before.commit !== pair.after?.commit && pair.move !== "back";
  const paths = [...Object.keys(pair.before.tracked), ...Object.keys(pair.after?.tracked ?? {})];
  return unique(headStays ? paths : [...paths, ...pair.moved.keys()]).flatMap((path): GitChange[] => {
    const committed = committedAt(path, pair);
    const asCommitted = (object: string): Staged => ({ entries: object ? [`${object} 0`] : [] });
    const was = pair.before.tracked[path] ?? asCommitted(committed.before);
    const is = pair.after?.tracked[path] ?? asCommitted(committed.after);
    // Where an undo leaves HEAD, what merely agreed with the old commit is to agree with the new one.
    const wasOwnVersion = was.entries.length === 1 && withoutStage(was.entries[0]) !== committed.before;
    const wanted =
      headStays && !wasOwnVersion
        ? { ...asCommitted(committed.after), flags: is.entries.length > 0 ? is.flags : undefined }
        : was;
    if (isSameStaged(wanted, is)) return [];
    const [before, after] = [wanted, is].map(({ entries, flags }) => ({ entries, flags }));
    return before && after ? [{ ...place, kind: "index", path, before, after }] : [];
  });
}

function refChanges(was: RepositoryState, is: RepositoryState, place: GitPlace): GitChange[] {
  const names = unique([...Object.keys(was.refs), ...Object.keys(is.refs)]);
  const changes = names
    .filter((name) => OWN_REFS.test(name) && was.refs[name] !== is.refs[name])
    .map((name): GitChange => ({ ...place, kind: "ref", name, before: was.refs[name], after: is.refs[name] }));
  const commitsOf = ({ stashes }: RepositoryState): string => stashes.map(({ commit }) => commit).join();
  if (commitsOf(was) !== commitsOf(is))
    changes.push({ ...place, kind: "stashes", before: was.stashes, after: is.stashes });
  return changes;
}
