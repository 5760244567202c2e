// Programs that run a command for each item of their input.
import { withoutQuotes } from "../../system/quoted-words.ts";
import { derivedFrom, isKnown, UNKNOWN } from "../marks.ts";
import type { Options } from "../options.ts";
import type { Programs, Run } from "../run.ts";

const MOST_ITEMS = 256;
const LINES = /[^\n\0]+/g;
const QUOTED_WORDS = /(?:"[^"\n]*"|'[^'\n]*'|\S)+/g;

function itemsOf(input: string | undefined, item: RegExp): string[] {
  const items = [...new Set((input ?? UNKNOWN).match(item))];
  return items.length > MOST_ITEMS ? [derivedFrom(input)] : items;
}

function placeholderOf(options: Options): string | undefined {
  const named = options.value("I");
  if (named !== undefined || !options.has("replace")) return named;
  return options.value("replace") || "{}";
}

function xargs(run: Run): string {
  const options = run.options(
    `I|J= replace|i? arg-file|a= delimiter|d= null|0 E= eof|e? max-lines|l? L= max-args|n= max-procs|P= max-chars|s= R= S=
     process-slot-var= help version`,
    { stopAtOperand: true },
  );
  if (options.has("help", "version")) return "";
  const placeholder = placeholderOf(options);
  const file = options.value("arg-file");
  const input = file === undefined ? run.stdin : run.read(file);
  const byLine = placeholder !== undefined || options.has("null", "delimiter");
  const items = byLine ? itemsOf(input, LINES) : itemsOf(input, QUOTED_WORDS).map(withoutQuotes);
  const words = options.operands.length > 0 ? options.operands : ["echo"];
  // A shell that evaluates its arguments is meant to run each line, however xargs splits it.
  if (words.some((word) => /\beval\b/.test(word)))
    for (const line of itemsOf(input, LINES)) run.script(line, { stdin: undefined });
  // A command with no place for the items is judged as if it got them: that is what its author meant.
  if (placeholder === undefined || !words.some((word) => word.includes(placeholder))) {
    const isOneByOne = ["max-args", "L"].some((name) => options.value(name) === "1") && items.length > 0;
    const batches = isOneByOne ? items.map((item) => [item]) : [items];
    return batches.map((batch) => run.exec([...words, ...batch], { stdin: undefined })).join("");
  }
  return items
    .map((item) =>
      run.exec(
        words.map((word) => word.replaceAll(placeholder, () => item)),
        { stdin: undefined },
      ),
    )
    .join("");
}

/** `command ::: item…`, `command :::: file…`, or a command alone, whose items are its input. */
function commandAndItems(run: Run, operands: readonly string[]): { words: readonly string[]; items: string[] } {
  const isSeparator = (word: string): boolean => /^::::?\+?$/.test(word);
  const at = operands.findIndex(isSeparator);
  if (at === -1) return { words: operands, items: itemsOf(run.stdin, LINES) };
  const listed = operands.slice(at).filter((word) => !isSeparator(word));
  const listsFiles = operands[at]?.startsWith("::::");
  const items = listsFiles ? itemsOf(run.input(listed), LINES) : listed.slice(0, MOST_ITEMS);
  return { words: operands.slice(0, at), items };
}

function fillIn(word: string, item: string, placeholder: string | undefined): string {
  if (placeholder) return word.replaceAll(placeholder, () => item);
  // `{.}`, `{/}`, `{//}` and `{/.}` stand for a part of the item. The whole item is near enough.
  return word.replace(/\{\d*(\.|\/\/?|\/\.)?\}/g, (_, part) => (part && !isKnown(item) ? UNKNOWN : item));
}

function parallel(run: Run): string {
  const options = run.options(
    `jobs|j|P= I= results|res= joblog= arg-file|a= delimiter|d= colsep|C= max-args|n= N= L= sshlogin|S= timeout= delay= halt= retries=
     tmpdir= workdir|wd= env= tagstring= quote|q dry-run|dryrun help version`,
    { stopAtOperand: true },
  );
  if (options.has("dry-run", "help", "version")) return UNKNOWN;
  const { words, items } = commandAndItems(run, options.operands);
  const placeholder = options.value("I");
  return items
    .map((item) => {
      if (words.length === 0) return run.script(item, { stdin: undefined });
      const filled = words.map((word) => fillIn(word, item, placeholder));
      const command = filled.some((word, index) => word !== words[index]) ? filled : [...words, item];
      // One word is shell text. Several are meant as a command, whatever the shell would make of them once joined.
      return words.length === 1
        ? run.script(command.join(" "), { stdin: undefined })
        : run.exec(command, { stdin: undefined });
    })
    .join("");
}

function fd(run: Run): string {
  const at = run.args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  if (at === -1) return UNKNOWN;
  const words = run.args.slice(at + 1);
  return run.exec(words.includes("{}") ? words.map((word) => (word === "{}" ? UNKNOWN : word)) : [...words, UNKNOWN]);
}

export const REPEATERS: Programs = { xargs, parallel, fd, fdfind: fd };
