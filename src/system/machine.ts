import { realPath, resolvePath } from "./paths.ts";
import { homeOf, stateFolderOf } from "./state-folder.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** Everything that the code may know about where it runs. Tests pass in other platforms. */
export interface Machine {
  readonly env: Env;
  readonly platform: NodeJS.Platform;
  readonly home: string;
  /** Audit logs, snapshots, caches and sessions. */
  readonly stateFolder: string;
  /** Claude Code's own per-user folder. */
  readonly claudeFolder: string;
}

export function describeMachine(env: Env, platform: NodeJS.Platform = process.platform): Machine {
  const home = realPath(resolvePath("/", homeOf(env, platform)));
  return {
    env,
    platform,
    home,
    stateFolder: realPath(resolvePath(home, stateFolderOf(env, platform))),
    claudeFolder: resolvePath(home, env.CLAUDE_CONFIG_DIR || ".claude"),
  };
}
