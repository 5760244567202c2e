// After a call: records what it changed, for `undo` and for the features that act on it.
import type { Event } from "../../core/event.ts";
import { combineAll, type Outcome } from "../../core/outcome.ts";
import type { Change, Version } from "../../core/work.ts";
import { withRecorder } from "../../history/recorder.ts";
import { readOpenCall } from "../../history/timeline/journal.ts";
import { changesIn, noteEntry } from "../../history/timeline/session.ts";
import { hasContent } from "../../history/versions.ts";
import { locate } from "../../project/project.ts";
import { stampOf } from "../../system/files.ts";
import type { ApplyContext } from "../context.ts";
import { warnOfProtected, warnOfWiped } from "./warnings.ts";

/** Between the end of a command and our hearing of it. */
const SLACK_MS = 2000;

export async function recordCall(
  event: Event<"after-call">,
  key: string,
  context: ApplyContext,
): Promise<Outcome | undefined> {
  const call = readOpenCall(context.state.history, key);
  if (!call) return { changed: await unrecordedEdits(event, context) };
  const { durationMs = Number.POSITIVE_INFINITY } = event.result;
  const waitedMs = context.receivedAt - call.time - durationMs - SLACK_MS;
  const entry = await withRecorder(context, (recorder) => recorder.finish(key, { waitedMs }));
  if (!entry) return undefined;
  noteEntry(context.session, entry);
  const files = entry.files
    .filter(({ before, after }) => hasContent(before) || hasContent(after))
    .map(({ path }) => path);
  return combineAll([
    { changed: changesIn([entry]), entry: { id: entry.id, files } },
    warnOfWiped(entry, call, context),
    warnOfProtected(entry, call, context),
  ]);
}

/** Where nothing could be saved beforehand, an edit is still formatted and checked. */
async function unrecordedEdits(
  { call, result, subagent }: Event<"after-call">,
  context: ApplyContext,
): Promise<Change[]> {
  const { files } = result.ok === false ? { files: [] } : await context.effects(call.action);
  return files.flatMap(({ realPath: path }) => {
    const root = locate(context, path)?.root;
    const unknown: Version = { kind: "unsaved", why: "disk", mode: 0, size: 0, stamp: stampOf(path) };
    return root === undefined
      ? []
      : { path, root, via: "tool", before: { ...unknown, stamp: "" }, after: unknown, agent: subagent?.id };
  });
}
