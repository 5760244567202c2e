import type { Entry } from "../features/audit/fate.ts";
import { Joiner } from "../features/audit/join.ts";
import { renderReport } from "../report/page.ts";
import { ReportData } from "../report/rows.ts";
import { writePrivate } from "../system/files.ts";
import { nameOf, realPath, resolvePath } from "../system/paths.ts";
import { type CliContext, openHere, type Status } from "./context.ts";
import { describeFilters, type Filters, isWanted, LogReader } from "./log-filters.ts";
import { complain, plain, say } from "./terminal.ts";

export async function report(cli: CliContext, options: Filters & { out?: string }): Promise<Status> {
  const context = await openHere(cli);
  const data = new ReportData(cli.agents);
  const joiner = new Joiner();
  const take = (entries: readonly Entry[]): void => {
    for (const entry of entries) data.add(entry, isWanted(entry, options));
  };
  // A session that began before `since` still has its own start and prompts.
  const reader = new LogReader(context, { ...options, since: undefined });
  for (const record of reader.records()) take(joiner.add(record));
  take(joiner.flush());

  const damage = reader.describeDamage();
  const page = data.finish({
    title: options.all ? "All projects" : nameOf(context.project.mainRoot),
    filters: describeFilters(options),
    caveats: damage ? [damage] : [],
    command: context.commandLine("").trimEnd(),
  });
  // The page holds prompts and commands, so by default it stays as private as the log, and out of the repository.
  const path = options.out === undefined ? context.state.report : realPath(resolvePath(context.cwd, options.out));
  writePrivate(path, renderReport(page));
  say(plain(path));
  if (damage) complain(damage);
  return damage ? 1 : 0;
}
