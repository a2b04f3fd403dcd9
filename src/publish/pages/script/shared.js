// @ts-check
// Adds search, links and copying to pages that are complete without it. It never makes markup out of text.
// The files of this folder are joined into one script. This one has what they share.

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

/** A path that may break after its dots. @type {(path: string) => HTMLElement} */
const pathCode = path => element("code", {}, ...path.slice(1).split(/(?<=\.)/).flatMap(part => [part, element("wbr", {})]));

/** @type {(path: string) => string} */
const linkTo = path => `#${encodeURIComponent(path)}`;
