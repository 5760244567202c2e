import type { READY_STANDARDS, Standard } from "../../config/schema.ts";

const TESTS = ["*.test.*", "*.spec.*", "*_test.*", "test_*.py", "test/", "tests/", "__tests__/"];
const SCRIPTS = ["*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.mts", "*.cts", "*.vue", "*.svelte"];
const NOT_SOURCE = [
  "*.test.*",
  "*.spec.*",
  "*.config.*",
  ...["test", "tests", "__tests__", "scripts", "bin", "examples"].map((folder) => `**/${folder}/**`),
];

export const READY: Readonly<Record<(typeof READY_STANDARDS)[number], Standard>> = {
  "todo-owner": {
    pattern: String.raw`(?:\/\/|\/\*|#|--|^\s*\*).*\b(?:TODO|FIXME)\b(?!\([^)\s]+\)|:? ?@\w)`,
    verdict: "deny",
    message: "A TODO needs an owner: TODO(name) or TODO@name.",
  },
  "no-console-log": {
    pattern: String.raw`^(?!\s*(?:\/\/|\/?\*)).*(?<![\w.'"])console\.log\(`,
    files: [...SCRIPTS, ...NOT_SOURCE.map((pattern) => `!${pattern}`)],
    verdict: "deny",
    message: "Use the project's logger, or remove the line.",
  },
  "no-focused-tests": {
    pattern: String.raw`\b(?:it|test|describe|suite|context)(?:\.\w+)*\.(?:only|skip)\b|^\s*[fx](?:it|describe|test)\(|@(?:pytest\.mark|unittest)\.skip\b|\bt\.Skip(?:Now|f)?\(|#\[ignore\b|@(?:Disabled|Ignore)\b`,
    files: [...TESTS, "*.rs", "*Test.*"],
    verdict: "deny",
    message: "Do not focus or skip tests. Fix the test, or tell the person why it cannot pass.",
  },
  "no-conflict-markers": {
    pattern: String.raw`^(?:<{7}|>{7}|\|{7})(?: |$)`,
    verdict: "deny",
    message: "Resolve the conflict and remove its markers.",
  },
};
