import { duration, groupBy } from "../../system/text.ts";
import type { Row } from "../data.ts";
import { byId, count, element, empty, fill, moment, paged, table } from "./dom.ts";

export type Choose = (control: "search" | "session", value: string) => void;

const BUCKETS = 60;
const TOP = 6;

const stateOf = (row: Row): string => (row.verdict ? "stopped" : row.failed ? "failed" : "passed");

export function drawTotals(rows: readonly Row[]): void {
  const totals = {
    Sessions: new Set(rows.map(({ session }) => session)).size,
    "Tool calls": rows.filter(({ isCall }) => isCall).length,
    Stopped: rows.filter(({ verdict }) => verdict).length,
    Failed: rows.filter(({ failed }) => failed).length,
    "Files changed": new Set(rows.flatMap(({ files }) => files ?? [])).size,
  };
  byId("totals").replaceChildren(
    ...Object.entries(totals).map(([label, value]) =>
      element("div", {}, element("dt", {}, label), element("dd", {}, count(value))),
    ),
  );
}

function bars(rows: readonly Row[], className: string): HTMLElement {
  const [start, end] = spanOf(rows);
  const width = (end - start + 1) / BUCKETS;
  const buckets = groupBy(rows, ({ time }) => Math.floor((time - start) / width));
  const tallest = Math.max(1, ...Array.from(buckets.values(), ({ length }) => length));
  const columns = Array.from({ length: BUCKETS }, (_, index) => {
    const states = groupBy(buckets.get(index) ?? [], stateOf);
    const parts = ["failed", "stopped", "passed"].flatMap((state) =>
      states.has(state) ? [{ state, size: states.get(state)?.length ?? 0 }] : [],
    );
    const title = `${moment(start + index * width)}: ${parts.map(({ state, size }) => `${count(size)} ${state}`).join(", ") || "nothing"}`;
    const column = element("div", { title }, ...parts.map(({ state }) => element("span", { className: state })));
    parts.forEach(({ size }, at) => {
      (column.children[at] as HTMLElement).style.height = `${(100 * size) / tallest}%`;
    });
    return column;
  });
  return element(
    "div",
    { className, role: "img", ariaLabel: `${count(rows.length)} records from ${moment(start)} to ${moment(end)}` },
    ...columns,
  );
}

export function spanOf(rows: readonly Row[]): [number, number] {
  return rows.reduce<[number, number]>(
    ([start, end], { time }) => [Math.min(start, time), Math.max(end, time)],
    [rows[0]?.time ?? 0, 0],
  );
}

export function drawActivity(rows: readonly Row[]): void {
  const [start, end] = spanOf(rows);
  const legend = element(
    "span",
    { className: "legend" },
    ...["passed", "stopped", "failed"].map((state) => element("span", {}, element("i", { className: state }), state)),
  );
  if (rows.length === 0) fill("activity", empty("Nothing matches."));
  else
    fill(
      "activity",
      bars(rows, "chart"),
      element("p", { className: "axis" }, element("span", {}, moment(start)), legend, element("span", {}, moment(end))),
    );
}

function ranking(panel: string, names: readonly string[], nothing: string, choose: Choose): void {
  const top = Array.from(
    groupBy(names, (name) => name),
    ([name, { length }]) => ({ name, length }),
  ).sort((a, b) => b.length - a.length);
  const item = ({ name, length }: (typeof top)[number]): HTMLElement =>
    element(
      "li",
      {},
      element("button", { type: "button", title: name, onclick: () => choose("search", name) }, name),
      element("span", {}, count(length)),
    );
  if (top.length === 0) fill(panel, empty(nothing));
  else paged(panel, top, TOP, (page) => element("ol", {}, ...page.map(item)));
}

export function drawRankings(rows: readonly Row[], choose: Choose): void {
  ranking(
    "stopped",
    rows.flatMap(({ verdict, rule }) => (verdict && rule) || []),
    "Nothing was stopped.",
    choose,
  );
  ranking(
    "failing",
    rows.flatMap(({ failed, subject, kind }) => (failed ? subject || kind : [])),
    "Nothing failed.",
    choose,
  );
  ranking(
    "files",
    rows.flatMap(({ files }) => files ?? []),
    "No file was changed.",
    choose,
  );
}

export function drawHookTimes(rows: readonly Row[]): void {
  const kinds = [
    ...groupBy(
      rows.filter(({ hookMs }) => hookMs !== undefined),
      ({ kind }) => kind,
    ),
  ].map(([kind, group]) => {
    const times = Float64Array.from(group, ({ hookMs = 0 }) => hookMs).sort();
    const at = (share: number): string => duration(times[Math.floor((times.length - 1) * share)] ?? 0);
    return { kind, median: at(0.5), slow: at(0.95), total: times.reduce((sum, time) => sum + time, 0) };
  });
  const lines = kinds
    .sort((a, b) => b.total - a.total)
    .slice(0, TOP - 1)
    .map(({ kind, median, slow, total }) => [kind, median, slow, duration(total)]);
  fill("hooks", lines.length > 0 ? table(["Kind", "Median", "95th", "Total"], lines) : empty("Nothing was timed."));
}

export function drawSessions(rows: readonly Row[], ids: readonly string[], choose: Choose): void {
  const line = ([session, group]: [number, Row[]]): (Node | string)[] => {
    const [start, end] = spanOf(group);
    return [
      element(
        "button",
        { type: "button", onclick: () => choose("session", String(session)) },
        ids[session]?.slice(0, 8),
      ),
      moment(start),
      duration(end - start),
      element("span", { className: "clipped" }, group.find(({ kind }) => kind === "prompt")?.subject),
      bars(group, "chart strip"),
      count(group.filter(({ isCall }) => isCall).length),
    ];
  };
  const sessions = [...groupBy(rows, ({ session }) => session)].reverse();
  paged("sessions", sessions, 5, (page) =>
    table(["Session", "Started", "Lasted", "First prompt", "Course", "Calls"], page.map(line)),
  );
}

export function drawTimeline(rows: readonly Row[]): void {
  const what = ({ subject, detail, files }: Row): Node => {
    const more = [detail, files && `Changed: ${files.join(", ")}`].filter(Boolean).join("\n");
    const isLong = subject.length > 100 || subject.includes("\n");
    if (!more && !isLong) return element("code", {}, subject);
    return element(
      "details",
      {},
      element("summary", {}, element("code", {}, subject)),
      element("pre", {}, [isLong && subject, more].filter(Boolean).join("\n\n")),
    );
  };
  const result = (row: Row): Node =>
    element(
      "span",
      { className: `result ${stateOf(row)}` },
      [row.verdict, row.rule, row.outcome].filter(Boolean).join(" "),
    );
  paged("timeline", rows, 100, (page) =>
    table(
      ["Time", "Kind", "What", "Outcome"],
      page.map((row) => [moment(row.time), row.kind, what(row), result(row)]),
    ),
  );
}
