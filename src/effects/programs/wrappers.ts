// Programs that start another program.
import { isKnown, UNKNOWN } from "../marks.ts";
import { type Options, parseOptions } from "../options.ts";
import { fromTable, type Programs, type Run, runUnknown } from "../run.ts";

interface Wrapper {
  /** A `chdir` is where the command starts, a `script` is shell text to run, and with `inert` nothing starts. */
  readonly options?: string;
  /** Operands of its own before the command. */
  readonly skip?: number;
  /** It only wraps after one of these words. */
  readonly after?: RegExp;
  /** It joins its operands into shell text. */
  readonly joins?: boolean;
  /** It may install or generate files besides. */
  readonly writes?: boolean;
}

const PACKAGE_OPTIONS =
  "package|p= script|call|c= chdir|dir|cwd|prefix|directory|C= filter|workspace|F= with= python= from= project= extra= group= env-file= name|n=";

const TABLE: Readonly<Record<string, Wrapper>> = {
  sudo: {
    options:
      "user|u= group|g= host|h= prompt|p= role|r= type|t= close-from|C= chdir|D= chroot|R= other-user|U= T= inert|list|l|validate|v",
  },
  "doas pkexec run0": { options: "user|u= C=" },
  "gosu su-exec setuidgid chroot taskset chrt faketime repeat": { options: "userspec= groups=", skip: 1 },
  env: { options: "unset|u= chdir|C= split|split-string|S= argv0|a= P=" },
  "cross-env dotenv": { options: "e= v=" },
  command: { options: "inert|v|V" },
  "builtin nohup noglob nocorrect setsid busybox toybox unbuffer chronic fakeroot eatmydata torsocks winpty dbus-run-session valgrind shx":
    {},
  exec: { options: "a=" },
  time: { options: "format|f= output|o=" },
  timeout: { options: "signal|s= kill-after|k=", skip: 1 },
  "nice ionice": { options: "adjustment|classdata|n= class|c=" },
  stdbuf: { options: "input|i= output|o= error|e=" },
  "caffeinate proxychains proxychains4 sshpass": { options: "t= w= f= p=" },
  "strace ltrace dtruss": { options: "output|o= e= p= s= u= E= a= P= I= b= X= S= O=" },
  "unshare nsenter setpriv prlimit firejail sandbox-exec": {
    options: "target|t= setuid|S= setgid|G= chdir|wd|w= root|R= reuid= regid= map-user= map-group= propagation=",
  },
  "systemd-run": { options: "unit|u= property|p= setenv|E= uid= gid= slice= description= chdir|working-directory=" },
  "xvfb-run": { options: "server-args|s= server-num|n= e= f=" },
  flock: { options: "timeout|wait|w= conflict-exit-code|E= script|command|c=", skip: 1 },
  watch: { options: "interval|n= exec|x", joins: true },
  "npx bunx pnpx uvx": { options: PACKAGE_OPTIONS, writes: true },
  "npm pnpm yarn bun bundle composer": { options: PACKAGE_OPTIONS, after: /^(exec|x|dlx)$/, writes: true },
  "uv poetry pipenv pdm hatch rye pipx conda mamba micromamba pixi": {
    options: PACKAGE_OPTIONS,
    after: /^run$/,
    writes: true,
  },
  "asdf rbenv pyenv": { after: /^exec$/ },
  direnv: { after: /^exec$/, skip: 1 },
  "nix-shell": { options: "script|run|command= packages|p=", skip: 99, writes: true },
};

/** These take their own words first, and the command after `--`. */
const AFTER_DASHES = "mise op doppler aws-vault dotenvx infisical chamber devbox";

function wrap(run: Run, { options: spec = "", skip = 0, after, joins, writes }: Wrapper): string {
  const read = (args: readonly string[]): Options =>
    parseOptions(args, `${spec} help version`, { stopAtOperand: true });
  const layers = [read(run.args)];
  const last = (): readonly string[] => layers.at(-1)?.operands ?? [];
  if (after && !after.test(last()[0] ?? "")) return runUnknown(run);
  // Options may come again after the wrapper's own words.
  if (after) layers.push(read(last().slice(1)));
  if (skip > 0) layers.push(read(last().slice(skip)));
  const value = (name: string): string | undefined => layers.flatMap((layer) => layer.values(name)).at(-1);
  if (layers.some((layer) => layer.has("inert", "help", "version"))) return UNKNOWN;
  if (writes) run.opaque();

  const scope = run.inner(value("chdir"));
  const script = value("script") ?? value("split");
  if (script !== undefined)
    return run.script(value("split") ? `env ${script} "$@"` : script, { scope, args: ["", ...last()] });
  if (joins && value("exec") === undefined) return run.script(last().join(" "), { scope });

  // `env - A=1 $(cat .env) command`
  const start = last().findIndex((word) => word !== "-" && !/^\w+=/.test(word) && isKnown(word.charAt(0)));
  const takesVariables = /env$|^sudo$/.test(run.command.program);
  if (takesVariables && start === -1) return last().join("\n") + UNKNOWN;
  for (const word of takesVariables ? last().slice(0, start) : []) {
    const [, name, text = ""] = word.match(/^(\w+)=(.*)/s) ?? [];
    if (name) scope.set(name, [text], true);
  }
  const [program, ...args] = last().slice(takesVariables ? start : 0);
  // `sudo -i` and its like start a shell, which reads the input.
  if (program === undefined) return run.stdin === undefined ? "" : run.exec(["sh"], { scope });
  const isBuiltin = /^(builtin|command)$/.test(run.command.program);
  return run.exec(
    [writes ? program.replace(/(?<=.)@.*/, "") : program, ...args],
    isBuiltin ? { scope: run.scope } : { scope },
  );
}

export const WRAPPERS: Programs = {
  ...fromTable(TABLE, wrap),
  [AFTER_DASHES]: (run) => runUnknown(run) + run.exec(run.options().afterDashes ?? []),
};
