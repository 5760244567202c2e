// PowerShell's common forms: commands, pipes, quotes, variables, redirections and blocks. Not its whole language.
import { expandHome } from "../../system/paths.ts";
import { activateGlobs, derivedFrom, UNKNOWN } from "../marks.ts";
import { invoke, type Runner } from "../run.ts";
import type { Scope } from "../scope.ts";
import { translateCmdlet } from "./cmdlets.ts";

const TOKEN =
  /[ \t\r,]+|`\r?\n|#[^\n]*|<#[\s\S]*?(?:#>|$)|&&|\|\||[\d*]?>>?(?:&\d)?|[$@]?\(|@?\{|[;|\n)}&]|@'[\s\S]*?\n'@|@"[\s\S]*?\n"@|(?:\$\{[^}]*\}|'(?:[^']|'')*'|"(?:[^"`]|`[\s\S]|"")*"|`.|[^\s;|(){}'"&>,`])+|[\s\S]/g;
const PIECE = /'((?:[^']|'')*)'|"((?:[^"`]|`[\s\S]|"")*)"|([^'"]+)/g;
const VARIABLE = /`([\s\S])|\$\(([^()]*)\)|\$\{?(?:env:)?(\w+)\}?/gi;

interface Reader {
  readonly runner: Runner;
  readonly scope: Scope;
  readonly tokens: Iterator<RegExpMatchArray>;
}

export function interpretPowerShell(runner: Runner, text: string, scope: Scope, stdin: string | undefined): string {
  runner.trace.spend(text.length * 4);
  return followBlock({ runner, scope, tokens: text.matchAll(TOKEN) }, stdin);
}

/** Follows tokens up to the bracket that closes this block. */
function followBlock(reader: Reader, stdin: string | undefined): string {
  const { runner, scope, tokens } = reader;
  let [output, piped] = ["", stdin];
  let words: string[] = [];
  let redirects: { operator: string; at: number }[] = [];
  let assigned: string | undefined;

  const finish = (separator: string): void => {
    const targets = redirects.reverse().map(({ operator, at }) => ({ operator, word: words.splice(at, 1)[0] ?? "" }));
    let printed = followCommand(words, reader, piped, assigned !== undefined || separator === "|");
    for (const { operator, word } of targets) {
      const takesOutput = /^[1*]?>/.test(operator);
      runner.trace.write(word, takesOutput ? printed : "", scope, { replaces: !operator.endsWith(">>") });
      if (word !== "/dev/null") runner.trace.analysis.plain = false;
      if (takesOutput) printed = "";
    }
    [words, redirects, piped] = [[], [], separator === "|" ? printed : stdin];
    if (separator === "|") return;
    if (assigned === undefined) output += printed;
    else scope.set(assigned, [printed.trimEnd()]);
    assigned = undefined;
  };

  for (let next = tokens.next(); !next.done; next = tokens.next()) {
    const [token] = next.value;
    if (token === ")" || token === "}") break;
    const [, variable, value] = (words.length === 0 && token.match(/^\$(?:env:)?(\w+)(?:=(.*))?$/is)) || [];
    const isAssignment =
      value !== undefined || /^\s*=/.test(next.value.input?.substr((next.value.index ?? 0) + token.length, 20) ?? "");
    if (variable !== undefined && isAssignment) {
      assigned = variable.toUpperCase();
      runner.trace.analysis.plain = false;
      if (value) words.push("echo", expand(value, reader));
    } else if (/^(\n|;|\|\|?|&&)$/.test(token)) finish(token);
    else if (/^[$@]?[({]$/.test(token)) {
      if (token.endsWith("{")) scope.set("_", [piped?.trim() ?? UNKNOWN]);
      const printed = runner.trace.nested(() => followBlock(reader, undefined)).trimEnd();
      words.push(...(words.length === 0 ? ["echo", printed] : [printed || UNKNOWN]));
    } else if (/^[\d*]?>>?$/.test(token)) redirects.push({ operator: token, at: words.length });
    else if (/^['"]$/.test(token)) runner.trace.analysis.problems.push("a quote is not closed");
    else if (token === "&" || (token === "." && words.length === 0))
      words.push(...(words.length === 0 ? ["command"] : []));
    else if (
      !/^([\s,]|`\r?\n|<?#|[\d*]?>&)/.test(token) &&
      !(token === "=" && assigned !== undefined && words.length === 0)
    ) {
      // A statement that starts with a string or a variable prints it.
      if (words.length === 0 && /^@?['"$]/.test(token)) words.push("echo");
      words.push(expand(token, reader));
    }
  }
  finish(";");
  return output;
}

function followCommand(
  words: readonly string[],
  { runner, scope }: Reader,
  stdin: string | undefined,
  isPiped: boolean,
): string {
  if (words.length === 0) return "";
  const translated = translateCmdlet(words, stdin, isPiped);
  return invoke(runner, translated ?? words, { scope, stdin });
}

function expand(token: string, reader: Reader): string {
  const { runner, scope } = reader;
  if (/^\$null$/i.test(token)) return "/dev/null";
  const substitute = (text: string): string =>
    text.replace(VARIABLE, (_, escaped?: string, script?: string, name = "") => {
      if (script !== undefined)
        return runner.trace.nested(() => interpretPowerShell(runner, script, scope, undefined)).trimEnd();
      const key = name.toUpperCase();
      const value = escaped ?? scope.value(key) ?? scope.value(key === "USERPROFILE" ? "HOME" : key) ?? UNKNOWN;
      runner.trace.spend(value.length);
      return value;
    });
  if (/^@['"]/.test(token)) return token[1] === "'" ? token.slice(2, -2).trim() : substitute(token.slice(2, -2).trim());
  // A property of an object, such as `$_.FullName`, is the object for our purposes if it names a path.
  const [, object, property] = token.match(/^(\$\w+)\.(\w+)$/) ?? [];
  if (object) return /^(fullname|path)$/i.test(property ?? "") ? substitute(object) : derivedFrom(substitute(object));
  const text = token.replace(PIECE, (_, single?: string, double?: string, bare?: string) =>
    single !== undefined ? single.replaceAll("''", "'") : substitute(double?.replaceAll('""', '"') ?? bare ?? ""),
  );
  const word = /\s/.test(text) && !/^(\w:|\.{1,2}|~)?[\\/]/.test(text) ? text : text.replaceAll("\\", "/");
  return expandHome(/^['"]/.test(token) ? word : activateGlobs(word), scope.value("HOME") ?? UNKNOWN);
}
