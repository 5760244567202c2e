// Whether a client would really run our hooks, and what it cannot do.
import type { AgentDoctor } from "../../doctor/agent-doctor.ts";
import { findingAt } from "../../doctor/finding.ts";
import { checkOwnInstall } from "../../doctor/own-install.ts";
import { readText } from "../../system/files.ts";
import { ABILITIES, type Ability } from "../abilities.ts";
import type { Client } from "./client.ts";
import type { Setup } from "./setup.ts";

export function doctorFor({ agent, shortfalls }: Client, setup: Setup): AgentDoctor {
  const examine: AgentDoctor["examine"] = async (context) => {
    const [install] = setup.reader.installs(context.machine, context.project);
    if (!install) return { findings: [], summary: [] };
    const source = { path: install.file, text: readText(install.file) ?? "" };
    const rejections = setup.installer.rejections(source.text).map(({ offset, cause, fix }) =>
      findingAt(source, offset, {
        rule: "hookwright/ignored-file",
        severity: "error",
        effect: `${cause} ${agent.name} ignores this whole file.`,
        fix,
      }),
    );
    const obstacles = await setup.obstacles(context, install);
    const own = await checkOwnInstall(context, {
      agent,
      install,
      trial: setup.trial(install, context.runtime),
      obstacles,
    });
    const findings = [...rejections, ...own.findings];
    const isDead = findings.some(({ severity }) => severity === "error");
    const limits = Object.entries(shortfalls).map(([ability, why]) => `${ABILITIES[ability as Ability]}: ${why}`);
    const verdict = isDead ? "Its hooks would not all run: see above." : (own.proof ?? "");
    return {
      findings,
      summary: [
        [agent.name, `${install.level} install. ${verdict}`],
        ["  cannot", limits.join("\n")],
      ],
    };
  };
  return { examine };
}
