import type { Journal } from "./journal.ts";
import type { Attribution } from "./owner-types.ts";
import { attributeChanges } from "./owners.ts";
import type { Operation } from "./types.ts";

/** An operation's changes, each with the evidence on whose it is, as that stands today. */
export interface Reading extends Attribution {
  readonly operation: Operation;
}

/** How far to each side the journal is read for what changes between calls. */
const NEIGHBOURS = 8;

export function read(operation: Operation, journal: Journal): Reading {
  const seq = Math.floor(operation.seq);
  return { operation, ...attributeChanges(operation, () => journal.after(seq - NEIGHBOURS - 1, seq + NEIGHBOURS)) };
}
