// The shell's own commands, and small programs whose output later words depend on.
import { nameOf, parentOf } from "../../system/paths.ts";
import { derivedFrom, isGlob, isKnown, UNKNOWN } from "../marks.ts";
import type { Program, Programs, Run } from "../run.ts";
import { NOWHERE } from "../trace.ts";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", "0": "\0", "\\": "\\" };

function changeFolder(run: Run): undefined {
  const { scope, trace } = run;
  const [target = scope.value("HOME") ?? UNKNOWN] = run.options().operands;
  const path = run.resolve(target === "-" ? (scope.value("OLDPWD") ?? UNKNOWN) : target);
  const mayExist =
    scope.remote || trace.analysis.opaque || trace.made.size > 0 || !isKnown(path) || trace.isFolder(path);
  if (!mayExist && !isGlob(path)) scope.strandedIn ??= scope.cwd;
  scope.set("OLDPWD", [scope.cwd]);
  if (run.command.program === "pushd") scope.set("DIRSTACK", [scope.cwd, ...(scope.values("DIRSTACK") ?? [])]);
  scope.cwd = path.startsWith(NOWHERE) ? NOWHERE : path;
}

function declare(run: Run): undefined {
  const options = run.options();
  for (const operand of options.operands) {
    const [, name, value] = operand.match(/^(\w+)(?:=(.*))?$/s) ?? [];
    const values = name === undefined ? undefined : value === undefined ? run.scope.values(name) : [value];
    if (name && values) run.scope.set(name, values, run.command.program === "export" || options.has("x") || undefined);
  }
}

function withEscapes(text: string): string {
  return text.replace(
    /\\(?:x([\da-f]{2})|([0-7]{3})|([nt0\\]))/gi,
    (whole, hex?: string, octal?: string, letter = "") =>
      hex || octal
        ? String.fromCharCode(Number.parseInt(hex ?? octal ?? "", hex ? 16 : 8))
        : (ESCAPES[letter] ?? whole),
  );
}

function printf({ args, scope, trace }: Run): string {
  const variable = args[0] === "-v" ? args[1] : undefined;
  const [format = "", ...values] = args.slice(variable ? 2 : args[0] === "--" ? 1 : 0);
  let [output, next] = ["", 0];
  do {
    trace.spend(format.length);
    output += withEscapes(format).replace(/%%|%[-+ #\d.]{0,12}[a-zA-Z]/g, (field) =>
      field === "%%" ? "%" : (values[next++] ?? ""),
    );
  } while (next > 0 && next < values.length);
  if (variable) scope.set(variable, [output]);
  return variable ? "" : output;
}

function ofPath(change: (path: string, run: Run) => string): Program {
  return (run) => {
    const [path = UNKNOWN] = run.options().operands;
    return isKnown(path) && !isGlob(path) ? `${change(path, run)}\n` : UNKNOWN;
  };
}

export const BUILTINS: Programs = {
  "cd pushd": changeFolder,
  popd: ({ scope }) => {
    const [top = NOWHERE, ...rest] = scope.values("DIRSTACK") ?? [];
    scope.cwd = top;
    scope.set("DIRSTACK", rest);
    return "";
  },
  "export declare typeset local readonly": declare,
  unset: (run) => {
    for (const name of run.options().operands) run.scope.set(name, [""]);
    return "";
  },
  set: (run) => {
    const options = run.options("o=");
    if (options.has("e") || options.values("o").includes("errexit")) run.scope.exitsOnError = true;
    if (options.afterDashes) run.scope.positional = ["", ...options.afterDashes];
    return "";
  },
  shift: ({ scope, args }) => {
    scope.positional = ["", ...scope.positional.slice(1 + Number(args[0] ?? 1))];
    return "";
  },
  "read mapfile readarray": (run) => {
    const names = run.options("a= d= n= N= p= t? u= i=").operands;
    const lines = run.stdin?.split(/[\n\0]/).filter(Boolean) ?? [UNKNOWN];
    const values =
      names.length > 1 ? [derivedFrom(run.stdin)] : run.command.program === "read" ? lines.slice(0, 1) : lines;
    for (const name of names) run.scope.set(name, values);
    return "";
  },
  echo: ({ args }) => {
    const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    const flags = args.slice(0, Math.max(start, 0)).join("");
    const text = start === -1 ? "" : args.slice(start).join(" ");
    return (flags.includes("e") ? withEscapes(text) : text) + (flags.includes("n") ? "" : "\n");
  },
  printf,
  pwd: ({ scope }) => `${scope.value("PWD")}\n`,
  dirname: ofPath((path) => parentOf(path)),
  basename: ofPath((path, { args }) => (args.length > 1 ? UNKNOWN : nameOf(path))),
  "realpath readlink": ofPath((path, run) => run.resolve(path)),
  mktemp: (run) => {
    const options = run.options("p= tmpdir? suffix= t");
    const [template] = options.operands;
    const folder =
      options.value("p") ||
      options.value("tmpdir") ||
      (template && !options.has("t", "tmpdir") ? "." : run.scope.value("TMPDIR"));
    const name = `${template ?? "tmp"}.${run.trace.made.size}`;
    const path = run.resolve(name.startsWith("/") ? name : `${folder ?? "/tmp"}/${name}`);
    run.trace.made.add(path);
    return `${path}\n`;
  },
  ls: (run) => {
    const options = run.options();
    const listsNames =
      options.operands.length > 0 && !options.has("l", "R") && options.operands.every((word) => isGlob(word));
    return listsNames ? `${options.operands.join("\n")}\n` : UNKNOWN;
  },
  ": true false exit return break continue wait sleep test [ shopt umask ulimit unalias alias hash disown": () => "",
  // These print something that we do not know, and write nothing.
  [`which whereis type whoami id groups hostname uname arch nproc uptime free ps pgrep pidof top lsof netstat ss df du tree
     stat file wc md5 md5sum shasum sha1sum sha256sum sha512sum cksum cmp seq expr bc yes printenv locale tty tput clear man
     jobs kill pkill killall ping dig nslookup host lsblk getent history ssh-add`]: () => UNKNOWN,
};
