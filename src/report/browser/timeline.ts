// What happened, turn by turn, and how to take it back.
import { groupBy, plural } from "../../system/text.ts";
import type { Row } from "../data.ts";
import { byId, element, link, moment, paged } from "./dom.ts";
import { type Choose, control } from "./filters.ts";
import { changedBy, log, projectOf, sessionOf, toneOf } from "./log.ts";

const PAGE = 100;
const FILES_IN_SIGHT = 8;

const turnOf = ({ session, turn }: Row): string => `${session} ${turn}`;

export function drawTimeline(rows: readonly Row[], choose: Choose): void {
  const file = control("file").value;
  byId("timeline-heading").textContent = file ? `History of ${file}` : "Timeline";
  const turns = [...groupBy(rows, turnOf).values()];
  // One session reads from its start. The whole log reads from its newest turn.
  const ordered = (control("session").value ? turns : turns.reverse()).flat();
  paged("timeline", ordered, PAGE, (page) =>
    element("div", {}, ...Array.from(groupBy(page, turnOf).values(), (turn) => drawTurn(turn, choose))),
  );
}

function drawTurn(rows: readonly Row[], choose: Choose): HTMLElement {
  const first = rows[0] as Row;
  const session = sessionOf(first);
  const where = [projectOf(session).name, session.agent, first.turn > 0 && `turn ${first.turn}`].filter(Boolean);
  return element(
    "article",
    {},
    element("h3", {}, first.turn === 0 ? "Before any prompt" : session.turns[first.turn]),
    element(
      "p",
      { className: "where" },
      `${where.join(" · ")} · `,
      link(`session ${session.id.slice(0, 8)}`, () => choose("session", session.id)),
    ),
    element("ol", {}, ...rows.map((row) => drawRow(row, choose))),
  );
}

function drawRow(row: Row, choose: Choose): HTMLElement {
  const subagent = row.subagent && element("span", { className: "subagent" }, `subagent ${row.subagent}`);
  return element(
    "li",
    { className: "row" },
    element("time", {}, moment(row.time)),
    element("span", { className: "kind" }, row.kind, subagent),
    element("div", { className: "what" }, drawSubject(row), drawFiles(row, choose), drawUndo(row)),
    element("span", { className: `result ${toneOf(row)}` }, row.outcome),
  );
}

/** Opened, it shows the subject in full. */
function drawSubject({ subject, detail, rest }: Row): HTMLElement {
  return element(
    "details",
    {},
    element("summary", {}, element("code", {}, subject || "…")),
    detail && element("pre", {}, detail),
    rest && element("pre", { className: "rest" }, rest),
  );
}

function drawFiles(row: Row, choose: Choose): HTMLElement | undefined {
  const links = changedBy(row).map((name, at) => link(row.files?.[at] ?? name, () => choose("file", name)));
  if (links.length === 0) return undefined;
  const hidden = links.slice(FILES_IN_SIGHT);
  const more = hidden.length > 0 && element("details", {}, element("summary", {}, `${hidden.length} more`), ...hidden);
  const unnamed = !!row.moreFiles && ` and ${plural(row.moreFiles, "file")} that the log does not name`;
  return element("div", { className: "files" }, "Changed ", ...links.slice(0, FILES_IN_SIGHT), more, unnamed);
}

function drawUndo({ undo }: Row): HTMLElement | undefined {
  if (!undo) return undefined;
  const state = Object.hasOwn(log.undone, undo) ? log.undone[undo] : undefined;
  const command = state !== "undone" && element("code", {}, `${log.command} undo ${undo}`);
  return element("p", { className: "undo" }, state && `Since ${state}. `, command);
}
