import { defineHook } from "hookwright";

export default defineHook({
  event: "PreToolUse",
  run: ({ commands, now }) =>
    now.getDay() === 5 && commands.some(({ program }) => program === "kubectl") && { deny: "No kubectl on Fridays." },
  examples: [
    { command: "sudo sh -c 'kubectl apply -f web.yml'", now: "2027-01-01T12:00", expect: "deny" },
    { command: "echo kubectl", now: "2027-01-01T12:00", expect: "pass" },
    { command: "kubectl apply -f web.yml", now: "2027-01-04T12:00", expect: "pass" },
  ],
});
