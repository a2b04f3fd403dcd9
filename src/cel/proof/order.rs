//! How terms compare, consistently within one case and with the schema's limits.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::cases::Cases;
use super::terms::Term;
use crate::cel::Place;
use crate::cel::types::Type;
use crate::cel::value::Value;
use crate::schema::Bound;

/// Past this, a float does not tell neighbouring integers apart.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub(super) enum Constant {
    Flag(bool),
    Number(f64),
    Text(String),
}

/// What a term may still be.
#[derive(Clone, Default)]
pub(super) struct Range {
    is_whole: bool,
    /// It is one of these.
    among: Option<Vec<Constant>>,
    above: Option<Constant>,
    below: Option<Constant>,
}

/// By each term's spelling.
pub(super) type Facts = FxHashMap<String, Range>;

impl Constant {
    pub(super) fn of(value: &Value<'_>) -> Option<Self> {
        match *value {
            Value::Bool(flag) => Some(Self::Flag(flag)),
            Value::Int(number) | Value::Duration(number) => Self::number(number as f64),
            Value::Uint(number) => Self::number(number as f64),
            Value::Double(number) => Self::number(number),
            Value::String(ref text) => Some(Self::Text(text.to_string())),
            _ => None,
        }
    }

    fn number(number: f64) -> Option<Self> {
        (number.abs() < LARGEST_EXACT).then_some(Self::Number(number))
    }

    fn of_json(json: &Json) -> Option<Self> {
        json.as_str().map(|text| Self::Text(text.to_owned())).or_else(|| Self::number(json.as_f64()?))
    }
}

impl Range {
    pub(super) fn of_type(gives: &Type<'_>) -> Self {
        Self { is_whole: matches!(gives, Type::Simple("int" | "uint")), ..Self::default() }
    }

    pub(super) fn of_value(place: Place<'_>) -> Self {
        let (schema, gives) = (place.schema, Type::of(place));
        let mut range = Self::of_type(&gives);
        // The server cuts the fraction off a limit before it compares an integer with it.
        let limit = |bound: &Option<Bound>, outwards: fn(f64) -> f64| {
            let Bound { value, exclusive } = bound.as_ref()?;
            let value = value.as_f64().filter(|value| value.fract() == 0.0)?;
            Constant::number(if *exclusive { value } else { outwards(value) })
        };
        match gives {
            Type::Simple("int" | "double") => {
                (range.above, range.below) =
                    (limit(&schema.minimum, f64::next_down), limit(&schema.maximum, f64::next_up));
            }
            Type::Simple("string") => {
                range.above = (schema.min_length > Some(0)).then(|| Constant::Text(String::new()))
            }
            _ => return range,
        }
        range.among = schema.enumeration.as_ref().and_then(|values| values.iter().map(Constant::of_json).collect());
        range
    }

    pub(super) fn of_size(place: Option<Place<'_>>) -> Self {
        let (least, most) = match place.map(|place| (Type::of(place), place.schema)) {
            Some((Type::Simple("string"), schema)) => (schema.min_length, schema.max_length),
            Some((Type::List(_), schema)) => (schema.min_items, schema.max_items),
            Some((Type::Map(..), schema)) => (schema.min_properties, schema.max_properties),
            _ => (None, None),
        };
        let above = Constant::number(least.unwrap_or(0) as f64 - 1.0);
        Self { is_whole: true, among: None, above, below: most.and_then(|most| Constant::number(most as f64 + 1.0)) }
    }

    /// What is left if it compares so with `constant`; `None` if nothing is.
    fn narrowed(&self, order: Ordering, constant: &Constant) -> Option<Self> {
        let mut range = self.clone();
        match order {
            Less if range.below.as_ref().is_none_or(|below| constant < below) => range.below = Some(constant.clone()),
            Greater if range.above.as_ref() < Some(constant) => range.above = Some(constant.clone()),
            Equal => range.among.get_or_insert_with(|| vec![constant.clone()]).retain(|value| value == constant),
            _ => {}
        }
        let is_inside =
            |value: &Constant| range.above.as_ref() < Some(value) && range.below.as_ref().is_none_or(|it| value < it);
        let is_left = match (&range.among, &range.above) {
            (Some(values), _) => values.iter().any(is_inside),
            (None, Some(Constant::Number(above))) if range.is_whole => {
                is_inside(&Constant::Number(above.floor() + 1.0))
            }
            (None, above) => range.below.is_none() || *above < range.below,
        };
        is_left.then_some(range)
    }
}

impl Cases<'_> {
    pub(super) fn order(&mut self, left: &Term, right: &Term) -> Ordering {
        match (left, right) {
            (Term::Known(left), Term::Known(right)) => left.partial_cmp(right).unwrap_or(Equal),
            (Term::Open(spelling, range), Term::Known(constant)) => self.order_to(spelling, range, constant),
            (Term::Known(_), Term::Open(..)) => self.order(right, left).reverse(),
            (Term::Open(one, _), Term::Open(other, _)) => match one.cmp(other) {
                Equal => Equal,
                Less => self.choose(format!("{one} against {other}"), &[Less, Equal, Greater]),
                Greater => self.order(right, left).reverse(),
            },
        }
    }

    fn order_to(&mut self, spelling: &str, at_first: &Range, constant: &Constant) -> Ordering {
        let range = self.facts.get(spelling).unwrap_or(at_first);
        let narrowed = |order| Some((order, range.narrowed(order, constant)?));
        let mut options: Vec<(Ordering, Range)> = [Less, Equal, Greater].into_iter().filter_map(narrowed).collect();
        self.require(!options.is_empty());
        let index = match options.len() {
            0 => return Equal,
            1 => 0,
            count => self.choose(format!("{spelling} against {constant:?}"), &[0, 1, 2][..count]),
        };
        let (order, range) = options.swap_remove(index);
        self.facts.insert(spelling.to_owned(), range);
        order
    }
}
