// The summaries above the timeline.
import { duration, groupBy, unique } from "../../system/text.ts";
import type { Row } from "../data.ts";
import { byId, count, element, empty, fill, link, moment, paged, table } from "./dom.ts";
import type { Choose } from "./filters.ts";
import { changedBy, firstPromptOf, projectOf, sessionOf, spanOf, type Tone, toneOf, wasStopped } from "./log.ts";

const BUCKETS = 60;
const TOP = 6;
const TONES: readonly Tone[] = ["failed", "stopped", "flagged", "passed"];

export function drawTotals(rows: readonly Row[]): void {
  const withFate = (wanted: Row["fate"]): number => rows.filter(({ fate }) => fate === wanted).length;
  const totals = {
    Sessions: new Set(rows.map(({ session }) => session)).size,
    "Tool calls": rows.filter(({ isCall }) => isCall).length,
    Refused: withFate("refused"),
    "Asked and refused": withFate("asked and refused"),
    "Asked and ran": withFate("asked and ran"),
    "Denied afterwards": withFate("denied afterwards"),
    Failed: rows.filter(({ failed }) => failed).length,
    "Files changed": new Set(rows.flatMap(changedBy)).size,
  };
  byId("totals").replaceChildren(
    ...Object.entries(totals).map(([label, value]) =>
      element("div", {}, element("dt", {}, label), element("dd", {}, count(value))),
    ),
  );
}

function bars(rows: readonly Row[]): HTMLElement {
  const [start, end] = spanOf(rows);
  const width = (end - start + 1) / BUCKETS;
  const buckets = groupBy(rows, ({ time }) => Math.floor((time - start) / width));
  const tallest = Math.max(1, ...Array.from(buckets.values(), ({ length }) => length));
  const columns = Array.from({ length: BUCKETS }, (_, index) =>
    column(buckets.get(index) ?? [], start + index * width, tallest),
  );
  return element(
    "div",
    {
      className: "chart",
      role: "img",
      ariaLabel: `${count(rows.length)} records from ${moment(start)} to ${moment(end)}`,
    },
    ...columns,
  );
}

/** One column of a chart: a stack with a part for each state. */
function column(rows: readonly Row[], time: number, tallest: number): HTMLElement {
  const byState = groupBy(rows, toneOf);
  const parts = TONES.map((state) => ({ state, size: byState.get(state)?.length ?? 0 })).filter(({ size }) => size > 0);
  const summary = parts.map(({ state, size }) => `${count(size)} ${state}`).join(", ") || "nothing";
  const blocks = parts.map(({ state, size }) => {
    const block = element("span", { className: state });
    block.style.height = `${(100 * size) / tallest}%`;
    return block;
  });
  return element("div", { title: `${moment(time)}: ${summary}` }, ...blocks);
}

export function drawActivity(rows: readonly Row[]): void {
  if (rows.length === 0) {
    fill("activity", empty("Nothing matches."));
    return;
  }
  const [start, end] = spanOf(rows);
  const keys = TONES.toReversed().map((state) => element("span", {}, element("i", { className: state }), state));
  const legend = element("span", { className: "legend" }, ...keys);
  const axis = [element("span", {}, moment(start)), legend, element("span", {}, moment(end))];
  fill("activity", bars(rows), element("p", { className: "axis" }, ...axis));
}

function ranking(panel: string, names: readonly string[], nothing: string, choose: (name: string) => void): void {
  const byName = groupBy(names, (name) => name);
  const top = Array.from(byName, ([name, { length }]) => ({ name, length })).sort((a, b) => b.length - a.length);
  const item = ({ name, length }: (typeof top)[number]): HTMLElement =>
    element(
      "li",
      {},
      link(name, () => choose(name)),
      element("span", {}, count(length)),
    );
  if (top.length === 0) fill(panel, empty(nothing));
  else paged(panel, top, TOP, (page) => element("ol", {}, ...page.map(item)));
}

/** Of a part of the log, it cannot be said that nothing happened. */
export function drawRankings(rows: readonly Row[], isPartial: boolean, choose: Choose): void {
  const rules = rows.filter(wasStopped).flatMap(({ rule }) => rule ?? []);
  const failures = rows.filter(({ failed }) => failed).map(({ subject, kind }) => subject || kind);
  const nothing = (sentence: string): string => (isPartial ? "None among the entries shown." : sentence);
  ranking("stopped", rules, nothing("Nothing was stopped."), (rule) => choose("search", rule));
  ranking("failing", failures, nothing("Nothing failed."), (subject) => choose("search", subject));
  ranking("files", rows.flatMap(changedBy), nothing("No file was changed."), (name) => choose("file", name));
}

export function drawHookTimes(rows: readonly Row[]): void {
  const timed = rows.filter(({ hookMs }) => hookMs !== undefined);
  const byKind = groupBy(timed, ({ kind }) => kind);
  const kinds = Array.from(byKind, ([kind, group]) => {
    const times = Float64Array.from(group, ({ hookMs = 0 }) => hookMs).sort();
    const quantile = (share: number): string => duration(times[Math.floor((times.length - 1) * share)] ?? 0);
    return { kind, median: quantile(0.5), slow: quantile(0.95), total: times.reduce((sum, time) => sum + time, 0) };
  });
  const lines = kinds
    .sort((a, b) => b.total - a.total)
    .slice(0, TOP - 1)
    .map(({ kind, median, slow, total }) => [kind, median, slow, duration(total)]);
  fill("hooks", lines.length > 0 ? table(["Kind", "Median", "95th", "Total"], lines) : empty("Nothing was timed."));
}

/** The filters choose the sessions, but what is said of each is of all of it. */
export function drawSessions(rows: readonly Row[], choose: Choose): void {
  const sessions = unique(rows.map(sessionOf)).sort((one, other) => other.start - one.start);
  const line = (session: (typeof sessions)[number]): (Node | string)[] => [
    moment(session.start),
    link(firstPromptOf(session), () => choose("session", session.id)),
    projectOf(session).name,
    session.agent,
    duration(session.end - session.start),
    count(session.calls),
  ];
  paged("sessions", sessions, 5, (page) =>
    table(["Started", "First prompt", "Project", "Agent", "Lasted", "Calls"], page.map(line)),
  );
}
