//! Dates, times and durations as Go reads them.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{self, Date, DateTime, Time};

use super::formats::is_decimal;

const SECOND: i64 = 1_000_000_000;
const HOUR: i64 = 3600 * SECOND;
const EPOCH: DateTime = civil::date(1970, 1, 1).at(0, 0, 0, 0);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Timestamp {
    pub since_epoch: SignedDuration,
    /// Minutes east of UTC, as written. It shows only in the text.
    offset: i32,
}

impl Timestamp {
    pub(crate) fn from_seconds(seconds: i64) -> Option<Self> {
        Self { since_epoch: SignedDuration::from_secs(seconds), offset: 0 }.plus(0)
    }

    pub(crate) fn parse_date(text: &str) -> Option<Self> {
        Some(Self { since_epoch: DateTime::from(date(text)?).duration_since(EPOCH), offset: 0 })
    }

    /// RFC 3339.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (local, zone) = local_time(text)?;
        let offset = if zone == "Z" {
            0
        } else {
            offset(zone).filter(|(_, h, m)| *h <= 24 && *m <= 60).map(|(sign, h, m)| sign * (h * 60 + m) as i32)?
        };
        Some(Self { since_epoch: local.duration_since(EPOCH) - SignedDuration::from_mins(offset.into()), offset })
    }

    /// A `date-time` field, which may also be empty or lack its zone.
    pub(crate) fn parse_field(text: &str) -> Option<Self> {
        if text.is_empty() {
            Self::from_seconds(0)
        } else {
            Self::parse(text).or_else(|| Self::parse(&format!("{text}Z")))
        }
    }

    /// `None` outside the years 1 to 9999.
    pub(crate) fn plus(self, nanoseconds: i64) -> Option<Self> {
        let sum = Self { since_epoch: self.since_epoch.checked_add(SignedDuration::from_nanos(nanoseconds))?, ..self };
        sum.wall_clock(SignedDuration::ZERO).filter(|time| time.year() >= 1).map(|_| sum)
    }

    /// In a zone that is so far ahead of UTC. `None` past the year 9999.
    pub(crate) fn wall_clock(self, ahead: SignedDuration) -> Option<DateTime> {
        EPOCH.checked_add(self.since_epoch.checked_add(ahead)?).ok()
    }

    /// Whole seconds since 1970, rounded down.
    pub(crate) fn seconds(self) -> i64 {
        self.since_epoch.as_secs() - i64::from(self.since_epoch.subsec_nanos() < 0)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.wall_clock(SignedDuration::from_mins(self.offset.into())).unwrap_or(DateTime::MAX).fmt(f)?;
        let (sign, minutes) = (if self.offset < 0 { '-' } else { '+' }, self.offset.abs());
        if minutes == 0 { f.write_str("Z") } else { write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60) }
    }
}

fn number(text: &str, length: usize) -> Option<u32> {
    (text.len() == length && is_decimal(text)).then(|| text.parse().ok())?
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

fn date(text: &str) -> Option<Date> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    Date::new(number(year, 4)? as i16, number(month, 2)? as i8, number(day, 2)? as i8).ok()
}

/// `15:04:05`, and the rest. Go lets the hour be one digit.
fn clock(text: &str) -> Option<(Time, &str)> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, rest) = rest.split_once(':')?;
    let (second, rest) = rest.split_at_checked(2)?;
    let hour = number(hour, 2).or(number(hour, 1))?;
    Some((Time::new(hour as i8, number(minute, 2)? as i8, number(second, 2)? as i8, 0).ok()?, rest))
}

fn local_time(text: &str) -> Option<(DateTime, &str)> {
    let (day, rest) = text.split_once('T')?;
    let (time, rest) = clock(rest)?;
    let fraction = rest.strip_prefix(['.', ',']).map(split_digits).filter(|(digits, _)| !digits.is_empty());
    let (digits, zone) = fraction.unwrap_or(("", rest));
    let time = time.with().subsec_nanosecond(format!("{digits:0<9.9}").parse().ok()?).build().ok()?;
    Some((date(day)?.to_datetime(time), zone))
}

/// The sign, hours and minutes of `-08:00`.
fn offset(zone: &str) -> Option<(i32, u32, u32)> {
    let (hours, minutes) = zone.strip_prefix(['+', '-'])?.split_once(':')?;
    Some((if zone.starts_with('-') { -1 } else { 1 }, number(hours, 2)?, number(minutes, 2)?))
}

pub(crate) fn is_date(text: &str) -> bool {
    date(text).is_some()
}

/// Looser than parsing: any case, any mark before the fraction, any two digits in the zone, anything after a second `t`.
pub(crate) fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['t', 'T']);
    let time = parts.next().filter(|day| is_date(day)).and(parts.next()).filter(|time| time.find(':') == Some(2));
    let Some((_, rest)) = time.and_then(clock) else { return false };
    let is_zone = |zone: &str| zone.eq_ignore_ascii_case("z") || offset(zone).is_some();
    let (digits, zone) = split_digits(rest.strip_prefix(|mark| mark != '\n').unwrap_or(""));
    is_zone(rest) || (!digits.is_empty() && is_zone(zone))
}

/// Go's `time.ParseDuration`, in nanoseconds.
pub(crate) fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total: i128 = 0;
    loop {
        let (whole, after) = split_digits(rest);
        let (fraction, after) = after.strip_prefix('.').map_or(("", after), split_digits);
        let unit;
        (unit, rest) = after.split_at(after.find(|c: char| c == '.' || c.is_ascii_digit()).unwrap_or(after.len()));
        let unit = match unit {
            _ if whole.is_empty() && fraction.is_empty() => return None,
            "ns" => 1,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => 60 * SECOND,
            "h" => HOUR,
            _ => return None,
        };
        let value = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u64>().ok() };
        let fraction = &fraction[..fraction.len().min(18)];
        let part = value(fraction)? as f64 * (unit as f64 / 10f64.powi(fraction.len() as i32));
        total = total.checked_add(i128::from(value(whole)?) * i128::from(unit) + part as i128)?;
        if rest.is_empty() {
            return if text.starts_with('-') { -total } else { total }.try_into().ok();
        }
    }
}

/// `format: duration`: Go's, or else the sum of every number with a known unit, wherever it stands: `5 hours`, `PT1M`.
pub(crate) fn parse_loose_duration(text: &str) -> Option<i64> {
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "\u{b5}s"], "micro", 1000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", HOUR),
        (&["d"], "day", 24 * HOUR),
        (&["w", "wk"], "week", 7 * 24 * HOUR),
    ];
    if let Some(exact) = parse_duration(text) {
        return Some(exact);
    }
    let (mut total, mut rest) = (None, text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (digits, after) = split_digits(&rest[start..]);
        let after = after.trim_ascii_start();
        rest = after.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '\u{b5}');
        let word = after[..after.len() - rest.len()].to_ascii_lowercase();
        if word.is_empty() {
            continue;
        }
        let count: i64 = digits.parse().ok()?;
        if let Some((_, _, unit)) =
            UNITS.iter().find(|(short, stem, _)| short.contains(&&*word) || word.starts_with(stem))
        {
            total = Some(count.wrapping_mul(*unit).wrapping_add(total.unwrap_or(0)));
        }
    }
    total
}
