//! The parts of timestamps and durations.

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::operators::in_range;
use super::{Function, on};
use crate::cel::value::Stop;
use crate::cel::value::Value::{self, Duration, Int, Timestamp};

macro_rules! part {
    ($name:literal, $time:ident => $part:expr) => {
        Function(
            &[concat!("timestamp.", $name, "() -> int"), concat!("timestamp.", $name, "(string) -> int")],
            |arguments, _| wall_clock(arguments).map(|$time| Int($part.into())),
        )
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    part!("getFullYear", time => time.year()),
    part!("getMonth", time => time.month() - 1),
    part!("getDayOfYear", time => time.day_of_year() - 1),
    part!("getDayOfMonth", time => time.day() - 1),
    part!("getDate", time => time.day()),
    part!("getDayOfWeek", time => time.weekday().to_sunday_zero_offset()),
    part!("getHours", time => time.hour()),
    part!("getMinutes", time => time.minute()),
    part!("getSeconds", time => time.second()),
    part!("getMilliseconds", time => time.millisecond()),
    Function(&["duration.getHours() -> int"], on!(_ => [Duration(span)] => Int(span / 3_600_000_000_000))),
    Function(&["duration.getMinutes() -> int"], on!(_ => [Duration(span)] => Int(span / 60_000_000_000))),
    Function(&["duration.getSeconds() -> int"], on!(_ => [Duration(span)] => Int(span / 1_000_000_000))),
    Function(&["duration.getMilliseconds() -> int"], on!(_ => [Duration(span)] => Int(span / 1_000_000))),
];

/// The time in the zone given, as a name or as `-08:00`; else in UTC.
fn wall_clock(arguments: &[Value<'_>]) -> Result<DateTime, Stop> {
    match arguments {
        [Timestamp(time)] => in_range(time.wall_clock(SignedDuration::ZERO)),
        [Timestamp(_), Value::String(zone)] if &**zone == "Local" => {
            Err(Stop::Unchecked("it depends on the server's time zone".into()))
        }
        [Timestamp(time), Value::String(zone)] => {
            let offset = offset_in(zone, time.seconds()).ok_or_else(|| Stop::not_a("a time zone", zone))?;
            in_range(time.wall_clock(offset))
        }
        _ => Err(Stop::NoOverload),
    }
}

fn offset_in(zone: &str, second: i64) -> Option<SignedDuration> {
    if let Some((hours, minutes)) = zone.split_once(':') {
        let number = |text: &str| text.parse::<i32>().ok().map(i64::from);
        return Some(SignedDuration::from_mins(
            number(hours)? * 60 + number(minutes)? * if zone.starts_with('-') { -1 } else { 1 },
        ));
    }
    let name = if zone.is_empty() { "UTC" } else { zone };
    // The server finds a zone by its file, so case counts.
    let rules = jiff::tz::TimeZone::get(name).ok().filter(|rules| rules.iana_name() == Some(name))?;
    let moment = jiff::Timestamp::from_second(second).unwrap_or(jiff::Timestamp::MAX);
    Some(SignedDuration::from_secs(rules.to_offset(moment).seconds().into()))
}
