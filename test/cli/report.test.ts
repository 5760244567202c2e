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

  async function open(box, options = {}) {
    const page = await browser.newPage(options);
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("console", (message) => troubles.push(message.text()));
    page.on("request", (request) => request.url().startsWith("file:") || troubles.push(request.url()));
    box.cli("report", "--out", box.path("~/report.html"));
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
    expect(await texts("#totals dd")).toEqual(["1", "4", "1", "1", "1"]);
    expect([await texts("#stopped li"), await texts("#failing li"), await texts("#files li")]).toEqual([
      ["git/force-push1"],
      ["exit 31"],
      ["src/a.ts2"],
    ]);
    expect(await texts("#hooks td:first-child")).toContain("Bash");
    expect([
      await texts("h1"),
      await texts("#sessions .clipped"),
      await page.locator("img, b").count(),
      troubles,
    ]).toEqual([["<b>shop"], [markup], 0, []]);
  });

  test("can be searched and filtered by keyboard, and draws one page of 100,000 records", async () => {
    const box = new Sandbox();
    writeLog(box, 100_000);
    const { page, texts } = await open(box);
    expect(await page.locator("#timeline tbody tr").count()).toBe(100);
    await page.keyboard.press("/");
    await page.keyboard.type("DROP table");
    await expect.poll(() => texts("#stopped li button"), { timeout: 20_000 }).toEqual(["db/destructive-sql"]);

    await page.locator("#sessions td button").first().focus();
    await page.keyboard.press("Enter");
    expect((await texts("#totals dd"))[0]).toBe("1");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.selectOption("#show", "failed");
    await expect
      .poll(async () => new Set(await texts("#failing li button")), { timeout: 20_000 })
      .toContain("npm test");
    await expect.poll(() => page.locator("#timeline .result:not(.failed)").count(), { timeout: 20_000 }).toBe(0);
    await page.locator("#timeline summary").first().press("Enter");
    expect(await page.locator("#timeline pre").first().isVisible()).toBe(true);
  });

  test("follows the system's light or dark, also with an empty log", async () => {
    const backgrounds = [];
    for (const colorScheme of ["light", "dark"]) {
      const { page, texts, troubles } = await open(new Sandbox(), { colorScheme });
      backgrounds.push(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
      expect([await texts("#span"), troubles]).toEqual([["The log has no records."], []]);
    }
    expect(backgrounds).toEqual(["rgb(246, 247, 249)", "rgb(18, 21, 26)"]);
  });
});
