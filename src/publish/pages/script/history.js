// A kind's versions, and the changes between two of them.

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
