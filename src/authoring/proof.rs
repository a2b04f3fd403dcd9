//! Puts a CRD to the server's verdict before anybody sees it.

use serde_json::Value;

use crate::base::{Error, Gvk, Result, Route, Step, wording};
use crate::catalog::Catalog;
use crate::crd::{GROUP, KIND};
use crate::rule::Rule;
use crate::server::{Fault, Request, Resource, Server, root_causes};
use crate::yaml::{self, Node, Span};

const MAX_TOLD: usize = 5;

fn server(catalog: &Catalog) -> Server<'_> {
    Server { catalog, ..Server::without_specs() }
}

/// A default may break an author's rule, which only the server's own check shows.
pub(super) fn drop_refused_defaults(crd: &mut Value, catalog: &Catalog, notes: &mut Vec<String>) {
    let faults = server(catalog).judge_definition(&Node::from_json(crd, Span::default()));
    for fault in faults.iter().filter(|fault| fault.rule == Rule::CrdDefault) {
        let mut holder = Some(&mut *crd);
        for step in fault.route.holder() {
            holder = holder.and_then(|value| match step {
                Step::Field(key) => value.get_mut(key),
                Step::Index(index) => value.get_mut(index),
                Step::Items | Step::Values => None,
            });
        }
        if holder.and_then(Value::as_object_mut).and_then(|field| field.shift_remove("default")).is_some() {
            notes.push(format!("{}: its default is left out, because {}", place_of(&fault.route), fault.message));
        }
    }
}

/// It is the text that is judged, as kubectl would read it.
pub(super) fn prove(text: &str, catalog: &Catalog) -> Result<()> {
    let read = yaml::documents(text).next().transpose().map_err(|error| error.locate("the CRD", text))?;
    let Some(mut document) = read else { return Err(Error::new("the CRD is empty")) };
    let gvk = Gvk::new(GROUP, "v1", KIND);
    let mut faults = server(catalog).judge(&mut document.root, Request::create(Resource::BuiltIn(&gvk))).faults;
    faults.retain(Fault::is_refusal);
    let faults = root_causes(faults);
    let mut reasons = Vec::new();
    for Fault { route, message, help, .. } in faults.iter().take(MAX_TOLD) {
        let help = help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        reasons.push(format!("{}: {message}{help}", place_of(route)));
    }
    if faults.len() > MAX_TOLD {
        reasons.push(format!("and {}", wording::count(faults.len() - MAX_TOLD, "more reason")));
    }
    match reasons.is_empty() {
        true => Ok(()),
        false => Err(Error::new(format_args!("the server would refuse this CRD: {}", reasons.join("; ")))),
    }
}

/// The custom resource's field for a place in a schema, and otherwise the CRD's own.
fn place_of(route: &Route) -> String {
    let mut steps = route.steps();
    if !steps.any(|step| step == Step::Field("openAPIV3Schema")) {
        return route.to_string();
    }
    let mut field = Vec::new();
    loop {
        match steps.next() {
            Some(Step::Field("properties")) => field.extend(steps.next()),
            Some(Step::Field("items")) => field.push(Step::Items),
            Some(Step::Field("additionalProperties")) => field.push(Step::Values),
            _ if field.is_empty() => return "the schema".to_owned(),
            _ => return Route::from_iter(field).to_string(),
        }
    }
}
