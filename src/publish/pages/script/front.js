// The front page's search.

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
 * @type {(page: string, wanted: string[], typed: string) => Hit | boolean}
 */
function bestHit(page, wanted, typed) {
  const { structs, text = "" } = wordsByPage.get(decodeURIComponent(page)) ?? {};
  if (!wanted.length || !text.includes(wanted[0])) return false;
  if (structs) return hitsIn(fieldsOf(structs, structs.length - 1, { path: "", names: [] }), wanted, typed)[0] ?? false;
  const known = text.split(" ");
  const missing = wanted.findIndex(name => !known.includes(name));
  return missing < 0 || known.includes(`${wanted[missing - 1]}.`);
}

/** @type {(origin: string, word: string) => boolean} */
const isFrom = (origin, word) => origin.split(" ").some(part => part.replace(/^v(?=\d)/, "").startsWith(word.replace(/^v(?=\d+\.)/, "")));

/**
 * Each word must name the kind, its version or project, or else with `inFields` a part of the path to a field.
 * @type {(kind: (typeof kinds)[0], words: string[], inFields: boolean, typed: string) => Hit | boolean}
 */
function showKind(kind, words, inFields, typed) {
  const { row, link, shownHit, initials, text, pages } = kind;
  const others = words.filter(word => !text.includes(word) && word !== initials).map(word => afterKind(word, kind) ?? word).filter(Boolean);
  /** @type {Hit | boolean} */
  let best = false;
  link.setAttribute("href", pages[0].path);
  for (const { pill, path, origin } of pages) {
    const rest = others.filter(word => !isFrom(origin, word));
    const query = rest.join(" ");
    let address = path + (inFields && query ? `#q=${encodeURIComponent(query)}` : "");
    if (!best) {
      best = !query || (inFields && rest.every(word => namesIn(word).length) && bestHit(path, namesIn(query), typed));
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
  const show = inFields => kinds.map(kind => ({ kind, hit: showKind(kind, words, inFields, text) })).filter(({ hit }) => hit);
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
