// Where the file system ignores letter case, a file still answers to its old name after a rename that changes only that.
import { namesIn } from "../../system/files.ts";
import { joinPath, nameOf, parentOf } from "../../system/paths.ts";
import { groupBy } from "../../system/text.ts";

export function foldCase(path: string): string {
  return path.toLowerCase();
}

/** The path with its last name as the folder lists it. macOS may list a name in another Unicode form, which is no difference. */
export function speltAsOnDisk(path: string, list: (folder: string) => readonly string[] = namesIn): string {
  const name = nameOf(path).normalize();
  const names = list(parentOf(path)).filter((each) => foldCase(each.normalize()) === foldCase(name));
  const [listed] = names;
  return listed === undefined || names.some((each) => each.normalize() === name)
    ? path
    : joinPath(parentOf(path), listed);
}

/** Among paths that differ only in case, those that the disk does not spell so. They are to be taken as absent. */
export function misspeltAmong(paths: Iterable<string>): Set<string> {
  const listings = new Map<string, readonly string[]>();
  const list = (folder: string): readonly string[] => {
    const names = listings.get(folder) ?? namesIn(folder);
    listings.set(folder, names);
    return names;
  };
  const isMisspelt = (path: string, twin: string): boolean =>
    path !== twin && (speltAsOnDisk(path, list) !== path || isMisspelt(parentOf(path), parentOf(twin)));
  const groups = [...groupBy(paths, foldCase).values()].filter((twins) => twins.length > 1);
  return new Set(groups.flatMap((twins) => twins.filter((path) => twins.some((twin) => isMisspelt(path, twin)))));
}
