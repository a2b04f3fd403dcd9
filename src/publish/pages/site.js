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

/** A path that may break after its dots. @type {(path: string) => HTMLElement} */
const pathCode = path => element("code", {}, ...path.slice(1).split(/(?<=\.)/).flatMap(part => [part, element("wbr", {})]));

/** @type {(path: string) => string} */
const linkTo = path => `#${encodeURIComponent(path)}`;

// Searching fields

/**
 * `names` are those of its path. They and `label` are in lower case.
 * @typedef {{path: string, names: string[], label: string, keys: string[], values: string[]}} Field
 * @typedef {{field: Field, rank: number, term?: string}} Hit `term` is the key or the value that was asked for.
 * @typedef {{names: string[], version: string, group: string}} KindName
 */

const RANK = { wholePath: 0, endOfPath: 1, name: 2, key: 3, value: 4, type: 5, partOfName: 6 };

/** @type {(field: Field, wanted: string[]) => Hit | undefined} */
function hitAt(field, wanted) {
  const { names, label, keys, values } = field;
  const last = wanted[wanted.length - 1];
  /** @type {(count: number) => boolean} */
  const endsWithFirst = count => wanted.slice(0, count).every((name, at) => name === names[names.length - count + at]);
  /** @type {(count: number) => boolean} */
  const hasFirst = count => wanted.slice(0, count).every(name => names.some(own => own.includes(name)));
  /** @type {(count: number) => number} */
  const rankOfPath = count => (!endsWithFirst(count) ? RANK.name : count === names.length ? RANK.wholePath : RANK.endOfPath);

  // Whatever follows a map's name is a key.
  const count = label.includes("map of") ? wanted.indexOf(names[names.length - 1]) + 1 : wanted.length;
  if (count && wanted[count - 1] === names.at(-1) && hasFirst(count)) return { field, rank: rankOfPath(count) };
  if (!hasFirst(wanted.length - 1)) return;
  const key = keys.find(it => it.toLowerCase() === last);
  if (key) return { field, rank: RANK.key, term: key };
  const value = values.find(it => it.toLowerCase() === last);
  if (value) return { field, rank: RANK.value, term: value };
  if (label.split(" ").includes(last)) return { field, rank: RANK.type };
  if (names.at(-1)?.includes(last)) return { field, rank: RANK.partOfName };
}

/**
 * The best first. Among equals, what people write comes before `status`, and a short path before a long one.
 * A container's field counts as no deeper than its pod's.
 * @type {(fields: Field[], wanted: string[]) => Hit[]}
 */
function hitsIn(fields, wanted) {
  /** @type {(hit: Hit) => number} */
  const distance = ({ field, term }) => (field.names[0] === "status" ? 100 : 0) + (term ? 0 : field.names.filter(name => name !== "containers").length);
  const hits = fields.flatMap(field => hitAt(field, wanted) ?? []);
  return hits.sort((one, other) => one.rank - other.rank || distance(one) - distance(other));
}

/** @type {(hit: Hit) => (Node | string)[]} */
const hitText = ({ field, term }) => [pathCode(field.path), ...(term ? [" ", element("samp", {}, term)] : [])];

/** @type {(kind: string, apiVersion: string, others: string | undefined) => KindName} */
function kindName(kind, apiVersion, others) {
  const [version, group = ""] = apiVersion.toLowerCase().split("/").reverse();
  const name = kind.toLowerCase();
  return { names: [name, `${name}s`, `${name}es`, name.replace(/y$/, "ies"), ...(others?.split(" ") ?? [])], version, group };
}

/**
 * What follows the kind in `Deployment.spec` or `deployments.v1.apps.spec`, if the word starts with this kind.
 * @type {(word: string, kind: KindName) => string | undefined}
 */
function afterKind(word, { names, version, group }) {
  const [first] = word.split(".");
  if (!first || !names.includes(first)) return;
  let rest = word.slice(first.length);
  for (const part of [version, group]) {
    if (`${rest}.`.startsWith(`.${part}.`)) rest = rest.slice(part.length + 1);
  }
  return rest.slice(1);
}

// The front page

const kinds = all("#kinds tbody tr").map(row => {
  const [name, apiVersion] = all("td", row).map(cell => cell.textContent ?? "");
  const [link, ...pills] = all("a", row);
  const shownHit = element("span", { className: "hit" });
  link.after(shownHit);
  return {
    ...kindName(name, apiVersion, row.dataset.names),
    row,
    link,
    shownHit,
    initials: name.replace(/[^A-Z]/g, "").toLowerCase(),
    text: `${name} ${apiVersion}`.toLowerCase(),
    pages: pills.map(pill => ({ pill, path: pill.getAttribute("href") ?? "", origin: (pill.textContent ?? "").toLowerCase() })),
  };
});

/**
 * Each struct lists its fields. Earlier releases wrote only the names on the page, in one string.
 * @typedef {(string | [string, string, number, string[]?, string[]?])[][]} Structs
 * @type {Map<string, {structs?: Structs, text: string}>}
 */
const wordsByPage = new Map();
/** @type {Promise<unknown> | undefined} */
let wordsLoading;

/**
 * The scripts that `loadWords` adds call this.
 * @type {(page: string, words: Structs | string) => void}
 */
function addWords(page, words) {
  wordsByPage.set(page, typeof words === "string" ? { text: words } : { structs: words, text: String(words).toLowerCase() });
}

/** Scripts, since a page from `file://` may fetch nothing else. */
function loadWords() {
  /** @type {(src: string) => Promise<unknown>} */
  const load = src => new Promise(done => document.head.append(element("script", { src, onload: done, onerror: done })));
  return (wordsLoading ??= Promise.all((all("#kinds")[0].dataset.words ?? "").split(" ").filter(Boolean).map(load)));
}

/** @type {(structs: Structs, number: number, above: Pick<Field, "path" | "names">) => Field[]} */
function fieldsOf(structs, number, above) {
  return structs[number].flatMap(entry => {
    const [name, label = "", inner = 0, keys = [], values = []] = typeof entry === "string" ? [entry] : entry;
    const field = { path: `${above.path}.${name}`, names: [...above.names, ...namesIn(name)], label: label.toLowerCase(), keys, values };
    return [field, ...fieldsOf(structs, inner, field)];
  });
}

/**
 * The page's best hit. It is just `true` where only the page's names are known.
 * @type {(page: string, wanted: string[]) => Hit | boolean}
 */
function bestHit(page, wanted) {
  const { structs, text = "" } = wordsByPage.get(decodeURIComponent(page)) ?? {};
  if (!wanted.length || !text.includes(wanted[0])) return false;
  if (structs) return hitsIn(fieldsOf(structs, structs.length - 1, { path: "", names: [] }), wanted)[0] ?? false;
  const known = text.split(" ");
  const missing = wanted.findIndex(name => !known.includes(name));
  return missing < 0 || known.includes(`${wanted[missing - 1]}.`);
}

/** @type {(origin: string, word: string) => boolean} */
const isFrom = (origin, word) => origin.split(" ").some(part => part.replace(/^v(?=\d)/, "").startsWith(word.replace(/^v(?=\d+\.)/, "")));

/**
 * Each word must name the kind, its version or project, or else with `inFields` a part of the path to a field.
 * @type {(kind: (typeof kinds)[0], words: string[], inFields: boolean) => Hit | boolean}
 */
function showKind(kind, words, inFields) {
  const { row, link, shownHit, initials, text, pages } = kind;
  const others = words.filter(word => !text.includes(word) && word !== initials).map(word => afterKind(word, kind) ?? word).filter(Boolean);
  /** @type {Hit | boolean} */
  let best = false;
  link.setAttribute("href", pages[0].path);
  for (const { pill, path, origin } of pages) {
    const query = others.filter(word => !isFrom(origin, word)).join(" ");
    let address = path + (inFields && query ? `#q=${encodeURIComponent(query)}` : "");
    if (!best) {
      best = !query || (inFields && bestHit(path, namesIn(query)));
      if (typeof best === "object") address = path + linkTo(best.field.path);
      if (best) link.setAttribute("href", address);
    }
    pill.setAttribute("href", address);
  }
  shownHit.replaceChildren(...(typeof best === "object" ? hitText(best) : []));
  row.hidden = !best;
  return best;
}

/** @type {(text: string) => Promise<string>} */
async function findKinds(text) {
  const words = text.toLowerCase().split(/\s+/).filter(word => word && !["kubernetes", "k8s"].includes(word));
  /** @type {(inFields: boolean) => {kind: (typeof kinds)[0], hit: Hit | boolean}[]} */
  const show = inFields => kinds.map(kind => ({ kind, hit: showKind(kind, words, inFields) })).filter(({ hit }) => hit);
  let shown = show(false);
  const inFields = !shown.length;
  if (inFields) shown = await loadWords().then(() => show(true));
  const newest = all("#bundle option")[0]?.textContent?.toLowerCase();
  /**
   * The kind that is meant is named best, has the best hit, is not only in old versions, and is in a group without a domain.
   * @type {(it: (typeof shown)[0]) => number}
   */
  const rank = ({ kind, hit }) => {
    /** @type {((word: string) => boolean)[]} */
    const namings = [word => afterKind(word, kind) !== undefined, word => word === kind.initials && word.length > 1, word => kind.text.startsWith(word)];
    const naming = [...namings.map(names => words.some(names)), true].indexOf(true);
    const isOld = kind.pages.every(({ origin, path }) => origin !== newest && !path.startsWith("browse/crds/"));
    const fit = typeof hit === "object" ? hit.rank : RANK.name;
    return words.length && naming * 100 + fit * 10 + Number(isOld) * 2 + Number(kind.group.includes("."));
  };
  all("#kinds tbody")[0].append(...shown.sort((one, other) => rank(one) - rank(other)).map(({ kind }) => kind.row));
  if (!shown.length) return `No kind, field or type matches “${text}”`;
  return `${shown.length} of ${kinds.length}${inFields ? " have such a field" : ""}`;
}

// A kind's page

const MOST_HITS = 100;

const fields = all(".field").map(row => ({
  row,
  path: row.id,
  names: namesIn(row.id),
  label: (row.querySelector("i")?.textContent ?? "").toLowerCase(),
  keys: row.dataset.keys?.split(" ") ?? [],
  values: all(":scope > :first-child .choice samp", row).map(it => (it.textContent ?? "").replace(/^"|"$/g, "")),
}));
const hitList = element("ol", { id: "hits" });
all("#fields .bar")[0]?.after(hitList);
const onlyNeeded = document.getElementById("only-needed");
/** @type {HTMLElement | null} */
let bestRow = null;

/** @type {(row: Element) => void} */
function reveal(row) {
  for (let it = row.closest(".field"); it instanceof HTMLElement; it = it.parentElement?.closest(".field") ?? null) {
    it.hidden = false;
    if (it !== row && it instanceof HTMLDetailsElement) it.open = true;
  }
}

function showTarget() {
  const { row } = fields.find(({ path }) => [`#${path}`, linkTo(path)].includes(location.hash)) ?? {};
  if (!row) return;
  reveal(row);
  if (row instanceof HTMLDetailsElement) row.open = true;
  row.scrollIntoView();
}

/** A path may start with the kind. @type {(text: string) => Hit[]} */
function hitsOnPage(text) {
  const [kind, apiVersion] = all("h1 > span, h1 > code").map(it => it.textContent ?? "");
  const [first, ...others] = text.toLowerCase().split(/\s+/);
  const rest = afterKind(first, kindName(kind, apiVersion, all("#fields")[0].dataset.names));
  for (const wanted of [namesIn([rest ?? first, ...others].join(" ")), namesIn(text)]) {
    const hits = wanted.length ? hitsIn(fields, wanted) : [];
    if (hits.length) return hits;
  }
  return [];
}

/** @type {(text: string) => string} */
function findFields(text) {
  if (text && onlyNeeded instanceof HTMLInputElement) onlyNeeded.checked = false;
  const showsNeeded = onlyNeeded instanceof HTMLInputElement && onlyNeeded.checked;
  const hits = hitsOnPage(text);
  // Beside an exact path, the looser hits are only listed.
  const exact = hits.filter(({ rank }) => rank <= RANK.endOfPath && namesIn(text).length > 1);
  const found = new Set((exact.length ? exact : hits).map(({ field }) => field.path));
  for (const { row, path } of fields) {
    row.classList.toggle("found", found.has(path));
    row.hidden = showsNeeded ? !row.matches(".needed") : !!text && !row.closest(".found");
    row.classList.toggle("passed", row.hidden);
    if (row instanceof HTMLDetailsElement) row.open = showsNeeded || (!text && path === ".spec");
  }
  all(".found").forEach(reveal);
  bestRow = hits.length ? document.getElementById(hits[0].field.path) : null;
  hitList.replaceChildren(...hits.slice(0, MOST_HITS).map(hit => element("li", {}, element("a", { href: linkTo(hit.field.path) }, ...hitText(hit)))));
  return !text ? "" : hits.length ? `${hits.length} found` : `No field or type matches “${text}”`;
}

/** The address holds the view, as it does a search. @type {(box: HTMLInputElement) => void} */
function offerNeeded(box) {
  const VIEW = "#only=required";
  const show = () => {
    box.form?.querySelector("output")?.replaceChildren(findFields(""));
    const input = document.getElementById("find-field");
    if (input instanceof HTMLInputElement) input.value = "";
  };
  box.addEventListener("change", () => {
    history.replaceState(null, "", box.checked ? VIEW : location.href.split("#")[0]);
    show();
  });
  const restore = () => {
    if (location.hash !== VIEW) return;
    box.checked = true;
    show();
  };
  addEventListener("pageshow", restore);
  addEventListener("hashchange", restore);
}

if (onlyNeeded instanceof HTMLInputElement) offerNeeded(onlyNeeded);

/** @type {(text: string) => Promise<boolean>} */
const copy = async text => (await navigator.clipboard?.writeText(text).then(() => true, () => false)) ?? false;

for (const { row, path } of fields) {
  const link = element("a", { className: "link", href: linkTo(path), title: "Copy a link to this field" });
  link.setAttribute("aria-label", `Link to ${path.slice(1)}`);
  (row.firstElementChild?.querySelector("em") ?? row.querySelector("i"))?.after(link);
}
all("#fields")[0]?.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLAnchorElement) || !target.matches(".link") || !(await copy(target.href))) return;
  target.classList.add("copied");
  setTimeout(() => target.classList.remove("copied"), 1500);
});

/**
 * @typedef {{label: string, page: string, hasRules?: boolean, since: string | null, changes: [string, string][]}} Version
 * @typedef {{path: string, states: (number | null)[], changes: (string | null)[][]}} Course
 */

/** The versions are given by their positions. @type {(courses: Course[], from: number, to: number) => [string, string][]} */
function changesBetween(courses, from, to) {
  return courses.flatMap(({ path, states, changes }) => {
    const change = changes[states[from] ?? -1]?.[states[to] ?? -1];
    return change ? [[path, change]] : [];
  });
}

/** @type {(list: HTMLElement, changes: [string, string][], span: string, isEarlier: boolean) => void} */
function listChanges(list, changes, span, isEarlier) {
  all(".field mark").forEach(mark => mark.remove());
  list.replaceChildren();
  for (const [path, change] of changes) {
    const row = document.getElementById(path);
    const name = path ? pathCode(path) : "The object";
    const words = change.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));
    list.append(element("li", {}, row ? element("a", { href: linkTo(path) }, name) : name, " ", ...words));
    const word = change === "added" ? "new" : change === "removed" ? "goes" : isEarlier ? "changed" : "changes";
    row?.querySelector(".link")?.before(element("mark", { title: `${span}: ${change.replaceAll("`", "")}` }, word));
  }
}

/**
 * `known` are newest first. The script of an earlier release has no `courses`, and knows only one comparison.
 * @type {(box: HTMLElement, known: Version[], courses?: Course[]) => void}
 */
function showHistory(box, known, courses) {
  const at = known.findIndex(({ page }) => decodeURIComponent(location.pathname).replace(/(\.html)?$/, ".html").endsWith(`/${page}`));
  const own = known[at];
  const [select, details, summary, list] = all("select, details, summary, ul", box);
  if (!own || known.length < 2 || !(select instanceof HTMLSelectElement)) return;
  select.append(...known.map(({ label, page }) => new Option(label, page)));
  addEventListener("pageshow", () => (select.value = own.page));
  select.addEventListener("change", () => (location.href = `../../${select.value}${location.hash}`));
  box.hidden = false;

  const others = document.createElement("select");
  if (!own.since) others.add(new Option("none", "-1"));
  for (const [position, { label }] of known.entries()) {
    if (position !== at) others.add(new Option(label, String(position), false, label === own.since));
  }
  const compare = () => {
    const other = Number(others.value);
    details.hidden = other < 0;
    if (other < 0) return listChanges(list, [], "", true);
    const changes = courses ? changesBetween(courses, Math.max(at, other), Math.min(at, other)) : own.changes;
    const span = `${other > at ? "since" : "up to"} ${known[other].label}`;
    const limit = own.hasRules === known[other].hasRules ? "" : ", in fields and types: the rules of only one are known";
    summary.textContent = `${changes.length || "No"} change${changes.length === 1 ? "" : "s"} ${span}${limit}`;
    listChanges(list, changes, span, other > at);
  };
  others.addEventListener("change", () => (compare(), details.setAttribute("open", "")));
  if (courses) details.before(element("label", {}, "Compare with ", others));
  compare();
}

// @ts-expect-error: the kind's own script declares both.
if (typeof kindVersions !== "undefined") showHistory(all("#history")[0], kindVersions, typeof kindCourses === "undefined" ? undefined : kindCourses);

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
onSearch("find-field", findFields, () => bestRow?.scrollIntoView());

const bundle = document.getElementById("bundle");
if (bundle instanceof HTMLSelectElement) {
  const show = () => all("[data-bundle]").forEach(recipes => (recipes.hidden = recipes.dataset.bundle !== bundle.value));
  bundle.addEventListener("change", show);
  addEventListener("pageshow", show);
}
