// What a release stored must open whole in every later version. test/fixtures/<version> holds a config, an audit log,
// snapshots and a queued job, exactly as that release wrote them for a project at /home/dev/shop.
import { cpSync, readdirSync, readlinkSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { slugOf } from "../../src/system/slug.ts";
import { CHECKOUT, eventually, Sandbox } from "../support/sandbox.mjs";

const FIXTURE = `${CHECKOUT}/test/fixtures/0.1.0`;
const RECORDED_ROOT = "/home/dev/shop";

/** `startedIn` is the folder in which the session began. 0.1.0 named the state folder after it. */
function projectOfRelease({ startedIn = "." } = {}) {
  const box = new Sandbox({}, { git: false });
  box.git("clone", "-q", "-b", "main", `${FIXTURE}/repository.bundle`, ".");
  box.configure(box.read(`${FIXTURE}/hookwright.json`));
  const state = `${box.state}/projects/${slugOf(box.path(startedIn))}`;
  cpSync(`${FIXTURE}/state`, state, { recursive: true });
  // The log is sealed by its hashes, so only manifests and jobs are pointed at this sandbox.
  for (const name of readdirSync(state, { recursive: true }).filter((each) => /\.(json|job)$/.test(each))) {
    const path = `${state}/${name}`;
    box.write({ [path]: box.read(path).replaceAll(RECORDED_ROOT, box.root) });
  }
  return box;
}

describe("what 0.1.0 stored", () => {
  test("a state folder is still named as it was", () => {
    expect(slugOf(RECORDED_ROOT)).toBe("shop-xbi65ir7t7vw");
  });

  test("its config loads without a word", () => {
    expect(projectOfRelease().cli("rules")).toMatchObject({ status: 0, stderr: "" });
  });

  test.each([
    ["cat prod.vault", "protect/secret"],
    ["cat .env.test", ""],
    ["touch deploy/a", "protect/read-only"],
    ["echo x > api.ts", "protect/generated"],
    ["git push origin :release/1", "git/protected-branch"],
    ["npm publish", "custom/publish"],
  ])("under its config, %s meets the rule '%s'", (command, rule) => {
    expect(projectOfRelease().judge(command)[0].rule).toBe(rule);
  });

  test("its log is read record for record", () => {
    const box = projectOfRelease();
    const stored = box.lines(`${FIXTURE}/state/audit/2026-12-31.jsonl`).map((line) => JSON.parse(line));
    expect(box.records().map(({ outcome: _added, ...record }) => record)).toEqual(stored);
    expect(box.cli("log").stdout).toMatch(/deny +Bash +git push --force +\[git\/force-push\]/);
  });

  test("its log is continued, and the chain holds", () => {
    const box = projectOfRelease();
    const before = box.records().length;
    box.hook(box.event("UserPromptSubmit", { prompt: "Go on." }));
    expect(box.records().find(({ prompt }) => prompt === "Go on.").seq).toBe(before + 1);
    expect(box.cli("log", "verify").status).toBe(0);
  });

  test("its snapshots are listed", () => {
    const { stdout } = projectOfRelease().cli("undo", "--list");
    for (const id of ["b717a6", "35e947", "80aa6e"]) expect(stdout).toContain(id);
  });

  test("a snapshot of files brings back bytes, modes and symlinks", () => {
    const box = projectOfRelease();
    expect(box.cli("undo", "b717a6").status).toBe(0);
    expect(box.tree("tools")["data.bin"]).toBe("644 \x00\xff");
    expect(statSync(box.path("tools/run.sh")).mode & 0o777).toBe(0o755);
    expect(readlinkSync(box.path("tools/latest"))).toBe("run.sh");
  });

  test("a snapshot of a partly staged file brings back both versions", () => {
    const box = projectOfRelease();
    const { stdout } = box.cli("undo", "35e947");
    expect(box.read("src/cart.ts")).toBe("working\n");
    expect(box.read(stdout.match(/is at (.*)/)[1])).toBe("staged\n");
  });

  test("a snapshot of refs brings back the stash and the branch", () => {
    const box = projectOfRelease();
    expect(box.cli("undo", "80aa6e").status).toBe(0);
    expect(box.git("show", "idea:idea.txt")).toBe("idea");
    expect(box.git("show", "stash:src/tax.ts")).toBe("stashed");
  });

  test("a task that it left in the queue is reported, and run again", async () => {
    const box = projectOfRelease().write({ ready: "", "src/new.ts": "new\n" });
    expect(box.hook(box.event("SessionStart", { source: "startup" })).message).toContain('"package" exited');
    box.hook(box.event("SessionEnd", { reason: "other" }));
    await eventually(() => expect(box.read("packaged.txt")).toBe("src/new.ts\n"));
  });
});

test("what 0.1.0 stored for a session that began in a subfolder is still found from there", () => {
  const box = projectOfRelease({ startedIn: "src" });
  expect(box.cli("log", { cwd: "src" }).stdout).toContain("git push --force");
  expect(box.cli("undo", "--list", { cwd: "src" }).stdout).toContain("b717a6");
});

test("an undo of a snapshot can be undone, and a damaged or newer one changes nothing", () => {
  const box = projectOfRelease();
  const before = box.tree();
  box.cli("undo", box.cli("undo", "b717a6").stdout.match(/undo (\w+)\n$/)[1]);
  expect(box.tree()).toEqual(before);
  const folder = `${box.projectState}/snapshots/b717a6`;
  expect(box.remove(`${folder}/1`).cli("undo", "b717a6").stderr).toContain("is damaged");
  box.write({ [`${folder}/manifest.json`]: { ...JSON.parse(box.read(`${folder}/manifest.json`)), version: 2 } });
  expect(box.cli("undo", "b717a6").stderr).toContain("newer hookwright");
  expect(box.tree()).toEqual(before);
});
