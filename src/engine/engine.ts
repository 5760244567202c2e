// event → outcome. The same for a process per event, one that stays, `explain`, the SDK and the tests.
import { describeProblem } from "../config/load.ts";
import type { Outcome, Workplace } from "../features/feature.ts";
import type { HookEvent } from "../protocol/events.ts";
import { decisive } from "../protocol/outcome.ts";
import { answerToFault } from "./failure.ts";
import { Pass, type Timing } from "./pass.ts";
import { ACTIONS, AUDIT, USER_HOOKS } from "./steps.ts";
import { type Host, openWorkplace } from "./workplace.ts";

/** Never rejects. */
export async function handleEvent(
  event: HookEvent,
  host: Host,
  timing: Timing = { receivedAt: Date.now() },
): Promise<Outcome> {
  try {
    return await handleIn(await openWorkplace(host, event.cwd, event.session_id), event, timing);
  } catch (error) {
    return answerToFault(event.hook_event_name, error);
  }
}

export async function handleIn(place: Workplace, event: HookEvent, timing: Timing): Promise<Outcome> {
  const pass = new Pass(event, place, timing);
  const name = event.hook_event_name;
  if (name === "PreToolUse" || name === "PreSkillShellCommand")
    await (await import("./judge.ts")).judgeCall(pass, event.tool_input);
  if (name === "PermissionRequest") await (await import("./judge.ts")).judgeRequest(pass, event.tool_input);
  if (place.readOnly) return finish(pass);
  if (name === "SessionEnd") await catchUp(place, event, timing);
  if (name === "StopFailure" && !isNewFailure(place, event)) return {};

  pass.add({
    faults: place.loaded.problems.map(
      (problem) =>
        `${describeProblem(problem, place.project.root)} Until that is mended, the section's last sound version is in force.`,
    ),
  });
  await pass.act(ACTIONS[name] ?? [USER_HOOKS]);
  tellOnce(pass);
  await pass.act([AUDIT]);
  tellOnce(pass);
  return finish(pass);
}

async function catchUp(place: Workplace, end: HookEvent<"SessionEnd">, timing: Timing): Promise<void> {
  if (end.prompt_id === undefined) return;
  const failure = (await import("../protocol/transcript.ts")).failureBefore(end);
  if (failure) await handleIn(place, failure, timing);
}

/** While the client exits, one failure may arrive from its own hook, from the mod's retry and from `catchUp`. */
function isNewFailure({ session }: Workplace, { prompt_id, agent_id }: HookEvent<"StopFailure">): boolean {
  return prompt_id === undefined || session.isFirst(`failed ${prompt_id} ${agent_id}`);
}

function tellOnce(pass: Pass): void {
  const { faults = [], ...outcome } = pass.outcome;
  const fresh = faults.filter((fault) => pass.place.session.isFirst(`told ${fault}`));
  pass.outcome = outcome;
  pass.add({
    messages: fresh.map((fault) => `hookwright: ${fault}`),
    records: fresh.map((message) => ({ type: "fault", message })),
  });
}

/** What a task or a hook printed is on its way to Claude, and may hold a secret. */
async function finish({ outcome, place }: Pass): Promise<Outcome> {
  const { objections = [], notes = [], messages = [], postscript } = outcome;
  if (objections.length + notes.length + messages.length === 0) return outcome;
  const { mask } = await import("../workspace/redact.ts");
  const safe = (text: string): string => mask(text, place.secretsIn(text));
  const deciding = decisive(outcome);
  return {
    ...outcome,
    objections: objections.map((each) => ({
      ...each,
      reason: safe(each === deciding && postscript ? `${each.reason} ${postscript}` : each.reason),
    })),
    notes: notes.map(safe),
    messages: messages.map(safe),
  };
}
