// @ts-check
// Uses a published site as a person would, and prints as JSON the set-up that its buttons copy.
// Usage: node browser.js CHROMIUM BASE_URL FOLDER

const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** @typedef {import("playwright-core").Page} Page */

const [executablePath, baseUrl, folder] = process.argv.slice(2);
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

/** @type {(page: Page, home: string, words: string, title: RegExp) => Promise<void>} */
async function openKind(page, home, words, title) {
  await page.goto(home);
  await page.getByLabel("Find a kind").fill(words);
  await page.keyboard.press("Enter");
  await page.waitForURL(/\/browse\//);
  assert.match(await page.title(), title);
}

/** @type {(page: Page, home: string) => Promise<void>} */
async function browseFields(page, home) {
  await openKind(page, home, "deployment apps/v1", /^Deployment · apps\/v1$/);
  const field = (/** @type {string} */ path) => page.locator(`[id="${path}"]`);
  assert.match(await field(".spec.replicas").innerText(), /integer[^]*Number of desired pods/);
  assert.ok(!(await field(".spec.strategy.type").isVisible()));
  await field(".spec.strategy").locator("b").first().click();
  assert.match(await field(".spec.strategy.type").innerText(), /RollingUpdate/);

  await page.getByLabel("Find a field").fill("containers.resources.limits");
  assert.match(await field(".spec.template.spec.containers.resources.limits").innerText(), /map of Quantity/);
  assert.ok(!(await field(".spec.replicas").isVisible()));
  assert.ok((await page.locator("#modeline pre").innerText()).includes(`$schema=${baseUrl}/v1.`));

  await page.getByText("Diff against upstream").click();
  await page.waitForURL(/diff\.html$/);
  await page.getByText("Quantity now takes numbers").first().waitFor({ state: "attached" });
}

/** @type {(page: Page, home: string) => Promise<void>} */
async function readCrdText(page, home) {
  await openKind(page, home, "gadget", /^Gadget · example.com\/v1$/);
  const text = await page.locator("body").innerText();
  for (const piece of ["<script>", "<img src", ...["blue", "name", "pattern", "rule", "message"].map(it => `<u>${it}</u>`)]) {
    assert.ok(text.includes(piece), `the page does not show ${piece}`);
  }
  assert.equal(await page.locator("body :is(script, img, u)").count(), 0);
}

/** @type {(page: Page) => Promise<Record<string, string>>} */
async function copySetUp(page) {
  await page.goto(`${baseUrl}/`);
  /** @type {Record<string, string>} */
  const recipes = {};
  for (const recipe of await page.locator("[data-recipe]:visible").all()) {
    await recipe.getByRole("button").click();
    await recipe.getByText("Copied").waitFor();
    recipes[(await recipe.getAttribute("data-recipe")) ?? ""] = await page.evaluate(() => navigator.clipboard.readText());
  }
  await page.locator("#bundle").selectOption("v3.11.0");
  assert.match(await page.locator("[data-recipe=modeline]:visible").innerText(), /v3\.11\.0-standalone-strict/);
  await page.setViewportSize({ width: 375, height: 700 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "too wide for a phone");
  return recipes;
}

async function main() {
  const browser = await chromium.launch({ executablePath, args: QUIET });
  try {
    const page = await (await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] })).newPage();
    const roots = [`${baseUrl}/`, `${pathToFileURL(folder)}/`];
    /** @type {string[]} */
    const problems = [];
    page.on("pageerror", error => problems.push(error.message));
    page.on("console", message => message.type() === "error" && problems.push(`${message.text()} ${message.location().url}`));
    await page.route(url => !roots.some(root => url.href.startsWith(root)), route => {
      // The diff page names no icon, so the browser may look for the host's.
      if (!route.request().url().endsWith("/favicon.ico")) problems.push(`outside the site: ${route.request().url()}`);
      return route.fulfill({ status: 204 });
    });
    for (const home of [roots[0], `${roots[1]}index.html`]) {
      await browseFields(page, home);
      await readCrdText(page, home);
      await openKind(page, home, "route", /^Route · route.openshift.io\/v1$/);
    }
    const recipes = await copySetUp(page);
    assert.deepEqual(problems, []);
    console.log(JSON.stringify(recipes));
  } finally {
    await browser.close();
  }
}

main().catch(error => {
  console.error(error);
  process.exitCode = 1;
});
