// Ranks the fields that fit a search, for the front page and for a kind's.

/**
 * `names` are those of its path. They and `label` are in lower case.
 * @typedef {{path: string, names: string[], label: string, keys: string[], values: string[]}} Field
 * @typedef {{field: Field, rank: number, term?: string}} Hit `term` is the key or the value that was asked for.
 * @typedef {{names: string[], version: string, group: string}} KindName
 */

const RANK = { veryValue: 0, wholePath: 1, endOfPath: 2, name: 3, key: 4, value: 5, type: 6, partOfName: 7 };

/** @type {(field: Field, wanted: string[], typed: string) => Hit | undefined} */
function hitAt(field, wanted, typed) {
  const { names, label, keys, values } = field;
  const last = wanted[wanted.length - 1];
  /** @type {(count: number) => boolean} */
  const endsWithFirst = count => wanted.slice(0, count).every((name, at) => name === names[names.length - count + at]);
  /** @type {(count: number) => boolean} */
  const hasFirst = count => wanted.slice(0, count).every(name => names.some(own => own.includes(name)));
  /** @type {(count: number) => number} */
  const rankOfPath = count => (!endsWithFirst(count) ? RANK.name : count === names.length ? RANK.wholePath : RANK.endOfPath);

  // A field's name starts in lower case, so `Recreate` means the value.
  const veryValue = values.find(it => /^[A-Z]/.test(it) && it === typed.trim().split(/\s+/).at(-1));
  if (veryValue && hasFirst(wanted.length - 1)) return { field, rank: RANK.veryValue, term: veryValue };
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
 * @type {(fields: Field[], wanted: string[], typed: string) => Hit[]}
 */
function hitsIn(fields, wanted, typed) {
  /** @type {(hit: Hit) => number} */
  const distance = ({ field, term }) => (field.names[0] === "status" ? 100 : 0) + (term ? 0 : field.names.filter(name => name !== "containers").length);
  const hits = fields.flatMap(field => hitAt(field, wanted, typed) ?? []);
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
