// Users write their hooks against the events that docs/hooks.md promises. An adapter translates to and from those.
import type { Call, Event } from "./event.ts";
import type { Outcome } from "./outcome.ts";

type Fields = Readonly<Record<string, unknown>>;

export interface HookExample {
  /** Short for an event with a shell call. */
  readonly command?: string | undefined;
  readonly event?: Fields | undefined;
  readonly now?: string | undefined;
  readonly expect: "deny" | "ask" | "pass";
}

export interface UserHookDialect {
  readonly eventNames: readonly string[];
  isValidMatcher(matcher: string): boolean;
  /** Has `run` hear the event in the form that hooks are promised, and gives what came of that in the client's own terms. */
  hear(event: Event, run: (promised: Event) => Promise<Outcome>): Promise<Outcome>;
  /** The names under which a module's hook hears this event. */
  namesOf(event: Event): readonly string[];
  /** The names by which a hook can select this tool. */
  namesOfTool(tool: string): readonly string[];
  /** Whether a script's `event` and `matcher` select this event. */
  selects(script: { readonly event: string; readonly matcher?: string | undefined }, event: Event): boolean;
  /** The event as a module gets it. */
  present(event: Event): Fields;
  /** The event as a script gets it. `turn` counts the session's prompts. */
  scriptInput(event: Event, turn: number): { readonly json: Fields; readonly variables: Record<string, string> };
  /** What a script means by the JSON that it printed. */
  readReply(reply: Fields, event: Event, rule: string): Outcome;
  /** What a script means by plain text. */
  readText(text: string, event: Event): Outcome;
  /** The call with another input, as a hook has rewritten it. */
  withInput(call: Call, input: Fields): Call;
  exampleEvent(name: string, example: HookExample, where: { readonly session: string; readonly cwd: string }): Event;
}
