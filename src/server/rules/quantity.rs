//! The finding of the repair `quantity`: a value that the server cannot decode.

use super::{memory_unit, suspicious_quantity};
use crate::base::Step;
use crate::go::Quantity;
use crate::go::quantity::split_suffix;
use crate::rule::Rule;
use crate::server::{Fault, Faults, Message, Server};
use crate::yaml::Node;

pub(crate) fn report<'f>(node: &Node, faults: &'f mut Faults) -> &'f mut Fault {
    let fault = faults.must(Rule::Quantity, node, "must be a quantity such as 2, 1.5, 250m or 512Mi");
    if let Some(meant) = node.as_str().and_then(respell) {
        fault.help(Message::quoting(node, format!("did you mean {meant}?"), "mend its suffix"));
    }
    fault
}

/// Reports a quantity that is valid but surely not what was meant. `key` is the resource's or the field's name.
pub(crate) fn check_meaning(key: &str, node: &Node, server: &Server, faults: &mut Faults) {
    if server.refuses_millibytes && memory_unit::applies(key, node) {
        if !is_ratio(node, faults) {
            memory_unit::report(node, faults);
        }
    } else if let Some(text) = node.quantity_text() {
        suspicious_quantity::check(key, &text, node, faults);
    }
}

/// A LimitRange has ratios under the names of resources. Finding out takes a search, so it is asked last.
pub(super) fn is_ratio(node: &Node, faults: &Faults) -> bool {
    faults.route_of(node).steps().any(|step| step == Step::Field("maxLimitRequestRatio"))
}

/// The valid spellings nearest to `text`, such as "`1G` or `1Gi`" for `1GB`.
fn respell(text: &str) -> Option<String> {
    let mut compact: String = text.chars().filter(|c| !c.is_whitespace() && *c != '_').collect();
    // A comma before three digits may group thousands as well as start a fraction.
    let digits_after = |(_, rest): (&str, &str)| rest.bytes().take_while(u8::is_ascii_digit).count();
    if compact.split_once(',').map(digits_after).is_some_and(|digits| digits != 3) {
        compact = compact.replace(',', ".");
    }
    let (number, suffix) = split_suffix(&compact);
    Quantity::parse(number).filter(|_| number.contains(|c: char| c.is_ascii_digit()))?;
    let suffixes = match suffix.to_ascii_uppercase().as_bytes() {
        _ if Quantity::parse(&compact).is_some() => vec![suffix.to_owned()],
        b"B" | b"CPU" | b"CORE" | b"CORES" => vec![String::new()],
        [prefix @ (b'K' | b'M' | b'G' | b'T' | b'P' | b'E'), rest @ ..] => {
            let binary = format!("{}i", char::from(*prefix));
            let decimal = if *prefix == b'K' { 'k' } else { char::from(*prefix) };
            match rest {
                b"I" | b"IB" => vec![binary],
                b"" | b"B" if suffix != "e" => vec![decimal.to_string(), binary],
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(crate::base::wording::alternatives(suffixes.iter().map(|suffix| format!("`{number}{suffix}`"))))
}

#[cfg(test)]
mod tests {
    #[test]
    fn offers_the_right_suffix() {
        let offers = [
            ("1GB", Some("`1G` or `1Gi`")),
            ("900K", Some("`900k` or `900Ki`")),
            ("2g", Some("`2G` or `2Gi`")),
            ("512mi", Some("`512Mi`")),
            ("5KiB", Some("`5Ki`")),
            ("1 Gi", Some("`1Gi`")),
            ("1,5", Some("`1.5`")),
            ("1,500", None),
            ("1e", None),
            ("lots", None),
        ];
        for (text, offer) in offers {
            assert_eq!(super::respell(text).as_deref(), offer, "{text}");
        }
    }
}
