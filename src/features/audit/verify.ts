import { bulkHasher } from "../../system/hash.ts";
import { readHead } from "./chain.ts";
import { readLines } from "./read.ts";
import { type Link, NO_HASH, parseRecord, SEAL_LENGTH } from "./record.ts";

export interface Verification {
  readonly count: number;
  readonly last: Link | undefined;
  /** The first thing that is wrong. */
  readonly problem: string | undefined;
}

export async function verifyLog(folder: string): Promise<Verification> {
  const hash = await bulkHasher();
  // Read first, so that what is written while we read cannot look like a missing end.
  const head = readHead(folder);
  let first: (Link & { where: string }) | undefined;
  let last: Link | undefined;
  let gap: { wanted: number; where: string; found: number } | undefined;
  let problem: string | undefined;
  let retained = { seq: 0, hash: NO_HASH };
  let count = 0;

  for (const { file, number, text } of readLines(folder)) {
    const where = `${file}:${number}`;
    const record = parseRecord(text);
    if (record?.type === "retention" && isLink(record.through)) retained = record.through;
    // Past a gap, only the rest of the log can tell a missing record from one that was moved.
    if (gap && !problem && record?.seq === gap.wanted)
      problem = `${gap.where}: record ${gap.wanted} is out of order. It belongs here, and stands at ${where}.`;
    if (gap || problem) continue;
    const wanted = (last?.seq ?? 0) + 1;
    if (!record || hash(text.slice(0, -SEAL_LENGTH)) !== record.hash || !text.endsWith(`,"hash":"${record.hash}"}`)) {
      problem = `${where}: record ${last ? wanted : (record?.seq ?? 1)} was altered.`;
    } else if (last && record.seq > wanted) gap = { wanted, where, found: record.seq };
    else if (last && record.seq < wanted) problem = `${where}: record ${record.seq} is out of order, or stands twice.`;
    else if (last && record.prev !== last.hash)
      problem = `${where}: record ${last.seq}, before this one, was altered and given a new hash.`;
    else if (record.seq === head?.seq && record.hash !== head.hash)
      problem = `${where}: record ${record.seq} was altered and given a new hash.`;
    else {
      first ??= { seq: record.seq - 1, hash: record.prev, where };
      last = { seq: record.seq, hash: record.hash };
      count++;
    }
  }

  const missing = (from: number, to: number): string =>
    from === to ? `record ${from} is missing.` : `records ${from} to ${to} are missing.`;
  if (first && first.seq > retained.seq) {
    const isMoved = problem?.includes("out of order") ?? false;
    problem = `${first.where}: ${isMoved ? `record ${first.seq + 1} is out of order.` : missing(retained.seq + 1, first.seq)}`;
  } else if (first?.seq === retained.seq && first.hash !== retained.hash)
    problem = `${first.where}: record ${first.seq + 1} does not follow the record before it.`;
  if (gap) problem ??= `${gap.where}: ${missing(gap.wanted, gap.found - 1)}`;
  if (head && head.seq > (last?.seq ?? 0))
    problem ??= `${head.file}: at the end, ${missing((last?.seq ?? 0) + 1, head.seq)}`;
  return { count, last, problem };
}

function isLink(value: unknown): value is Link {
  return typeof (value as Link | undefined)?.seq === "number";
}
