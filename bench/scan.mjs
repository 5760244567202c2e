// Time added on the cold path to a shell command that writes, in large repositories.

import { interleaved, ms, ratio, show, timed } from "./measure.mjs";
import { largeProject } from "./projects.mjs";

const tasks = [{ name: "check", run: "true" }];

export async function scan() {
  for (const size of [5000, 50_000]) {
    const box = await largeProject(size, { tasks });
    const both =
      (command, effect, standards = []) =>
      () => {
        box.configure({ tasks, standards });
        box.hook(box.event("Notification"));
        const call = box.call("Bash", { command });
        const before = timed(() => box.hook(call));
        if (effect) box.write({ "src/new.txt": String(Math.random()) });
        return before + timed(() => box.hook({ ...call, hook_event_name: "PostToolUse", tool_response: {} }));
      };
    const times = await interleaved(
      21,
      {
        status: () => timed(() => box.git("status", "--porcelain")),
        start: both("ls src/d1 | head", false),
        opaque: both("./generate.sh", true),
        standards: both("./generate.sh", true, ["todo-owner"]),
        known: both("date >> src/new.txt", true),
      },
      7,
    );
    console.log(
      `  ${size} files: git status takes ${ms(times.status)}, and the two starts of the hook ${ms(times.start)}`,
    );
    show("added for a script", ms(times.opaque - times.start));
    ratio("that / one git status", (times.opaque - times.start) / times.status, 2.5);
    ratio("the same with standards", (times.standards - times.start) / times.status, 2.5);
    show("added where the targets are known", ms(times.known - times.start));
  }
}
