// Cmdlets, and cmd.exe's builtins, as the POSIX commands that do the same.
import { lookUp } from "../../system/table.ts";
import { activateGlobs, globsAsText, STAR } from "../marks.ts";

interface Call {
  /** The `-Path`, or else what was piped in. */
  readonly paths: readonly string[];
  /** The `-Destination` or `-Value`. */
  readonly second: string;
  readonly isPiped: boolean;
  readonly has: (name: string) => boolean;
  readonly value: (name: string) => string | undefined;
}

const WITH_VALUE = [
  "path",
  "literalpath",
  "filepath",
  "destination",
  "newname",
  "value",
  "filter",
  "include",
  "exclude",
  "pattern",
  "encoding",
  "erroraction",
  "ea",
  "itemtype",
  "totalcount",
  "tail",
  "head",
  "uri",
  "outfile",
  "infile",
  "method",
  "headers",
  "body",
  "name",
  "depth",
  "first",
  "last",
];
const SWITCHES = ["recurse", "force", "whatif", "append", "confirm", "raw", "file", "directory", "quiet", "list"];

const flag = (isOn: boolean, ...words: string[]): string[] => (isOn ? words : []);
const valued = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [name, value]);

const CMDLETS: Readonly<Record<string, (call: Call) => string[]>> = {
  "remove-item ri rm del erase rd rmdir": ({ paths, has, value }) => {
    const filter = value("filter") ?? value("include");
    if (filter === undefined) return ["rm", ...flag(has("recurse"), "-r"), "--", ...paths.map(activateGlobs)];
    return ["find", ...paths, ...flag(!has("recurse"), "-maxdepth", "1"), "-name", filter, "-delete"];
  },
  "get-childitem gci ls dir": ({ paths, has, value, isPiped }) => {
    const filter = value("filter") ?? value("include");
    if (!isPiped) return ["ls"];
    if (has("recurse")) return ["find", ...(paths.length > 0 ? paths : ["."]), ...valued("-name", filter)];
    const listed = (path: string): string => (path.includes(STAR) ? path : `${path}/${activateGlobs(filter ?? "*")}`);
    return ["printf", "%s\\n", ...(paths.length > 0 ? paths : ["."]).map(listed)];
  },
  "get-item gi resolve-path": ({ paths }) => ["printf", "%s\\n", ...paths],
  "get-content gc cat type import-csv format-hex": ({ paths }) => ["cat", "--", ...paths],
  "copy-item cpi cp copy": ({ paths, second, has }) => [
    "cp",
    ...flag(has("recurse"), "-r"),
    "--",
    ...paths,
    second || ".",
  ],
  "move-item mi mv move rename-item rni ren": ({ paths, second }) => ["mv", "--", ...paths, second || "."],
  "set-content sc clear-content clc": ({ paths }) => ["tee", "--", ...paths],
  "add-content ac": ({ paths }) => ["tee", "-a", "--", ...paths],
  "out-file tee-object": ({ paths, has }) => ["tee", ...flag(has("append"), "-a"), "--", ...paths],
  "new-item ni": ({ paths, value, has }) => [
    /^d/i.test(value("itemtype") ?? "") ? "mkdir" : has("force") || has("value") ? "tee" : "touch",
    "--",
    ...paths,
  ],
  "set-location sl cd chdir push-location": ({ paths }) => ["cd", "--", ...paths],
  "get-location gl": () => ["pwd"],
  "write-output write-host write": ({ paths }) => ["echo", ...paths],
  "invoke-webrequest iwr invoke-restmethod irm": ({ paths, value }) => [
    "curl",
    ...valued("-o", value("outfile")),
    ...valued("-T", value("infile")),
    ...valued("-d", value("body")),
    value("uri") ?? paths[0] ?? "",
  ],
  "invoke-expression iex": ({ paths }) => ["pwsh", "-command", paths.join("\n")],
  "format-volume clear-disk initialize-disk remove-partition": () => ["format", "volume:"],
  "where-object where ? select-object select sort-object out-string format-list format-table": () => ["sort"],
  "test-path measure-object out-null get-command get-process get-date start-sleep foreach-object foreach % if else elseif try catch finally":
    () => ["true"],
};
const TAKES_TWO = /^(copy|move|rename|set-content|add-content|cpi?$|mv$|mi$|rni$|ren$|sc$|ac$)/;

/** Undefined for a program that is no cmdlet. */
export function translateCmdlet(
  [first = "", ...args]: readonly string[],
  stdin: string | undefined,
  isPiped: boolean,
): string[] | undefined {
  const name = first.toLowerCase();
  const isSearch = name === "select-string" || name === "sls";
  const translate = lookUp(CMDLETS, name);
  if (!translate && !isSearch) return undefined;

  const { named, positional } = bind(args);
  if (named.has("whatif")) return ["true"];
  const value = (parameter: string): string | undefined => named.get(parameter);
  const given = [value("path"), value("literalpath"), value("filepath")].filter((path) => path !== undefined);
  if (!translate)
    return [
      "grep",
      ...flag(named.has("quiet"), "-q"),
      "--",
      value("pattern") ?? positional.shift() ?? "",
      ...given,
      ...positional,
    ];
  const second =
    value("destination") ??
    value("newname") ??
    value("value") ??
    (TAKES_TWO.test(name) && given.length + positional.length > 1 ? positional.pop() : undefined);
  const listed = [...given, ...positional];
  const paths = listed.length > 0 ? listed : (stdin?.split("\n").filter(Boolean) ?? []);
  return translate({ paths, second: second ?? "", isPiped, value, has: (parameter) => named.has(parameter) });
}

/** Parameters ignore case and may be shortened. cmd.exe's `/s` and the `-rf` of habit mean `-Recurse`. */
function bind(args: readonly string[]): { named: Map<string, string>; positional: string[] } {
  const named = new Map<string, string>();
  const positional: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const [, start, attached] = globsAsText(arg).match(/^-([a-z]+)(?::(.*))?$/i) ?? [];
    if (/^(\/s|-rf|-fr)$/i.test(arg)) named.set("recurse", "");
    else if (start === undefined) positional.push(...flag(!/^\/[qfay]$/i.test(arg), arg));
    else {
      const given = start.toLowerCase();
      const names = [...SWITCHES, ...WITH_VALUE];
      const name = names.includes(given) ? given : (names.find((known) => known.startsWith(given)) ?? given);
      named.set(name, attached ?? (WITH_VALUE.includes(name) ? (args[++index] ?? "") : ""));
    }
  }
  return { named, positional };
}
