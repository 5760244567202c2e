// One config file's text → the sections that are sound, and a located message for each that is not.
import * as v from "valibot";
import { isObject } from "../system/errors.ts";
import {
  type JsonDocument,
  type JsonPath,
  membersOf,
  type Node,
  nodeAt,
  parseDocument,
  positionOf,
} from "../system/json-document.ts";
import { didYouMean, nearest } from "../system/suggest.ts";
import { clip } from "../system/text.ts";
import { configSchema, type Layer, type Section } from "./schema.ts";

export interface ConfigProblem {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
  /** The sections that cannot be used because of it. */
  readonly sections: readonly Section[];
}

export interface ParsedLayer {
  readonly layer: Layer;
  readonly problems: readonly ConfigProblem[];
}

type Issue = v.BaseIssue<unknown>;
interface Mistake {
  readonly path: JsonPath;
  readonly message: string;
  readonly node?: Node | undefined;
}

const SECTIONS = Object.keys(configSchema.entries) as Section[];
const TYPE_NAMES: Readonly<Record<string, string>> = {
  Array: "a list",
  Object: "an object",
  string: "text in quotes",
  number: "a number",
  boolean: "true or false",
};

export function unreadable(file: string, message: string, line = 1, column = 1): ParsedLayer {
  return { layer: {}, problems: [{ file, line, column, message, sections: SECTIONS }] };
}

export function parseLayer(file: string, text: string, ruleIds: readonly string[]): ParsedLayer {
  const document = parseDocument(text);
  const { value = {}, problem } = document;
  if (problem) {
    const { line, column } = positionOf(text, problem.offset);
    return unreadable(file, problem.message, line, column);
  }
  if (!isObject(value)) return unreadable(file, "The config must be an object, such as {}.");

  const layer: Record<string, unknown> = {};
  const problems: ConfigProblem[] = [];
  for (const [key, content] of Object.entries(value)) {
    const result = v.safeParse(configSchema, { [key]: content });
    const mistakes = result.success
      ? [...unknownRules(result.output, ruleIds), ...duplicates(document.root, key)]
      : result.issues.map((issue) => explain(issue, [], document));
    // A misspelt "protect" is a protect section that cannot be read, not an absent one.
    const meant = SECTIONS.filter((section) => key === "version" || section === nearest(key, SECTIONS));
    for (const { path, message, node = nodeAt(document.root, path) } of mistakes) {
      problems.push({ file, ...positionOf(text, node?.offset ?? 0), message, sections: meant });
    }
    if (mistakes.length === 0) Object.assign(layer, result.output);
  }
  return { layer: problems.some(({ sections }) => sections.includes("version")) ? {} : layer, problems };
}

function unknownRules(layer: Layer, ruleIds: readonly string[]): Mistake[] {
  return Object.keys(layer.guard?.rules ?? {})
    .filter((id) => !ruleIds.includes(id))
    .map((id) => ({ path: ["guard", "rules", id], message: `"${id}" is not a rule.${didYouMean(id, ruleIds)}` }));
}

/** JSON keeps only the last of two equal keys, which would drop settings in silence. */
function duplicates(node: Node | undefined, onlyKey?: string): Mistake[] {
  if (node?.type === "array") return (node.children ?? []).flatMap((child) => duplicates(child));
  const seen = new Set<string>();
  return membersOf(node)
    .filter(({ name }) => onlyKey === undefined || name === onlyKey)
    .flatMap(({ name, property, value }) => {
      if (seen.has(name)) return [{ path: [], node: property, message: `"${name}" stands here twice. Merge the two.` }];
      seen.add(name);
      return duplicates(value);
    });
}

function explain(issue: Issue, outer: JsonPath, document: JsonDocument): Mistake {
  const path = [...outer, ...(issue.path ?? []).map(({ key }) => key as string | number)];
  // Of a union's alternatives, the one that the value's own type selects has the useful complaint.
  const inner = issue.issues?.find(
    (each) => each.path || each.kind === "validation" || (each.type === "picklist" && typeof each.input === "string"),
  );
  if (inner) return explain(inner, path, document);

  const names = path.filter((step) => typeof step === "string");
  const [name, owner = "the config"] = [names.at(-1), names.at(-2)].map((step) => step && `"${clip(step, 80)}"`);
  const parent = nodeAt(document.root, path.slice(0, -1));
  if (issue.type === "strict_object" && issue.expected === "never") {
    const hint = didYouMean(String(path.at(-1)), keysAt(configSchema, path.slice(0, -1)));
    return { path, node: nodeAt(document.root, path)?.parent, message: `${name} is not a setting of ${owner}.${hint}` };
  }
  if (issue.input === undefined) return { path, node: parent, message: `An entry of ${owner} needs ${name}.` };
  const subject = typeof path.at(-1) === "number" ? `An entry of ${name}` : name;
  if (!issue.message.startsWith("Invalid")) return { path, message: `${subject} ${issue.message}.` };
  const choices = (issue.expected ?? "").replace(/[()]/g, "").split(" | ");
  const hint =
    typeof issue.input === "string"
      ? didYouMean(
          issue.input,
          choices.filter((choice) => choice.startsWith('"')).map((choice) => choice.slice(1, -1)),
        )
      : "";
  const expected =
    choices.length > 8 ? "a known name" : choices.map((choice) => TYPE_NAMES[choice] ?? choice).join(" or ");
  return { path, message: `${subject} must be ${expected}.${hint}` };
}

interface SchemaShape {
  readonly entries?: Readonly<Record<string, SchemaShape>>;
  readonly options?: readonly (SchemaShape | string)[];
  readonly wrapped?: SchemaShape;
  readonly item?: SchemaShape;
}

function keysAt(schema: unknown, path: JsonPath): string[] {
  const { entries, options, wrapped, item } = schema as SchemaShape;
  if (wrapped || options) return (options ?? [wrapped]).flatMap((each) => keysAt(each, path));
  const [step, ...rest] = path;
  if (step === undefined) return Object.keys(entries ?? {});
  const next = typeof step === "number" ? item : entries?.[step];
  return next ? keysAt(next, rest) : [];
}
