// A client's event goes to the engine, and the outcome comes back as its reply.
import { writeFileSync } from "node:fs";
import type { Event } from "../../core/event.ts";
import type { Outcome } from "../../core/outcome.ts";
import { reasonOf } from "../../core/verdict.ts";
import { type HostContext, openSession } from "../../engine/context.ts";
import { handleEvent, judgeEvent } from "../../engine/engine.ts";
import { answerToFault } from "../../engine/failure.ts";
import type { SessionContext } from "../../features/context.ts";
import { findProject } from "../../project/project.ts";
import { Caches } from "../../state/caches.ts";
import { PROBE_SESSION, servedBy } from "../../state/served.ts";
import { debug } from "../../system/debug.ts";
import { Fault, isObject } from "../../system/errors.ts";
import { parseEvent } from "../../system/event-text.ts";
import type { HookReply } from "../adapter.ts";
import { eventNameIn, fieldsOf } from "../fields.ts";
import { answerFrom, withUntold } from "./answer.ts";
import { type Answer, type Client, refusal } from "./client.ts";
import { once } from "./once.ts";
import { withQuirks } from "./quirks.ts";

export async function answerHook(client: Client, raw: unknown, host: HostContext, at: number): Promise<HookReply> {
  return { stdout: `${JSON.stringify(await replyTo(client, raw, host, at))}\n` };
}

export function answerFault(client: Client, text: string, error: unknown): HookReply {
  return { stdout: `${JSON.stringify(replyToFault(client, text, error))}\n` };
}

export async function answerRequest(client: Client, line: string, host: HostContext): Promise<string> {
  // Read apart from the rest, so that even a line that cannot be parsed gets its answer.
  const id = Number(line.match(/^\{"id":(\d+)/)?.[1]);
  try {
    return JSON.stringify({ id, reply: await replyTo(client, fieldsOf(parseEvent(line)).event, host, Date.now()) });
  } catch (error) {
    return JSON.stringify({ id, reply: replyToFault(client, line, error) });
  }
}

/** An event of which nothing is known may be a call, and is refused like one. */
function replyToFault(client: Client, text: string, error: unknown): object {
  const [firstGuarding = ""] = Object.keys(client.events).filter((each) => client.events[each] === "before-call");
  const name = eventNameIn(text) ?? firstGuarding;
  const kind = client.events[name] ?? "other";
  const outcome = answerToFault(error, { name, isBeforeCall: kind === "before-call" });
  return client.encode(kind === "before-call" ? refusal(name, reasonOf(outcome)) : answerFrom({ kind, name }, outcome));
}

async function replyTo(client: Client, raw: unknown, host: HostContext, receivedAt: number): Promise<object> {
  if (!isObject(raw)) throw new Fault("the event is not a JSON object");
  const event = client.decode(raw);
  const answer = event && (await answerEvent(client, event, host, receivedAt));
  return answer ? client.encode(answer) : {};
}

async function answerEvent(client: Client, event: Event, host: HostContext, at: number): Promise<Answer | undefined> {
  const project = findProject(host.machine, startFolderOf(event, host));
  const context = await openSession(host, project, event.cwd, event.session);
  if (event.session === PROBE_SESSION) return answerFrom(event, await judgeEvent(event, context));
  if (await isLeftToProject(event, context)) return undefined;
  context.session.mark(servedBy(host.level));

  const handle = (): Promise<Outcome> => withQuirks(event, context, (each) => handleEvent(each, context, at));
  const stamp = client.stampOf?.(event);
  const outcome = await (stamp === undefined ? handle() : once(event, stamp, context, handle));
  if (outcome.terminal) writeToTerminal(outcome.terminal.sequence);
  return withUntold(answerFrom(event, outcome), client, context.session);
}

/** A session's project is that of the folder in which it began, wherever a call runs. */
function startFolderOf({ kind, session, cwd }: Event, { agent, machine }: HostContext): string {
  const named = agent.startFolder(machine.env);
  if (named) return named;
  const caches = new Caches(machine);
  if (kind !== "session-start") return caches.read<{ cwd: string }>("sessionStarts", session)?.cwd ?? cwd;
  caches.remember("sessionStarts", session, { cwd });
  caches.save();
  return cwd;
}

/** The project's install wins, unless the client turns out not to run it, as in a folder that it does not trust. */
async function isLeftToProject({ kind }: Event, context: SessionContext): Promise<boolean> {
  const { agent, machine, project, session, level } = context;
  if (level === "project") return false;
  if (session.hasMark(servedBy("project"))) return true;
  if (kind !== "session-start") return false;
  return (await agent.settings()).installs(machine, project).some((install) => install.level === "project");
}

/** No reply of these clients can carry an escape sequence. */
function writeToTerminal(sequence: string): void {
  try {
    writeFileSync("/dev/tty", sequence, { flag: "r+" });
  } catch (error) {
    debug("no terminal", { error });
  }
}
