// An undo gives back what git's commands destroyed, but drops no commit and takes back no pull or switch.
import { describe, expect, test } from "vitest";
import { runCall, runScript, STARTING_FILES, wholeState } from "../support/history.mjs";
import { Sandbox } from "../support/sandbox.mjs";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
const PRUNE = "git reflog expire --expire=now --all; git gc -q --prune=now";
const CONFLICT =
  "git switch -c other; echo other > a.txt; git commit -am other; git switch main; echo main > a.txt; git commit -am main";
const SUBMODULE =
  "git init ../up; git -C ../up commit --allow-empty -m x; git -c protocol.file.allow=always submodule add ../up mod; git commit -m sub";

function project(setup, files = STARTING_FILES) {
  const box = new Sandbox(files);
  box.run(["bash", "-c", setup]);
  return box;
}

describe("the whole state comes back after", () => {
  test.each([
    [
      "a hard reset over two versions",
      "echo staged > a.txt; git add a.txt; echo working > a.txt",
      `git reset --hard; ${PRUNE}`,
    ],
    ["a reset and a checkout", "echo staged > a.txt; echo n > n.txt; git add .", "git reset && git checkout ."],
    [
      "hidden edits",
      "git update-index --assume-unchanged a.txt; git update-index --skip-worktree run.sh; echo x | tee a.txt run.sh",
      "rm a.txt run.sh",
    ],
    ["a stash", "echo x > a.txt; echo n > n.txt", "git stash -u"],
    [
      "a stash dropped from the middle",
      "for n in 1 2 3; do echo $n > a.txt; git stash push -m $n; done",
      "git stash drop 1",
    ],
    [
      "stashes and a branch, pruned",
      "echo x > a.txt; git stash; git switch -c w; git commit --allow-empty -m w; git switch main",
      `git stash clear; git branch -D w; ${PRUNE}`,
    ],
    [
      "a branch that was moved",
      "git switch -c w; git commit --allow-empty -m w; git switch main",
      "git branch -f w main",
    ],
    [
      "a reset to an earlier commit",
      "echo 2 > a.txt; git commit -am two; echo n > src/b.txt",
      `git reset --hard HEAD~1; ${PRUNE}`,
    ],
    ["a soft reset", "echo 2 > a.txt; git commit -am two", "git reset --soft HEAD~1"],
    ["a mixed reset", "echo 2 > a.txt; echo n > n.txt; git add .; git commit -m two", "git reset HEAD~1"],
    ["a merge that was aborted", `${CONFLICT}; git merge other; echo half >> a.txt`, "git merge --abort"],
    ["a merge that stopped at a conflict", CONFLICT, "git merge other"],
    ["a new branch and tag", "", "git branch w; git tag v1"],
    [
      "line ends that git converts",
      "echo '*.txt eol=crlf' > .gitattributes; git add .; git commit -m x; rm a.txt; git checkout a.txt",
      "rm a.txt",
    ],
    [
      "a wiped .git",
      "git branch w; git tag -a v1 -m v1; echo 1 > a.txt; git stash; echo 2 > a.txt; git add .; echo 3 > a.txt",
      "rm -rf .git",
    ],
    ["a wiped project, packed", "git branch w; git gc; echo n > n.txt", 'rm -rf "$PWD"'],
    ["a wipe and a new git init", "git branch w; echo n > n.txt", "rm -rf .git src; git init"],
    ["wiped objects", "echo n > n.txt; git add .", "rm -rf .git/objects/*"],
    ["a broken index", "echo n > n.txt; git add .", "echo broken > .git/index"],
    ["a wiped project with a submodule", `${SUBMODULE}; echo mine > mod/n.txt`, "find . -mindepth 1 -delete"],
  ])("%s", (_name, setup, damage) => {
    const box = project(setup);
    const before = wholeState(box);
    const merging = box.has(".git/MERGE_HEAD");
    runScript(box, damage);
    const id = box.cli("log", "--json", "--all", { cwd: "~/" }).stdout.match(/"undo":"(\w+)"/)[1];
    const { status, output } = box.cli("undo", id, { cwd: "~/" });
    expect(wholeState(box), output).toEqual(before);
    expect(status, output).toBe(0);
    expect(box.has(".git/MERGE_HEAD")).toBe(merging);
    expect(box.git("fsck", "--no-dangling")).toBe("");
  });

  test("a wipe, with the remotes and the hooks", () => {
    const box = project(
      "git remote add origin ../nowhere; printf '#!/bin/sh\\n' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push",
    );
    runScript(box, "rm -rf .git");
    box.cli("undo");
    expect(box.git("remote")).toBe("origin");
    expect(box.run(["test", "-x", ".git/hooks/pre-push"]).status).toBe(0);
  });

  test.each([
    ["a worktree", "git worktree add ../side; cd ../side", "git worktree remove --force ../side", "../side"],
    [
      "a nested repository",
      "echo third >> .git/info/exclude; git init third; cd third; git commit --allow-empty -m x",
      "rm -rf third",
      "third",
    ],
    [
      "a repository outside",
      "git init ../other; cd ../other; git commit --allow-empty -m x",
      "cd ../other && git reset --hard",
      "../other",
    ],
  ])("the loss of %s", (_name, setup, command, folder) => {
    const box = project(`${setup}; echo n > n.txt; git add n.txt`);
    const state = () => [
      box.git("-C", folder, "status", "--porcelain", "--branch"),
      box.git("-C", folder, "log"),
      box.tree(folder),
    ];
    const before = state();
    runCall(box, command);
    box.cli("undo");
    expect(state()).toEqual(before);
  });
});

describe("what stays, and is said", () => {
  const STAYS = "Undo drops no commit and takes back no pull or switch, so this stays: ";

  test("a commit", () => {
    const box = project("echo mine > a.txt");
    runCall(box, "git commit -am work");
    const after = wholeState(box);
    expect(box.cli("undo").stdout).toContain(`${STAYS}commit ${box.git("rev-parse", "--short=7", "HEAD")}.`);
    expect(wholeState(box)).toEqual(after);
  });

  test("a script's commit, while the files that it changed go back", () => {
    const box = project("");
    runScript(box, "echo script > a.txt; git commit -am script");
    expect(box.cli("undo").stdout).toContain(`${STAYS}commit`);
    expect([box.read("a.txt"), box.git("show", "HEAD:a.txt"), box.git("status", "--porcelain")]).toEqual([
      "a\n",
      "script",
      " M a.txt",
    ]);
  });

  test("a pull, also in a file whose unsaved change the same line destroyed", () => {
    const box = project(
      "git clone . ../up; cd ../up; sed -i s/1/theirs/ a.txt; echo n > new.txt; git add .; git commit -m up; cd -; sed -i s/9/mine/ a.txt",
      { "a.txt": LINES },
    );
    runCall(box, "git checkout . && git pull --ff-only ../up main");
    expect(box.cli("undo").stdout).toContain(`${STAYS}the move of main`);
    expect(box.read("a.txt")).toBe(LINES.replace("1", "theirs").replace("9", "mine"));
    expect(box.git("status", "--porcelain")).toBe(" M a.txt");
  });

  test("a switch, and the branch that it made", () => {
    const box = project(CONFLICT);
    runCall(box, "git switch -c third other");
    const after = wholeState(box);
    expect(box.cli("undo").stdout).toContain(`${STAYS}branch third, the switch to third.`);
    expect(wholeState(box)).toEqual(after);
  });

  test.each([
    ["an amend", "echo 2 > a.txt; git commit -am two", "git commit --amend -m other", "main"],
    [
      "a switch away from a detached HEAD",
      "git switch --detach; git commit --allow-empty -m loose",
      "git switch main",
      "detached",
    ],
  ])("%s, while the commit that it orphaned gets a branch", (_name, setup, command, name) => {
    const box = project(setup);
    const orphan = box.git("rev-parse", "HEAD");
    runScript(box, `${command}; ${PRUNE}`);
    const head = box.git("rev-parse", "HEAD");
    const branch = box.cli("undo").stdout.match(new RegExp(`Restored branch (${name}-\\w+)`))[1];
    expect([box.git("rev-parse", branch), box.git("rev-parse", "HEAD")]).toEqual([orphan, head]);
  });

  test("a clone", () => {
    const box = project("");
    runCall(box, "git clone . copy");
    expect(box.cli("undo").stdout).toContain(`${STAYS}the new repository in copy.`);
    expect(box.git("-C", "copy", "status", "--porcelain")).toBe("");
    expect(box.git("-C", "copy", "remote")).toBe("origin");
  });

  test("what the person has staged and stashed since", () => {
    const box = project("echo 1 > a.txt; git stash push -m old");
    runScript(box, "git stash drop; echo script > run.sh; git add run.sh");
    box.run(["bash", "-c", "echo 2 > a.txt; git stash push -m newer a.txt; echo mine > n.txt; git add n.txt"]);
    box.cli("undo");
    expect(box.git("stash", "list", "--format=%gs")).toBe("On main: newer\nOn main: old");
    expect(box.git("status", "--porcelain")).toBe("A  n.txt");
  });
});

test("a dry run names refs and stashes, and changes nothing", () => {
  const box = project("echo 1 > a.txt; git stash push -m old; git branch w");
  runScript(box, "git stash drop; git branch -D w; rm a.txt");
  const after = wholeState(box);
  expect(box.cli("undo", "--dry-run").stdout).toContain('Would restore a.txt, branch w, stash "On main: old".');
  expect(wholeState(box)).toEqual(after);
});

test("while git is busy, an undo says so, and can be run again", () => {
  const box = project("echo n > n.txt; git add n.txt");
  const before = wholeState(box);
  runScript(box, "git reset --hard; touch .git/index.lock");
  expect(box.cli("undo")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Is another git command running?"),
  });
  box.remove(".git/index.lock").cli("undo");
  expect(wholeState(box)).toEqual(before);
});
