// Before a call that may write: saves all that git could not give back.
import type { Event } from "../../core/event.ts";
import type { Outcome } from "../../core/outcome.ts";
import type { Analysis } from "../../effects/analysis.ts";
import { withRecorder } from "../../history/recorder.ts";
import { gapHitBy, gapsIn, SKIP_REASONS, type Uncovered } from "../../history/snapshot/gaps.ts";
import { blindSpotAt } from "../../history/snapshot/scanner.ts";
import { readOpenCall } from "../../history/timeline/journal.ts";
import type { CallPlan, OpenCall, Snapshot } from "../../history/types.ts";
import { isBuildOutput } from "../../project/build-output.ts";
import { zoneOf } from "../../project/zones.ts";
import { causeOf } from "../../system/errors.ts";
import { nameOf } from "../../system/paths.ts";
import type { ApplyContext } from "../context.ts";
import { displayPath } from "../rule.ts";
import { foreseenObstacle, reportNoCopy } from "./no-copy.ts";
import { planOfCall } from "./plan.ts";

export async function saveBeforeCall(
  event: Event<"before-call">,
  key: string,
  effects: Analysis | undefined,
  context: ApplyContext,
): Promise<Outcome | undefined> {
  const { losses = [] } = context.outcome;
  // `checkSaving` has said so already.
  const isKnownUnsaved = foreseenObstacle(context) !== undefined;
  let begun: { call: OpenCall; look: Snapshot | undefined };
  try {
    begun = await begin(planOfCall(event, key, effects, context), context);
  } catch (error) {
    if (losses.length === 0 || isKnownUnsaved) throw error;
    return reportNoCopy(causeOf(error), context);
  }
  if (isKnownUnsaved) return undefined;

  const doomed = [...losses.flatMap(({ files }) => files), ...destroyedBy(event, effects, context)];
  const gap = gapAmong(doomed, begun.call.own, begun.look);
  if (gap) return reportNoCopy(`${displayPath(context, gap.path)} is ${SKIP_REASONS[gap.why]}`, context);
  if (losses.length === 0) return undefined;
  const undo = `\`${context.commandLine(`undo ${begun.call.id}`)}\``;
  const seesStart = !context.agent.limits(event, context.resident).callStart;
  return {
    postscript: `A copy is saved${seesStart ? "" : " of the files as they are now, without edits made while this waits"}: ${undo}.`,
    records: [{ type: "snapshot", id: begun.call.id, files: new Set(losses.flatMap(({ files }) => files)).size }],
  };
}

/** What the person has changed while the call waited is saved too, and is not taken for the call's. */
export async function saveAgain(key: string, context: ApplyContext): Promise<undefined> {
  const call = readOpenCall(context.state.history, key);
  if (call) await withRecorder(context, (recorder) => recorder.begin({ ...call, isAsked: false }, call.id));
  return undefined;
}

function begin(plan: CallPlan, context: ApplyContext): Promise<{ call: OpenCall; look: Snapshot | undefined }> {
  return withRecorder(context, async (recorder) => {
    // A file tool can only change its own files. The rest of the project is still saved once in each turn.
    const isFirstOfTurn = context.session.mark(`looked ${plan.turn?.id}`);
    if (plan.reach === "file" && isFirstOfTurn) await recorder.catchUp();
    return { call: await recorder.begin(plan), look: recorder.look };
  });
}

/** An edit keeps most of a file, and build output is nobody's loss. */
function destroyedBy(
  { call: { action } }: Event<"before-call">,
  effects: Analysis | undefined,
  context: ApplyContext,
): string[] {
  const isWholeFile = action.kind === "edit" && action.files.some(({ kind }) => kind !== "replace");
  return (effects?.files ?? []).flatMap(({ kind, replaces, isMove, remote, unknown, realPath }) => {
    const destroys = (kind === "delete" || replaces || isWholeFile) && !isMove && !remote && !unknown;
    const isDisposable = (): boolean =>
      zoneOf(realPath, context) === "scratch" || isBuildOutput(nameOf(realPath), true);
    return destroys && !isDisposable() ? realPath : [];
  });
}

function gapAmong(doomed: readonly string[], own: Snapshot, project: Snapshot | undefined): Uncovered | undefined {
  const isInOwnLook = (path: string): boolean => !!own.files[path] || blindSpotAt(own, path) !== "outside";
  return gapHitBy(doomed, gapsIn(own), () => false) ?? (project && gapHitBy(doomed, gapsIn(project), isInOwnLook));
}
