// The patch format that OpenAI's models write: sections between `*** Begin Patch` and `*** End Patch`, one for each file.
import type { FileEdit } from "./action.ts";

const SECTION = /^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)$/m;
const PATH_LINE = /^([ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): )(.+)$/gm;

export function isPatch(text: string): boolean {
  return text.includes("*** Begin Patch");
}

/** The same patch for other files. */
export function withPatchPaths(patch: string, change: (path: string) => string): string {
  return patch.replace(PATH_LINE, (_, label: string, path: string) => label + change(path.trim()));
}

export function editsInPatch(patch: string): FileEdit[] {
  const [, ...parts] = patch.replaceAll("\r\n", "\n").split(SECTION);
  const edits: FileEdit[] = [];
  for (let at = 0; at < parts.length; at += 3) {
    const [kind, name = "", body = ""] = parts.slice(at, at + 3);
    const path = name.trim();
    if (kind === "Delete") edits.push({ kind: "delete", path });
    // It overwrites a file that is there.
    else if (kind === "Add") edits.push({ kind: "write", path, content: `${linesOf(body, "+")}\n` });
    else edits.push(...editsOfUpdate(path, body));
  }
  return edits;
}

function editsOfUpdate(path: string, body: string): FileEdit[] {
  const replacements = body
    .split(/^@@.*$/m)
    .map((hunk) => ({ from: linesOf(hunk, " -"), to: linesOf(hunk, " +") }))
    .filter(({ from, to }) => from !== to);
  const target = body.match(/^[ \t]*\*\*\* Move to: (.+)$/m)?.[1]?.trim();
  return target === undefined
    ? [{ kind: "replace", path, replacements }]
    : [
        { kind: "delete", path, isMove: true },
        { kind: "replace", path: target, replacements },
      ];
}

/** The lines that start with one of the signs, without it. */
function linesOf(text: string, signs: string): string {
  return text
    .split("\n")
    .flatMap((line) => (line !== "" && signs.includes(line.charAt(0)) ? line.slice(1) : []))
    .join("\n");
}
