// The files that hold a hook's code. They are found by reading, since nothing may be run to find out.

import type { ConfiguredHook } from "../config/schema.ts";
import { LIMITS } from "../system/limits.ts";
import { expandHome, parentOf, resolvePath } from "../system/paths.ts";
import { quotedWords } from "../system/quoted-words.ts";
import { unique } from "../system/text.ts";
import type { ProjectContext } from "./context.ts";

/** Words that stand before the file that is run: `timeout 5 uv run check.py`. */
const STARTERS =
  /^(\.|source|exec|command|env|time|timeout|nice|sudo|if|then|else|do|!|\{|(ba|z|da)?sh|pwsh|powershell|python[\d.]*|node|tsx|ts-node|bunx?|deno|npx|uv|poetry|pipenv|pnpm|yarn|go|run|ruby|perl|php|lua|\d+[smh]?|-.*|\w+=.*)$/;
/** `$PROJECT_DIR/` or `$(dirname "$0")/` at the start of a path. */
const LEADING_FOLDER = /\$(?:\([^()]*\)|\{[^{}]*\}|\w+)\//g;
const IMPORT =
  /(?:\bfrom|\bimport|\brequire(?:_relative)?)[\s(]*["'](\.[^"'\n]*)["']|^\s*(?:from|import) +\.?([\w.]+)/gm;
const MODULE_ENDINGS = ["", ".ts", ".mts", ".js", ".mjs", ".json", "/index.ts", "/index.js"];
const SHELL_SCRIPT = /\.(ba|z)?sh$|^#!.*\b(ba|z|da)?sh\b/;
const MOST_FILES = 100;

/** The files that an import such as `./lib/word.js` may mean, in the order in which they are tried. */
export function moduleCandidates(importer: string, specifier: string): string[] {
  const stem = resolvePath(parentOf(importer), specifier);
  return [...MODULE_ENDINGS.map((ending) => stem + ending), stem.replace(/js$/, "ts")];
}

/** A module's own file, or the files that a script's command starts, when it runs in `folder`. */
export function entryFilesOf(
  hook: ConfiguredHook | { readonly command: string },
  folder: string,
  context: ProjectContext,
): string[] {
  if (typeof hook === "string") return [resolvePath(folder, expandHome(hook, context.machine.home))];
  return filesStartedBy(hook.command, [folder], context);
}

/** The code of the config's hooks and of these other commands, with all that it imports or starts in turn. */
export function allHookCode(context: ProjectContext, otherCommands: readonly string[]): string[] {
  const { config, project } = context;
  const roots = unique([project.root, project.mainRoot]);
  const entryFiles = [
    ...roots.flatMap((root) => config.hooks.flatMap((hook) => entryFilesOf(hook, root, context))),
    ...otherCommands.flatMap((command) => filesStartedBy(command, roots, context)),
  ];
  // An installed package is the package manager's to change.
  return withDependencies(
    entryFiles.filter((file) => !file.includes("/node_modules/")),
    context,
  );
}

export function withDependencies(entryFiles: readonly string[], context: ProjectContext): string[] {
  const files = new Set(entryFiles);
  for (const file of files) {
    if (files.size > MOST_FILES) break;
    const text = context.disk.text(file, LIMITS.configBytes) ?? "";
    const isShell = SHELL_SCRIPT.test(file) || SHELL_SCRIPT.test(text.slice(0, 100));
    const used = isShell
      ? filesStartedBy(text, [parentOf(file), context.project.root], context)
      : importsOf(file, text);
    for (const path of used) if (isCodeFile(path, context)) files.add(path);
  }
  return [...files];
}

/** Only the first word of each command counts, so a file that a hook merely reads or logs to is not its code. */
function filesStartedBy(shellText: string, folders: readonly string[], context: ProjectContext): string[] {
  const { home } = context.machine;
  const plain = shellText
    .replace(/\$\{?HOME\}?(?="?\/)/g, "~")
    .replace(/"(?=\/)/g, "")
    .replace(LEADING_FOLDER, "./");
  const places = [...folders];
  const files: string[] = [];
  for (const command of plain.split(/[;&|()`\n]/)) {
    const [first = "", second = ""] = quotedWords(command)
      .map((word) => word.replace(/["']/g, ""))
      .filter((word) => !STARTERS.test(word));
    const inEachPlace = (word: string): string[] => places.map((place) => resolvePath(place, expandHome(word, home)));
    if (first === "cd" && places.length < MOST_FILES) places.push(...inEachPlace(second));
    else if (/[./]/.test(first)) files.push(...inEachPlace(first));
  }
  return unique(files).filter((path) => isCodeFile(path, context));
}

function importsOf(file: string, text: string): string[] {
  return Array.from(text.matchAll(IMPORT)).flatMap(([, relative, pythonModule = ""]) =>
    relative ? moduleCandidates(file, relative) : [`${parentOf(file)}/${pythonModule.replaceAll(".", "/")}.py`],
  );
}

function isCodeFile(path: string, { disk }: ProjectContext): boolean {
  return disk.entry(disk.realPath(path))?.kind === "file";
}
