// Layers → the config in force, with every default filled in.
import { isObject } from "../system/errors.ts";
import type { Channel, Layer } from "./schema.ts";

type Settings<Section> = Required<Exclude<Section, boolean | undefined>>;
type Audit = Exclude<Layer["audit"], boolean | undefined>;

export interface Config {
  readonly protect: Settings<Layer["protect"]>;
  readonly guard: Settings<Layer["guard"]>;
  readonly rewrite: NonNullable<Layer["rewrite"]> & Pick<Settings<Layer["rewrite"]>, "dryRun">;
  readonly approve: readonly string[];
  readonly standards: NonNullable<Layer["standards"]>;
  readonly format: Settings<Layer["format"]> | false;
  readonly tasks: NonNullable<Layer["tasks"]>;
  readonly stage: boolean;
  readonly completion?: string;
  readonly undo: Settings<Layer["undo"]>;
  readonly audit: (Audit & Pick<Required<Audit>, "keepDays" | "maxMegabytes">) | false;
  /** An empty list means the default channel. */
  readonly notify: readonly Channel[] | false;
  readonly hooks: NonNullable<Layer["hooks"]>;
}

const DEFAULTS: Config = {
  protect: { secret: [], readOnly: [], generated: {}, except: [] },
  guard: { rules: {}, protectedBranches: ["main", "master"], commands: [] },
  rewrite: { dryRun: [] },
  approve: [],
  standards: [],
  format: { when: "edit", files: [], commands: [] },
  tasks: [],
  stage: false,
  undo: { keepDays: 14, maxMegabytes: 200 },
  audit: { keepDays: 90, maxMegabytes: 500 },
  notify: [],
  hooks: [],
};

export function mergeLayers(layers: readonly Layer[]): Config {
  const config: Record<string, unknown> = { ...DEFAULTS };
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer))) {
    // A section that an earlier layer switched off comes back with its defaults.
    const earlier = config[key] === false ? Reflect.get(DEFAULTS, key) : config[key];
    config[key] = value === true && isObject(earlier) ? earlier : merge(earlier, value);
  }
  return config as unknown as Config;
}

/** What an untrusted project may say: only what makes hookwright stricter. */
export function tightenOnly(layer: Layer, userLayer: Layer): Layer {
  const { secret = [], readOnly = [], generated = {} } = layer.protect ?? {};
  const { rules = {}, protectedBranches = [], commands = [] } = layer.guard ?? {};
  const adding = (patterns: string[]): string[] => patterns.filter((pattern) => !pattern.startsWith("!"));
  const stricter = Object.entries(rules).filter(
    ([id, verdict]) => verdict === "deny" || (verdict === "ask" && userLayer.guard?.rules?.[id] === "off"),
  );
  return {
    protect: { secret: adding(secret), readOnly: adding(readOnly), generated },
    guard: { rules: Object.fromEntries(stricter), protectedBranches, commands },
    standards: layer.standards ?? [],
  };
}

function merge(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  // A collector's headers belong to its URL, and must not follow a later layer to another one.
  if (!isObject(earlier) || !isObject(later) || "url" in later) return later;
  const merged = Object.entries(later).map(([key, value]) => [key, merge(earlier[key], value)]);
  return { ...earlier, ...Object.fromEntries(merged) };
}
