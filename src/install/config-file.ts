// The config that `init` writes.
import { CONFIG_VERSION, type Task } from "../config/schema.ts";
import { parseDocument } from "../system/json-document.ts";
import { setAt } from "../system/json-edit.ts";

const WHY_OFF = [
  "// Tests run the agent's code without a permission prompt, so they are off.",
  "// Remove the slashes, or run `hookwright init --tests`, to switch them on.",
];

function inline(task: Task): string {
  const fields = Object.entries(task).map(
    ([key, value]) => `"${key}": ${JSON.stringify(value).replaceAll('","', '", "')}`,
  );
  return `{ ${fields.join(", ")} }`;
}

export function newConfig(schema: string, on: readonly Task[], off: readonly Task[]): string {
  const lines = [
    ...(off.length > 0 ? [...WHY_OFF, ...off.map((task) => `// ${inline(task)},`)] : []),
    ...on.map((task, index) => inline(task) + (index < on.length - 1 ? "," : "")),
  ];
  const tasks = lines.length > 0 ? [`"tasks": [\n${lines.map((line) => `    ${line}\n`).join("")}  ]`] : [];
  return `{\n  ${[`"$schema": ${JSON.stringify(schema)}`, `"version": ${CONFIG_VERSION}`, ...tasks].join(",\n  ")}\n}\n`;
}

/** Adds the tasks that the config lacks, in place of the lines that held them as comments. */
export function withTasks(text: string, tasks: readonly Task[]): string {
  const present = (parseDocument(text).value as { tasks?: Task[] } | undefined)?.tasks ?? [];
  const missing = tasks.filter(({ name }) => !present.some((task) => task.name === name));
  const obsolete = new Set(missing.length > 0 ? [...WHY_OFF, ...missing.map((task) => `// ${inline(task)},`)] : []);
  const kept = text.split(/(?<=\n)/).filter((line) => !obsolete.has(line.trim()));
  return missing.reduce((current, task) => setAt(current, ["tasks", -1], task), kept.join(""));
}
