// The file that a settings entry starts. It loads the main bundle through a V8 code cache, and does nothing else.
import { readFileSync, readSync, writeSync } from "node:fs";
import { Script } from "node:vm";
import { codeCacheKey, nameIn, replyWithoutRuntime } from "../agents/claude-code/launch.ts";
import { codeCacheFile } from "../state/paths.ts";
import { BUILD } from "../system/build.ts";
import { LIMITS } from "../system/limits.ts";
import { stateFolderOf } from "../system/state-folder.ts";
import type { Launch } from "./main.ts";

/** Each of a cache's first uses adds the functions that it needed. */
const GENERATIONS = 6;
const HOOK_MODE = /^(project|local|user)$/;

/** Keeps at most the limit and a little more, but reads to the end: the client must be able to finish writing. */
function readEvent(): string {
  const chunks: Buffer[] = [];
  for (let total = 0, buffer = Buffer.allocUnsafe(65_536); ; ) {
    let count = 0;
    try {
      count = readSync(0, buffer);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") continue;
    }
    if (count === 0) return Buffer.concat(chunks).toString(total > LIMITS.eventBytes ? "latin1" : "utf8");
    if (total <= LIMITS.eventBytes) chunks.push(Buffer.from(buffer.subarray(0, count)));
    total += count;
  }
}

/** V8 trusts a cache's bytes, and a damaged one can crash it. So the file holds them twice, and they must agree. */
function readCache(path: string): { data: Buffer; generation: number } | undefined {
  try {
    const file = readFileSync(path);
    const data = file.subarray(0, file.length >> 1);
    return data.length > 0 && data.equals(file.subarray(data.length, -1))
      ? { data, generation: file.at(-1) ?? 0 }
      : undefined;
  } catch {
    return undefined;
  }
}

function compile(name: string, cachedData?: Buffer): Script {
  const filename = `${__dirname}/${name}.bundle`;
  return new Script(readFileSync(filename, "latin1"), { filename, cachedData });
}

function launch(): void {
  const [mode = "", argument = "", third] = process.argv.slice(2);
  const agent = (HOOK_MODE.test(mode) ? argument : third) || undefined;
  const event = HOOK_MODE.test(mode) ? readEvent() : "";
  const cacheName = `${BUILD}-${process.version}-${process.arch}-${agent ?? ""}${codeCacheKey(event)}`;
  const cachePath = codeCacheFile({ stateFolder: stateFolderOf(process.env) }, cacheName);
  const cache = event ? readCache(cachePath) : undefined;
  const isNodeTooOld = Number.parseInt(process.versions.node, 10) < 20;
  try {
    if (isNodeTooOld) throw new RangeError();
    const script = compile("hook", cache?.data);
    const generation = cache && !script.cachedDataRejected ? cache.generation + 1 : 0;
    const freshCache = (): Buffer => {
      const data = script.createCachedData();
      return Buffer.concat([data, data, Buffer.of(generation)]);
    };
    const { main }: { main: (launch: Launch) => void } = script.runInThisContext()(require, () =>
      compile("more").runInThisContext(),
    );
    main({
      mode,
      argument,
      agent,
      event,
      runtime: __dirname,
      cache: event && generation < GENERATIONS ? { path: cachePath, make: freshCache } : undefined,
    });
  } catch {
    const reason = isNodeTooOld
      ? `hookwright needs Node 20 or later and found ${process.version}, so nothing was checked. Upgrade Node.`
      : `hookwright's runtime in ${__dirname} is damaged, so nothing was checked. Restore it from git, or run hookwright init.`;
    // Another agent's entry has a refusal of its own, for a runtime that fails.
    const isAnswered = !!event && !agent;
    if (isAnswered) writeSync(1, JSON.stringify(replyWithoutRuntime(nameIn(event), reason) ?? {}));
    else writeSync(2, `${reason}\n`);
    process.exitCode = isAnswered ? 0 : 1;
  }
}

launch();
