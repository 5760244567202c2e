// The journal as features read it: what a session changed in the project's own files.
import type { Change } from "../../core/work.ts";
import type { Session, SessionList, SessionValue } from "../../state/session.ts";
import { valueFor } from "../../state/session.ts";
import type { Entry, HistoryContext, Turn } from "../types.ts";
import { readEntry } from "./journal.ts";

export interface SessionHistory extends HistoryContext {
  readonly session: Session;
}

/** Where the session's entries are in the project's journal, so that those of others need not be read. */
const ENTRIES: SessionList<{ seq: number }> = { listName: "entries", isItem: ({ seq }) => typeof seq === "number" };
const BOOKMARKS: SessionValue<{ seq: number }> = { name: "bookmarks" };

export interface TurnState extends Turn {
  /** The journal's last entry when it began. */
  readonly seq: number;
  /** It has stopped, but subagents still run, and their end will wake it. */
  readonly isWaiting?: boolean;
}

export const TURN: SessionValue<TurnState> = { name: "current-turn" };

export function turnOf(session: Session): Turn | undefined {
  const turn = session.read(TURN);
  return turn && { id: turn.id, prompt: turn.prompt };
}

export function noteEntry(session: Session, { seq }: Entry): void {
  session.append(ENTRIES, [{ seq }]);
}

/** Oldest first. */
export function sessionEntries({ session, state }: SessionHistory, after = 0): Entry[] {
  const seqs = session.items(ENTRIES).map(({ seq }) => seq);
  return seqs
    .filter((seq) => seq > after)
    .sort((one, other) => one - other)
    .flatMap((seq) => readEntry(state, seq) ?? []);
}

export function changesIn(entries: readonly Entry[]): Change[] {
  return entries.flatMap(({ files, agent }) =>
    files.flatMap(({ path, before, after, movedFrom, work }) =>
      work ? { ...work, path, before, after, movedFrom, agent } : [],
    ),
  );
}

export function isAgents({ via }: Change): boolean {
  return via !== "fix";
}

export function changesOfSession(context: SessionHistory): Change[] {
  return changesIn(sessionEntries(context)).filter(isAgents);
}

export function changesOfTurn(context: SessionHistory): Change[] {
  return changesIn(sessionEntries(context, context.session.read(TURN)?.seq)).filter(isAgents);
}

export interface Unread {
  readonly changes: Change[];
  /** Moves the reader's bookmark past these. */
  readonly markRead: () => void;
}

/** The agent's changes that a reader, such as "format", has not yet dealt with. */
export function unreadChanges(
  context: SessionHistory,
  reader: string,
  wanted: (change: Change) => boolean = isAgents,
): Unread {
  const { session } = context;
  const bookmark = valueFor(BOOKMARKS, reader);
  const entries = sessionEntries(context, session.read(bookmark)?.seq);
  const seq = entries.at(-1)?.seq;
  return {
    changes: changesIn(entries).filter(wanted),
    markRead: () => (seq === undefined ? undefined : session.write(bookmark, { seq })),
  };
}

/** One change for each path, from its first version to its last. */
export function changeByPath(changes: readonly Change[]): Map<string, Change> {
  const byPath = new Map<string, Change>();
  for (const change of changes) {
    const { before, movedFrom } = byPath.get(change.path) ?? change;
    byPath.set(change.path, { ...change, before, movedFrom });
  }
  return byPath;
}
