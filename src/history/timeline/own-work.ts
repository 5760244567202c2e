// Which unsaved work is the agent's own, and nobody else's.
import type { Version } from "../../core/work.ts";
import { Git } from "../../project/git.ts";
import { entryAt, stampFrom } from "../../system/files.ts";
import { below, parentOf } from "../../system/paths.ts";
import { groupBy, unique } from "../../system/text.ts";
import type { Entry } from "../types.ts";
import { hashOf, isSameVersion, stampOfVersion } from "../versions.ts";
import { type SessionHistory, sessionEntries } from "./session.ts";

/** The files that these entries created, or changed from a commit, and nobody else has changed, each as they left it. */
export function madeByAgent(
  entries: readonly Entry[],
  committed: ReadonlySet<string | undefined> = new Set(),
): Map<string, Version> {
  const made = new Map<string, Version>();
  for (const { kind, files, git } of entries) {
    // What comes out of a stash or a commit, or appears beside a background task, may be the person's.
    const mayBeOthers =
      kind === "job" ||
      git.some((change) => change.kind === "stashes" || (change.kind === "head" && change.how !== "commit"));
    for (const { path, before, after, movedFrom, stays } of files) {
      const known = made.get(path);
      const heldNoWork = before.kind === "absent" || before.kind === "committed" || committed.has(hashOf(before));
      const isNew = heldNoWork && !stays && (movedFrom === undefined || made.has(movedFrom));
      if (!mayBeOthers && (isNew || (known && isSameVersion(known, before)))) made.set(path, after);
      else made.delete(path);
    }
  }
  return made;
}

export async function agentsOwnWork(context: SessionHistory): Promise<(path: string) => boolean> {
  const entries = sessionEntries(context);
  const made = madeByAgent(entries, await committedAmong(entries, context));
  return (path) => {
    const version = made.get(path);
    // The person may have saved it since.
    return version !== undefined && stampOfVersion(version) === stampFrom(entryAt(path));
  };
}

/** A file that a call names is copied whether or not git holds it, so git is asked for the hashes in the last commit. */
async function committedAmong(entries: readonly Entry[], { disk }: SessionHistory): Promise<Set<string>> {
  const paths = unique(
    entries.flatMap(({ files }) => files.flatMap(({ path, before }) => (before.kind === "saved" ? path : []))),
  );
  const hashes: string[] = [];
  for (const [top, group] of groupBy(paths, (path) => disk.repository(parentOf(path))?.top)) {
    if (top === undefined) continue;
    const stdin = group.map((path) => `HEAD:${below(top, path)}\n`).join("");
    const answer = await new Git(disk, top).bytes(["cat-file", "--batch-check=%(objectname)"], { stdin });
    hashes.push(...(answer?.toString().split("\n") ?? []));
  }
  return new Set(hashes);
}
