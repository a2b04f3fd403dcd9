//! Cron schedules, as `github.com/robfig/cron` reads them.

struct Column {
    name: &'static str,
    first: u32,
    last: u32,
    /// The words for `first` and those after it.
    words: &'static [&'static str],
}

const COLUMNS: [Column; 5] = [
    Column { name: "minute", first: 0, last: 59, words: &[] },
    Column { name: "hour", first: 0, last: 23, words: &[] },
    Column { name: "day of month", first: 1, last: 31, words: &[] },
    Column {
        name: "month",
        first: 1,
        last: 12,
        words: &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
    },
    Column { name: "day of week", first: 0, last: 6, words: &["sun", "mon", "tue", "wed", "thu", "fri", "sat"] },
];

/// The error reads after the name of the field. The schema counts the fields.
pub(crate) fn check_schedule(schedule: &str) -> Result<(), String> {
    match schedule {
        "@yearly" | "@annually" | "@monthly" | "@weekly" | "@daily" | "@midnight" | "@hourly" => Ok(()),
        _ if schedule.strip_prefix("@every ").and_then(super::parse_duration).is_some() => Ok(()),
        _ if schedule.starts_with('@') => {
            Err("must be five fields, or a word such as `@daily` or `@every 90m`".to_owned())
        }
        _ => COLUMNS.iter().zip(schedule.split_whitespace()).try_for_each(|(field, text)| {
            let bad = text.split(',').find(|range| !range.is_empty() && field.range(range).is_none());
            let Column { name, first, last, .. } = field;
            bad.map_or(Ok(()), |range| {
                Err(format!("has `{range}` for the {name}, which takes rising ranges from {first} to {last}"))
            })
        }),
    }
}

impl Column {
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
            assert_eq!(super::check_schedule(good), Ok(()), "{good}");
        }
        let bad = ["60 * * * *", "* * 0 * *", "* * * * 7", "5-1 * * * *", "*/0 * * * *", "* * L * *"];
        for bad in bad.into_iter().chain(["@reboot", "@every day", "1-2-3 * * * *"]) {
            assert!(super::check_schedule(bad).is_err(), "{bad}");
        }
    }
}
