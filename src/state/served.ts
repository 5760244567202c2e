import type { Level } from "../core/project.ts";

/** `doctor` sends its trial event under this session id, so that it is judged and leaves no trace. */
export const PROBE_SESSION = "hookwright-doctor";

/** The mark that an install leaves in a session once the client has called it, and that each path leaves once it has served. */
export function servedBy(who: Level | "mod" | "process"): string {
  return `served-by-${who}`;
}
