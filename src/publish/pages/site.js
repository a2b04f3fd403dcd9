// @ts-check
// Adds search, links and copying to pages that are complete without it. It never makes markup out of text.

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)].filter(it => it instanceof HTMLElement);

/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * The names in a path as people type it: `spec.containers[0].image`, `rules[*].timeouts`, `/spec/ports/0`.
 * @type {(text: string) => string[]}
 */
const namesIn = text => text.toLowerCase().split(/[\s./[\]"'`{}$:]+/).filter(name => !/^(\d*|\*|-)$/.test(name));

/**
 * The search is kept in the address as `#q=`, so that a link and the Back button restore it.
 * @param {string} id of the search box, if this page has it
 * @param {(text: string) => string | Promise<string>} search shows the matches, and says how many there are
 * @param {() => void} accept what Enter does
 */
function onSearch(id, search, accept) {
  const input = document.getElementById(id);
  if (!(input instanceof HTMLInputElement) || !input.form) return;
  const [output] = all("output", input.form);
  let running = Promise.resolve();
  const run = () => (running = running.then(async () => void (output.textContent = await search(input.value.trim()))));
  input.addEventListener("input", () => {
    history.replaceState(null, "", input.value ? `#q=${encodeURIComponent(input.value)}` : location.href.split("#")[0]);
    run();
  });
  input.form.addEventListener("submit", event => (event.preventDefault(), running.then(accept)));
  const restore = () => {
    const before = input.value;
    if (id === "find-field" || location.hash.startsWith("#q=")) input.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
    if (input.value || before || id === "find-kind") run();
    running.then(showTarget);
  };
  addEventListener("pageshow", restore);
  addEventListener("hashchange", restore);
}

// The front page

const kinds = all("#kinds tbody tr").map(row => {
  const [name, apiVersion] = all("td", row).map(cell => cell.textContent ?? "");
  const [link, ...pills] = all("a", row);
  const kind = name.toLowerCase();
  const initials = name.replace(/[^A-Z]/g, "").toLowerCase();
  return {
    row,
    link,
    kind,
    text: `${kind} ${apiVersion.toLowerCase()}`,
    names: [kind, `${kind}s`, `${kind}es`, kind.replace(/y$/, "ies"), ...(initials.length > 1 ? [initials] : [])],
    pages: pills.map(pill => ({ pill, path: pill.getAttribute("href") ?? "", origin: (pill.textContent ?? "").toLowerCase() })),
  };
});

/** @type {Map<string, Set<string>>} */
const wordsByPage = new Map();
/** @type {Promise<unknown> | undefined} */
let wordsLoading;

/**
 * The scripts that `loadWords` adds call this.
 * @type {(page: string, words: string) => void}
 */
function addWords(page, words) {
  wordsByPage.set(page, new Set(words.split(" ")));
}

/** Scripts, since a page from `file://` may fetch nothing else. */
function loadWords() {
  /** @type {(src: string) => Promise<unknown>} */
  const load = src => new Promise(done => document.head.append(element("script", { src, onload: done, onerror: done })));
  return (wordsLoading ??= Promise.all((all("#kinds")[0].dataset.words ?? "").split(" ").filter(Boolean).map(load)));
}

/** @type {(page: string, word: string) => boolean} */
function hasField(page, word) {
  const [known, names] = [wordsByPage.get(decodeURIComponent(page)), namesIn(word)];
  const missing = names.findIndex(name => !known?.has(name));
  return names.length > 0 && (missing < 0 || !!known?.has(`${names[missing - 1]}.`));
}

/**
 * Each word must name the kind, its version or project, or else with `inFields` one of its fields or types.
 * @type {(words: string[], inFields: boolean) => typeof kinds}
 */
function showKinds(words, inFields) {
  /** @type {(origin: string, word: string) => boolean} */
  const isFrom = (origin, word) => origin.split(" ").some(part => part.replace(/^v(?=\d)/, "").startsWith(word.replace(/^v(?=\d+\.)/, "")));
  return kinds.filter(({ row, link, text, names, pages }) => {
    const others = words.filter(word => !text.includes(word) && !names.includes(word));
    const found = pages.flatMap(({ pill, path, origin }) => {
      const fields = others.filter(word => !isFrom(origin, word));
      const fits = fields.every(word => inFields && hasField(path, word));
      pill.setAttribute("href", path + (fits && fields.length ? `#q=${encodeURIComponent(fields.join(" "))}` : ""));
      return fits ? [pill] : [];
    });
    link.setAttribute("href", found[0]?.getAttribute("href") ?? pages[0].path);
    return !(row.hidden = !found.length);
  });
}

/** @type {(text: string) => Promise<string>} */
async function findKinds(text) {
  const words = text.toLowerCase().split(/\s+/).filter(word => word && !["kubernetes", "k8s"].includes(word));
  let shown = showKinds(words, false);
  const inFields = !shown.length;
  if (inFields) shown = await loadWords().then(() => showKinds(words, true));
  const newest = all("#bundle option")[0]?.textContent?.toLowerCase();
  /**
   * The kind that is meant is named best, then is not only in old versions, then is in a group without a domain.
   * @type {(it: (typeof kinds)[0]) => number}
   */
  const rank = ({ kind, names, text, pages }) => {
    const naming = names.some(name => words.includes(name)) ? 0 : words.some(word => kind.startsWith(word)) ? 1 : 2;
    const isOld = pages.every(({ origin, path }) => origin !== newest && !path.startsWith("browse/crds/"));
    return words.length && naming * 4 + Number(isOld) * 2 + Number(text.includes("."));
  };
  all("#kinds tbody")[0].append(...shown.sort((one, other) => rank(one) - rank(other)).map(({ row }) => row));
  if (!shown.length) return `No kind, field or type matches “${text}”`;
  return `${shown.length} of ${kinds.length}${inFields ? " have such a field" : ""}`;
}

// A kind's page

const fields = all(".field").map(field => {
  const [name, label] = ["b", "i"].map(tag => (field.querySelector(tag)?.textContent ?? "").toLowerCase());
  return { field, name, label, path: field.id.toLowerCase() };
});

/** @type {(field: Element) => void} */
function reveal(field) {
  for (let it = field.closest(".field"); it instanceof HTMLElement; it = it.parentElement?.closest(".field") ?? null) {
    it.hidden = false;
    if (it !== field && it instanceof HTMLDetailsElement) it.open = true;
  }
}

function showTarget() {
  const { field } = fields.find(({ field }) => [`#${field.id}`, linkTo(field.id)].includes(location.hash)) ?? {};
  if (!field) return;
  reveal(field);
  if (field instanceof HTMLDetailsElement) field.open = true;
  field.scrollIntoView();
}

/** @type {(path: string) => string} */
const linkTo = path => `#${encodeURIComponent(path)}`;

/**
 * The last name is in the field's name, or is its type, and the others are in its path. Else the last ones are a map's key.
 * @type {(names: string[]) => typeof fields}
 */
function matchingFields(names) {
  /** @type {(count: number, fits: (it: (typeof fields)[0], last: string) => boolean) => typeof fields} */
  const matching = (count, fits) => fields.filter(it => fits(it, names[count - 1]) && names.slice(0, count - 1).every(name => it.path.includes(name)));
  let found = matching(names.length, ({ name, label }, last) => name.includes(last) || label.split(" ").includes(last));
  for (let count = names.length - 1; count > 0 && !found.length; count--) {
    found = matching(count, ({ name, label }, last) => name === last && label.startsWith("map of"));
  }
  return found;
}

/** @type {(text: string) => string} */
function findFields(text) {
  const names = namesIn(text);
  if (names.length > 1 && document.title.toLowerCase().startsWith(`${names[0]} `)) names.shift();
  const found = new Set(names.length ? matchingFields(names).map(({ field }) => field) : []);
  for (const { field, name, path } of fields) {
    field.classList.toggle("found", found.has(field));
    field.classList.toggle("exact", found.has(field) && name === names.at(-1));
    field.hidden = names.length > 0 && !field.closest(".found");
    field.classList.toggle("passed", field.hidden);
    if (field instanceof HTMLDetailsElement) field.open = !names.length && path === ".spec";
  }
  found.forEach(reveal);
  return !names.length ? "" : found.size ? `${found.size} found` : `No field or type matches “${text}”`;
}

/** @type {(text: string) => Promise<boolean>} */
const copy = async text => (await navigator.clipboard?.writeText(text).then(() => true, () => false)) ?? false;

for (const { field } of fields) {
  const link = element("a", { className: "link", href: linkTo(field.id), title: "Copy a link to this field" });
  link.setAttribute("aria-label", `Link to ${field.id.slice(1)}`);
  (field.firstElementChild?.querySelector("em") ?? field.querySelector("i"))?.after(link);
}
all("#fields")[0]?.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLAnchorElement) || !(await copy(target.href))) return;
  target.classList.add("copied");
  setTimeout(() => target.classList.remove("copied"), 1500);
});

/** @typedef {{label: string, page: string, since: string | null, changes: [string, string][]}} Version */

/** @type {(box: HTMLElement, known: Version[]) => void} */
function showHistory(box, known) {
  const own = known.find(({ page }) => decodeURIComponent(location.pathname).replace(/(\.html)?$/, ".html").endsWith(`/${page}`));
  const [select, details, summary, list] = all("select, details, summary, ul", box);
  if (!own || known.length < 2 || !(select instanceof HTMLSelectElement)) return;
  select.append(...known.map(({ label, page }) => new Option(label, page)));
  addEventListener("pageshow", () => (select.value = own.page));
  select.addEventListener("change", () => (location.href = `../../${select.value}${location.hash}`));
  const count = `${own.changes.length || "No"} change${own.changes.length === 1 ? "" : "s"}`;
  summary.textContent = `${count} since ${own.since}`;
  for (const [path, change] of own.changes) {
    const field = document.getElementById(path);
    const name = element("code", {}, ...path.slice(1).split(/(?<=\.)/).flatMap(part => [part, element("wbr", {})]));
    list.append(element("li", {}, field ? element("a", { href: linkTo(path) }, name) : name, ` ${change}`));
    field?.querySelector(".link")?.before(element("mark", { title: `Since ${own.since}: ${change}` }, change === "added" ? "new" : "changed"));
  }
  [box.hidden, details.hidden] = [false, !own.since];
}

// @ts-expect-error: the kind's own script declares kindVersions.
if (typeof kindVersions !== "undefined") showHistory(all("#history")[0], kindVersions);

for (const modeline of all("#modeline")) {
  // @ts-expect-error: address.js declares baseUrl.
  all("pre", modeline)[0].textContent = `# yaml-language-server: $schema=${baseUrl}/${all("#schema")[0].dataset.path}`;
  modeline.hidden = false;
}

// Any page

/** @type {(recipe: HTMLElement) => void} */
function offerCopy(recipe) {
  const [text, button] = all("pre, button", recipe);
  button.hidden = false;
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(text);
    // Over plain HTTP there is no clipboard, and the selection is the next best thing.
    button.textContent = (await copy(text.textContent ?? "")) ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

all(".bar").forEach(bar => (bar.hidden = false));
all(".recipe").forEach(offerCopy);
onSearch("find-kind", findKinds, () => all("#kinds tbody tr:not([hidden]) a")[0]?.click());
onSearch("find-field", findFields, () => (all(".exact")[0] ?? all(".found")[0])?.scrollIntoView());

const bundle = document.getElementById("bundle");
if (bundle instanceof HTMLSelectElement) {
  const show = () => all("[data-bundle]").forEach(recipes => (recipes.hidden = recipes.dataset.bundle !== bundle.value));
  bundle.addEventListener("change", show);
  addEventListener("pageshow", show);
}
