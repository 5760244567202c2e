// What the history costs where there is much to keep: time beside many ignored files, and room for a database.
import { setTimeout as sleep } from "node:timers/promises";
import { bash } from "../test/support/claude.mjs";
import { bytesIn, runScript } from "../test/support/history.mjs";
import { contenders, MAY_WRITE, WRITES } from "./client.mjs";
import { betweenCalls, interleaved, ms, ratio, show } from "./measure.mjs";
import { largeProject, ordinaryProject } from "./projects.mjs";

const IGNORED = 22_000;
const CALLS = 20;

export async function history() {
  await ignoredFiles();
  database();
}

async function ignoredFiles() {
  const boxes = { without: await largeProject(5000), with: await largeProject(5000) };
  const files = Array.from({ length: IGNORED }, (_, index) => [`data/d${index % 440}/${index}.json`, `[${index}]\n`]);
  boxes.with.write({ ".git/info/exclude": "data/\n", ...Object.fromEntries(files) });
  await sleep(2100);
  for (const [title, command] of Object.entries({ "may write": MAY_WRITE, "writes a tracked file": WRITES })) {
    const steps = Array.from({ length: CALLS }, () => bash(command));
    const measure = async (run) => betweenCalls(await run(steps));
    const ways = Object.entries(boxes).flatMap(([name, box]) =>
      Object.entries(contenders(box, ["none", "resident", "cold"], measure)).map(([path, run]) => [
        `${path} ${name}`,
        run,
      ]),
    );
    const times = await interleaved(3, Object.fromEntries(ways), 1);
    console.log(`  a program that ${title}, with ${IGNORED} ignored files against without`);
    for (const path of ["resident", "cold"]) {
      const [added, usual] = ["with", "without"].map((name) => times[`${path} ${name}`] - times[`none ${name}`]);
      ratio(`${path} adds ${ms(added)}, against ${ms(usual)}`, added / usual, 1.5);
    }
  }
}

function database() {
  const box = ordinaryProject(undefined, { ".gitignore": ".env\ndev.db\n" });
  box.run([
    "sqlite3",
    "dev.db",
    "create table t(b); insert into t select randomblob(1000) from generate_series(1, 20000)",
  ]);
  for (let call = 0; call < 40; call++) runScript(box, "sqlite3 dev.db 'insert into t values (randomblob(1000))'");
  const megabytes = bytesIn(box, `${box.projectState}/history`) / 2 ** 20;
  show("40 versions of a 20 MB database, one row apart", `${megabytes.toFixed(0)} MB`, megabytes, 80);
}
