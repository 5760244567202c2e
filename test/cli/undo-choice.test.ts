// Which calls `undo` and `diff` mean, and how the person chooses others.
import { describe, expect, onTestFinished, test } from "vitest";
import { idOf, prompt, runCall, runTests } from "../support/history.mjs";
import { CLI, eventually, installed, Sandbox } from "../support/sandbox.mjs";

const inside = (session) => ({ env: { CLAUDE_CODE_SESSION_ID: session } });
const names = (box) => Object.keys(box.tree());

test("in a terminal, it means the current worktree", () => {
  const box = new Sandbox({ "a.txt": "a\n" });
  box.git("worktree", "add", "../side");
  box.edit("a.txt", "main\n");
  const side = box.path("../side");
  box.edit("../side/a.txt", "side\n", { session_id: "in-side", cwd: side }, { env: { CLAUDE_PROJECT_DIR: side } });

  expect(box.cli("diff").stdout).toContain("+main");
  expect(box.cli("undo", "--list").stdout).toContain("Session in-side, in ~/work/side");
  box.cli("undo", "--turn");
  expect(box.read("a.txt")).toBe("a\n");
  expect(box.cli("undo", "--turn")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("nothing to undo in this worktree"),
  });
  expect(box.read("../side/a.txt")).toBe("side\n");
  box.cli("undo", { cwd: "../side" });
  expect(box.read("../side/a.txt")).toBe("a\n");
});

describe("inside a client", () => {
  function projectWithTwoSessions() {
    const box = new Sandbox();
    box.edit("first.txt", "1", { session_id: "abc-first" });
    box.edit("second.txt", "1", { session_id: "abd-second" });
    return box;
  }

  test("it means that client's session", () => {
    const box = projectWithTwoSessions();
    box.cli("undo", inside("abc-first"));
    expect(box.cli("undo", inside("abc-first")).status).toBe(1);
    expect(names(box)).toEqual(["second.txt"]);
  });

  test.each([
    ["that the history does not know", inside("stranger"), "of which this project's history knows nothing"],
    ["that does not say its session", { env: { GEMINI_CLI_IN_SHELL: "1" } }, "does not say which session"],
  ])("%s, it is an error", (_name, options, text) => {
    const box = projectWithTwoSessions();
    for (const command of ["undo", "diff"])
      expect(box.cli(command, "--session", options)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(text),
      });
    expect(names(box)).toHaveLength(2);
  });

  test("that does not say its session, the call that runs the command tells", () => {
    const box = projectWithTwoSessions();
    box.hook(box.call("Bash", { command: "hookwright undo" }, { session_id: "abc-first" }));
    box.cli("undo", { env: { GEMINI_CLI_IN_SHELL: "1" } });
    expect(names(box)).toEqual(["second.txt"]);
  });

  test("--session takes the start of any session's id", () => {
    const box = projectWithTwoSessions();
    expect(box.cli("undo", "--session", "ab").stderr).toContain("Several sessions start with ab");
    expect(box.cli("diff", "--session", "abc").stdout).toContain("first.txt");
    box.cli("undo", "--session", "abc", inside("abd-second"));
    expect(names(box)).toEqual(["second.txt"]);
  });

  test("after /clear, the calls from before it are still meant", () => {
    const box = projectWithTwoSessions();
    box.hook(box.event("SessionEnd", { session_id: "abc-first", reason: "clear" }));
    box.hook(box.event("SessionStart", { session_id: "cleared", source: "clear" }));
    box.edit("third.txt", "1", { session_id: "cleared" });
    expect(box.cli("undo", "--dry-run", "--to", idOf(box, "first.txt")).stdout).toContain(
      "Would remove first.txt, third.txt.",
    );
    box.cli("undo", inside("cleared"));
    box.cli("undo", inside("cleared"));
    expect(names(box)).toEqual(["second.txt"]);
  });
});

function projectWithTwoTurns() {
  const box = new Sandbox();
  for (const turn of ["a", "b"]) {
    prompt(box, `Turn ${turn}.`);
    for (const number of [1, 2]) box.edit(`${turn}${number}.txt`, `${turn}\n`);
  }
  return box;
}

test("--to goes back to just before a call or a turn, and leaves other sessions", () => {
  const box = projectWithTwoTurns();
  box.edit("other.txt", "1", { session_id: "other" });
  expect(box.cli("undo", "--to", idOf(box, "a2.txt")).stdout).toMatch(/^Undid 3 calls, back to before \w+\./);
  expect(names(box)).toEqual(["a1.txt", "other.txt"]);
  box.cli("undo", "--to", box.cli("undo", "--list").stdout.match(/turn (\w+) "Turn a\."/)[1]);
  expect(names(box)).toEqual(["other.txt"]);
});

describe("--pick", () => {
  test("shows the diff, and undoes what is confirmed", () => {
    const box = projectWithTwoTurns();
    expect(box.cli("undo", "--pick", { input: "3\nn\n" })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("+++ b/b1.txt"),
    });
    expect(names(box)).toHaveLength(4);
    box.cli("undo", "--pick", { input: "4\ny\n" });
    expect(names(box)).toEqual(["b1.txt", "b2.txt"]);
  });

  test("without any input, lists the ids to give", () => {
    const { status, stdout } = projectWithTwoTurns().cli("undo", "--pick");
    expect(status).toBe(1);
    expect(stdout).toMatch(/Write b2\.txt[\s\S]*There is no terminal to choose in/);
  });
});

test.skipIf(!installed("tmux")).each([
  ["y", ["a.txt"]],
  ["n", ["essay.md"]],
])("in a terminal, undo asks about a change of unknown owner, and the answer is %s", async (answer, left) => {
  const box = new Sandbox();
  box.edit("a.txt", "1");
  runTests(box, "echo mine > essay.md");
  const tmux = (...args) => box.run(["tmux", "-S", `${box.base}/tmux`, ...args]);
  onTestFinished(() => tmux("kill-server"));
  tmux("new-session", "-d", "-x", "200", `node ${CLI} undo; sleep 60`);
  await eventually(() =>
    expect(tmux("capture-pane", "-p").stdout).toMatch(
      /created essay\.md\.\nTake that back\? With no, .* \(Write a\.txt\)\. \[y\/N\]/,
    ),
  );
  // The history is not locked while the question waits.
  expect(box.cli("diff").status).toBe(0);
  tmux("send-keys", answer, "Enter");
  await eventually(() => expect(tmux("capture-pane", "-p").stdout).toContain("To take this back"));
  expect(names(box)).toEqual(left);
});

test("the timeline folds formatting and staging into their edit, and leaves out git's bookkeeping", () => {
  const box = new Sandbox()
    .configure({ format: { commands: [{ files: ["*.md"], run: "sed -i s/raw/neat/" }] }, stage: true })
    .commit();
  box.run(["bash", "-c", "git clone --bare . ../up; git remote add origin ../up"]);
  box.edit("a.md", "raw\n");
  box.write({ ".git/info/exclude": "by the client\n" });
  runCall(box, "git fetch && git gc && git push -u origin main");
  expect(box.cli("undo", "--list").stdout).toMatch(
    /^Session session-1\n\w+ {2}[\d :-]+ {2}Write a\.md\n {4}created a\.md\n$/,
  );
});
