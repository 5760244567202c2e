import { byId, count, element, moment } from "./dom.ts";
import { address, type Choose, control, fillChoices, isFiltered, matchingRows, readAddress } from "./filters.ts";
import { log, spanOf } from "./log.ts";
import { drawActivity, drawHookTimes, drawRankings, drawSessions, drawTotals } from "./panels.ts";
import { drawTimeline } from "./timeline.ts";

const form = control("search").form as HTMLFormElement;

const choose: Choose = (name, value) => {
  // A file's history and a session's course are shown whole.
  if (name === "file" || name === "session") form.reset();
  control(name).value = value;
  history.pushState(null, "", address());
  draw();
  byId("timeline-heading").focus();
};

function draw(): void {
  const shown = matchingRows();
  const notices = [
    log.filters && `This report holds only the entries for: ${log.filters}.`,
    shown.length < log.rows.length && `The filters show ${count(shown.length)} of ${count(log.rows.length)} entries.`,
    ...log.caveats,
  ];
  byId("notices").replaceChildren(...notices.flatMap((notice) => (notice ? element("p", {}, notice) : [])));
  drawTotals(shown);
  drawActivity(shown);
  drawRankings(shown, isFiltered() || log.caveats.length > 0, choose);
  drawHookTimes(shown);
  drawSessions(shown, choose);
  drawTimeline(shown, choose);
}

let pending: number | undefined;
/** A large log is slow to draw, so it waits for a pause in the typing. */
function drawSoon(): void {
  const update = (): void => {
    history.replaceState(null, "", address());
    draw();
  };
  window.clearTimeout(pending);
  pending = window.setTimeout(update, log.rows.length > 10_000 ? 120 : 0);
}

function drawAddress(): void {
  readAddress();
  draw();
}

function showEmptyLog(): void {
  const advice = `Work with an agent here, then run ${log.command} report again. If you have, ${log.command} doctor says why nothing was logged.`;
  byId("span").textContent = "The log has no records.";
  form.hidden = true;
  document.querySelector("main")?.replaceChildren(element("section", {}, advice));
}

if (log.rows.length > 0) byId("span").textContent = spanOf(log.rows).map(moment).join(" to ");
fillChoices();
form.addEventListener("input", drawSoon);
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", drawSoon);
window.addEventListener("hashchange", drawAddress);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  control("search").focus();
});
if (log.rows.length === 0 && !isFiltered() && log.caveats.length === 0) showEmptyLog();
else drawAddress();
