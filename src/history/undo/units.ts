// Completes the changes to a database with its files that the call did not change, since those must be as they were too.
import type { Version } from "../../core/work.ts";
import { entryAt, walk } from "../../system/files.ts";
import { unique } from "../../system/text.ts";
import { unpackAround } from "../snapshot/bulk.ts";
import type { Snapshot } from "../snapshot/types.ts";
import type { Snapshots } from "../store/snapshots.ts";
import type { Operation } from "../timeline/types.ts";
import { sideFilesOf } from "../units.ts";
import { ABSENT } from "../versions.ts";
import type { FileToRevert } from "./plan.ts";

export function withWholeUnits(
  files: readonly FileToRevert[],
  operation: Operation,
  now: Snapshot,
  snapshots: Snapshots,
): readonly FileToRevert[] {
  const units = unique(files.flatMap(({ unit }) => unit ?? []));
  if (units.length === 0) return files;
  const { scope, project } = operation.snapshots;
  const then = [scope, project]
    .flatMap((pair) => snapshots.read(pair?.after) ?? [])
    .map((each) => unpackAround(each, snapshots, units));
  const listed = unpackAround(now, snapshots, units).files;
  const changed = new Set(files.map(({ path }) => path));
  const unchangedIn = (unit: string): FileToRevert[] => {
    const members = entryAt(unit)?.isDirectory()
      ? Array.from(walk(unit), ({ path }) => path)
      : [unit, ...sideFilesOf(unit)];
    const former = then.flatMap((snapshot) =>
      Object.keys(snapshot.files).filter((path) => path.startsWith(`${unit}/`)),
    );
    return unique([...members, ...former]).flatMap((path) => {
      const version = changed.has(path) ? undefined : versionThen(path, unit);
      return version ? { path, unit, before: version, after: version, at: 0 } : [];
    });
  };
  const versionThen = (path: string, unit: string): Version | undefined => {
    const version = then.map((snapshot) => snapshot.files[path]).find(Boolean);
    if (version || sideFilesOf(unit).includes(path)) return version ?? ABSENT;
    // What neither snapshot lists is as git holds it. Without the earlier one, nothing is known.
    return then.length > 0 && listed[path] && path !== unit ? ABSENT : undefined;
  };
  return [...files, ...units.flatMap(unchangedIn)];
}
