//! Floats as Go prints them.

use std::fmt::{Display, LowerExp};

/// `%g`: the fewest digits that tell the number from its neighbours, at its own precision.
pub(crate) fn spell_float(number: impl Display + LowerExp) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power @ (..-4 | 6..))) => format!("{digits}e{power:+03}"),
        None if scientific == "inf" => "+Inf".to_owned(),
        None if scientific == "-inf" => "-Inf".to_owned(),
        _ => number.to_string(),
    }
}
