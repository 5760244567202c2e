import type { Adapter, ListedAgent } from "../adapter.ts";

/** All but the listing itself is loaded only when this agent acts, or when a command asks about it. */
export function listed(agent: Omit<ListedAgent, "settings">): ListedAgent {
  return { ...agent, settings: async (): ReturnType<Adapter["settings"]> => (await agent.load()).settings() };
}
