// The secret values that this project and this environment hold.
import { isFile, listFolder, readJson, readText, statOf, walk, writePrivate } from "../system/files.ts";
import { joinPath, nameOf } from "../system/paths.ts";
import { unique } from "../system/text.ts";
import { isWorthEntering } from "./build-output.ts";
import { asSpelt, isSecret, matchesPatterns, type Surroundings } from "./protection.ts";
import { hasSecretName } from "./secret-files.ts";
import { type FoundSecret, looksSecret, SECRET_NAME } from "./tokens.ts";

const SEARCH = { depth: 5, entries: 10_000, againAfterMs: 10 * 60_000 };
const LARGEST_SECRET_FILE = 256 * 1024;
const ASSIGNMENT =
  /(?:^|[{,])[ \t\uFEFF-]*(?:export[ \t]+)?["']?([A-Za-z_][\w.-]{0,100})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s,{]\S*)?)/gm;

export function assignmentsIn(text: string): FoundSecret[] {
  return Array.from(text.matchAll(ASSIGNMENT), ([, name = "", double, single, bare]) => ({
    name,
    value: double ?? single ?? bare ?? "",
  }));
}

export function readSecretFile(path: string): string {
  try {
    return readText(path, LARGEST_SECRET_FILE) ?? "";
  } catch {
    // What we may not read, the agent may not either.
    return "";
  }
}

/** The root and `cwd` are listed each time. The search below them is remembered for a while. */
export function findSecretFiles(around: Surroundings, cwd: string, readOnly: boolean): string[] {
  const { project, config } = around;
  const isCandidate = (path: string): boolean =>
    hasSecretName(nameOf(path)) ||
    path.includes("/.secrets") ||
    matchesPatterns(config.protect.secret, asSpelt(path), around);
  const near = unique([project.root, cwd]).flatMap((folder) =>
    listFolder(folder).map(({ name }) => joinPath(folder, name)),
  );
  const all = unique([...near.filter(isCandidate), ...searchBelowRoot(around, isCandidate, readOnly)]);
  return all.filter((path) => isFile(path) && isSecret(asSpelt(path), around));
}

export function secretValues(around: Surroundings, files: readonly string[]): FoundSecret[] {
  const fromFiles = files.flatMap((file) => {
    const text = readSecretFile(file);
    // A key file has no names: each of its lines is a value.
    const lines = Array.from(text.matchAll(/^[\w+/-]{20,}={0,2}(?=\r?$)/gm), ([value]) => ({
      name: nameOf(file),
      value,
    }));
    return [...assignmentsIn(text), ...lines];
  });
  const fromEnv = Object.entries(around.machine.env).map(([name, value = ""]) => ({ name, value }));
  const channels = new Set(
    (around.config.notify || []).flatMap((channel) => ("url" in channel ? channel.url.replace(/\W/g, "") : [])),
  );
  const passwords = [...fromFiles, ...fromEnv].flatMap(({ name, value }) => {
    const password = value.includes("@") ? value.match(/^[\w+]+:\/\/[^/:@]*:([^@/]+)@/)?.[1] : undefined;
    return password !== undefined && looksSecret("password", password) ? [{ name, value: password }] : [];
  });
  const isSecretUrl = ({ name, value }: FoundSecret): boolean =>
    value.length > 12 && /^https?:/.test(value) && (channels.has(name) || /webhook|dsn/i.test(name));
  const named = [
    ...fromFiles,
    ...fromEnv.filter(({ name }) => channels.has(name) || (name !== "PWD" && SECRET_NAME.test(name))),
  ];
  return [...named.filter((each) => isSecretUrl(each) || looksSecret(each.name, each.value)), ...passwords];
}

function searchBelowRoot(
  { project, config }: Surroundings,
  isCandidate: (path: string) => boolean,
  readOnly: boolean,
): string[] {
  const store = `${project.state}/secret-files.json`;
  const patterns = config.protect.secret.join("\n");
  const isFresh = Date.now() - (statOf(store)?.mtimeMs ?? 0) < SEARCH.againAfterMs;
  const known = isFresh ? readJson<{ patterns: string; files: string[] }>(store) : undefined;
  if (known?.patterns === patterns && Array.isArray(known.files)) return known.files;

  const files: string[] = [];
  let seen = 0;
  for (const { path, entry } of walk(
    project.root,
    ({ entry, depth }) => depth < SEARCH.depth && isWorthEntering(entry.name),
  )) {
    if (++seen > SEARCH.entries) break;
    if (!entry.isDirectory() && isCandidate(path)) files.push(path);
  }
  try {
    if (!readOnly) writePrivate(store, JSON.stringify({ patterns, files }));
  } catch {
    // Then the search is made again next time.
  }
  return files;
}
