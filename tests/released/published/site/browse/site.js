// @ts-check
// Adds search and copying to pages that are complete without it. It never makes markup out of text.

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)].filter(it => it instanceof HTMLElement);

/**
 * @param {string} id of the search box, if this page has it
 * @param {(words: string[]) => string} search shows the matches, and says how many there are
 * @param {() => void} accept what Enter does
 */
function onSearch(id, search, accept) {
  const input = document.getElementById(id);
  if (!(input instanceof HTMLInputElement) || !input.form) return;
  const [output] = all("output", input.form);
  const run = () => (output.textContent = search(input.value.toLowerCase().split(/\s+/).filter(Boolean)));
  input.addEventListener("input", run);
  input.form.addEventListener("submit", event => (event.preventDefault(), accept()));
  // Going back restores the box without an input event.
  addEventListener("pageshow", () => input.value && run());
  if (id === "find-kind") run();
}

const kinds = all("#kinds tbody tr").map(row => {
  const [kind, apiVersion] = all("td", row).map(cell => (cell.textContent ?? "").toLowerCase());
  return { row, kind, text: `${kind} ${apiVersion}` };
});

/** @type {(words: string[]) => string} */
function findKinds(words) {
  /** @type {(kind: string) => number} */
  const rank = kind => (words.includes(kind) ? 0 : words.some(word => kind.startsWith(word)) ? 1 : 2);
  kinds.forEach(({ row, text }) => (row.hidden = !words.every(word => text.includes(word))));
  const shown = kinds.filter(({ row }) => !row.hidden).sort((one, other) => rank(one.kind) - rank(other.kind));
  all("#kinds tbody")[0].append(...shown.map(({ row }) => row));
  return `${shown.length} of ${kinds.length}`;
}

const fields = all(".field").map(field => ({
  field,
  path: field.id.toLowerCase(),
  name: (field.querySelector("b")?.textContent ?? "").toLowerCase(),
}));

/** @type {(field: Element) => void} */
function reveal(field) {
  for (let it = field.closest(".field"); it instanceof HTMLElement; it = it.parentElement?.closest(".field") ?? null) {
    it.hidden = false;
    if (it !== field && it instanceof HTMLDetailsElement) it.open = true;
  }
}

/**
 * A field is found if the last word is in its name, and the others are in its path.
 * @type {(words: string[]) => string}
 */
function findFields(words) {
  const parts = words.flatMap(word => word.split(".")).filter(Boolean);
  const last = parts.at(-1);
  for (const { field, path, name } of fields) {
    field.classList.toggle("found", !!last && name.includes(last) && parts.every(part => path.includes(part)));
    field.hidden = !!last && !field.closest(".found");
    field.classList.toggle("passed", field.hidden);
    if (field instanceof HTMLDetailsElement) field.open = !last && path === ".spec";
  }
  const found = all(".found");
  found.forEach(reveal);
  return last ? `${found.length} found` : "";
}

/** @type {(recipe: HTMLElement) => void} */
function offerCopy(recipe) {
  const [text, button] = all("pre, button", recipe);
  button.hidden = false;
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(text);
    // Over plain HTTP there is no clipboard, and the selection is the next best thing.
    const copying = navigator.clipboard?.writeText(text.textContent ?? "");
    button.textContent = (await copying?.then(() => "Copied", () => null)) ?? "Selected";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

all(".bar").forEach(bar => (bar.hidden = false));
all(".recipe").forEach(offerCopy);
onSearch("find-kind", findKinds, () => all("#kinds tbody tr:not([hidden]) a")[0]?.click());
onSearch("find-field", findFields, () => all(".found")[0]?.scrollIntoView());

const bundle = document.getElementById("bundle");
if (bundle instanceof HTMLSelectElement) {
  const show = () => all("[data-bundle]").forEach(recipes => (recipes.hidden = recipes.dataset.bundle !== bundle.value));
  bundle.addEventListener("change", show);
  addEventListener("pageshow", show);
}

for (const modeline of all("#modeline")) {
  // @ts-expect-error: address.js declares baseUrl.
  all("pre", modeline)[0].textContent = `# yaml-language-server: $schema=${baseUrl}/${all("#schema")[0].dataset.path}`;
  modeline.hidden = false;
}
