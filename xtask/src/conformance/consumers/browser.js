// @ts-check
// Uses a published site as a person would, and prints as JSON the set-up that its buttons copy.
// Usage: node browser.js CHROMIUM BASE_URL [FOLDER]. Without the folder it only copies.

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

/** @type {(page: Page, path: string) => import("playwright-core").Locator} */
const field = (page, path) => page.locator(`[id="${path}"] > :first-child`);

/** @type {(page: Page, label: string, text: string, answer: RegExp) => Promise<void>} */
async function search(page, label, text, answer) {
  await page.getByLabel(label).fill(text);
  await page.locator("output").filter({ hasText: answer }).waitFor({ timeout: 10000 });
}

/** @type {(page: Page, home: string) => Promise<void>} */
async function searchKinds(page, home) {
  await openKind(page, home, "deployments", /^Deployment · apps\/v1$/);
  await openKind(page, home, "networkpolicies", /^NetworkPolicy · networking/);
  await openKind(page, home, "Deployment 3.11", /^Deployment · /);
  assert.match(page.url(), /browse\/v3\.11\.0\//);
  await page.goBack();
  assert.equal(await page.getByLabel("Find a kind").inputValue(), "Deployment 3.11");
  await search(page, "Find a kind", "nosuchthing", /^No kind, field or type matches/);
  await search(page, "Find a kind", "Quantity", /have such a field/);
  await openKind(page, home, "cronjob limits.memory", /^CronJob · batch\/v1$/);
  await field(page, ".spec.jobTemplate.spec.template.spec.containers.resources.limits").waitFor();
}

/** @type {(page: Page, home: string) => Promise<void>} */
async function searchPaths(page, home) {
  await openKind(page, home, "deployment 3.11 limits.memory", /^Deployment · apps\/v1$/);
  assert.match(page.url(), /browse\/v3\.11\.0\/.*containers\.resources\.limits$/);
  await page.goto(home);
  for (const [text, first] of /** @type {[string, RegExp][]} */ ([
    ["svc", /^Servicev1/],
    ["deployments.apps", /^Deploymentapps\/v1v1\./],
    ["hpa", /autoscaling\/v2v1\./],
    ["pod memory", /^Podspec\.containers\.resources\.limits memory/],
    ["Recreate", /^Deploymentspec\.strategy\.type Recreate/],
    ["LoadBalancer", /^Servicespec\.type LoadBalancer/],
    ["Deployment.spec.strategy", /^Deploymentspec\.strategyapps\/v1v1\./],
  ])) {
    await page.getByLabel("Find a kind").fill(text);
    const row = page.locator("#kinds tbody tr:not([hidden])").first();
    await row.filter({ hasText: first }).waitFor({ timeout: 10000 });
  }
  await page.keyboard.press("Enter");
  await assertInView(field(page, ".spec.strategy").locator("b"));
}

/** @type {(page: Page, home: string) => Promise<void>} */
async function writeCronJob(page, home) {
  await openKind(page, home, "cj", /^CronJob · batch\/v1$/);
  assert.match(await field(page, ".kind").innerText(), /required/);
  assert.match(await field(page, ".spec.concurrencyPolicy").innerText(), /Defaults to "Allow"/);
  await page.locator("#sample").getByRole("button").click();
  await page.locator("#sample").getByText("Copied").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^apiVersion: batch\/v1\n[^]*restartPolicy: /);

  const pod = ".spec.jobTemplate.spec.template.spec";
  await page.getByLabel("Required only").check();
  await page.reload();
  await field(page, `${pod}.containers.image`).waitFor();
  assert.ok((await field(page, ".metadata.name").isVisible()) && !(await field(page, ".spec.suspend").isVisible()));

  await search(page, "Find a field", "containers[0].name", /found/);
  assert.equal(await page.locator("#hits li").first().innerText(), `${pod.slice(1)}.containers.name`);
  await page.keyboard.press("Enter");
  await assertInView(field(page, `${pod}.containers.name`).locator("b"));
  await page.getByLabel("Find a field").fill("stopSignal");
  await field(page, `${pod}.containers.lifecycle.stopSignal`).getByText(/drops this field.*ContainerStopSignals/).waitFor();
}

/** @type {(page: Page, home: string) => Promise<void>} */
async function browseFields(page, home) {
  await openKind(page, home, "deployment apps/v1", /^Deployment · apps\/v1$/);
  assert.match(await field(page, ".spec.replicas").innerText(), /integer[^]*Number of desired pods/);
  assert.ok(!(await field(page, ".spec.strategy.type").isVisible()));
  await field(page, ".spec.strategy").locator("b").click();
  assert.match(await field(page, ".spec.strategy.type").innerText(), /RollingUpdate/);
  assert.ok((await page.locator("#modeline pre").innerText()).includes(`$schema=${baseUrl}/v1.`));

  const container = ".spec.template.spec.containers";
  for (const [text, path] of [
    ["Quantity", ".spec.template.spec.overhead"],
    ["containers[0].imagePullPolicy", `${container}.imagePullPolicy`],
    ["containers[*].ports", `${container}.ports`],
    ["limits.memory", `${container}.resources.limits`],
  ]) {
    await page.getByLabel("Find a field").fill(text);
    await page.locator(`.found[id="${path}"]`).waitFor({ timeout: 10000 });
    assert.ok(!(await field(page, ".spec.replicas").isVisible()), text);
  }
  await field(page, `${container}.resources.limits`).getByRole("link").click();
  assert.ok(page.url().endsWith(`#${container}.resources.limits`));
  await page.reload();
  await assertInView(field(page, `${container}.resources.limits`).locator("b"));
  await search(page, "Find a field", "nosuchthing", /^No field or type matches/);
  await page.getByLabel("Find a field").fill("");

  await page.getByText(/changes since v3\.11\.0/).click();
  await page.locator("#history li", { hasText: "spec.template.spec.hostUsers added" }).getByRole("link").click();
  await assertInView(field(page, ".spec.template.spec.hostUsers").locator("mark"));
  await page.getByLabel("Compare with").selectOption({ label: "v3.11.0, apps/v1beta1" });
  await page.locator("#history li", { hasText: "spec.rollbackTo removed" }).waitFor();
  await page.locator("#history select").first().selectOption("v3.11.0/apps/deployment_v1.html");
  await page.waitForURL(/v3\.11\.0/);
  await page.goBack();
  await page.getByText("Diff against upstream").click();
}

/**
 * It is on the screen, and nothing lies over it.
 * @type {(place: import("playwright-core").Locator) => Promise<void>}
 */
async function assertInView(place) {
  const isInView = (/** @type {Element} */ it) => {
    const [{ x, y }] = it.getClientRects();
    return it.contains(document.elementFromPoint(x + 2, y + 4));
  };
  await place.page().waitForFunction(isInView, await place.elementHandle(), { timeout: 10000 });
}

/** @type {(page: Page) => Promise<void>} */
async function filterDiff(page) {
  await page.waitForURL(/diff\.html#group=apps&kind=Deployment&version=v1$/);
  await page.locator("output").filter({ hasText: /shown/ }).waitFor();
  assert.equal(await page.getByLabel("Kind", { exact: true }).inputValue(), "Deployment");
  assert.match(await page.locator("body").innerText(), /second is repaired[^]*narrows\s+The second refuses/);
  await page.getByLabel("Kind", { exact: true }).selectOption("");
  await page.getByLabel("widens").uncheck();
  await page.getByLabel("Search").fill("DaemonSet");
  const state = async () => {
    const shown = await page.locator("li:not([hidden])").count();
    assert.match(await page.locator("output").innerText(), new RegExp(`^${shown} of`));
    assert.equal(await page.locator("label.narrows span").innerText(), String(await page.locator("li.narrows:not([hidden])").count()));
    return [shown, await page.getByLabel("widens").isChecked(), await page.getByLabel("Search").inputValue()];
  };
  const before = await state();
  assert.ok(await page.locator("section:not([hidden]) h3", { hasText: "core.v1.Container" }).count(), "a kind is found by what it reaches");
  await page.getByRole("link", { name: "All kinds" }).click();
  await page.waitForURL(/index\.html#q=v1/);
  await page.goBack();
  await page.locator("output").filter({ hasText: /shown/ }).waitFor();
  assert.deepEqual(await state(), before);
}

/** From Deployment's page. @type {(page: Page) => Promise<void>} */
async function followDiff(page) {
  await page.getByText("Diff against upstream").click();
  await page.locator("output").filter({ hasText: /shown/ }).waitFor();
  assert.match(await page.locator("h1").innerText(), /^Deployment: /);
  const headings = await page.locator("section:not([hidden]) h3 small").allTextContents();
  assert.ok(headings.length && headings.every(it => it.startsWith("in Deployment")));
  assert.ok(!(await page.locator("[name=kind] option").allTextContents()).includes("Service"));
  assert.match((await page.locator("#back").getAttribute("href")) ?? "", /browse\/v1\.[\d.]+\/apps\/deployment_v1\.html$/);
  assert.equal(await page.getByText("null is now refused").count(), 0);
  for (const [words, row] of [
    ["spec.template.spec.containers[0].ports[0].containerPort", "containerPort"],
    ["limits.memory", "counted in bytes"],
    ["int32-range", "fits in 32 bits"],
  ]) {
    await page.getByLabel("Search").fill(words);
    await page.locator("li:visible", { hasText: row }).first().waitFor({ timeout: 10000 });
    assert.equal(await page.locator("li:not([hidden])", { hasText: "dnsPolicy" }).count(), 0, words);
  }
  await page.getByLabel("Search").fill("");
  await page.locator("#server-constraints summary").click();
  const place = page.locator("#server-constraints li:visible").nth(150);
  await place.evaluate(it => it.scrollIntoView({ block: "center" }));
  await page.waitForFunction(() => history.state?.top === scrollY && scrollY > 0);
  await page.reload();
  await assertInView(place);
}

/** @type {(page: Page, path: string) => Promise<void>} */
async function checkLooks(page, path) {
  await page.setViewportSize({ width: 1000, height: 500 });
  await page.goto(`${baseUrl}/${path}`);
  await page.locator(":is(a, summary):visible").last().focus();
  for (let step = 0; step < 12; step++) {
    await page.keyboard.press("Shift+Tab");
    if (await page.locator(":is(a, summary):focus").count()) await assertInView(page.locator(":focus"));
  }
  await page.setViewportSize({ width: 360, height: 700 });
  const faults = await page.evaluate(() => {
    document.querySelectorAll("details").forEach(it => (it.open = true));
    const found = document.documentElement.scrollWidth > innerWidth ? ["too wide for a phone"] : [];
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      if (text.parentElement?.closest("script, code") === null && text.textContent?.includes("`")) found.push(text.textContent);
      if (!text.parentElement?.closest("h1, h3, td, .field :is(b, i)")) continue;
      for (const { 0: word, index } of (text.textContent ?? "").matchAll(/\w+/g)) {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        if (range.getClientRects().length > 1) found.push(`${word} is broken`);
      }
    }
    return found;
  });
  assert.deepEqual(faults, [], path);
}

/** @type {(page: Page, home: string) => Promise<void>} */
async function readCrdText(page, home) {
  await openKind(page, home, "gadget", /^Gadget · example.com\/v1$/);
  const text = await page.locator("body").innerText();
  for (const piece of ["<script>", "<img src", ...["blue", "name", "pattern", "rule", "message"].map(it => `<u>${it}</u>`)]) {
    assert.ok(text.includes(piece), `the page does not show ${piece}`);
  }
  assert.equal(await page.locator("body :is(script, img, u)").count(), 0);
  assert.match(await page.locator("h1").innerText(), /gadgets v2\.1\.0/);
  await page.getByText("Its project").click();
  await page.getByRole("link", { name: "Gadget", exact: true }).waitFor();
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
  return recipes;
}

async function main() {
  const browser = await chromium.launch({ executablePath, args: QUIET });
  try {
    const page = await (await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] })).newPage();
    const roots = [`${baseUrl}/`, `${pathToFileURL(folder ?? "site")}/`];
    /** @type {string[]} */
    const problems = [];
    page.on("pageerror", error => problems.push(error.message));
    page.on("console", message => message.type() === "error" && problems.push(`${message.text()} ${message.location().url}`));
    await page.route(url => !roots.some(root => url.href.startsWith(root)), route => {
      problems.push(`outside the site: ${route.request().url()}`);
      return route.fulfill({ status: 204 });
    });
    for (const home of folder ? [roots[0], `${roots[1]}index.html`] : []) {
      await searchKinds(page, home);
      await browseFields(page, home);
      await filterDiff(page);
      await readCrdText(page, home);
      await openKind(page, home, "route", /^Route · route.openshift.io\/v1$/);
    }
    if (folder) {
      await searchPaths(page, roots[0]);
      await followDiff(page);
      await writeCronJob(page, roots[0]);
    }
    const recipes = await copySetUp(page);
    const bundle = `browse/${await page.locator("#bundle option").first().textContent()}`;
    for (const path of folder ? ["index.html", `${bundle}/batch/job_v1.html`, `${bundle}/diff.html`] : []) {
      await checkLooks(page, path);
    }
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
