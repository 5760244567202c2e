// A made-up audit log of any length, chained as docs/audit.md describes.
import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const FILES = [
  "src/cart.ts",
  "src/tax.ts",
  "src/checkout.ts",
  "src/api/orders.ts",
  "test/cart.test.ts",
  "test/tax.test.ts",
  "README.md",
];
const PROMPTS = [
  "Add a discount code field to the cart",
  "Fix the rounding of VAT on refunds",
  "Move checkout to the new orders API",
  "Why is the tax test flaky?",
  "Upgrade to the new payment SDK",
];
const COMMANDS = [
  "npm test",
  "npm run lint",
  "git status",
  "git diff --stat",
  "rg -n total src",
  "npm run build",
  "tsc --noEmit",
];
const STOPS = [
  [
    "git reset --hard",
    "ask",
    "git/discard-changes",
    "git reset --hard would discard uncommitted changes in 2 files (src/cart.ts, src/tax.ts).",
  ],
  ["cat .env", "deny", "protect/secret", ".env holds secrets, and this would show or send them."],
  ["git push --force", "deny", "git/force-push", "git push --force would overwrite the remote's history."],
  [
    "psql -c 'DROP TABLE orders'",
    "ask",
    "db/destructive-sql",
    'psql would run "DROP TABLE orders", and no snapshot holds that data.',
  ],
];

function* happenings(root) {
  let seed = 7;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const pick = (list) => list[Math.floor(random() ** 2 * list.length)];
  for (let [sessions, calls] = [0, 0]; ; sessions++) {
    const session = sha256(String(sessions)).slice(0, 32);
    yield [900_000 + random() * 1_500_000, { session, type: "session-start", source: "startup", hookMs: 45 }];
    yield [4000, { session, type: "prompt", prompt: PROMPTS[sessions % PROMPTS.length], hookMs: 3 }];
    for (let left = 40 + random() * 120; left > 0; left--) {
      const [kind, path] = [random(), `${root}/${pick(FILES)}`];
      const call = {
        session,
        toolUseId: `call-${++calls}`,
        type: "call",
        tool: kind < 0.4 ? "Bash" : kind < 0.7 ? "Edit" : "Read",
        verdict: "pass",
        hookMs: 1 + Math.floor(random() * 3),
      };
      const [command, verdict, rule, reason] = kind < 0.025 ? pick(STOPS) : [pick(COMMANDS), "pass"];
      yield [
        random() ** 3 * 60_000,
        { ...call, input: kind < 0.4 ? { command } : { file_path: path }, verdict, rule, reason },
      ];
      const fails = kind < 0.4 && /npm|tsc/.test(command) && random() < 0.25;
      const details =
        call.tool === "Edit"
          ? { files: [path], hookMs: 40 + Math.floor(random() * 50) }
          : { output: fails ? "Exit code 1\nexpected 119 to be 120" : undefined };
      if (verdict === "pass")
        yield [
          400,
          {
            ...call,
            type: "result",
            verdict: undefined,
            ok: !fails,
            exit: fails ? 1 : undefined,
            durationMs: Math.floor(random() * (kind < 0.4 ? 3000 : 20)),
            ...details,
          },
        ];
    }
    yield [2000, { session, type: "stop", ok: true, hookMs: 900 }];
  }
}

/** Gives the folder that it wrote to. */
export function writeLog(box, count) {
  const folder = `${box.base}/audit`;
  box.configure({ audit: { dir: folder } });
  mkdirSync(folder);
  let [seq, time, prev, pending] = [0, Date.parse("2026-01-05T08:00:00Z"), "0".repeat(64), ""];
  const flush = () => {
    appendFileSync(`${folder}/${new Date(time).toISOString().slice(0, 10)}.jsonl`, pending);
    pending = "";
  };
  for (const [wait, happening] of happenings(box.root)) {
    if (seq === count) break;
    if (pending && Math.floor((time + wait) / 86_400_000) > Math.floor(time / 86_400_000)) flush();
    time += wait;
    const record = {
      v: 1,
      seq: ++seq,
      time: new Date(time).toISOString(),
      toolUseId: null,
      user: "dev",
      host: "laptop",
      project: box.root,
      cwd: box.root,
      ...happening,
      prev,
    };
    const body = JSON.stringify(record).slice(0, -1);
    prev = sha256(body);
    pending += `${body},"hash":"${prev}"}\n`;
  }
  flush();
  return folder;
}
