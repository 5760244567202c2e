import { readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { projectWithWork } from "../support/judge.ts";
import { Sandbox } from "../support/sandbox.mjs";

/** As if the person had agreed to whatever was asked. */
function destroy(box, command) {
  const answer = box.hook(box.call("Bash", { command }));
  box.run(["bash", "-c", command]);
  return answer;
}

test("a snapshot holds exactly what is lost, privately, and leaves the repository as it was", () => {
  const box = projectWithWork().write({ 'odd "name"\n.txt': "1" });
  const git = () => [box.read(".git/index"), box.git("for-each-ref"), box.git("count-objects", "-v")];
  const before = git();
  const id = box.hook(box.call("Bash", { command: "git clean -fdx" })).reason.match(/undo (\w+)/)[1];
  expect(git()).toEqual(before);
  expect(box.cli("undo", "--list", id).stdout.trim().split("\n").sort()).toEqual([
    ".env",
    "data/app.db",
    "notes.txt",
    'odd "name" .txt',
  ]);
  for (const name of readdirSync(box.state, { recursive: true }))
    expect(statSync(`${box.state}/${name}`).mode & 0o077, name).toBe(0);
});

test("an undo first saves what it overwrites, so it can be undone", () => {
  const box = projectWithWork().write({ "src/new/a.ts": "new\n" });
  const original = box.tree();
  destroy(box, "rm -rf src");
  box.git("checkout", "src");
  // A file now stands where a folder was.
  const later = box.write({ "src/cart.ts": "later\n", "src/new": "a file\n" }).tree();
  const { stdout } = box.cli("undo");
  expect(box.tree()).toEqual(original);
  box.cli("undo", stdout.match(/undo (\w+)\n$/)[1]);
  expect(box.tree()).toEqual(later);
});

test("stashes and an unmerged branch come back, even after git has pruned them", () => {
  const box = projectWithWork();
  box.git("stash", "-u", "-m", "second");
  const state = () => [box.git("stash", "list", "--format=%H %gs"), box.git("rev-parse", "unmerged")];
  const before = state();
  expect(destroy(box, "git stash clear; git branch -D unmerged").verdict).toBe("ask");
  box.git("reflog", "expire", "--expire=now", "--all");
  box.git("gc", "-q", "--prune=now");
  expect(box.cli("undo").status).toBe(0);
  expect(state()).toEqual(before);
  expect(box.git("fsck", "--no-dangling")).toBe("");
});

test("a branch whose name has been taken comes back beside it", () => {
  const box = projectWithWork();
  const commit = box.git("rev-parse", "unmerged");
  destroy(box, "git branch -D unmerged && git branch unmerged");
  expect(box.git("rev-parse", box.cli("undo").stdout.match(/branch (unmerged-\w+)/)[1])).toBe(commit);
  expect(box.git("rev-parse", "unmerged")).toBe(box.git("rev-parse", "topic"));
});

test("a staged version is kept beside the working one", () => {
  const box = new Sandbox({ "a.txt": "committed" }).write({ "a.txt": "staged", "b.txt": "only staged" });
  box.git("add", ".");
  destroy(box.write({ "a.txt": "working" }).remove("b.txt"), "git reset --hard");
  const { stdout } = box.cli("undo");
  expect([box.read("a.txt"), box.read("b.txt"), box.read(stdout.match(/is at (.*)/)[1])]).toEqual([
    "working",
    "only staged",
    "staged",
  ]);
});

test("where no snapshot can be taken, a named delete asks", () => {
  const box = new Sandbox()
    .configure({ undo: { maxMegabytes: 1 } })
    .write({ "big.bin": Buffer.alloc(2 ** 21, 1), "small.txt": "1", "~/blocked": "" });
  expect(box.hook(box.call("Bash", { command: "rm big.bin" }))).toMatchObject({
    verdict: "ask",
    reason: expect.stringContaining("undo.maxMegabytes"),
  });
  expect(box.judge("rm big.bin", "rm small.txt").map(({ verdict }) => verdict)).toEqual(["ask", "pass"]);
  expect(
    box.hook(box.call("Bash", { command: "rm small.txt" }), { env: { XDG_STATE_HOME: box.path("~/blocked") } }).verdict,
  ).toBe("ask");
});

test("snapshots are bounded by total size and by age", () => {
  const box = new Sandbox().configure({ undo: { maxMegabytes: 1 } });
  const count = () => box.cli("undo", "--list").stdout.trim().split("\n").length;
  for (let round = 0; round < 7; round++) destroy(box.write({ "a.bin": Buffer.alloc(1_000_000, round) }), "rm a.bin");
  expect(count()).toBe(5);
  for (const id of readdirSync(`${box.projectState}/snapshots`)) {
    const manifest = `${box.projectState}/snapshots/${id}/manifest.json`;
    box.write({ [manifest]: { ...JSON.parse(box.read(manifest)), time: "2020-01-01T00:00:00.000Z" } });
  }
  destroy(box.write({ "b.txt": "1" }), "rm b.txt");
  expect(count()).toBe(1);
});

test("an unknown, damaged or newer snapshot gives a clear error and changes nothing", () => {
  const box = new Sandbox().write({ "a.txt": "1" });
  destroy(box, "rm a.txt");
  const folder = `${box.projectState}/snapshots/${readdirSync(`${box.projectState}/snapshots`)[0]}`;
  expect(box.cli("undo", "ffffff")).toMatchObject({ status: 1, stderr: expect.stringContaining("no snapshot ffffff") });
  expect(box.remove(`${folder}/1`).cli("undo").stderr).toContain("is damaged");
  box.write({ [`${folder}/manifest.json`]: { ...JSON.parse(box.read(`${folder}/manifest.json`)), version: 2 } });
  expect(box.cli("undo").stderr).toContain("newer hookwright");
  expect(box.has("a.txt")).toBe(false);
});
