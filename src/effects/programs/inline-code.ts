// The plainly destructive calls in a few lines of Python, JavaScript, Ruby, Perl, PHP or awk. Strings and comments are
// set aside first, so that code which only mentions a call is not taken to make it.
import { UNKNOWN } from "../marks.ts";
import type { Run } from "../run.ts";

export type Language = "python" | "javascript" | "ruby" | "awk";

/** A call's arguments, as far as they are text or a list of texts. */
type Arguments = readonly (readonly string[])[];
type Handler = (run: Run, args: Arguments, source: string) => string | undefined;

const QUOTED = String.raw`"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'`;
const TEMPLATE = String.raw`\`(?:[^\`\\]|\\[\s\S])*\``;
const SET_ASIDE: Readonly<Record<Language, string>> = {
  python: String.raw`#.*|(?:\b[rbfu]{1,2})?(?:"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|${QUOTED})`,
  javascript: String.raw`\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|${TEMPLATE}|${QUOTED}`,
  ruby: String.raw`(?<![$\w])#.*|${TEMPLATE}|${QUOTED}`,
  awk: String.raw`#.*|"(?:[^"\\\n]|\\.)*"`,
};
const HOME =
  /(?:pathlib\.)?Path\.home\(\)|(?:os|require\(§\d+§\))\.homedir\(\)|process\.env\.HOME\b|Dir\.home\b|\$ENV\{HOME\}/g;
const JOINS = /^(?:[\w.]*\b(?:join|expanduser|abspath|resolve|Path|str|expand_path))\((.*)\)$/s;
const LONGEST_CALL = 2000;

const first = (args: Arguments): string => args[0]?.[0] ?? UNKNOWN;

const runs: Handler = (run, [program = [], more]) => {
  const words = [...program, ...(more && more.length > 1 ? more : [])];
  return words.length > 1 ? run.exec(words) : run.script(words[0] ?? "");
};

/** A path that is computed is not "plainly" anything, and is left alone. */
function deletes(recursive: boolean | RegExp): Handler {
  return (run, args, source) => {
    const isRecursive = typeof recursive === "boolean" ? recursive : recursive.test(source);
    if (!first(args).startsWith(UNKNOWN)) run.touch("delete", first(args), { recursive: isRecursive });
    return "";
  };
}

const reads: Handler = (run, args) => run.read(first(args));
const writes: Handler = (run, args) => void run.touch("write", first(args));
const opens: Handler = (run, args, source) => {
  const mode = args.slice(1).find(([text = ""]) => /^([rwaxbt+]{1,3}|[<>]{1,2})$/.test(text))?.[0] ?? "r";
  // Perl puts a handle first, and may join the mode to the name.
  const path =
    args
      .flat()
      .findLast((text, index) => (index === 0 || first(args) === UNKNOWN) && text !== UNKNOWN && text !== mode) ??
    UNKNOWN;
  return (/[wax+>]/.test(mode) || path.startsWith(">") ? writes : reads)(
    run,
    [[path.replace(/^[<>]+\s*/, "")]],
    source,
  );
};

const CALLS: readonly (readonly [RegExp, Handler])[] = [
  [
    /(^|\b(os|Kernel|IO)\.)(system|popen|shell_exec|passthru)$|^subprocess\.\w+$|\b(exec|spawn|execFile)Sync$|^(child_process|cp)\.(exec|spawn|execFile)$/,
    runs,
  ],
  [/\b(rmtree|remove_tree|rm_rf|rm_r|remove_dir|remove_entry|removeSync|rimrafSync)$/, deletes(true)],
  [/\b(rmSync|rmdirSync)$|^(fs|fsp|fs\.promises|Deno)\.(rm|rmdir|remove)$/, deletes(/recursive/)],
  [/^(os\.remove|File\.delete|FileUtils\.rm(_f)?)$|\bunlink(Sync)?$/, deletes(false)],
  [
    /\b(readFile|readFileSync|createReadStream|readTextFile(Sync)?|read_text|read_bytes|file_get_contents|readfile)$|^(File|IO)\.(read|binread|readlines|foreach)$/,
    reads,
  ],
  [
    /\b((write|append)File(Sync)?|createWriteStream|truncateSync|write_text|write_bytes|file_put_contents)$|^(File|IO)\.write$/,
    writes,
  ],
  [/^((io|codecs|File)\.)?f?open$/, opens],
];

export function followCode(run: Run, language: Language, code: string): string {
  run.trace.spend(code.length * 4);
  const strings: string[] = [];
  const slot = (text: string): string => `§${strings.push(text) - 1}§`;
  const home = run.scope.value("HOME") ?? UNKNOWN;
  const skeleton = code
    .replaceAll("§", "")
    .replace(new RegExp(SET_ASIDE[language], "g"), (token) => {
      if (/^(#|\/[/*])/.test(token)) return "";
      const text = slot(textOf(token).replace(/^~(?=\/|$)/, home));
      return language === "ruby" && token.startsWith("`") ? `system(${text})` : text;
    })
    .replace(HOME, () => slot(home))
    // These put each form of a call into the one that is looked for below.
    .replace(/\brequire\(§(\d+)§\)/g, (_, index) => strings[Number(index)]?.replace(/^node:|\W/g, "") ?? "")
    .replace(/\bPath\((§\d+§)\)\.(\w+)\(/g, "$2($1,")
    .replace(/\b(system|unlink|rm_rf|rm_r|rmtree|read) +(§\d+§)/g, "$1($2)")
    .replace(/\bgetline\b[ \w]{0,40}< *(§\d+§)/g, "readFile($1)")
    .replace(language === "awk" ? /(§\d+§) *\| *getline|\| *(§\d+§)/g : /$^/g, "system($1$2)");

  const variables = new Map<string, string>();
  const evaluate = (expression: string): string => {
    const text = expression.trim().replace(/^\w+ *= */, "");
    const joined = text.match(JOINS)?.[1];
    if (joined !== undefined)
      return split(joined)
        .map(evaluate)
        .reduce((path, part) => (part.startsWith("/") ? part : `${path}/${part}`));
    return text
      .split(/ *\+ *| *(\/) */)
      .map((part = "") =>
        /^\/?$/.test(part) ? part : (strings[Number(part.match(/^§(\d+)§$/)?.[1])] ?? variables.get(part) ?? UNKNOWN),
      )
      .join("");
  };

  let output = "";
  for (const match of skeleton.matchAll(/(?<![\w.$])([\w.$]{1,80}) ?(\(|=(?!=))/g)) {
    const [whole, name = "", sign] = match;
    const rest = skeleton.substr(match.index + whole.length, LONGEST_CALL);
    if (sign === "=") variables.set(name, evaluate(rest.split(/[\n;]/, 1)[0]?.slice(0, 200) ?? ""));
    const handler = sign === "(" && CALLS.find(([pattern]) => pattern.test(name))?.[1];
    if (!handler) continue;
    const parts = split(rest);
    const args = parts.map((part) =>
      /^\s*\[/.test(part) ? split(part.trim().slice(1)).map(evaluate) : [evaluate(part)],
    );
    output += handler(run, args, parts.join()) ?? "";
  }
  return output;
}

/** Splits at commas, up to the bracket that closes the list. */
function split(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    if ("([{".includes(character)) depth++;
    if (")]}".includes(character) && --depth < 0) break;
    if (character === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts;
}

function textOf(token: string): string {
  const [, prefix = "", quote = ""] = token.match(/^(\w*)("""|'''|.)/) ?? [];
  const body = token.slice(prefix.length + quote.length, -quote.length);
  const filled = body.replace(prefix.includes("f") ? /\{[^{}]*\}/g : /[$#]\{[^{}]*\}/g, UNKNOWN);
  return prefix.includes("r")
    ? filled
    : filled.replace(/\\([\s\S])/g, (_, character) => (character === "n" ? "\n" : character));
}
