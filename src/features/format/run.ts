import { readText, writeUserFile } from "../../system/files.ts";
import { below, nameOf } from "../../system/paths.ts";
import { failureOf, type RunResult, run } from "../../system/process.ts";
import { asOperand, inBatches } from "../../system/programs.ts";
import type { Choice } from "./choose.ts";

export const FORMAT_TIMEOUT_MS = 30_000;

export interface Trouble {
  /** The formatter ran and objected, as it does to a syntax error. Otherwise it could not do its work. */
  readonly objected: boolean;
  readonly text: string;
}

export function troubleOf(result: RunResult, files: readonly string[]): Trouble | undefined {
  const failure = failureOf(result);
  const printed = (result.stderr.trim() || result.stdout).trim();
  // A complaint that names no file or line is about the formatter's own setup.
  const objected =
    result.problem === undefined &&
    (files.some((file) => printed.includes(nameOf(file))) || /^Line \d+, column \d+/m.test(printed));
  return failure === undefined ? undefined : { objected, text: result.problem ?? (printed || failure) };
}

export function formatText(
  { formatter, program = "", home, folders, env }: Choice,
  file: string,
  text: string,
): Promise<RunResult> {
  return run([program, ...(formatter.piped?.(file, folders) ?? [])], {
    cwd: home,
    env,
    stdin: text,
    timeoutMs: FORMAT_TIMEOUT_MS,
  });
}

/** Writes the result unless the file has changed again meanwhile. */
export function replaceIfUnchanged(file: string, before: string, after: string): void {
  if (after !== before && after !== "" && !before.includes("\ufffd") && readText(file) === before)
    writeUserFile(file, after);
}

export async function formatFiles(choice: Choice, files: ReadonlyMap<string, string>): Promise<Trouble[]> {
  const { formatter, program = "", home, folders, env } = choice;
  const results: RunResult[] = [];
  if (formatter.inPlace) {
    const names = [...files.keys()].map((file) => asOperand(below(home, file) ?? file));
    for (const batch of inBatches(names, process.platform)) {
      results.push(
        await run([program, ...formatter.inPlace(folders), ...batch], { cwd: home, env, timeoutMs: FORMAT_TIMEOUT_MS }),
      );
    }
  } else {
    for (const [file, text] of files) {
      const result = await formatText(choice, file, text);
      if (result.status === 0) replaceIfUnchanged(file, text, result.stdout);
      results.push({ ...result, stderr: result.stderr.replaceAll("<stdin>", below(home, file) ?? file) });
    }
  }
  return results.flatMap((result) => troubleOf(result, [...files.keys()]) ?? []);
}
