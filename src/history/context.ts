import type { ProjectContext } from "../project/context.ts";
import type { ProjectState, StateFolder } from "../state/project-state.ts";
import type { Session } from "../state/session.ts";

/** Enough to tidy up a history, which may be that of a project which is gone. */
export interface StoreContext extends ProjectContext {
  readonly state: StateFolder;
}

export interface HistoryContext extends StoreContext {
  readonly state: ProjectState;
}

export interface SessionHistory extends HistoryContext {
  readonly session: Session;
}
