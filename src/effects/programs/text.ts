// Programs whose first operand is a small program of its own, and which may edit files in place.
import { derivedFrom, UNKNOWN } from "../marks.ts";
import type { Options } from "../options.ts";
import type { Programs, Run } from "../run.ts";
import { followCode } from "./inline-code.ts";

/** `s/=.*\/…/` and `-F= '{print $1}'` leave only the names of a .env file. */
const HIDES_VALUES = /^s(.)=\.[*+]\$?\1[^&\\]*\1g?$/;

function split(
  options: Options,
  operands: readonly string[] = options.operands,
): { code: string; files: readonly string[] } {
  if (options.has("expression", "file")) return { code: options.values("expression").join("\n"), files: operands };
  return { code: operands[0] ?? "", files: operands.slice(1) };
}

export function editOrPrint(run: Run, files: readonly string[], inPlace: boolean): string {
  if (!inPlace) return run.filtered(run.input(files));
  for (const file of files) run.touch("write", file);
  return "";
}

function sed(run: Run): string {
  const options = run.options("expression|e= file|f= in-place|i|I? line-length|l=");
  // On macOS, -i takes its backup suffix as the next argument.
  const { code, files } = split(
    options,
    options.operands.filter(
      (operand, index) => index > 0 || !/^(\.\w+)?$/.test(operand) || options.operands.length < 3,
    ),
  );
  if (HIDES_VALUES.test(code) && !options.has("in-place")) return UNKNOWN;
  const included = Array.from(code.matchAll(/(?:^|[\n;\d$/])r +([^\s;/]\S*|\/\S+)$/gm), ([, file = ""]) =>
    run.read(file),
  );
  return editOrPrint(run, files, options.has("in-place")) + included.join("");
}

function awk(run: Run): string {
  const options = run.options("field-separator|F= assign|v= file|f= expression|source|e= include|i=", {
    stopAtOperand: true,
  });
  const { code, files } = split(options);
  const printed = followCode(run, "awk", code);
  if (options.value("field-separator") === "=" && /^[^{]*\{\s*print \$1\s*\}$/.test(code)) return UNKNOWN;
  return (
    printed +
    editOrPrint(
      run,
      files.filter((file) => !/^\w+=/.test(file)),
      options.values("include").includes("inplace"),
    )
  );
}

function jq(run: Run): string {
  const included: string[] = [];
  const operands: string[] = [];
  for (let index = 0; index < run.args.length; index++) {
    const arg = run.args[index] ?? "";
    if (/^--(slurpfile|rawfile)$/.test(arg)) included.push(run.args[index + 2] ?? "");
    if (/^--(arg|argjson|slurpfile|rawfile)$/.test(arg)) index += 2;
    else if (arg === "--indent") index++;
    else if (!/^-.|^(e|eval|ea|eval-all)$/.test(arg)) operands.push(arg);
  }
  const [code = "", ...files] =
    run.command.program === "yq" && operands.length === 1 && run.stdin === undefined ? [".", ...operands] : operands;
  if (/^(keys|keys_unsorted|length|type|empty)(\[\])?$/.test(code)) return UNKNOWN;
  const inPlace = run.command.program === "yq" && run.args.some((arg) => /^(-i|--inplace|--in-place)$/.test(arg));
  return editOrPrint(run, files, inPlace) + (included.length > 0 ? derivedFrom(run.input(included)) : "");
}

export const TEXT_PROGRAMS: Programs = { sed, "awk gawk mawk nawk": awk, "jq yq gojq": jq };
