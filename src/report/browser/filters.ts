// The form's filters. They are kept in the address, so that a reload, a link and the Back button work.
import { unique } from "../../system/text.ts";
import type { Row, SessionFacts } from "../data.ts";
import { byId, element } from "./dom.ts";
import { describeSession, fileName, log, projectOf, sessionOf, wasStopped } from "./log.ts";

const SHOWN: Readonly<Record<string, (row: Row) => unknown>> = {
  stopped: wasStopped,
  ran: ({ fate }) => fate === "asked and ran",
  failed: ({ failed }) => failed,
  changes: ({ files }) => files,
};

/** By the id of its control: each tests a row against the control's value. */
const FILTERS: Readonly<Record<FilterName, (row: Row, value: string) => unknown>> = {
  project: (row, root) => projectOf(sessionOf(row)).root === root,
  session: (row, id) => sessionOf(row).id === id,
  kind: (row, kind) => row.kind === kind,
  verdict: (row, verdict) => row.verdicts?.includes(verdict),
  show: (row, name) => SHOWN[name]?.(row),
  from: (row, time) => row.time >= Date.parse(time),
  // The control has whole minutes, and the last one counts.
  to: (row, time) => row.time < Date.parse(time) + 60_000,
  file: (row, name) => [...(row.files ?? []), ...(row.named ?? [])].some((path) => fileName(row, path) === name),
  search: (row, text) => searchableText(row).includes(text.toLowerCase()),
};

export type FilterName = "project" | "session" | "kind" | "verdict" | "show" | "from" | "to" | "file" | "search";
export type Choose = (name: FilterName, value: string) => void;

const NAMES = Object.keys(FILTERS) as FilterName[];
const haystacks = new Map<Row, string>();

export const control = (name: FilterName): HTMLInputElement => byId(name);

function searchableText(row: Row): string {
  const known = haystacks.get(row);
  if (known !== undefined) return known;
  const { kind, subject, subagent, verdicts, outcome, detail, rest, files, named, undo } = row;
  const session = sessionOf(row);
  const own = [kind, subject, subagent, verdicts, outcome, detail, rest, files, named, undo];
  // A search field drops line ends, so the text that it is compared with does too.
  const text = [...own, session.id, session.agent, session.who].join(" ").replaceAll("\n", "").toLowerCase();
  haystacks.set(row, text);
  return text;
}

function activeFilters(): [FilterName, string][] {
  return NAMES.map((name): [FilterName, string] => [name, control(name).value]).filter(([, value]) => value !== "");
}

export function isFiltered(): boolean {
  return log.filters !== "" || activeFilters().length > 0;
}

export function matchingRows(): Row[] {
  const active = activeFilters();
  return log.rows.filter((row) => active.every(([name, value]) => FILTERS[name](row, value)));
}

export function address(): string {
  return `#${new URLSearchParams(activeFilters())}`;
}

export function readAddress(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const name of NAMES) {
    const value = given.get(name) ?? "";
    control(name).value = value;
    // A link to what this log lacks must find nothing, and not everything.
    if (control(name).value !== value && control(name).tagName === "SELECT")
      control(name).append(element("option", { value, selected: true }, value));
  }
}

export function fillChoices(): void {
  const offer = (name: FilterName, value: string, label: string): void =>
    control(name).append(element("option", { value }, label));
  for (const kind of unique(log.rows.map((row) => row.kind)).sort()) offer("kind", kind, kind);
  for (const { root, name } of log.projects) offer("project", root, name);
  const sessions: SessionFacts[] = unique(log.rows.map(sessionOf));
  for (const session of sessions.reverse()) offer("session", session.id, describeSession(session));
}
