#!/usr/bin/env bash
# Written as tutorials write hooks: a variable that Claude Code does not set, and exit 1. Under `hooks`, both work.
if [[ $CLAUDE_TOOL_INPUT_COMMAND =~ ^(npm|yarn)\ (i|install|add)( |$) ]]; then
  echo "This project uses pnpm." >&2
  exit 1
fi
