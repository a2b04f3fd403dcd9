//! A Template's parameter that `oc process` will not fill in.

use rustc_hash::FxHashMap;

use crate::manifest::template::{self, Problem};
use crate::rule::Rule;
use crate::server::{Fault, Severity};
use crate::yaml::Node;

pub(crate) fn report(problem: Problem) -> Fault {
    match problem {
        Problem::NotReplaced(span, name) => {
            let message = format!("`${{{{{name}}}}}` is replaced only as a whole value, so here it stays as written");
            let mut fault = Fault::at(Severity::Warning, Rule::TemplateParameter, span, message);
            fault.help(format_args!("write `${{{name}}}`"));
            fault
        }
        Problem::TooLarge(span) => {
            let message = format!("the Template expands beyond the limit of {} MiB", template::MAX_ADDED_BYTES >> 20);
            Fault::at(Severity::Error, Rule::TemplateParameter, span, message)
        }
    }
}

pub(crate) fn check_generators(template: &Node) -> Vec<Fault> {
    let check = |parameter: &Node| {
        let is_known = matches!(parameter.text("generate"), "" | "expression");
        let generator = parameter.get("generate").filter(|_| !is_known && parameter.text("value").is_empty())?;
        let mut fault =
            Fault::at(Severity::Error, Rule::TemplateParameter, generator.span, "`generate` must be `expression`");
        fault.route = template.route_to(generator).0;
        Some(fault)
    };
    template.list("parameters").iter().filter_map(check).collect()
}

/// Where a fault stands at one of a Template's parameters, says what to change about that.
pub(crate) struct Adviser<'t>(FxHashMap<&'t str, &'t Node<'t>>);

impl<'t> Adviser<'t> {
    pub(crate) fn of(template: &'t Node<'t>) -> Self {
        let parameters = template.list("parameters").iter().rev();
        Self(parameters.map(|parameter| (parameter.text("name"), parameter)).collect())
    }

    pub(crate) fn advise<'f>(&self, faults: impl Iterator<Item = &'f mut Fault>, text: &str) {
        for fault in faults.filter(|fault| fault.severity == Severity::Error) {
            advise_on(fault, text, &self.0);
        }
    }
}

fn advise_on(fault: &mut Fault, text: &str, parameters: &FxHashMap<&str, &Node>) {
    let written = text.get(fault.span.range()).unwrap_or_default().trim_matches(['"', '\'']);
    let is_wrong_type = fault.rule == Rule::WrongType;
    let typed = template::whole_reference(written);
    let mut names = template::parameters_in(written);
    if let Some(name) = names.find(|name| !parameters.contains_key(name)) {
        fault.help(format_args!("the Template declares no parameter `{name}`, so it stays as written"));
    } else if let Some(name) = typed.filter(|_| is_wrong_type && fault.help.is_some()) {
        fault.help(format_args!("`${{{{{name}}}}}` is read as JSON; write `${{{name}}}` for a string"));
    } else if let Some((_, name)) = template::references(written).find(|(place, _)| place.len() == written.len()) {
        // A port's number in a string is taken for its name.
        let is_number = parameters.get(name).is_some_and(|parameter| parameter.text("value").parse::<u16>().is_ok());
        let is_port = fault.route.split_at_last_field().is_some_and(|(_, key, _)| key.to_lowercase().ends_with("port"));
        if is_wrong_type || (is_number && is_port) {
            fault.help(format_args!("`${{{name}}}` always gives a string; write `${{{{{name}}}}}`"));
        }
    }
}
