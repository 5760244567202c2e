// Tells at once of what a script has done that nobody could foresee.
import type { Outcome } from "../../core/outcome.ts";
import { madeByAgent } from "../../history/timeline/own-work.ts";
import { namedBy } from "../../history/timeline/owners.ts";
import { sessionEntries } from "../../history/timeline/session.ts";
import { isLogOrSandbox } from "../../history/timeline/work.ts";
import type { Entry, FileChange, OpenCall } from "../../history/types.ts";
import { hasContent, hashOf, isSameVersion, isWiped } from "../../history/versions.ts";
import { isBuildOutput } from "../../project/build-output.ts";
import { isOwnFile } from "../../project/own-files.ts";
import { isReadOnly, literalPath } from "../../project/protection.ts";
import { isSecret } from "../../secrets/files.ts";
import { nameOf, parentOf } from "../../system/paths.ts";
import type { ApplyContext } from "../context.ts";
import { displayPath, nameFiles } from "../rule.ts";

export function warnOfWiped(entry: Entry, call: OpenCall, context: ApplyContext): Outcome | undefined {
  const isNamed = namedBy(call);
  const repositories = entry.git.filter(
    (change) => change.kind === "lost" && !isNamed(change.top) && change.checkout.gitFolder === change.commonFolder,
  );
  const wiped = wipedWork(entry, context).filter(({ path }) => !isNamed(path));
  if (wiped.length + repositories.length === 0) return undefined;

  const parts = [
    ...(wiped.length > 0
      ? [
          `${nameFiles(
            context,
            wiped.map(({ path }) => path),
          )} that git does not hold`,
        ]
      : []),
    ...repositories.slice(0, 3).map(({ commonFolder }) => `the repository ${displayPath(context, commonFolder)}`),
  ];
  const what = `deleted or emptied ${parts.join(", and ")}.`;
  const unsaved = wiped.filter(({ before }) => before.kind === "unsaved" && !before.olderCopy).map(({ path }) => path);
  const isAllUnsaved = unsaved.length === wiped.length && repositories.length === 0;
  const remedy = [
    !isAllUnsaved && `\`${context.commandLine(`undo ${entry.id}`)}\` takes the command back.`,
    unsaved.length > 0 && `The history had no copy of ${nameFiles(context, unsaved)}.`,
  ]
    .filter(Boolean)
    .join(" ");
  return {
    notes: [`That command ${what} ${remedy} Unless this is what the person asked for, stop and tell them.`],
    messages: [`a command of ${context.agent.assistant}'s ${what} ${remedy}`],
  };
}

/** Not what was moved, committed or stashed, nor build output, nor what the agent itself made in this session. */
function wipedWork({ files, git, seq }: Entry, context: ApplyContext): FileChange[] {
  const isInGit = git.some(
    (change) =>
      (change.kind === "stashes" && change.after.length > change.before.length) ||
      (change.kind === "ref" && change.before && change.after),
  );
  const survivors = new Set(files.flatMap(({ after, movedFrom }) => [movedFrom, hashOf(after)]));
  const wiped = files.filter((change) => {
    const { path, before, stays, work } = change;
    const isOutput = !work && [path, parentOf(path)].some((each) => isBuildOutput(nameOf(each), true));
    const isKeptElsewhere =
      survivors.has(path) || (before.kind === "saved" && survivors.has(before.hash)) || (isInGit && !!work);
    const isUnsaved = before.kind === "unsaved" || (before.kind === "saved" && before.size > 0);
    return isUnsaved && isWiped(change) && !stays && !isOutput && !isKeptElsewhere && !path.includes("/.git/");
  });
  if (wiped.length === 0) return [];
  const made = madeByAgent(sessionEntries(context).filter((entry) => entry.seq < seq));
  return wiped.filter(({ path, before }) => !isSameVersion(made.get(path) ?? { kind: "absent" }, before));
}

/** What the call names has been judged before it ran. */
export function warnOfProtected(entry: Entry, call: OpenCall, context: ApplyContext): Outcome | undefined {
  const { agent, machine, project } = context;
  const { writtenByClient } = agent.controlFiles(machine, project.root);
  const isOwn = (path: string): boolean =>
    !writtenByClient?.test(path) && !isLogOrSandbox(path, context) && isOwnFile(literalPath(path), context);
  const isNamed = namedBy(call);
  const hit = entry.files
    .filter(
      ({ path, before, after, stays }) =>
        stays !== "git" && (hasContent(before) || hasContent(after)) && !isNamed(path),
    )
    .map(({ path }) => path)
    .filter((path) => isSecret(literalPath(path), context) || isReadOnly(literalPath(path), context) || isOwn(path));
  // Where the whole repository has gone, that has been said, and says it all.
  if (
    hit.length === 0 ||
    call.gitWrites === "only" ||
    entry.git.some(({ kind, top }) => kind === "lost" && top === project.root)
  )
    return undefined;
  const what = `changed ${nameFiles(context, hit, "protected file")}`;
  return {
    notes: [`That command ${what}. Tell the person, and do not change protected files by other means.`],
    messages: [
      `a command of ${agent.assistant}'s ${what}. \`${context.commandLine(`undo ${entry.id}`)}\` takes it back.`,
    ],
    records: [{ type: "protected-change", files: hit }],
  };
}
