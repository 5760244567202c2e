// Records as a person reads them: each call joined with its outcome, and a line of text for each.
import type { AuditEvent } from "../../core/audit-event.ts";
import { below } from "../../system/paths.ts";
import { duration, plural } from "../../system/text.ts";
import type { AuditRecord } from "./record.ts";

export interface Entry {
  readonly record: AuditRecord;
  /** For a call that ran. */
  result?: AuditRecord;
}

/** How many later entries may pile up behind a call whose result has not come. */
const PATIENCE = 2000;
/** The fields of a tool's input that say most about a call, best first. */
const SUBJECT_FIELDS = [
  /^command$/,
  /(_p|P)ath$/,
  /^pattern$/,
  /^url$/,
  /^query$/,
  /^path$/,
  /^description$/,
  /^skill$/,
];

export class Joiner {
  private queue: Entry[] = [];
  private next = 0;
  private readonly waiting = new Map<string, Entry>();

  /** Takes a record, and gives the entries that are now complete, in the order of their calls. */
  add(record: AuditRecord): Entry[] {
    const key = `${record.session}\0${record.toolUseId}`;
    const call = record.type === "result" ? this.waiting.get(key) : undefined;
    if (call) {
      call.result = record;
      this.waiting.delete(key);
    } else {
      const entry = { record };
      this.queue.push(entry);
      if (record.type === "call" && record.verdict !== "deny") this.waiting.set(key, entry);
      // A call that was refused at the prompt never gets a result.
      if (record.type === "session-end" || record.type === "stop")
        this.giveUp(({ session, agent }) => session === record.session && (!agent || record.type !== "stop"));
    }
    return this.take();
  }

  /** Stops waiting for the calls that `isOver` names, by default all. */
  flush(isOver: (call: AuditRecord) => boolean = (): boolean => true): Entry[] {
    this.giveUp(isOver);
    return this.take();
  }

  private giveUp(isOver: (call: AuditRecord) => boolean): void {
    for (const [key, { record }] of this.waiting) if (isOver(record)) this.waiting.delete(key);
  }

  private take(): Entry[] {
    const start = this.next;
    for (; this.next < this.queue.length; this.next++) {
      const entry = this.queue[this.next] as Entry;
      const key = `${entry.record.session}\0${entry.record.toolUseId}`;
      if (this.waiting.get(key) !== entry) continue;
      if (this.queue.length - this.next <= PATIENCE) break;
      this.waiting.delete(key);
    }
    const ready = this.queue.slice(start, this.next);
    if (this.next > PATIENCE || this.next === this.queue.length)
      [this.queue, this.next] = [this.queue.slice(this.next), 0];
    return ready;
  }
}

export function hasFailed({ record, result }: Entry): boolean {
  return (result ?? record).ok === false || record.type === "fault" || record.type === "leak";
}

export function relativeTo(record: AuditRecord, path: unknown): string {
  return below(String(record.project), String(path)) || String(path);
}

function text(value: unknown): string {
  return value === undefined || value === null ? "" : String(value);
}

function subjectOfInput(record: AuditRecord): string {
  const input = record.input ?? {};
  const textFields = Object.keys(input).filter((name) => typeof input[name] === "string");
  for (const pattern of SUBJECT_FIELDS) {
    const field = textFields.find((name) => pattern.test(name));
    if (field) return /path$/i.test(field) ? relativeTo(record, input[field]) : text(input[field]);
  }
  return JSON.stringify(input);
}

function filesOf(record: AuditRecord): string {
  return Array.isArray(record.files) ? record.files.map((path) => relativeTo(record, path)).join(", ") : "";
}

const SUBJECTS: { readonly [Type in AuditEvent["type"] | "retention"]: (record: AuditRecord) => unknown } = {
  "session-start": ({ source }) => source,
  "session-end": ({ reason }) => reason,
  prompt: ({ prompt }) => prompt,
  call: (record) => filesOf(record) || subjectOfInput(record),
  permission: subjectOfInput,
  result: (record) => record.reason ?? filesOf(record),
  "subagent-start": ({ agentType }) => agentType,
  "subagent-stop": ({ agentType, output }) => `${text(agentType)}: ${text(output)}`,
  stop: ({ problem, reason }) => problem ?? text(reason).split("\n")[0],
  rewrite: ({ from, to }) => `${text(from)} → ${text(to)}`,
  snapshot: ({ id, files }) => `${text(id)}, ${plural(Number(files), "file")}`,
  allow: ({ id, step, subject }) => `${text(id)} ${text(step)}: ${text(subject)}`,
  mask: ({ names }) => names,
  leak: ({ names }) => `${text(names)} reached the model`,
  "protected-change": filesOf,
  format: (record) => `${text(record.formatter)}: ${filesOf(record)}`,
  task: ({ name }) => name,
  hook: ({ name }) => name,
  fault: ({ message }) => message,
  retention: ({ removed }) => `removed ${text(removed)}`,
};

/** A record of a type that a newer version wrote has none. */
export function subjectOf(record: AuditRecord): string {
  return Object.hasOwn(SUBJECTS, record.type) ? text(SUBJECTS[record.type as keyof typeof SUBJECTS](record)) : "";
}

function statusOf({ ok, exit, skipped }: AuditRecord): string {
  if (skipped) return `skipped (${text(skipped)})`;
  if (ok === undefined) return "";
  if (ok) return "ok";
  return exit ? `exit ${exit}` : "failed";
}

/** How it went, such as `approved exit 1, 2 s`. */
export function resultOf({ record, result = record }: Entry): string {
  const took = typeof result.durationMs === "number" && duration(result.durationMs);
  return [record.approved && "approved", [statusOf(result), took].filter(Boolean).join(", ")].filter(Boolean).join(" ");
}

/** The same, after the rule that stopped it. */
export function outcomeOf(entry: Entry): string {
  const rule = entry.record.rule ?? entry.result?.rule;
  return [rule && `[${rule}]`, resultOf(entry)].filter(Boolean).join(" ");
}

export function summarise(record: AuditRecord): string {
  return [record.type, record.tool, record.verdict, subjectOf(record), outcomeOf({ record })].filter(Boolean).join(" ");
}
