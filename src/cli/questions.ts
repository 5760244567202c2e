// Asks the person at the terminal.
import { createInterface } from "node:readline";

let lines: AsyncIterator<string> | undefined;

export function hasTerminal(): boolean {
  return !!process.stdin.isTTY && !!process.stdout.isTTY;
}

/** Undefined at the end of the input. */
export async function ask(question: string): Promise<string | undefined> {
  // The terminal does the editing and the echo itself, so Ctrl-C ends the command as it would any other.
  lines ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
  process.stdout.write(`${question} `);
  const { done, value } = await lines.next();
  if (done || !process.stdin.isTTY) process.stdout.write("\n");
  return done ? undefined : value.trim();
}

export async function confirm(question: string): Promise<boolean | undefined> {
  const answer = await ask(`${question} [y/N]`);
  return answer === undefined ? undefined : /^y(es)?$/i.test(answer);
}
