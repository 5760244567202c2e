// Records what hookwright's own formatters and tasks change, so that it is told and can be undone like any call.
import type { Outcome } from "../core/outcome.ts";
import type { Change } from "../core/work.ts";
import { uniqueName } from "../system/files.ts";
import { withRecorder } from "./recorder.ts";
import { changesIn, noteEntry, type SessionHistory, turnOf } from "./timeline/session.ts";
import type { CallPlan, Entry } from "./types.ts";

export interface Fixer {
  /** As the timeline shows it, such as "the task lint". */
  readonly label: string;
  /** The files that it is given. */
  readonly files: readonly string[];
  /** It may change others too, as any command of the user's may. */
  readonly mayWriteAnything: boolean;
  readonly isInBackground?: boolean;
}

/** Gives the result of `fix`, and the project's files that it changed. It runs even if the history cannot be written. */
export async function whileFixing<T>(
  context: SessionHistory & { readonly outcome?: Outcome },
  { label, files, mayWriteAnything, isInBackground }: Fixer,
  fix: () => Promise<T>,
): Promise<[T, Change[], Entry | undefined]> {
  const { session, project, outcome } = context;
  const plan: CallPlan = {
    key: uniqueName(),
    kind: isInBackground ? "job" : "fix",
    label,
    session: session.id,
    turn: turnOf(session),
    partOf: outcome?.entry?.id,
    named: files,
    reach: mayWriteAnything ? "anything" : "file",
    folders: [project.root],
  };
  const noteTrouble = (error: unknown): undefined => {
    session.trouble = error;
  };
  const call = await withRecorder(context, (recorder) => recorder.begin(plan)).catch(noteTrouble);
  const result = await fix();
  const entry = call && (await withRecorder(context, (recorder) => recorder.finish(call.key)).catch(noteTrouble));
  if (entry) noteEntry(session, entry);
  return [result, changesIn(entry ? [entry] : []), entry];
}
