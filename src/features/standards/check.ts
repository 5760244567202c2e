import type { Config } from "../../config/merge.ts";
import type { Standard } from "../../config/schema.ts";
import { messageOf } from "../../system/errors.ts";
import { matcherFor } from "../../system/patterns.ts";
import { withoutBom } from "../../system/text.ts";
import { READY } from "./ready.ts";

export interface Line {
  readonly number: number;
  readonly text: string;
}

export interface NamedStandard extends Standard {
  readonly id: string;
}

export interface Breach {
  readonly standard: NamedStandard;
  readonly lines: readonly Line[];
  /** Why the pattern gave no answer. */
  readonly trouble?: string;
}

const PATTERN_MS = 1000;

export function standardsOf(config: Config): NamedStandard[] {
  return config.standards.map((each) =>
    typeof each === "string"
      ? { ...READY[each], id: `standards/${each}` }
      : { ...each, id: `standards/${each.id ?? each.pattern}` },
  );
}

/** The lines that `after` has more often than `before`. One that only moved or was indented is not new. */
export function addedLines(before: string, after: string): Line[] {
  const old = new Map<string, number>();
  for (const line of before.split("\n")) old.set(line.trim(), (old.get(line.trim()) ?? 0) + 1);
  return withoutBom(after)
    .split(/\r?\n/)
    .flatMap((text, index) => {
      const left = old.get(text.trim()) ?? 0;
      if (left > 0) old.set(text.trim(), left - 1);
      return left > 0 ? [] : [{ number: index + 1, text }];
    });
}

export async function findBreaches(
  standards: readonly NamedStandard[],
  relativePath: string,
  lines: readonly Line[],
): Promise<Breach[]> {
  const applying = standards.filter(({ files }) => !files || matcherFor(files)(relativePath));
  if (applying.length === 0 || lines.length === 0) return [];
  const { interruptible } = await import("../../system/deadline.ts");
  const breaches: Breach[] = [];
  for (const standard of applying) {
    const pattern = new RegExp(standard.pattern);
    try {
      const hits = interruptible(PATTERN_MS, () => lines.filter(({ text }) => pattern.test(text)));
      if (hits.length > 0) breaches.push({ standard, lines: hits });
    } catch (error) {
      breaches.push({ standard, lines: [], trouble: messageOf(error) });
    }
  }
  return breaches;
}
