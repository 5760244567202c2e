import { changesFor } from "../../core/audit-event.ts";
import { writeAuditEvents } from "../../engine/engine.ts";
import type { SessionContext } from "../../features/context.ts";
import { displayPath } from "../../features/rule.ts";
import { isLoss } from "../../history/timeline/kinds.ts";
import { isCalls } from "../../history/timeline/owner-types.ts";
import {
  type Choice,
  type Extent,
  hasAny,
  isUnknown,
  type Selection,
  type Step,
  select,
  toTakeBack,
} from "../../history/timeline/select.ts";
import { UNDER_FORCE } from "../../history/undo/obstacles.ts";
import { undo as takeBack, type UndoResult } from "../../history/undo/undo.ts";
import { quoteForShell } from "../../system/programs.ts";
import { oneLine, plural, printable, someOf, unique } from "../../system/text.ts";
import type { CliContext, Status } from "../context.ts";
import { confirm, hasTerminal } from "../questions.ts";
import { say } from "../terminal.ts";
import { describeObstacles } from "./obstacles.ts";
import { type Asked, type History, withHistory } from "./open.ts";
import { describeResult, type Line, worthNaming } from "./result.ts";
import { summaryOf } from "./rows.ts";
import { isOthers, only } from "./timeline.ts";

export interface UndoOptions {
  readonly dryRun?: boolean | undefined;
  readonly force?: boolean | undefined;
}

/** What the person has answered so far, about changes whose owner is unknown. */
interface Answers {
  readonly declined: readonly string[];
  readonly accepted: readonly string[];
}

/** An undo ends with a status, or with a question on some calls. */
type Reply = { readonly lines: readonly Line[] } & (
  | { readonly status: Status }
  | { readonly askAbout: readonly string[] }
);

const MOST_SHOWN = 10;

export async function undo(cli: CliContext, asked: Asked, options: UndoOptions): Promise<Status> {
  let answers: Answers = { declined: [], accepted: [] };
  for (;;) {
    const known = answers;
    const reply = await withHistory(cli, asked, (history) => attempt(history, asked, options, known));
    const lines = reply?.lines ?? ["There is nothing to undo: no session has changed anything here."];
    say(...lines.flatMap((line) => (line ? printable(line) : [])));
    if (!reply || "status" in reply) return reply?.status ?? 1;
    const isYes = await confirm("Take these back too?");
    if (isYes === undefined) return 1;
    const answer = isYes ? "accepted" : "declined";
    answers = { ...answers, [answer]: [...answers[answer], ...reply.askAbout] };
  }
}

async function attempt(history: History, asked: Asked, options: UndoOptions, answers: Answers): Promise<Reply> {
  const { context, recorder } = history;
  const choice = { ...history.choice(), isForced: options.force, declined: answers.declined };
  const selection = select(history.steps, choice);
  const doubtful = selection.steps.filter(
    (step) => hasAny(leftBy(step, "own"), isUnknown) && !answers.declined.includes(step.operation.id),
  );
  const isAccepted = doubtful.length > 0 && doubtful.every(({ operation }) => answers.accepted.includes(operation.id));
  const isAllMeant = options.force && asked.id !== undefined && asked.span !== "to" && asked.paths.length > 0;
  const extent: Extent = isAllMeant ? "all" : options.force || isAccepted ? "unknown" : "own";
  const steps = selection.steps.filter((step) => hasAny(toTakeBack(step, extent), () => true));
  const isOnlyDoubt = steps.length === 0 && doubtful.length > 0;
  const toAsk = doubtful.filter(({ wasShown }) => isOnlyDoubt || !wasShown);
  if (extent === "own" && toAsk.length > 0 && hasTerminal() && !options.dryRun)
    return {
      lines: toAsk.map((step) => describeDoubt(step, context)),
      askAbout: toAsk.map(({ operation }) => operation.id),
    };

  const notes = [
    ...selection.passedOver.slice(0, 3).map((step) => describePassedOver(step, context)),
    hintAtOutsideChanges(history, choice, steps),
  ];
  if (isOnlyDoubt)
    return {
      status: 1,
      lines: [
        ...doubtful.map((step) => describeDoubt(step, context)),
        ...waysOutOfDoubt(history, choice, asked, doubtful),
      ],
    };
  if (steps.length === 0) return { status: 1, lines: [whyNothing(history, asked, selection), ...notes] };

  const shown = selection.steps.filter((step) => !steps.includes(step)).map(({ operation }) => operation.id);
  const request = { readings: steps, extent, paths: choice.paths, declined: unique([...answers.declined, ...shown]) };
  const result = await takeBack(
    recorder,
    { ...request, isForced: options.force ?? false, isDry: options.dryRun ?? false },
    context,
  );
  const subject = steps.length === 1 || asked.span === undefined ? "this call" : "these calls";
  const obstacles = describeObstacles(result.plan.obstacles, subject, context);
  if (result.outcome === "blocked")
    return {
      status: 1,
      lines: [heading("Cannot undo", steps, asked), ...obstacles, ...adviceOnBlock(history, result, steps, asked)],
    };

  const back = result.id && `To take this back: ${context.commandLine(`undo ${result.id}`)}`;
  const isWhole = result.outcome !== "failed" && isComplete(result);
  if (result.outcome !== "would-do") await logUndo(result, steps, asked, isWhole, context);
  if (result.outcome === "failed") {
    const state = back ? "Part of it is done." : "Nothing was changed.";
    return {
      status: 1,
      lines: [heading("Could not undo", steps, asked), ...(result.failures ?? []).slice(0, MOST_SHOWN), state, back],
    };
  }
  const left = describeObstacles(
    result.plan.obstacles.filter(({ kind }) => UNDER_FORCE[kind] === "leaves"),
    subject,
    context,
  );
  const lines = [
    heading(options.dryRun ? "Would undo" : "Undid", steps, asked),
    ...describeResult(result, steps, context),
    ...left.map((line) => `Not undone: ${line}`),
    ...describeOthers(selection.steps, extent, context),
    ...notes,
    back,
  ];
  return { status: isWhole ? 0 : 1, lines };
}

function leftBy(step: Step, extent: Extent): Pick<Step, "files" | "git"> {
  const taken = toTakeBack(step, extent);
  const [files, git] = [new Set(taken.files), new Set(taken.git)];
  return {
    files: step.files.filter((change) => !files.has(change)),
    git: step.git.filter((change) => !git.has(change)),
  };
}

function isComplete({ plan, applied }: UndoResult): boolean {
  const isPartial = plan.obstacles.some(({ kind }) => UNDER_FORCE[kind] === "leaves");
  return !isPartial && !(applied?.done ?? plan.actions).some(({ differs }) => differs);
}

function heading(verb: string, steps: readonly Step[], { span, id }: Asked): string {
  const { label, turn } = (steps.at(-1) as Step).operation;
  const calls = unique(steps.map(({ operation }) => operation.partOf ?? operation.id));
  if (!span && calls.length === 1) return `${verb}: ${label}`;
  if (span === "to") return `${verb} ${plural(calls.length, "call")}, back to before ${id}.`;
  const prompt = span !== "session" && turn?.prompt ? ` "${turn.prompt}"` : "";
  return `${verb} ${plural(calls.length, "call")} of the ${span ?? "turn"}${prompt}.`;
}

/** The same command once more, with `--force`. */
function forced({ id, span, session, paths }: Asked, { commandLine }: SessionContext): string {
  const which =
    span === "to"
      ? [`--to ${id}`]
      : [id, span === "turn" && "--turn", (span === "session" || session) && "--session", session];
  const words = ["undo --force", ...which, paths.length > 0 && "--", ...paths.map(quoteForShell)];
  return `\`${commandLine(words.filter(Boolean).join(" "))}\``;
}

function describeDoubt(step: Step, context: SessionContext): string {
  const summary = summaryOf([only(leftBy(step, "own"), isUnknown)], context, MOST_SHOWN) || "changed git's own files";
  return `While \`${oneLine(step.operation.label, 60)}\` ran, it or somebody else ${summary}.`;
}

function waysOutOfDoubt({ steps, context }: History, choice: Choice, asked: Asked, doubtful: readonly Step[]): Line[] {
  const declined = [...(choice.declined ?? []), ...doubtful.map(({ operation }) => operation.id)];
  const isPlain = asked.id === undefined && asked.span === undefined;
  const before = isPlain ? select(steps, { ...choice, declined }).steps.at(-1)?.operation : undefined;
  return [
    `Nothing was changed. If that was the agent's work, ${forced(asked, context)} takes it back.`,
    before &&
      `To leave it, and undo the call before (${oneLine(before.label, 60)}): ${context.commandLine(`undo ${before.id}`)}`,
  ];
}

function describeOthers(steps: readonly Step[], extent: Extent, context: SessionContext): Line[] {
  const left = steps.map((step) => leftBy(step, extent));
  const isBetween = steps.every(({ operation }) => !operation.call);
  const isOpen = (change: Parameters<typeof isUnknown>[0]): boolean =>
    isUnknown(change) || (isBetween && isOthers(change));
  const summary = (is: Parameters<typeof only>[1]): string =>
    summaryOf(
      left.map((each) => only(each, is)),
      context,
      5,
    );
  const [unknown, others] = [
    summary(isOpen),
    summary((change) => isOthers(change) && change.evidence !== "outside-calls"),
  ];
  const ids = unique(steps.filter((_, at) => hasAny(left[at] as Step, isOpen)).map(({ operation }) => operation.id));
  const way = `\`${context.commandLine(`undo --force ${ids.length === 1 ? ids[0] : "<id>"}`)}\` takes that back too${ids.length > 1 ? `, for ${someOf(ids)}` : ""}.`;
  return [
    unknown && `Left alone, since it may be somebody else's: ${unknown}. ${way}`,
    others && `Left alone, since it is somebody else's: ${others}.`,
  ];
}

function describePassedOver({ operation, files }: Step, context: SessionContext): string {
  const changes = files.filter(isOthers);
  const paths = unique(changes.map(({ path, unit }) => displayPath(context, unit ?? path)));
  const during = `While \`${oneLine(operation.label, 60)}\` ran, ${someOf(paths)} changed`;
  if (changes.some(({ evidence }) => evidence === "version-control"))
    return `${during}. That is for its own version control system to undo.`;
  const writer = changes.find(({ heldBy }) => heldBy)?.heldBy?.program ?? "something else";
  const command = context.commandLine(
    `undo --force ${operation.id} -- ${paths.slice(0, 3).map(quoteForShell).join(" ")}`,
  );
  return `${during}, but ${writer} writes there too, so that stays. \`${command}\` would take it back.`;
}

function whyNothing({ isHere, steps, context }: History, asked: Asked, selection: Selection): string {
  if (asked.id === undefined) {
    const hasMore = Array.from(steps()).some((step) => step.operation.kind === "call" && hasAny(step, isCalls));
    const isInOthers =
      hasMore &&
      Array.from(steps()).some((step) => !isHere(step) && step.operation.kind === "call" && hasAny(step, isCalls));
    if (!hasMore || asked.paths.length > 0) return "There is nothing to undo.";
    const list = `\`${context.commandLine("undo --list")}\``;
    return `There is nothing to undo in this ${isInOthers && !asked.session ? "worktree" : "session"}. ${list} shows the timeline, and an id works from anywhere.`;
  }
  const others = summaryOf(
    selection.steps.map((step) => only(step, isOthers)),
    context,
    5,
  );
  if (others === "" || selection.steps.some(({ isUndone }) => isUndone))
    return `${asked.id} has been undone already, or did not change these paths.`;
  return `Under ${asked.id} there is only what somebody else did: ${others}. \`${context.commandLine(`undo --force ${asked.id} -- <path>`)}\` takes a path back all the same.`;
}

function adviceOnBlock(
  { steps: all, context }: History,
  { plan }: UndoResult,
  steps: readonly Step[],
  asked: Asked,
): Line[] {
  const effects = unique(plan.obstacles.map(({ kind }) => UNDER_FORCE[kind]));
  if (effects.includes("stops")) return ["Nothing was changed."];
  const newest = (steps[0] as Step).operation;
  const hasLaterCalls = Array.from(all()).some(
    (step) => step.operation.seq > newest.seq && step.operation.session === newest.session && hasAny(step, isCalls),
  );
  const hasMore =
    plan.actions.length > 0 || !plan.obstacles.every(({ kind }) => kind === "pushed" || kind === "built-on");
  const how = effects.includes("replaces") ? "goes ahead, and saves what it replaces" : "takes back the rest";
  return [
    `Nothing was changed.${hasMore ? ` ${forced(asked, context)} ${how}.` : ""}`,
    asked.id !== undefined &&
      asked.span !== "to" &&
      hasLaterCalls &&
      `To undo the session's later calls too: ${context.commandLine(`undo --to ${asked.id}`)}`,
  ];
}

/** A background job leaves damage that belongs to no call. */
function hintAtOutsideChanges({ context, steps, isHere }: History, choice: Choice, chosen: readonly Step[]): Line {
  if (choice.id !== undefined) return undefined;
  for (const step of steps()) {
    const { seq, call, id } = step.operation;
    if (seq <= (chosen[0]?.operation.seq ?? 0)) break;
    const lost =
      call || !isHere(step)
        ? []
        : toTakeBack(step, "own").files.filter((change) => isLoss(change) && change.before.kind === "saved");
    const names = someOf(
      lost
        .filter((change) => !chosen.some(({ files }) => files.some((own) => own.path === change.path && isCalls(own))))
        .map(({ path }) => displayPath(context, path)),
    );
    if (names !== "")
      return `Outside any call, something has also deleted or emptied ${names}. \`${context.commandLine(`undo ${id}`)}\` would take that back.`;
  }
  return undefined;
}

/** It goes with the session whose work it takes back. */
function logUndo(
  { id, applied }: UndoResult,
  steps: readonly Step[],
  asked: Asked,
  ok: boolean,
  context: SessionContext,
): Promise<void> {
  const record = {
    type: "undo",
    ok,
    subject: heading("Undid", steps, asked),
    undid: unique(steps.map(({ operation }) => operation.partOf ?? operation.id)),
    paths: asked.paths.length > 0 ? asked.paths : undefined,
    ...changesFor(
      id,
      worthNaming(applied?.done ?? []).map(({ path }) => path),
    ),
  } as const;
  return writeAuditEvents([record], context, steps[0]?.operation.session);
}
