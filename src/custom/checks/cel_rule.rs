use super::unchecked_rule;
use crate::cel::{FieldPath, Meter, Place, Verdict};
use crate::custom::resource::Compiled;
use crate::schema::CelRule;
use crate::topic::Topic;
use crate::validate::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "cel-rule",
    summary: "A custom resource breaks one of its CRD's `x-kubernetes-validations`",
    details: "The message is the rule's own, and the finding stands at its `fieldPath`. A rule that fails while it is \
              evaluated, as by selecting a field that is not set, refuses the object too.\n\n\
              Rules see the object after defaulting. Those that use `oldSelf` are passed over, as on create, unless \
              they set `optionalOldSelf`. Like the server, kubemend runs no rule on an object with a missing field, a \
              wrong type or format, a value outside its enum, or one that is too long.",
};

/// Runs the rules at `place` and below it. With `unchanged`, `oldSelf` is `self`.
pub(in crate::custom) fn check(node: &Node, place: Place, compiled: &Compiled, unchanged: bool, faults: &mut Faults) {
    if compiled.has_rules() {
        Rules { compiled, unchanged, faults, meter: Meter::default(), unchecked: Vec::new() }.walk(node, place);
    }
}

struct Rules<'s, 'f, 'r> {
    compiled: &'s Compiled,
    unchanged: bool,
    faults: &'f mut Faults<'r>,
    meter: Meter,
    /// Each is reported once for an object.
    unchecked: Vec<&'s CelRule>,
}

impl<'s> Rules<'s, '_, '_> {
    fn walk(&mut self, node: &Node, place: Place<'s>) {
        if node.is_null() {
            return;
        }
        let schema = place.schema;
        schema.validations.iter().for_each(|rule| self.run(rule, node, place));
        for entry in node.entries() {
            if let Some(field) = schema.properties.get(&*entry.key).or(schema.additional_properties.as_deref()) {
                self.walk(&entry.value, Place::inner(field));
            }
        }
        if let Some(each) = &schema.items {
            node.items().iter().for_each(|item| self.walk(item, Place::inner(each)));
        }
    }

    fn run(&mut self, rule: &'s CelRule, node: &Node, place: Place) {
        let verdict = match self.compiled.program(rule, place) {
            Ok(program) => program.run(rule, node, place, self.unchanged, &mut self.meter),
            Err(problem) => Verdict::Unchecked(problem.to_string()),
        };
        let (message, field_path) = match verdict {
            Verdict::Holds => return,
            Verdict::Broken(message) => (message, rule.field_path.as_deref()),
            Verdict::Failed(why) => (format!("{} cannot be evaluated: {why}", describe(rule)), None),
            Verdict::Unchecked(why) => {
                if !self.unchecked.iter().any(|earlier| std::ptr::eq(*earlier, rule)) {
                    self.unchecked.push(rule);
                    unchecked_rule::report(node, &describe(rule), why, self.faults);
                }
                return;
            }
        };
        // The verdict may turn on a Template's parameter anywhere below, not only at the field that is blamed.
        if node.holds_unknown() {
            return;
        }
        let steps = field_path.and_then(|path| FieldPath::resolve(path, place.schema).ok()).map(|path| path.steps);
        let (mut blamed, mut steps) = (node, steps.as_deref().unwrap_or_default());
        while let Some(field) = steps.first().and_then(|step| blamed.get(step)) {
            (blamed, steps) = (field, &steps[1..]);
        }
        let fault = self.faults.error(TOPIC.id, blamed, message).distinct();
        steps.iter().for_each(|field| _ = fault.below(field));
    }
}

fn describe(rule: &CelRule) -> String {
    const MAX_CHARACTERS: usize = 200;
    let source = rule.rule.split_whitespace().collect::<Vec<_>>().join(" ");
    let ellipsis = if source.chars().count() > MAX_CHARACTERS { "..." } else { "" };
    format!("the rule `{source:.MAX_CHARACTERS$}{ellipsis}`")
}
