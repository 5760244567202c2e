import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chromium, openBrowser } from "../support/browser.mjs";
import { writeLog } from "../support/log.mjs";
import { installed, Sandbox } from "../support/sandbox.mjs";

describe.skipIf(!installed(chromium || "chromium"))("the report, in Chromium", () => {
  let browser: Awaited<ReturnType<typeof openBrowser>>;
  beforeAll(async () => {
    browser = await openBrowser();
  });
  afterAll(() => browser.close());

  async function open(box, options = {}, ...flags) {
    const page = await browser.newPage(options);
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("console", (message) => troubles.push(message.text()));
    page.on("request", (request) => request.url().startsWith("file:") || troubles.push(request.url()));
    box.cli("report", "--out", box.path("~/report.html"), ...flags);
    await page.goto(pathToFileURL(box.path("~/report.html")).href);
    return { page, troubles, texts: (selector) => page.locator(selector).allTextContents() };
  }

  test("shows a real log, keeps logged text as text, and loads nothing", async () => {
    const markup = '</script><img src=x onerror="document.title=1"><!--';
    const box = new Sandbox({}, { name: "<b>shop" });
    box.hook(box.event("UserPromptSubmit", { prompt: markup }));
    box.bash("exit 3");
    box.bash("git push -f");
    for (const text of ["1", "2"]) box.edit("src/a.ts", text);
    const { page, troubles, texts } = await open(box);
    expect(await texts("#totals dd")).toEqual(["1", "4", "1", "0", "0", "0", "1", "1"]);
    expect([await texts("#stopped li"), await texts("#failing li"), await texts("#files li")]).toEqual([
      ["git/force-push1"],
      ["exit 31"],
      ["src/a.ts2"],
    ]);
    expect(await texts("#hooks td:first-child")).toContain("Bash");
    expect([await texts("h1"), await texts("#sessions .link"), await page.locator("img, b").count(), troubles]).toEqual(
      [["<b>shop"], [markup], 0, []],
    );
  });

  test("can be searched and filtered by keyboard, and draws one page of 100,000 records", async () => {
    const box = new Sandbox();
    writeLog(box, 100_000);
    const { page, texts } = await open(box);
    expect(await page.locator("#timeline .row").count()).toBe(100);
    await page.keyboard.press("/");
    await page.keyboard.type("DROP table");
    await expect.poll(() => texts("#stopped li button"), { timeout: 20_000 }).toEqual(["db/destructive-sql"]);

    await page.locator("#sessions td button").first().focus();
    await page.keyboard.press("Enter");
    expect((await texts("#totals dd"))[0]).toBe("1");
    await page.click("#clear");
    await page.selectOption("#show", "failed");
    await expect
      .poll(async () => new Set(await texts("#failing li button")), { timeout: 20_000 })
      .toContain("npm test");
    await expect.poll(() => page.locator("#timeline .result:not(.failed)").count(), { timeout: 20_000 }).toBe(0);
    await page.locator("#timeline summary").first().press("Enter");
    expect(await page.locator("#timeline pre").first().isVisible()).toBe(true);
  });

  function twoProjects() {
    const box = new Sandbox({ "old/a.txt": "1\n", "old/deep/b.txt": "1\n", "../blog/.claude/hookwright.json": {} });
    const inBlog = [
      { session_id: "session-2", cwd: box.path("../blog") },
      { env: { CLAUDE_PROJECT_DIR: box.path("../blog") } },
    ];
    box.hook(box.event("UserPromptSubmit", { prompt: "Tidy up" }));
    box.edit("notes.txt", "1");
    box.bash("rm -r old", { agent_id: "helper-1" });
    box.hook(box.event("UserPromptSubmit", { prompt: "Publish" }));
    box.bash("git push -f");
    box.hook(box.call("Bash", { command: `echo ${"long ".repeat(3000)}needle`, description: "Greet the reader" }));
    box.edit("notes.txt", "2");
    box.edit("../blog/notes.txt", "1", ...inBlog);
    return box;
  }

  test("shows a session as turns, with each call's files and undo, and a file's history", async () => {
    const box = twoProjects();
    const { page, texts } = await open(box);
    await page.click("#sessions .link");
    expect(await texts("#timeline h3")).toEqual(["Tidy up", "Publish"]);
    const removal = page.locator(".row", { hasText: "rm -r old" });
    expect(await removal.locator(".files .link").allTextContents()).toEqual(["old/a.txt", "old/deep/b.txt"]);
    expect(await removal.locator(".subagent").textContent()).toBe("subagent helper-1");
    box.run(["sh", "-c", await removal.locator(".undo code").textContent()]);
    expect(box.has("old/deep/b.txt")).toBe(true);

    await page.locator(".files .link", { hasText: "notes.txt" }).first().click();
    expect(await texts("#timeline-heading")).toEqual(["History of notes.txt"]);
    expect(await texts(".row .kind")).toEqual(["Write", "Write"]);
    await page.goBack();
    await expect.poll(() => texts("#timeline h3")).toEqual(["Tidy up", "Publish"]);
  });

  test("keeps its filters in the address, and each session's own facts under them", async () => {
    const { page, texts } = await open(twoProjects(), {}, "--all");
    expect((await texts("#files .link")).filter((name) => name.endsWith("notes.txt"))).toEqual([
      "shop/notes.txt",
      "blog/notes.txt",
    ]);
    await page.selectOption("#project", { label: "shop" });
    await page.selectOption("#verdict", "deny");
    await expect.poll(() => page.url()).toContain("verdict=deny");
    await page.reload();
    expect(await texts(".row summary")).toEqual(["git push -f"]);
    expect((await texts("#sessions td")).slice(1)).toEqual(["Tidy up", "shop", "Claude Code", expect.any(String), "5"]);
    await page.fill("#to", "2020-01-01T00:00");
    await expect.poll(() => texts("#stopped p")).toEqual(["None among the entries shown."]);
  });

  test("finds and shows all of a long command, also on a phone", async () => {
    const { page, texts } = await open(twoProjects(), { viewport: { width: 390, height: 800 } });
    const edges = await page
      .locator(".result")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
    expect(Math.max(...edges, await page.evaluate("document.documentElement.scrollWidth"))).toBeLessThanOrEqual(390);
    for (const text of ["needle", "greet the reader"]) {
      await page.fill("#search", text);
      await expect.poll(() => texts(".row summary")).toEqual([expect.stringMatching(/^echo (long ){3000}needle$/)]);
    }
  });

  test("says that it is filtered, and that lines are damaged", async () => {
    const box = twoProjects();
    const today = new Date().toISOString().slice(0, 10);
    const audit = box.cli("log", "verify").stdout.split(":")[0];
    box.write({ [`${audit}/${today}.jsonl`]: `damaged\n${box.read(`${audit}/${today}.jsonl`)}` });
    const { texts } = await open(box, {}, "--tool", "Write", "--since", today, "--until", today);
    expect(await texts("#notices p")).toEqual([
      expect.stringContaining("only the entries for: tool Write"),
      expect.stringContaining("1 line could not be read"),
    ]);
    expect(await texts("#stopped p")).toEqual(["None among the entries shown."]);
    expect(await texts(".row .kind")).toEqual(["Write", "Write"]);
  });

  test("follows the system's light or dark, also with an empty log", async () => {
    const backgrounds = [];
    for (const colorScheme of ["light", "dark"]) {
      const { page, texts, troubles } = await open(new Sandbox(), { colorScheme });
      backgrounds.push(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
      expect([await texts("#span"), troubles]).toEqual([["The log has no records."], []]);
      expect((await texts("main"))[0]).toContain("doctor says why nothing was logged");
    }
    expect(backgrounds).toEqual(["rgb(246, 247, 249)", "rgb(18, 21, 26)"]);
  });
});
