// The filters of the HTML form. The page declares `kinds`, `links` and `kindPages` before this.

/**
 * @typedef {{group: string, kind: string}} Kind
 * @typedef {{name: string, types?: Record<string, number>, maps?: string[]}} Links
 * @typedef {{row: HTMLElement, kinds: Kind[], type: string, path: string, text: string}} Row
 */

/** Repairs start open if no more changes than these are shown. */
const MOST_UNFOLDED = 300;

const form = document.querySelector("form");
/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
/** The names in a path, without indexes. @type {(path: string) => string[]} */
const namesIn = path => path.toLowerCase().split(/[./[\]"']+/).filter(name => !/^(\d*|\*|-)$/.test(name));

const sections = all("section").map(section => {
  const title = section.querySelector("h3 > code");
  const reach = section.querySelector("h3 > small");
  const repair = section.closest("details");
  const above = repair ? [repair.id, repair.querySelector(".reason").textContent] : [];
  /** @type {Row[]} */
  const rows = all("li", section).map(row => ({
    row,
    kinds: row.dataset.kinds.split(" ").filter(Boolean).map(index => kinds[index]),
    type: title?.textContent ?? "",
    path: namesIn(row.dataset.path ?? "").join("."),
    text: [...above, section.firstChild.firstChild.textContent, row.textContent].join(" ").toLowerCase(),
  }));
  return { reach, written: [...reach.childNodes], rows };
});
const rows = sections.flatMap(section => section.rows);
const boxes = all("[name=effect]");
const title = document.title;

/** @type {(select: HTMLSelectElement, names: string[], chosen: string) => void} */
function offer(select, names, chosen) {
  select.length = 1;
  // A kind that nothing changes is still the one that was asked for.
  for (const name of [...new Set([...names, chosen])].filter(Boolean).sort()) select.add(new Option(name, name));
  select.value = chosen;
}

/** @type {() => string[]} */
const kindsOfGroup = () => kinds.filter(({ group }) => [group, ""].includes(form.elements.group.value)).map(it => it.kind);

/** The address holds the filters, so that a link, a reload and the Back button agree with the list. */
function remember() {
  const before = new URLSearchParams(location.hash.slice(1));
  const filters = new URLSearchParams(["group", "kind", "words"].map(key => [key, form.elements[key].value]).filter(it => it[1]));
  if (before.has("version") && before.get("kind") === filters.get("kind")) filters.set("version", before.get("version"));
  for (const box of boxes) if (!box.checked) filters.append("hide", box.value);
  history.replaceState(null, "", String(filters) ? `#${filters}` : location.href.split("#")[0]);
}

/** The entry in the history holds the reader's place, since the browser forgets what was open. */
function rememberPlace() {
  history.replaceState({ open: all("details[open]").map(it => it.id), top: scrollY }, "");
}

function restore() {
  const filters = new URLSearchParams(location.hash.slice(1));
  offer(form.elements.group, kinds.map(it => it.group), filters.get("group") ?? "");
  offer(form.elements.kind, kindsOfGroup(), filters.get("kind") ?? "");
  form.elements.words.value = filters.get("words") ?? "";
  for (const box of boxes) box.checked = !filters.getAll("hide").includes(box.value);
  filter();
  const repair = document.getElementById(location.hash.slice(1));
  if (history.state) {
    for (const it of all("details")) it.open = history.state.open.includes(it.id);
    scrollTo(0, history.state.top);
  } else if (repair?.matches("details")) {
    repair.open = true;
    repair.scrollIntoView();
  }
}

/** Whether `path` is `start`, or lies below it. @type {(path: string, start: string) => boolean} */
const isWithin = (path, start) => !start || `${path}.`.startsWith(`${start}.`);

/**
 * Where the names lead from any type: for each type's name, the paths in it.
 * @type {(names: string[]) => Map<string, string[]>}
 */
function placesOf(names) {
  /** @type {[Links, string][]} */
  let places = links.map(type => [type, ""]);
  for (const name of names) {
    const next = new Map();
    for (const [type, path] of places) {
      // After a map, the name may be a key.
      for (const longer of [path ? `${path}.${name}` : name, ...(type.maps?.includes(path) ? [path] : [])]) {
        next.set(`${type.name} ${longer}`, [type, longer]);
        const inner = Object.hasOwn(type.types ?? {}, longer) && links[type.types[longer]];
        if (inner) next.set(`${inner.name} `, [inner, ""]);
      }
    }
    places = [...next.values()];
  }
  const found = new Map();
  for (const [type, path] of places) {
    if (found.get(type.name)?.includes(path)) continue;
    found.set(type.name, [...(found.get(type.name) ?? []), path]);
    // The loop goes on to the types below.
    for (const [below, position] of Object.entries(type.types ?? {})) if (isWithin(below, path)) places.push([links[position], ""]);
  }
  return found;
}

/**
 * A word fits a row if the reader can see it there, if it names a kind of the row, or if it is a path that leads to the row.
 * @type {(word: string) => (row: Row, reach: string) => boolean}
 */
function testOf(word) {
  const names = namesIn(word);
  const kind = kindNamed(word);
  const wanted = kind ? names.slice(1) : names;
  const places = names.length > 1 ? placesOf(wanted) : undefined;
  /** @type {(row: Row) => boolean} */
  const isOnPath = ({ type, path }) => `.${path}.`.includes(`.${wanted.join(".")}.`) || !!places.get(type)?.some(start => isWithin(path, start));
  return (row, reach) => {
    if (row.text.includes(word) || reach.includes(word)) return true;
    return kind ? row.kinds.some(it => it.kind === kind) && (!places || isOnPath(row)) : !!places && isOnPath(row);
  };
}

/**
 * The kind that a word starts with, unless that is a field's name there, as in `secret.secretName`.
 * @type {(word: string) => string | undefined}
 */
function kindNamed(word) {
  const [first, second] = namesIn(word);
  const isField = second && links.some(type => Object.hasOwn(type.types ?? {}, first)) && second !== "spec" && second !== "metadata";
  return isField ? undefined : kinds.find(it => it.kind.toLowerCase() === first)?.kind;
}

/** @type {(rows: HTMLElement[]) => string} */
function tally(rows) {
  const counts = boxes.map(({ value }) => [rows.filter(row => row.className === value).length, value]);
  return counts.filter(([count]) => count).map(([count, effect]) => `${count} ${count > 1 ? effect.replace(/s$/, "") : effect}`).join(", ");
}

/** The headings list a few kinds, and the one that was asked for must be among them. @type {(kind: string | undefined) => void} */
function nameKind(kind) {
  for (const { reach, written, rows } of sections) {
    const others = new Set(rows[0].kinds.map(it => it.kind));
    if (!written.length || !others.delete(kind)) {
      reach.replaceChildren(...written);
      continue;
    }
    const name = Object.assign(document.createElement("code"), { textContent: kind });
    reach.replaceChildren("in ", name, others.size ? ` and ${others.size} more` : "");
  }
}

/** @type {(group: string, kind: string) => void} */
function linkBack(group, kind) {
  const version = new URLSearchParams(location.hash.slice(1)).get("version");
  const pages = kindPages.filter(it => it.kind === kind && [it.group || "core", ""].includes(group));
  const page = pages.find(it => it.version === version) ?? pages[0];
  const back = document.getElementById("back");
  if (back) Object.assign(back, { hidden: !page, href: page?.address ?? "", textContent: `· ${kind}` });
}

function filter() {
  const [group, kind] = [form.elements.group.value, form.elements.kind.value];
  const words = form.elements.words.value.toLowerCase().split(/\s+/).filter(Boolean);
  nameKind(kind || words.map(kindNamed).find(Boolean));
  const tests = words.map(testOf);
  /** @type {(it: Kind) => boolean} */
  const isWanted = it => (!group || it.group === group) && (!kind || it.kind === kind);
  const matching = sections.flatMap(({ reach, rows }) => {
    const reached = reach.textContent.toLowerCase();
    return rows.filter(row => (!(group || kind) || row.kinds.some(isWanted)) && tests.every(test => test(row, reached)));
  });
  for (const box of boxes) box.parentElement.lastChild.textContent = matching.filter(({ row }) => row.className === box.value).length;
  const shown = new Set(matching.filter(({ row }) => boxes.some(box => box.checked && box.value === row.className)));
  for (const it of rows) it.row.hidden = !shown.has(it);
  for (const box of all("section, details")) {
    const within = all("li:not([hidden])", box);
    box.hidden = !within.length;
    if (box.matches("details")) [box.open, box.querySelector("small").textContent] = [shown.size <= MOST_UNFOLDED, tally(within)];
  }
  form.querySelector("output").value = shown.size ? `${shown.size} of ${rows.length} shown` : "No change matches";
  const chosen = kind || group ? `${kind || group}: ` : "";
  document.getElementById("chosen").textContent = chosen;
  document.title = chosen + title;
  linkBack(group, kind);
}

// Long paths break after their dots.
for (const code of all("code")) {
  if (code.textContent.length > 24) code.replaceChildren(...code.textContent.split(/(?<=[./|,])/).flatMap(part => [part, document.createElement("wbr")]));
}
new ResizeObserver(() => (document.documentElement.style.scrollPaddingTop = `${form.offsetHeight + 8}px`)).observe(form);
form.addEventListener("input", ({ target }) => {
  const { group, kind } = form.elements;
  if (target === group) offer(kind, kindsOfGroup(), kindsOfGroup().includes(kind.value) ? kind.value : "");
  remember();
  filter();
});
form.addEventListener("submit", event => event.preventDefault());
history.scrollRestoration = "manual";
let pause = 0;
// Browsers limit how often the history may be written.
for (const type of ["scroll", "toggle"]) addEventListener(type, () => (clearTimeout(pause), (pause = setTimeout(rememberPlace, 150))), true);
addEventListener("pageshow", restore);
addEventListener("hashchange", restore);
form.hidden = false;
