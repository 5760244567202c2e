// Patterns for commands, as in `guard.commands` and `rewrite.dryRun`: a program, words in order, and flags in any order.
import { programName } from "../effects/program-name.ts";
import type { Command } from "../effects/types.ts";
import { matchesWildcard } from "../system/text.ts";

/** Flags that take no value in any common program, so the word after one is an operand. */
const SWITCHES = /^--?(force|hard|all|yes|recursive|quiet|verbose|global|dry-run|auto-approve|no-[\w-]+|[a-zA-Z])$/;

interface Parsed {
  /** Each flag, with the word that is attached to it or follows it. */
  readonly flags: readonly { readonly name: string; readonly value: string | undefined }[];
  readonly operands: readonly string[];
}

export function patternWords(pattern: string): string[] {
  return Array.from(pattern.matchAll(/(?:"[^"]*"|'[^']*'|\S)+/g), ([word]) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );
}

export function matchesCommand(pattern: string, command: Command): boolean {
  const [program = "", ...wanted] = patternWords(pattern);
  if (!matchesWildcard(programName(program), command.program)) return false;
  const { flags, operands } = parse(command.args);
  let next = 0;
  const takesOperand = (word: string): boolean => {
    next = operands.findIndex((operand, index) => index >= next && matchesWildcard(word, operand)) + 1;
    return next > 0;
  };
  const valuesOf = (flag: string): (string | undefined)[] =>
    flags.filter(({ name }) => matchesWildcard(flag, name)).map(({ value }) => value);

  for (let index = 0; index < wanted.length; index++) {
    const word = wanted[index] ?? "";
    if (!isFlag(word)) {
      if (word !== "*" && !takesOperand(word)) return false;
      continue;
    }
    const [flag = "", attached] = word.split(/=(.*)/s);
    const following = wanted[index + 1];
    const value = attached ?? (following === undefined || isFlag(following) ? undefined : wanted[++index]);
    const names = valuesOf(flag).length > 0 ? [flag] : lettersOf(flag);
    const values = valuesOf(names.at(-1) ?? flag);
    if (!names.every((name) => valuesOf(name).length > 0)) return false;
    if (value === undefined || values.some((given) => given !== undefined && matchesWildcard(value, given))) continue;
    const mayBeOperand =
      attached === undefined &&
      (values.includes(undefined) || (/^-(-|[a-zA-Z]*[rRf]$)/.test(flag) && SWITCHES.test(names.at(-1) ?? "")));
    if (!mayBeOperand || !takesOperand(value)) return false;
  }
  return true;
}

export function isFlag(word: string): boolean {
  return /^--?[^-]/.test(word);
}

/** `-rf` is also `-r` and `-f`. */
function lettersOf(flag: string): string[] {
  return /^-[a-zA-Z]{2,6}$/.test(flag) ? Array.from(flag.slice(1), (letter) => `-${letter}`) : [flag];
}

function parse(args: readonly string[]): Parsed {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const flags = args.slice(0, end).flatMap((arg, index) => {
    if (!isFlag(arg)) return [];
    const [flag = "", attached] = arg.split(/=(.*)/s);
    const following = args[index + 1];
    const value = attached ?? (following === undefined || following.startsWith("-") ? undefined : following);
    const glued = /^-[^-]./.test(arg) ? [{ name: arg.slice(0, 2), value: arg.slice(2) }] : [];
    return [...[...new Set([flag, ...lettersOf(flag)])].map((name) => ({ name, value })), ...glued];
  });
  return { flags, operands: args.filter((arg, index) => index > end || !arg.startsWith("-")) };
}
