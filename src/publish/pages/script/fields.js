// A kind's fields: their search, the view of the required ones, and their links.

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
    const hits = wanted.length ? hitsIn(fields, wanted, text) : [];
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
