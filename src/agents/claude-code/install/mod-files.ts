// The plugin folder that carries the mod.
import type { Level } from "../../../core/project.ts";
import { readText } from "../../../system/files.ts";
import type { Machine } from "../../../system/machine.ts";

export function modFolder(machine: Machine, root: string, level: Level): string {
  // A user's mod would shadow a project's of the same name.
  return level === "project" ? `${root}/.claude/skills/hookwright` : `${machine.configFolder}/skills/hookwright-user`;
}

/** `.jsx` is the one ending that the client loads and that ESLint leaves alone unless it is told otherwise. */
export const MOD_SCRIPT = "hooks/register.jsx";

export function modFiles(runtime: string, level: Level): Map<string, string> {
  const json = (value: object): string => `${JSON.stringify(value, null, 2).replace(/\[\s+(".*")\s+\]/, "[$1]")}\n`;
  const name = level === "project" ? "hookwright" : "hookwright-user";
  return new Map([
    [".claude-plugin/plugin.json", json({ name, description: "Passes hook events to hookwright's resident engine." })],
    ["hooks/hooks.json", json({ modules: ["./register.jsx"] })],
    [MOD_SCRIPT, readText(`${runtime}/mod.source`) ?? ""],
    [".gitattributes", "* linguist-generated=true\n"],
  ]);
}

/** The project's formatter may have restyled a file. The script's first line names its build. */
export function isSameModFile(path: string, installed: string, wanted: string): boolean {
  const essence = (text: string): string =>
    (path.endsWith(MOD_SCRIPT) ? (text.split("\n")[0] ?? "") : text).replace(/\s/g, "");
  return essence(installed) === essence(wanted);
}
