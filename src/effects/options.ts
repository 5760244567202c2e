export interface Options {
  readonly operands: readonly string[];
  /** Those after `--`, or undefined without one. They are among `operands` too. */
  readonly afterDashes: readonly string[] | undefined;
  has(...names: string[]): boolean;
  value(name: string): string | undefined;
  values(...names: string[]): string[];
}

export interface Syntax {
  /** Everything from the first operand on is an operand, as for a program that starts another. */
  readonly stopAtOperand?: boolean;
  /** `-name` is one option, not four. */
  readonly singleDash?: boolean;
}

interface Option {
  readonly name: string;
  readonly takes: "nothing" | "value" | "attached";
}

const specs = new Map<string, Map<string, Option>>();

/**
 * Reads arguments as getopt does. A spec such as `"force|f exclude|e= in-place|i?"` gives each option its name and
 * aliases; `=` takes a value, and `?` takes one only if it is attached. Long options may be abbreviated, and options
 * that the spec lacks count under their own name, without a value.
 */
export function parseOptions(args: readonly string[], spec = "", syntax: Syntax = {}): Options {
  const known = specs.get(spec) ?? compile(spec);
  const given: [string, string][] = [];
  const operands: string[] = [];
  let afterDashes: string[] | undefined;

  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const isOperand = !arg.startsWith("-") || arg === "-";
    if (arg === "--" || (isOperand && syntax.stopAtOperand)) {
      const rest = args.slice(isOperand ? index : index + 1);
      if (!isOperand) afterDashes = rest;
      for (const operand of rest) operands.push(operand);
      break;
    }
    if (isOperand) operands.push(arg);
    else if (arg.startsWith("--") || syntax.singleDash) {
      const [, name = "", attached] = arg.match(/^--?([^=]*)(?:=(.*))?$/s) ?? [];
      const option = known.get(name) ?? (syntax.singleDash ? undefined : abbreviated(known, name));
      given.push([option?.name ?? name, attached ?? (option?.takes === "value" ? (args[++index] ?? "") : "")]);
    } else {
      for (let at = 1; at < arg.length; at++) {
        const { name, takes } = known.get(arg.charAt(at)) ?? { name: arg.charAt(at), takes: "nothing" };
        if (takes === "nothing") {
          given.push([name, ""]);
          continue;
        }
        given.push([name, arg.slice(at + 1) || (takes === "value" ? (args[++index] ?? "") : "")]);
        break;
      }
    }
  }

  const values = (...names: string[]): string[] =>
    given.filter(([name]) => names.includes(name)).map(([, value]) => value);
  const isOn = (wanted: string): boolean =>
    given.findLast(([name]) => name === wanted || name === `no-${wanted}`)?.[0] === wanted;
  return { operands, afterDashes, values, value: (name) => values(name).at(-1), has: (...names) => names.some(isOn) };
}

function compile(spec: string): Map<string, Option> {
  const known = new Map<string, Option>();
  for (const entry of spec.split(/\s+/).filter(Boolean)) {
    const names = entry.replace(/[=?]$/, "").split("|");
    const takes = entry.endsWith("=") ? "value" : entry.endsWith("?") ? "attached" : "nothing";
    for (const alias of names) known.set(alias, { name: names[0] ?? alias, takes });
  }
  specs.set(spec, known);
  return known;
}

function abbreviated(known: ReadonlyMap<string, Option>, start: string): Option | undefined {
  return start === "" ? undefined : [...known].find(([name]) => name.length > 1 && name.startsWith(start))?.[1];
}
