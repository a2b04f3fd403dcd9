//! The parts of timestamps and durations.

use chrono::{Datelike, NaiveDateTime, TimeDelta, Timelike};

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
    part!("getMonth", time => time.month0()),
    part!("getDayOfYear", time => time.ordinal0()),
    part!("getDayOfMonth", time => time.day0()),
    part!("getDate", time => time.day()),
    part!("getDayOfWeek", time => time.weekday().num_days_from_sunday()),
    part!("getHours", time => time.hour()),
    part!("getMinutes", time => time.minute()),
    part!("getSeconds", time => time.second()),
    part!("getMilliseconds", time => time.and_utc().timestamp_subsec_millis()),
    Function(&["duration.getHours() -> int"], on!(_ => [Duration(span)] => Int(span / 3_600_000_000_000))),
    Function(&["duration.getMinutes() -> int"], on!(_ => [Duration(span)] => Int(span / 60_000_000_000))),
    Function(&["duration.getSeconds() -> int"], on!(_ => [Duration(span)] => Int(span / 1_000_000_000))),
    Function(&["duration.getMilliseconds() -> int"], on!(_ => [Duration(span)] => Int(span / 1_000_000))),
];

/// The time in the zone given, as a name or as `-08:00`; else in UTC.
fn wall_clock(arguments: &[Value<'_>]) -> Result<NaiveDateTime, Stop> {
    let (time, zone) = match arguments {
        [Timestamp(time)] => return Ok(time.utc.naive_utc()),
        [Timestamp(time), Value::String(zone)] => (time.utc, &**zone),
        _ => return Err(Stop::NoOverload),
    };
    let unknown = || Stop::not_a("a time zone", zone);
    let Some((hours, minutes)) = zone.split_once(':') else {
        return match zone {
            "" => Ok(time.naive_utc()),
            "Local" => Err(Stop::Unchecked("it depends on the server's time zone".into())),
            _ => Ok(time.with_timezone(&zone.parse::<chrono_tz::Tz>().map_err(|_| unknown())?).naive_local()),
        };
    };
    let number = |text: &str| text.parse::<i32>().map(i64::from).map_err(|_| unknown());
    let minutes = number(hours)? * 60 + number(minutes)? * if zone.starts_with('-') { -1 } else { 1 };
    in_range(time.naive_utc().checked_add_signed(TimeDelta::minutes(minutes)))
}
