// Reads the three layers. Each file's last parse is kept in the state folder: it spares the next event the parser and
// the schema, and keeps a section's last sound version in force while that section is broken.
import { readFileSync } from "node:fs";
import { BUILD } from "../system/build.ts";
import { messageOf } from "../system/errors.ts";
import { readJson, statOf, writePrivate } from "../system/files.ts";
import { LIMITS, megabytes } from "../system/limits.ts";
import type { Machine } from "../system/machine.ts";
import { slugOf } from "../system/slug.ts";
import { unique } from "../system/text.ts";
import { type Config, mergeLayers, tightenOnly } from "./merge.ts";
import type { ConfigProblem, ParsedLayer } from "./parse.ts";
import type { Layer } from "./schema.ts";

export const PROJECT_CONFIG = ".claude/hookwright.json";
export const LOCAL_CONFIG = ".claude/hookwright.local.json";
const VITAL = ["protect", "guard"] as const;
const FORMAT = 1;

export interface LoadOptions {
  readonly machine: Machine;
  readonly root: string;
  readonly trusted: boolean;
  readonly readOnly: boolean;
  readonly ruleIds: () => Promise<readonly string[]>;
}

export interface LoadedConfig {
  readonly config: Config;
  /** Each file's own settings: user, project, local. */
  readonly layers: readonly Layer[];
  readonly problems: readonly ConfigProblem[];
  /** A problem in `protect` or `guard` with no earlier version to fall back on. */
  readonly unguarded: ConfigProblem | undefined;
}

interface Remembered extends ParsedLayer {
  readonly version: number;
  readonly build: string;
  readonly text: string;
  /** The vital sections that `layer` has no sound version of. */
  readonly missing: readonly string[];
}

const inMemory = new Map<string, Remembered>();
let lastMerge: { readonly inputs: readonly unknown[]; readonly config: Config } | undefined;

export function configFiles(machine: Machine, root: string): string[] {
  return [`${machine.claudeFolder}/hookwright.json`, `${root}/${PROJECT_CONFIG}`, `${root}/${LOCAL_CONFIG}`];
}

export async function loadConfig(options: LoadOptions): Promise<LoadedConfig> {
  const files: (Remembered | undefined)[] = [];
  // In the home folder, the user's file and the project's are one.
  for (const file of unique(configFiles(options.machine, options.root))) files.push(await loadFile(file, options));
  const layers = files.map((file) => file?.layer ?? {});
  const [user = {}, ...project] = layers;
  const inputs = [options.trusted, ...files];
  if (
    !lastMerge ||
    inputs.length !== lastMerge.inputs.length ||
    inputs.some((input, index) => input !== lastMerge?.inputs[index])
  ) {
    const allowed = options.trusted ? project : project.map((layer) => tightenOnly(layer, user));
    lastMerge = { inputs, config: mergeLayers([user, ...allowed]) };
  }
  const unguarded = files.flatMap(
    (file) => file?.problems.filter(({ sections }) => sections.some((section) => file.missing.includes(section))) ?? [],
  );
  const problems = files.flatMap((file) => file?.problems ?? []);
  return { config: lastMerge.config, layers, problems, unguarded: unguarded[0] };
}

export function describeProblem({ file, line, column, message }: ConfigProblem, root: string): string {
  return `${file.replace(`${root}/`, "")}:${line}:${column}  ${message}`;
}

async function loadFile(file: string, options: LoadOptions): Promise<Remembered | undefined> {
  const size = statOf(file)?.size;
  if (size === undefined) return undefined;
  let text = "";
  let obstacle = size > LIMITS.configBytes ? `The file is larger than ${megabytes(LIMITS.configBytes)}.` : undefined;
  try {
    if (!obstacle) text = readFileSync(file, "utf8");
  } catch (error) {
    obstacle = `The file cannot be read: ${messageOf(error)}.`;
  }

  const store = `${options.machine.stateFolder}/config/${slugOf(file)}.json`;
  const stored = inMemory.get(store) ?? readJson<Remembered>(store);
  const known = stored?.version === FORMAT && stored.layer && stored.problems && stored.missing ? stored : undefined;
  if (known) inMemory.set(store, known);
  if (known?.text === (obstacle ?? text) && known.build === BUILD) return known;

  const { parseLayer, unreadable } = await import("./parse.ts");
  const { layer, problems } = obstacle ? unreadable(file, obstacle) : parseLayer(file, text, await options.ruleIds());
  const broken = unique(problems.flatMap(({ sections }) => sections));
  const kept = broken.flatMap((section) => (known?.layer[section] ? [[section, known.layer[section]]] : []));
  const fresh: Remembered = {
    version: FORMAT,
    build: BUILD,
    text: obstacle ?? text,
    layer: { ...layer, ...Object.fromEntries(kept) },
    problems,
    missing: VITAL.filter((section) => broken.includes(section) && (!known || known.missing.includes(section))),
  };
  inMemory.set(store, fresh);
  try {
    if (!options.readOnly) writePrivate(store, JSON.stringify(fresh));
  } catch {
    // Without a state folder the file is parsed for every event, and the audit log reports the folder.
  }
  return fresh;
}
