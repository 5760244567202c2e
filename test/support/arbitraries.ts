import fc from "fast-check";

const assembled = (pieces: string[], maxLength: number) =>
  fc
    .array(
      fc.oneof({ weight: 12, arbitrary: fc.constantFrom(...pieces) }, fc.string({ maxLength: 3, unit: "binary" })),
      { maxLength, size: "max" },
    )
    .map((parts) => parts.join(""));
const split = (text: string) => text.trim().split(/\s+/);

export const shellText = assembled(
  [
    ...split(`rm find xargs parallel git cd sh bash eval env sudo echo printf cat tee cp mv tar sed awk grep curl ssh docker pwsh cmd read set shift export python3 node psql rsync ln dd jq
      -rf -c -e -i -I{} -exec -name -o -delete -- ::: reset --hard clean push stash exec for in do done if then else fi while case esac function f constructor __proto__
      Remove-Item Get-Content -Recurse open( os.system( rmSync(`).flatMap((word) => [`${word} `, ` ${word} `]),
    ...split(
      `; && || | & ( ) $( $(( )) \` { } \${ \${a:- \${a%% [ ] [[ ]] <( >( > >> < <<< <<E 2>&1 ' " \\ $a $@ $1 a= a=( * ? ~ . .. / {a,b} {1..3} ! # , @( %s src .env`,
    ),
    " ",
    "\n",
    "\nE\n",
  ],
  40,
);

const hook = fc.record(
  {
    type: fc.constantFrom("command", "command", "prompt", 1),
    command: fc.oneof(
      shellText,
      fc.constantFrom("./a.sh", "$CLAUDE_PROJECT_DIR/a.sh", "[[ -n $CLAUDE_FILE_PATH ]]", "cat /dev/stdin"),
      fc.jsonValue({ maxDepth: 1 }),
    ),
    timeout: fc.constantFrom(0, 5, 5000, "30", 2_000_000),
    if: fc.constantFrom("Bash(a)", "A(b)|C(d)", "|", 1),
    async: fc.boolean(),
  },
  { requiredKeys: [] },
);
const group = fc.record(
  {
    matcher: fc.oneof(
      fc.constantFrom("bash", "Bash(git:*)", "*.ts", "(", "Edit|Write(*)", "mcp__a"),
      fc.jsonValue({ maxDepth: 1 }),
    ),
    hooks: fc.oneof(fc.array(hook, { maxLength: 3 }), hook),
  },
  { requiredKeys: [] },
);
const events = fc.dictionary(
  fc.constantFrom("PreToolUse", "Stop", "postToolUse", "SessionEnd", "Start", "constructor"),
  fc.oneof(fc.array(fc.oneof(group, hook), { maxLength: 2 }), group, fc.jsonValue({ maxDepth: 2 })),
);

export const settingsText = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .tuple(fc.oneof(events, fc.array(hook)), fc.constantFrom(0, 2, "\t"))
      .map(([hooks, indent]) => JSON.stringify({ model: "opus", hooks }, null, indent)),
  },
  assembled([...split('{ } [ ] , : "hooks" "PreToolUse" "command" 1 null // /* */ "a"'), "\n", " "], 30),
);

const FIELDS = split(
  "v seq time type session toolUseId project tool input verdict rule reason ok exit durationMs hookMs output files prompt through host",
);
export const logLine = fc.oneof(
  fc.string(),
  fc
    .tuple(
      fc.constantFrom("call", "result", "format", "rewrite", "snapshot", "retention", "stop", "permission"),
      fc.dictionary(fc.constantFrom(...FIELDS), fc.jsonValue({ maxDepth: 2 })),
    )
    .map(([type, fields]) =>
      JSON.stringify({
        v: 1,
        seq: 1,
        time: "2026-01-01T00:00:00.000Z",
        session: "s",
        toolUseId: "a",
        project: "/p",
        type,
        ...fields,
      }),
    ),
);
