use serde_json::json;

use super::*;
use crate::schema::{CelRule, Schema};
use crate::yaml::{self, Node, Span};

const EXPRESSIONS: &str = include_str!("../../tests/fixtures/custom/cel/expressions.txt");

fn schema(text: &str) -> Schema {
    serde_json::from_value(yaml::documents(text).next().unwrap().unwrap().root.to_json()).unwrap()
}

fn subject() -> Schema {
    schema(include_str!("../../tests/fixtures/custom/cel/subject.yaml"))
}

fn outcome(subject: &Schema, source: &str) -> (&'static str, String) {
    let (rule, place) = (CelRule { rule: source.to_owned(), ..CelRule::default() }, Place::inner(subject));
    let value = Node::from_json(subject.default.as_deref().unwrap(), Span::default());
    let program = Program::compile(&rule, place, Environment::ANY);
    match program.map(|program| program.run(&rule, &value, place, Some(&value), &mut Meter::default())) {
        Ok(RuleResult::Holds) => ("holds", String::new()),
        Ok(RuleResult::Broken(_)) => ("false", String::new()),
        Ok(RuleResult::TooCostly(why)) => ("too costly", why),
        Ok(RuleResult::Failed(why)) => ("fails", why),
        Err(Problem::Refused(why)) => ("refused", why),
        Err(Problem::Unsupported(why)) if why.contains("there is no function") => ("refused", why),
        Ok(RuleResult::Unchecked(why)) | Err(Problem::Unsupported(why)) => ("unchecked", why),
    }
}

#[test]
fn expressions_end_as_on_the_server() {
    let subject = subject();
    let cases = EXPRESSIONS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    let wrong: Vec<String> = cases
        .map(|(expected, source)| (expected, source, outcome(&subject, source)))
        .filter(|(expected, _, (found, _))| expected != found)
        .map(|(expected, source, found)| format!("{expected} {source}: {found:?}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_function_is_among_the_expressions() {
    // No server at hand has `includes`, so `tests/fixtures/versions` tries it. Only a mutation has `escapeKey`.
    let functions =
        library::names().filter(|name| !name.contains(['_', '@']) && !["includes", library::ESCAPE_KEY].contains(name));
    let untested: Vec<_> = functions.filter(|name| !EXPRESSIONS.contains(&format!("{name}("))).collect();
    assert_eq!(untested, [""; 0]);
}

#[test]
fn work_and_depth_are_bounded() {
    let doubled = |step: &str, start: &str| format!("[{start}]{}.size() == 1", step.repeat(40));
    let sources = [
        "lists.range(9000000000000000000).size() > 0".to_owned(),
        "lists.range(2000).all(a, lists.range(2000).all(b, lists.range(2000).size() > 0))".to_owned(),
        doubled(".map(x, x + x)", "'ab'"),
        doubled(".map(x, x + x)", "[1]"),
        r"'a'.matches('(\\pL{30}){30}' + '|a')".to_owned(),
        doubled(".map(x, x.replace('', x))", "'ab'"),
        doubled(".map(x, {x: x})", "1"),
        format!("1{} > 0", " + 1".repeat(20_000)),
        format!("{}true", "false ? false : ".repeat(5000)),
        format!("{}true{}", "(".repeat(20_000), ")".repeat(20_000)),
        format!("{}true", "!-".repeat(20_000)),
        format!("self{} == 1", "[0]".repeat(20_000)),
    ];
    let subject = subject();
    for source in sources {
        assert!(matches!(outcome(&subject, &source).0, "unchecked" | "too costly"), "{source:.80}");
    }
    for source in [
        format!("{}true", "self.count == 0 || ".repeat(3000)),
        format!("{}true{}", "dyn(".repeat(110), ")".repeat(110)) + " == true",
    ] {
        assert_eq!(outcome(&subject, &source).0, "holds", "{source:.80}");
    }
}

/// Which of four int-or-string nodes the rule, standing on their parent, needs.
fn needed(rule: serde_json::Value) -> String {
    let quantity = json!({"x-kubernetes-int-or-string": true});
    let holder = json!({"type": "object", "properties": {"q": quantity, "name": {"type": "string"}}});
    let root: Schema = serde_json::from_value(json!({
        "type": "object",
        "x-kubernetes-validations": [rule],
        "properties": {
            "max-cpu": quantity,
            "limits": {"type": "object", "additionalProperties": quantity},
            "one": holder,
            "many": {"type": "array", "items": holder},
        },
    }))
    .unwrap();
    let field = |name: &str| &root.properties[name];
    let nodes = [
        ("max-cpu", field("max-cpu")),
        ("limits", field("limits").additional_properties.as_deref().unwrap()),
        ("one", &field("one").properties["q"]),
        ("many", &field("many").items.as_ref().unwrap().properties["q"]),
    ];
    let needs = Needs::of(&root);
    nodes.iter().filter(|(_, node)| needs.rule_for(node).is_some()).map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
}

#[test]
fn rules_need_what_they_select() {
    let everything = "max-cpu limits one many";
    let cases = [
        ("self == oldSelf && self.one == oldSelf.one && self.one.name != 'self.limits'", ""),
        ("self.many.all(q, q.name != 'q')", ""),
        ("has(self.max__dash__cpu)", "max-cpu"),
        ("size(self.limits) > 0", "limits"),
        ("oldSelf.?one.?q.hasValue()", "one"),
        ("self.?one.optMap(o, has(o.q)).orValue(true)", "one"),
        ("self.many.filter(m, m.name == '').map(m, [m])[0].exists(i, m, has(m.q))", "many"),
        ("has((true ? self.many[0] : self.many[1]).q)", "many"),
        ("has(dyn(self).one)", everything),
        ("self.one.", everything),
    ];
    for (rule, expected) in cases {
        assert_eq!(needed(json!({"rule": rule})), expected, "{rule}");
    }
    assert_eq!(needed(json!({"rule": "true", "messageExpression": "string(self.one.q)"})), "one");
    assert_eq!(needed(json!({"rule": "true", "fieldPath": ".limits['cpu']"})), "limits");
}

#[test]
fn an_untyped_expression_needs_its_variables() {
    let check = |source| check_untyped(source, &["object"]);
    assert_eq!(
        check("object.a.all(k, v, sets.contains([k], v.map(x, x.?b.optMap(y, type(y) == int)))) && later(1)"),
        None
    );
    assert_eq!(check("object.a.all(x, x) || {'a': [x]}.a").as_deref(), Some("`x` is not a variable"));
    assert!(check("object.").is_some_and(|why| why.starts_with("syntax error")));
}
