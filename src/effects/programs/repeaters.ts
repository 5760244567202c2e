// Programs that run a command for each item of their input.
import { derivedFrom, isKnown, UNKNOWN } from "../marks.ts";
import type { Programs, Run } from "../run.ts";

const MOST_ITEMS = 256;
const LINES = /[^\n\0]+/g;

function itemsOf(input: string | undefined, item: RegExp): string[] {
  const items = [...new Set((input ?? UNKNOWN).match(item))];
  return items.length > MOST_ITEMS ? [derivedFrom(input)] : items;
}

function xargs(run: Run): string {
  const options = run.options(
    `I|J= replace|i? arg-file|a= delimiter|d= null|0 E= eof|e? max-lines|l? L= max-args|n= max-procs|P= max-chars|s= R= S=
     process-slot-var= help version`,
    { stopAtOperand: true },
  );
  if (options.has("help", "version")) return "";
  const placeholder = options.value("I") ?? (options.has("replace") ? options.value("replace") || "{}" : undefined);
  const file = options.value("arg-file");
  const input = file === undefined ? run.stdin : run.read(file);
  const byLine = placeholder !== undefined || options.has("null", "delimiter");
  const items = itemsOf(input, byLine ? LINES : /(?:"[^"\n]*"|'[^'\n]*'|\S)+/g).map((item) =>
    byLine ? item : item.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );
  const words = options.operands.length > 0 ? options.operands : ["echo"];
  // A command with no place for the items is judged as if it got them: that is what its author meant.
  if (placeholder === undefined || !words.some((word) => word.includes(placeholder))) {
    return run.exec([...words, ...items], { stdin: undefined });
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

function parallel(run: Run): string {
  const options = run.options(
    `jobs|j|P= I= results|res= joblog= arg-file|a= delimiter|d= colsep|C= max-args|n= N= L= sshlogin|S= timeout= delay= halt= retries=
     tmpdir= workdir|wd= env= tagstring= quote|q dry-run|dryrun help version`,
    { stopAtOperand: true },
  );
  if (options.has("dry-run", "help", "version")) return UNKNOWN;
  const isSeparator = (word: string): boolean => /^::::?\+?$/.test(word);
  const at = options.operands.findIndex(isSeparator);
  const words = options.operands.slice(0, at === -1 ? undefined : at);
  const isListed = options.operands[at]?.replace("+", "") === ":::";
  const listed = options.operands.slice(at).filter((word) => !isSeparator(word));
  const items = isListed ? listed.slice(0, MOST_ITEMS) : itemsOf(at === -1 ? run.stdin : run.input(listed), LINES);
  const custom = options.value("I");
  const fill = (word: string, item: string): string =>
    custom
      ? word.replaceAll(custom, () => item)
      : word.replace(/\{\d*(\.|\/\/?|\/\.)?\}/g, (_, part) => (part && !isKnown(item) ? UNKNOWN : item));

  return items
    .map((item) => {
      if (words.length === 0) return run.script(item, { stdin: undefined });
      const filled = words.map((word) => fill(word, item));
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
