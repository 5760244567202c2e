// Time added to a shell command that writes, in large repositories.
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox } from "../test/support/sandbox.mjs";
import { interleaved, ms, ratio, show, timed } from "./measure.mjs";

export async function scan() {
  for (const size of [5000, 50_000]) {
    const files = Object.fromEntries(
      Array.from({ length: size }, (_, index) => [`src/d${index % (size / 25)}/f${index}.txt`, `${index}\n`]),
    );
    // With a task, a scan is made both before and after.
    const box = new Sandbox(files).install({ tasks: [{ name: "check", run: "true" }] });
    await sleep(1100);
    box.git("status");
    const both = (command, effect) => () => {
      const call = box.call("Bash", { command });
      const before = timed(() => box.hook(call));
      if (effect) box.write({ "src/new.txt": String(Math.random()) });
      return before + timed(() => box.hook({ ...call, hook_event_name: "PostToolUse", tool_response: {} }));
    };
    const times = await interleaved(
      21,
      {
        status: () => timed(() => box.git("status", "--porcelain")),
        start: both("ls", false),
        opaque: both("./generate.sh", true),
        known: both("date >> src/new.txt", true),
      },
      7,
    );
    console.log(
      `  ${size} files: git status takes ${ms(times.status)}, and the two starts of the hook ${ms(times.start)}`,
    );
    show("added for a script", ms(times.opaque - times.start));
    ratio("that / one git status", (times.opaque - times.start) / times.status, 2.5);
    show("added where the targets are known", ms(times.known - times.start));
  }
}
