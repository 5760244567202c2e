// Input past the limits is refused quickly, and below them time grows no faster than the input.
import { Sandbox } from "../test/support/sandbox.mjs";
import { interleaved, measureNode, ms, ratio, show, timed } from "./measure.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const bash = (command) => (box) => box.hook(box.call("Bash", { command }));

const GROWING = {
  "commands in a line": [
    1500,
    (size) =>
      bash(
        times(size, (index) =>
          `X${index}=a; cat f${index} | wc -l`.slice(0, index % 2 ? 99 : `X${index}=a`.length),
        ).join("; "),
      ),
  ],
  "words in a command": [4000, (size) => bash(`rm -f ${times(size, (index) => `f${index}`).join(" ")}`)],
  "lines of a here-document": [
    3000,
    (size) => bash(`cat > a.txt <<EOF\n${"a line with $HOME and text\n".repeat(size)}EOF`),
  ],
  "lines in a Write": [
    20_000,
    (size) => (box) =>
      box.hook(
        box.call("Write", {
          file_path: box.path("a.ts"),
          content: times(size, (index) => `const value${index} = "text";`).join("\n"),
        }),
      ),
  ],
  "rules in guard.commands": [
    1000,
    (size) => (box) =>
      bash("kubectl get pods; git status")(
        box.configure({ guard: { commands: times(size, (index) => ({ match: `tool${index} --flag value*` })) } }),
      ),
  ],
  "files changed by a script": [
    1000,
    (size) => (box) => {
      const call = box.call("Bash", { command: "./generate.sh" });
      box.hook(call);
      box.write(Object.fromEntries(times(size, (index) => [`out/${index % 50}/${index}.txt`, "text\n"])));
      return timed(() => box.hook({ ...call, hook_event_name: "PostToolUse", tool_response: {} }));
    },
  ],
};

export async function limits() {
  const box = new Sandbox().install();
  const past = {
    "a 50 MB event": box.call("Write", { file_path: box.path("a.txt"), content: "x".repeat(50 * 2 ** 20) }),
    "10,000 nested substitutions": box.call("Bash", { command: `${"echo $(".repeat(10_000)}${")".repeat(10_000)}` }),
  };
  for (const [label, event] of Object.entries(past)) {
    const { time, megabytes, stdout } = measureNode(box, [box.path(".claude/hookwright/run"), "project"], {
      input: JSON.stringify(event),
    });
    if (!stdout.includes('"ask"')) throw new Error(`${label} was not asked about`);
    show(label, ms(time), time, 2000);
    show("  its memory", `${megabytes.toFixed(0)} MB`, megabytes, 300);
  }
  for (const [label, [size, make]] of Object.entries(GROWING)) {
    const contender =
      (count, own = new Sandbox().configure({ standards: ["todo-owner"] }), work = make(count)) =>
      () => {
        let result;
        const time = timed(() => {
          result = work(own);
        });
        if (result.verdict === "ask") throw new Error(`${label}: ${result.reason}`);
        return typeof result === "number" ? result : time;
      };
    const { small, large } = await interleaved(3, { small: contender(size), large: contender(size * 10) }, 1);
    ratio(`${label}, ${size * 10} / ${size} (${ms(large)})`, large / small, 10);
  }
}
