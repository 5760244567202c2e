// What a call's effects tell the history about where to look.
import type { Event } from "../../core/event.ts";
import { verdictOf } from "../../core/verdict.ts";
import type { Analysis, Invocation } from "../../effects/analysis.ts";
import { expandGlob } from "../../effects/glob.ts";
import { display, isGlob, isKnown } from "../../effects/marks.ts";
import { parseGit } from "../../effects/programs/git.ts";
import { mayWriteUnlisted, writesThroughGit } from "../../effects/read-only.ts";
import { turnOf } from "../../history/timeline/session.ts";
import type { CallPlan } from "../../history/types.ts";
import { literalPath } from "../../project/protection.ts";
import { isSystemPath, zoneOf } from "../../project/zones.ts";
import { isSecret } from "../../secrets/files.ts";
import { resolvePath } from "../../system/paths.ts";
import { unique } from "../../system/text.ts";
import type { ApplyContext } from "../context.ts";
import { displayPath } from "../rule.ts";
import { labelOf } from "./label.ts";

/** These record or send what is there. Any other subcommand may put somebody's earlier work into the working tree. */
const BRINGS_NO_FILES = /^(add|commit|push|fetch|branch|tag|config|remote|apply|mv|rm|init)$/;
const MOST_ARGUMENTS = 500;

export function planOfCall(
  { call, subagent }: Event<"before-call">,
  key: string,
  effects: Analysis | undefined,
  context: ApplyContext,
): CallPlan {
  const { session, outcome, cwd } = context;
  const { action } = call;
  const changing = effects?.files.filter(({ kind, remote }) => kind !== "read" && !remote) ?? [];
  const targets = changing.flatMap(({ unknown, realPath }) => (unknown ? [] : realPath));
  const foreseen = outcome.losses?.flatMap(({ files, staged = [] }) => [...files, ...staged]) ?? [];
  const local = effects?.commands.filter(({ remote }) => !remote) ?? [];
  const gitCalls = local.filter(writesThroughGit);
  const isScript = !effects || mayWriteUnlisted(effects) || changing.some(({ unknown }) => unknown);
  const bringsFiles = gitCalls.some((command) => !BRINGS_NO_FILES.test(parseGit(command).subcommand));
  const subject = action.kind === "edit" ? action.files.map(({ path }) => displayPath(context, path)).join(", ") : "";
  const mayWriteAnything = isScript || gitCalls.length > 0 ? "anything" : "named";
  return {
    key,
    kind: "call",
    label: labelOf(action.kind === "shell" ? action.command : `${call.tool} ${subject}`, context),
    session: session.id,
    turn: turnOf(session),
    agent: subagent?.id,
    named: unique([...targets, ...foreseen]),
    written: unique(targets),
    mentioned: isScript
      ? pathsOutside(
          [...local.flatMap(argumentPaths), ...changing.flatMap(({ knownFolder }) => knownFolder ?? [])],
          context,
        )
      : [],
    reach: action.kind === "edit" && effects ? "file" : mayWriteAnything,
    folders: unique([cwd, ...local.flatMap(folderOf)].map(context.disk.realPath)),
    gitWrites: bringsFiles ? (isScript ? "also" : "only") : undefined,
    isAsked: verdictOf(outcome) === "ask",
  };
}

function folderOf(command: Invocation): string[] {
  if (command.cwd === undefined) return [];
  const steps = command.program === "git" ? parseGit(command).folders : [];
  return steps.every(isKnown) ? [steps.reduce((base, next) => resolvePath(base, display(next)), command.cwd)] : [];
}

/** Each argument, or its part after `--option=`, as the path that it would be. */
function argumentPaths({ cwd, words }: Invocation): string[] {
  const values = words.slice(1, MOST_ARGUMENTS).map((word) => word.replace(/^-[\w-]+=/, ""));
  return cwd === undefined
    ? []
    : values.filter((word) => isKnown(word) && word.includes("/")).map((word) => resolvePath(cwd, word));
}

/** A key that a program is only given to use is not copied about. */
function pathsOutside(paths: readonly string[], context: ApplyContext): string[] {
  const { disk } = context;
  const expanded = unique(paths).flatMap((path) => (isGlob(path) ? expandGlob(path, disk) : [path]));
  return unique(expanded.filter((path) => disk.exists(path)).map(disk.realPath)).filter(
    (path) => zoneOf(path, context) === "outside" && !isSystemPath(path) && !isSecret(literalPath(path), context),
  );
}
