use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};

use super::follows;
use crate::cel::{Environment, Meter, Place, Program, RuleResult};
use crate::schema::Schema;
use crate::testing::seeded;
use crate::yaml::{Node, Span};

#[rustfmt::skip]
const ATOMS: [&str; 28] = [
    "has(self.n)", "self.n > 0", "self.n >= 1", "self.n < 2", "self.n == 2", "self.n in [0, 1]", "1 / self.n == 1",
    "self.?n.orValue(1) > 0", "self.n == self.l.size()", "has(self.s)", "self.s == 'a'", "self.s in ['a', 'b']",
    "self.s.size() > 0", "self.s.startsWith('a')", "has(self.fresh)", "self.fresh", "has(self.l)", "size(self.l) < 2",
    "self.l.all(x, has(x.k))", "self.l.all(x, x.k > 0)", "self.l.exists(y, y.k == 0)", "self.l.exists_one(x, x.k == 1)",
    "self.l.all(x, !has(x.k) || x.k < 2)", "self.l.all(x, self.l.exists(y, y.k > x.k))",
    "self.l.filter(x, x.k == 1).size() <= 1", "self.l.filter(x, x.k == 2).size() == 0",
    "self.l.filter(x, has(x.k)).size() > 0", "self.l.map(x, has(x.k), 1 / x.k).size() < 2",
];

/// The new side also has `fresh`.
fn schema(rule: &str, defaults: &Json, is_new: bool) -> Schema {
    let item =
        json!({"type": "object", "properties": {"k": {"type": "integer", "maximum": 1, "default": defaults["k"]}}});
    let mut fields = json!({
        "n": {"type": "integer", "minimum": 0, "default": defaults["n"]},
        "s": {"type": "string", "enum": ["", "a", "b"], "default": defaults["s"]},
        "l": {"type": "array", "items": item},
    });
    if is_new {
        fields["fresh"] = json!({"type": "boolean", "default": defaults["fresh"]});
    }
    serde_json::from_value(
        json!({"type": "object", "properties": fields, "x-kubernetes-validations": [{"rule": rule}]}),
    )
    .unwrap()
}

/// Every small value of the old side, with the defaults filled in, and whether the rule holds for it.
fn verdicts(schema: &Schema, defaults: &Json) -> Vec<bool> {
    let (rule, place) = (&schema.validations[0], Place::inner(schema));
    let program = Program::compile(rule, place, Environment::ANY).unwrap();
    let filled = |written: Json| -> Json {
        let or_default = |(key, value): (&String, &Json)| {
            Some((key.clone(), [value, &defaults[key]].into_iter().find(|it| !it.is_null())?.clone()))
        };
        written.as_object().unwrap().iter().filter_map(or_default).collect()
    };
    let lists = json!([null, [], [null], [0], [1], [1, 1], [0, 1], [1, null], [null, 0]]);
    let mut verdicts = Vec::new();
    for list in lists.as_array().unwrap() {
        let list: Option<Json> = list.as_array().map(|keys| keys.iter().map(|k| filled(json!({"k": k}))).collect());
        for n in [None, Some(0), Some(1), Some(2), Some(3)] {
            for s in [None, Some(""), Some("a"), Some("b")] {
                let value = filled(json!({"n": n, "s": s, "l": list, "fresh": null}));
                let node = Node::from_json(&value, Span::default());
                verdicts.push(program.run(rule, &node, place, None, &mut Meter::default()) == RuleResult::Holds);
            }
        }
    }
    verdicts
}

fn rule() -> impl Strategy<Value = String> {
    select(&ATOMS[..]).prop_map(str::to_owned).prop_recursive(2, 4, 2, |inner| {
        let forms = select(&["(A && B)", "(A || B)", "(!(A) || B)", "((A) == (B))", "(A ? B : true)"][..]);
        (forms, inner.clone(), inner).prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

fn defaults() -> impl Strategy<Value = Json> {
    select(vec![json!({}), json!({}), json!({"n": 0}), json!({"n": 1, "s": "a"}), json!({"k": 0}), json!({"k": 1})])
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_is_proved_holds_for_every_value(
        shared in rule(),
        extras in [rule(), rule()],
        forms in [select(&["A", "A && B", "A || B", "B"][..]), select(&["A", "A && B", "A || B", "B"][..])],
        [old_defaults, mut new_defaults] in [defaults(), defaults()],
        fresh in any::<Option<bool>>(),
    ) {
        let [before, after] = [0, 1].map(|side| forms[side].replace('A', &shared).replace('B', &extras[side]));
        let before = before.replace("has(self.fresh)", "true").replace("self.fresh", "false");
        new_defaults["fresh"] = json!(fresh);
        let (old, new) = (schema(&before, &old_defaults, false), schema(&after, &new_defaults, true));
        if follows(&new.validations[0], Place::inner(&new), Place::inner(&old)) {
            let mut both = verdicts(&old, &old_defaults).into_iter().zip(verdicts(&new, &new_defaults));
            prop_assert!(both.all(|(old, new)| !old || new), "{after} does not follow from {before}");
        }
    }
}
