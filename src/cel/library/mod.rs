//! The functions that Kubernetes gives to rules, a file for each library.

mod authorization;
mod conversions;
mod formats;
mod interpolation;
mod json_patch;
mod lists;
mod network;
mod operators;
mod optionals;
mod patterns;
mod quantities;
mod strings;
mod time;
mod urls;
mod versions;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Meter;
use super::types::Type;
use super::value::Evaluation;
use crate::releases::Gate;
pub(super) use formats::NamedFormat;
pub(super) use interpolation::check_template;
pub(super) use json_patch::ESCAPE_KEY;
pub(super) use quantities::Amount;

type Implementation = for<'a> fn(&[super::value::Value<'a>], &mut Meter) -> Evaluation<'a>;

/// The types that have an order. `Ordered` in a signature stands for each of them.
pub(super) const ORDERED: [&str; 8] = ["int", "uint", "double", "bool", "duration", "timestamp", "string", "bytes"];

/// The server evaluates these when it compiles, if the argument is a constant.
pub(super) const CONVERSIONS: [&str; 10] =
    ["bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"];

/// Signatures such as `string.charAt(int) -> string`, and the code that serves them. A receiver is its first argument.
struct Function(&'static [&'static str], Implementation);

/// A closure over the arguments, which answers `NoOverload` to those that match no arm.
macro_rules! on {
    ($meter:pat => $($pattern:pat $(if $guard:expr)? => $result:expr),+ $(,)?) => {
        |arguments, $meter| match arguments {
            $($pattern $(if $guard)? => Ok($result),)+
            _ => Err($crate::cel::value::Stop::NoOverload),
        }
    };
}
use on;

/// Each library, with the gate that brought it.
const LIBRARIES: [(Option<Gate>, &[Function]); 20] = [
    (None, operators::FUNCTIONS),
    (None, conversions::FUNCTIONS),
    (None, time::FUNCTIONS),
    (None, strings::FUNCTIONS),
    (None, lists::KUBERNETES),
    (None, patterns::FUNCTIONS),
    (None, urls::FUNCTIONS),
    (None, authorization::FUNCTIONS),
    (None, json_patch::FUNCTIONS),
    (Some(Gate::CelOptionals), optionals::FUNCTIONS),
    (Some(Gate::CelQuantities), quantities::FUNCTIONS),
    (Some(Gate::CelStringFormatting), interpolation::FUNCTIONS),
    (Some(Gate::CelSets), lists::SETS),
    (Some(Gate::CelNetwork), network::FUNCTIONS),
    (Some(Gate::CelAuthorizerSelectors), authorization::SELECTORS),
    (Some(Gate::CelFormats), formats::FUNCTIONS),
    (Some(Gate::CelOptionalsOnLists), optionals::ON_LISTS),
    (Some(Gate::CelSemver), versions::FUNCTIONS),
    (Some(Gate::CelListExtensions), lists::EXTENSIONS),
    (Some(Gate::CelIncludes), lists::INCLUDES),
];

pub(super) struct Overload {
    pub name: String,
    pub is_method: bool,
    pub parameters: Vec<Type<'static>>,
    pub result: Type<'static>,
    pub gate: Option<Gate>,
    pub run: Implementation,
}

static OVERLOADS: LazyLock<FxHashMap<String, Vec<Overload>>> = LazyLock::new(|| {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for (gate, functions) in LIBRARIES {
        for Function(signatures, run) in functions {
            for template in *signatures {
                for ordered in &ORDERED[..if template.contains("Ordered") { ORDERED.len() } else { 1 }] {
                    let signature = template.replace("Ordered", ordered);
                    let overload = parse(&signature, gate, *run).expect("a well-formed signature");
                    by_name.entry(overload.name.clone()).or_default().push(overload);
                }
            }
        }
    }
    by_name
});

fn parse(signature: &str, gate: Option<Gate>, run: Implementation) -> Option<Overload> {
    let (call, result) = signature.split_once(") -> ")?;
    let (name, parameters) = call.split_once('(')?;
    let method = name.split_once('.').and_then(|(receiver, name)| Some((Type::parse(receiver)?, name)));
    let (receiver, name) = method.map_or((None, name), |(receiver, name)| (Some(receiver), name));
    let is_method = receiver.is_some();
    let parameters = parameters.split_terminator(", ").map(Type::parse);
    let parameters = receiver.map(Some).into_iter().chain(parameters).collect::<Option<_>>()?;
    Some(Overload { name: name.to_owned(), is_method, parameters, result: Type::parse(result)?, gate, run })
}

pub(super) fn overloads(name: &str) -> &'static [Overload] {
    OVERLOADS.get(name).map_or(&[], Vec::as_slice)
}

#[cfg(test)]
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    OVERLOADS.keys().map(String::as_str)
}
