//! A CronJob's schedule and time zone.

use super::Subject;
use crate::base::{Topic, wording};
use crate::server::Faults;

pub(crate) const TOPIC: Topic = Topic {
    id: "cron-schedule",
    summary: "A CronJob's schedule or time zone cannot be read.",
    details: "\
A schedule has five fields (minute, hour, day of month, month, day of week), or is one of `@hourly`, `@daily`, \
`@midnight`, `@weekly`, `@monthly`, `@yearly`, `@annually` and `@every DURATION`. Sunday is 0, never 7. The time zone \
goes in `timeZone`, under its IANA name, and not in the schedule.",
};

struct Field {
    name: &'static str,
    first: u32,
    last: u32,
    /// The words for `first` and those after it.
    words: &'static [&'static str],
}

const FIELDS: [Field; 5] = [
    Field { name: "minute", first: 0, last: 59, words: &[] },
    Field { name: "hour", first: 0, last: 23, words: &[] },
    Field { name: "day of month", first: 1, last: 31, words: &[] },
    Field {
        name: "month",
        first: 1,
        last: 12,
        words: &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
    },
    Field { name: "day of week", first: 0, last: 6, words: &["sun", "mon", "tue", "wed", "thu", "fri", "sat"] },
];

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let Some(spec) = subject.spec.filter(|_| subject.kind == "CronJob") else { return };
    if let Some(schedule) = spec.find("schedule")
        && let Err(demand) = parse(schedule.text(""))
    {
        faults.must(TOPIC.id, schedule, demand);
    }
    if let Some(zone) = spec.find("timeZone") {
        // Some systems' databases have these folders and files besides.
        let name = zone.text("").trim_start_matches("posix/").trim_start_matches("right/");
        let is_known = jiff::tz::TimeZone::get(name).is_ok_and(|found| found.iana_name() == Some(name));
        if !is_known && !["Factory", "posixrules", "localtime"].contains(&name) {
            let names: Vec<_> = jiff::tz::db().available().collect();
            let fault = faults.must(TOPIC.id, zone, "must be an IANA time zone, such as `Europe/Paris` or `Etc/UTC`");
            fault.help = wording::did_you_mean(name, names.iter().map(|known| known.as_str()));
        }
    }
}

/// The schema counts the fields.
fn parse(schedule: &str) -> Result<(), String> {
    match schedule {
        "@yearly" | "@annually" | "@monthly" | "@weekly" | "@daily" | "@midnight" | "@hourly" => Ok(()),
        _ if schedule.strip_prefix("@every ").and_then(crate::go::parse_duration).is_some() => Ok(()),
        _ if schedule.starts_with('@') => {
            Err("must be five fields, or a word such as `@daily` or `@every 90m`".to_owned())
        }
        _ => FIELDS.iter().zip(schedule.split_whitespace()).try_for_each(|(field, text)| {
            let bad = text.split(',').find(|range| !range.is_empty() && field.range(range).is_none());
            let Field { name, first, last, .. } = field;
            bad.map_or(Ok(()), |range| {
                Err(format!("has `{range}` for the {name}, which takes rising ranges from {first} to {last}"))
            })
        }),
    }
}

impl Field {
    /// Reads `*`, `5`, `1-5` or `mon-fri`, each with or without a step such as `/2`.
    fn range(&self, text: &str) -> Option<()> {
        let (range, step) = text.split_once('/').unwrap_or((text, "1"));
        step.parse::<i64>().ok().filter(|step| *step > 0)?;
        let (start, end) = range.split_once('-').unwrap_or((range, range));
        let is_valid = matches!(start, "*" | "?") || self.number(start)? <= self.number(end)?;
        is_valid.then_some(())
    }

    fn number(&self, text: &str) -> Option<u32> {
        let named = (self.first..).zip(self.words).find(|(_, word)| word.eq_ignore_ascii_case(text));
        named
            .map(|(number, _)| number)
            .or_else(|| text.parse().ok())
            .filter(|number| (self.first..=self.last).contains(number))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_schedules_as_the_server_does() {
        for good in ["* * * * *", "*/5 1-3,7 ? JAN mon-fri", " 0  0 31 12 0 ", "5/90 * * * *", "@daily", "@every 1h30m"]
        {
            assert_eq!(super::parse(good), Ok(()), "{good}");
        }
        let bad = ["60 * * * *", "* * 0 * *", "* * * * 7", "5-1 * * * *", "*/0 * * * *", "* * L * *"];
        for bad in bad.into_iter().chain(["@reboot", "@every day", "1-2-3 * * * *"]) {
            assert!(super::parse(bad).is_err(), "{bad}");
        }
    }
}
