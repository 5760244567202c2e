// A set of file changes, which can be shown or made.
import { readFileSync, rmdirSync } from "node:fs";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { isFile, isFolder, namesIn, remove, writeUserFile } from "../system/files.ts";
import { parentOf, upwards } from "../system/paths.ts";

export interface FileChange {
  readonly path: string;
  readonly before: Buffer | undefined;
  /** Undefined removes the file. */
  readonly after: Buffer | undefined;
  /** Bundled code, of which a diff would say nothing. */
  readonly isBulk: boolean;
}

export class Plan {
  /** In the order in which they are made. */
  readonly changes: FileChange[] = [];

  set(path: string, content: string | Buffer | undefined, isBulk = false): void {
    const before = isFile(path) ? readFileSync(path) : undefined;
    const after = content === undefined ? undefined : Buffer.from(content);
    const isSame = before && after ? before.equals(after) : before === after;
    if (!isSame) this.changes.push({ path, before, after, isBulk });
  }

  apply(): void {
    for (const { path, after } of this.changes) {
      if (after) writeUserFile(path, after);
      else removeWithEmptyFolders(path);
    }
  }

  diff(nameOf: (path: string) => string): string {
    return this.changes
      .map(({ path, before, after, isBulk }) => {
        if (isBulk)
          return `${after ? `${before ? "replace" : "add"} ${nameOf(path)} (${Math.ceil(after.length / 1024)} kB)` : `remove ${nameOf(path)}`}\n`;
        const [from, to] = [before, after].map((content) => (content ? nameOf(path) : "/dev/null"));
        return createTwoFilesPatch(
          from ?? "",
          to ?? "",
          before?.toString() ?? "",
          after?.toString() ?? "",
          undefined,
          undefined,
          { headerOptions: FILE_HEADERS_ONLY },
        );
      })
      .join("");
  }
}

function removeWithEmptyFolders(path: string): void {
  remove(path);
  for (const folder of upwards(parentOf(path))) {
    if (!/\/\.claude(\/|$)/.test(folder) || !isFolder(folder) || namesIn(folder).length > 0) return;
    try {
      rmdirSync(folder);
    } catch {
      // A symlinked folder stays.
      return;
    }
  }
}
