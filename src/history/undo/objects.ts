// Makes sure that a repository has the objects which are about to be named in it again.
import { HistoryGit } from "../git.ts";
import { linkBack } from "../store/mirror.ts";
import type { GitPlace, HistoryContext } from "../types.ts";

const WALKING_MS = 10 * 60_000;

/** Gives those that it has whole, with all that they refer to. */
export async function provideObjects(
  context: HistoryContext,
  place: GitPlace,
  objects: readonly string[],
): Promise<Set<string>> {
  const git = new HistoryGit(context.machine.env, place.top);
  const hasAll = async (some: readonly string[]): Promise<boolean> => {
    const options = { stdin: some.map((object) => `${object}\n`).join(""), timeoutMs: WALKING_MS };
    return !!(await git.bytes(
      ["rev-list", "--objects", "--quiet", "--missing=error", "--stdin", "--not", "--all"],
      options,
    ));
  };
  if (await hasAll(objects)) return new Set(objects);
  linkBack(context, place.mirror, place.commonFolder);
  // A partial clone never has all, so here it is enough that the objects themselves are there.
  const found = await git.lines(["cat-file", "--batch-check"], {
    stdin: objects.map((object) => `${object}\n`).join(""),
  });
  return new Set(found?.filter((line) => !line.endsWith(" missing")).map((line) => line.split(" ")[0] ?? ""));
}
