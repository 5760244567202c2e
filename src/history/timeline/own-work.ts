// Which unsaved work is the agent's own, and nobody else's.
import type { Version } from "../../core/work.ts";
import { Git } from "../../project/git.ts";
import { entryAt, stampFrom } from "../../system/files.ts";
import { below, parentOf } from "../../system/paths.ts";
import { groupBy, unique } from "../../system/text.ts";
import type { SessionHistory } from "../context.ts";
import { hashOf, isSameVersion, stampOfVersion } from "../versions.ts";
import { isCalls } from "./owner-types.ts";
import type { Reading } from "./reading.ts";
import { sessionReadings } from "./session.ts";

/** The files that these calls created, or changed from a commit, and nobody else has changed, each as they left it. */
export function madeByAgent(
  readings: readonly Reading[],
  committed: ReadonlySet<string | undefined> = new Set(),
): Map<string, Version> {
  const made = new Map<string, Version>();
  for (const change of readings.flatMap(({ files }) => files)) {
    const { path, before, after, movedFrom, hasArrived, inGit, checkedOut, evidence } = change;
    // What comes out of a stash or a commit may be the person's.
    const isFromGit = evidence === "git" || !!checkedOut || /^(stashed|checked-out|conflict)$/.test(inGit ?? "");
    const known = made.get(path);
    const heldNoWork = before.kind === "absent" || before.kind === "committed" || committed.has(hashOf(before));
    const isNew = heldNoWork && !hasArrived && (movedFrom === undefined || made.has(movedFrom));
    if (isCalls(change) && !isFromGit && (isNew || (known && isSameVersion(known, before)))) made.set(path, after);
    else made.delete(path);
  }
  return made;
}

export async function agentsOwnWork(context: SessionHistory): Promise<(path: string) => boolean> {
  const readings = sessionReadings(context);
  const made = madeByAgent(readings, await committedAmong(readings, context));
  return (path) => {
    const version = made.get(path);
    // The person may have saved it since.
    return version !== undefined && stampOfVersion(version) === stampFrom(entryAt(path));
  };
}

/** A file that a call names is copied whether or not git holds it, so git is asked for the hashes in the last commit. */
async function committedAmong(readings: readonly Reading[], { disk }: SessionHistory): Promise<Set<string>> {
  const paths = unique(
    readings.flatMap(({ files }) => files.flatMap(({ path, before }) => (before.kind === "saved" ? path : []))),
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
