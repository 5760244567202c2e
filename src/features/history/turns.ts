// Marks the turns of a session, and tells the agent what has been undone behind its back.
import type { Event } from "../../core/event.ts";
import { readMetadata } from "../../history/store/store.ts";
import { entriesAfter, lastSeq, newId, openCalls } from "../../history/timeline/journal.ts";
import { sessionEntries, TURN } from "../../history/timeline/session.ts";
import type { Entry } from "../../history/types.ts";
import { hasContent } from "../../history/versions.ts";
import { remove } from "../../system/files.ts";
import { someOf, unique } from "../../system/text.ts";
import type { ApplyContext } from "../context.ts";
import type { Applier } from "../feature.ts";
import { displayPath } from "../rule.ts";
import { labelOf } from "./label.ts";

const MOST_NAMED = 30;

export const beginTurn: Applier<"prompt"> = async (event, context) => {
  const { session, state, config } = context;
  const last = session.read(TURN);
  const ledger = readMetadata(state.history);
  // A subagent's end arrives as a prompt, and goes on with the same turn.
  if (event.isAutomatic || (last?.isWaiting && !event.isFromPerson)) return undefined;
  // Who has switched the log off does not expect their prompts to be kept.
  const prompt = config.audit === false ? "" : labelOf(event.text, context);
  session.write(TURN, { id: newId(), prompt, seq: lastSeq(state.history, ledger.lastSeq) });
  forgetRefusedCalls(event, context);
  const since = last?.seq ?? sessionEntries(context)[0]?.seq ?? ledger.lastUndoSeq;
  if (ledger.lastUndoSeq <= since) return undefined;
  const note = describeUndos(
    entriesAfter(state, since).filter(({ kind }) => kind === "undo"),
    context,
  );
  return note === undefined ? undefined : { notes: [note] };
};

export const endTurn: Applier<"stop"> = async (event, context) => {
  const turn = context.session.read(TURN);
  if (turn && !!turn.isWaiting !== event.waitsForSubagents)
    context.session.write(TURN, { ...turn, isWaiting: event.waitsForSubagents });
  forgetRefusedCalls(event, context);
  return undefined;
};

/** The client lives, and has not reported their end, so they never ran. A subagent's may still be running. */
function forgetRefusedCalls({ kind }: Event, { state, session }: ApplyContext): void {
  for (const call of openCalls(state.history)) {
    // A prompt can be typed while a call runs, so there only those that were put to the person count as refused.
    const isOver = kind === "stop" || call.isAsked || call.reach === "file";
    if (call.kind === "call" && call.session === session.id && !call.agent && isOver)
      remove(state.history.openCall(call.key));
  }
}

function describeUndos(undos: readonly Entry[], context: ApplyContext): string | undefined {
  const changes = undos
    .flatMap(({ files }) => files)
    .filter(({ path, before, after }) => (hasContent(before) || hasContent(after)) && !path.includes("/.git/"));
  const latest = [...new Map(changes.map((change) => [change.path, change])).values()];
  const names = (isGone: boolean): string[] =>
    unique(latest.filter(({ after }) => hasContent(after) !== isGone).map(({ path }) => displayPath(context, path)));
  const [back, removed] = [names(false), names(true)];
  if (latest.length === 0) return undefined;
  return [
    "Since your last turn, earlier changes were undone with `hookwright undo`.",
    back.length > 0 && `These files went back to an earlier state: ${someOf(back, MOST_NAMED)}.`,
    removed.length > 0 && `These were removed: ${someOf(removed, MOST_NAMED)}.`,
    "Read them again before you rely on them, and do not redo the changes unless you are asked to.",
  ]
    .filter(Boolean)
    .join(" ");
}
