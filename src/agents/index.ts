import { isObject } from "../system/errors.ts";
import type { Env, Machine } from "../system/machine.ts";
import { describeMachine } from "../system/machine.ts";
import type { DefaultAdapter, ListedAgent } from "./adapter.ts";
import { claudeCode, preferences } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import { copilot } from "./copilot/index.ts";
import { cursor } from "./cursor/index.ts";
import { gemini } from "./gemini/index.ts";
import { openCode } from "./opencode/index.ts";

/** A new agent is one folder, and one name in this list. */
export const AGENTS: readonly ListedAgent[] = [claudeCode, codex, gemini, copilot, openCode, cursor];

/** The one that a first `init` installs for. Users' hooks get every agent's events in its form. */
export const DEFAULT_AGENT: DefaultAdapter & ListedAgent = claudeCode;

/** All agents share one user config and one managed config, which lie with the default agent's settings. */
export function machineFor(env: Env): Machine {
  return describeMachine(env, process.platform, preferences(env));
}

/** `id` is from the hook's entry. The default agent's entries give none, and other clients run or copy those too. */
export function senderOf(id: string | undefined, raw: unknown, env: Env): ListedAgent {
  const isSender = (agent: ListedAgent): boolean => (id ? agent.id === id : isObject(raw) && !!agent.sent?.(raw, env));
  return AGENTS.find(isSender) ?? DEFAULT_AGENT;
}

/** The session inside which a command of ours is run: "" if its id is not known, and undefined outside any. */
export function sessionAround(env: Env): string | undefined {
  const sessions = AGENTS.flatMap((agent) => agent.sessionOf(env) ?? []);
  return sessions.find(Boolean) ?? sessions[0];
}
