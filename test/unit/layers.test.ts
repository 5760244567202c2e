import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** Each may import only from those before it. */
const LAYERS = [
  "system",
  "protocol",
  "config",
  "effects",
  "workspace",
  "features",
  "engine",
  "install",
  "doctor",
  "report",
  "cli",
  "runtime",
  "index.ts",
];

const files = readdirSync("src", { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => {
    const text = readFileSync(`src/${name}`, "utf8");
    const imports = [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, path]) =>
      posix.join(posix.dirname(name), path),
    );
    return { name, text, imports };
  });
const offending = (isWrong) =>
  files.flatMap(({ name, imports }) =>
    imports.filter((target) => isWrong(name.split("/"), target.split("/"))).map((target) => `${name} → ${target}`),
  );

test("imports point one way", () => {
  expect(files.filter(({ name }) => !LAYERS.includes(name.split("/")[0]))).toEqual([]);
  expect(offending(([from], [to]) => LAYERS.indexOf(to) > LAYERS.indexOf(from))).toEqual([]);
});

test("no feature imports another", () => {
  expect(
    offending((from, to) => from[0] === "features" && to[0] === "features" && to.length > 2 && from[1] !== to[1]),
  ).toEqual([]);
});

test("nothing below the hosts prints, exits or reads the process's environment", () => {
  const lower = files.filter(({ name }) =>
    /^(protocol|config|effects|workspace|features|engine|install|doctor)\//.test(name),
  );
  const code = (text) => text.replace(/\/\/.*|`[^`]*`|"[^"\n]*"/g, "");
  expect(
    lower
      .filter(({ text }) => /\bconsole\.|process\.(env|exit|stdout|stderr)\b/.test(code(text)))
      .map(({ name }) => name),
  ).toEqual([]);
});
