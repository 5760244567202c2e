// Each invariant for FUZZ_SECONDS, from a fresh seed. What this finds belongs in test/unit/properties.test.ts.
import fc from "fast-check";
import { test } from "vitest";
import { INVARIANTS } from "../support/invariants.ts";

const interruptAfterTimeLimit = Number(process.env.FUZZ_SECONDS ?? 60) * 1000;

test.each(Object.entries(INVARIANTS))("%s", (_, property) =>
  fc.assert(property(), { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit, timeout: 5000 }),
);
