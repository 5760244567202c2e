// The hook and the commands find the same project, with the same config and state.
import { renameSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.mjs";

/** A Bash call in a session that began in `folder`. */
const bashIn = (box, folder, command, level = "local") =>
  box.bash(command, { cwd: box.path(folder) }, { level, env: { CLAUDE_PROJECT_DIR: box.path(folder) } });
const explainIn = (box, folder, command) => box.cli("explain", command, { cwd: folder }).stdout.split("\n")[0];
const NO_DEPLOYS = { guard: { commands: [{ match: "make deploy" }] } };

function monorepo() {
  const box = new Sandbox({ "apps/web/package.json": {}, ".gitignore": "*.local.*\n.claude/worktrees\n" });
  box.git("worktree", "add", "-q", "../side");
  box.git("worktree", "add", "-q", ".claude/worktrees/inner");
  return box;
}

describe.each(["apps/web", "../side", "../side/apps/web", ".claude/worktrees/inner"])(
  "a session that began in %s",
  (folder) => {
    test.each([
      [".claude/hookwright.json", "user"],
      [".claude/hookwright.json", "local"],
      [".claude/hookwright.local.json", "local"],
    ])("is held to the repository's %s under a %s install, as explain says", (file, level) => {
      const box = monorepo().write({ [file]: NO_DEPLOYS });
      expect(bashIn(box, folder, "make deploy", level).verdict).toBe("deny");
      expect(explainIn(box, folder, "make deploy")).toBe("deny");
    });

    test("has its log and its history seen from every worktree", () => {
      const box = monorepo().write({ [`${folder}/notes.txt`]: "mine\n" });
      bashIn(box, folder, "rm notes.txt");
      for (const cwd of [".", "../side"]) {
        expect(box.cli("log", { cwd }).stdout).toContain("rm notes.txt");
        expect(box.cli("undo", "--list", { cwd }).stdout).toContain("rm notes.txt");
      }
      box.cli("undo", { cwd: folder });
      expect(box.read(`${folder}/notes.txt`)).toBe("mine\n");
    });
  },
);

test("a package's own settings do not hide the repository's config", () => {
  const box = monorepo().configure(NO_DEPLOYS).write({ "apps/web/.claude/settings.json": {} });
  expect(bashIn(box, "apps/web", "make deploy").verdict).toBe("deny");
  expect(explainIn(box, "apps/web", "make deploy")).toBe("deny");
});

test("a package with a config of its own is a project of its own", () => {
  const box = monorepo().configure(NO_DEPLOYS).write({ "apps/web/.claude/hookwright.json": {} });
  expect(explainIn(box, "apps/web", "make deploy")).toBe("pass");
});

test("a personal hook whose script git ignores runs in a worktree too", () => {
  const box = monorepo().write({
    "check.local.sh": "#!/bin/sh\necho Mine. >&2; exit 2\n",
    ".claude/hookwright.local.json": { hooks: [{ event: "PreToolUse", command: "./check.local.sh" }] },
  });
  expect(bashIn(box, "../side", "ls").reason).toMatch(/^Mine\./);
});

test("a folder that only claims to be a worktree gets neither the config nor the log", () => {
  const box = monorepo().write({ ".claude/hookwright.local.json": NO_DEPLOYS });
  bashIn(box, ".", "ls");
  box.write({ "../fake/.git": box.read("../side/.git") });
  expect(explainIn(box, "../fake", "make deploy")).toBe("pass");
  expect(box.cli("log", { cwd: "../fake" }).stdout).toBe("");
});

describe("a project that is renamed", () => {
  function renamed() {
    const box = new Sandbox().configure({ protect: { except: [".env"] } }).write({ "notes.txt": "mine\n" });
    box.cli("trust");
    box.bash("rm notes.txt");
    renameSync(box.root, box.path("../store"));
    box.root = box.path("../store");
    return box;
  }

  test("keeps its log, in one chain", () => {
    const box = renamed();
    box.bash("echo later");
    expect(box.cli("log").stdout).toMatch(/rm notes\.txt[\s\S]*echo later/);
    expect(box.cli("log", "verify").stdout.trim().split("\n")).toHaveLength(1);
  });

  test.each([
    ["at once", () => {}],
    ["after more work", (box) => box.bash("ls")],
  ])("gets its files back in the new place, %s", (_, work) => {
    const box = renamed();
    work(box);
    box.cli("undo");
    expect(box.read("notes.txt")).toBe("mine\n");
    expect(box.has("../shop")).toBe(false);
  });

  test("stays trusted, until that is revoked", () => {
    const box = renamed();
    const verdict = () => box.hook(box.call("Bash", { command: "cat .env" }), { level: "user" }).verdict;
    expect(verdict()).toBe("pass");
    box.cli("trust", "--revoke");
    expect(verdict()).toBe("deny");
  });

  test("does not share its log with a new project under its old name", () => {
    const box = renamed();
    box.bash("ls");
    box.git("init", "-q", "../shop");
    bashIn(box, "../shop", "echo new");
    expect(box.cli("log", { cwd: "../shop" }).stdout).not.toContain("rm notes.txt");
    expect(box.cli("log").stdout).not.toContain("echo new");
  });
});

test("a project that is cloned again in the same place keeps its log", () => {
  const box = new Sandbox();
  box.bash("echo earlier");
  box.git("clone", "-q", ".", "../copy");
  box.remove(".");
  renameSync(box.path("../copy"), box.root);
  box.bash("echo later");
  expect(box.cli("log").stdout).toMatch(/echo earlier[\s\S]*echo later/);
});
