//! The `branches` suite: objects written for single branches of the server's validation, and for its warnings.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::damage::Damage;
use super::tally::{Tally, gist};
use super::{NEWEST, Options, cases, ours};
use crate::project;
use crate::server::Judge;

pub fn run(options: &Options) -> Result<()> {
    let (cases, mut failures) = (cases::read(&project::root().join("tests/fixtures/builtin/branches")), Vec::new());
    let mut record = BTreeMap::<&str, Vec<String>>::new();
    for version in &options.kubernetes {
        let verdicts = Judge::new(version)?.verdicts(cases.iter().map(|(_, object)| object))?;
        let served = Vec::from_iter(cases.iter().zip(verdicts).filter(|(_, verdict)| verdict.status != 404));
        let (sources, objects) = (["-k", version], Vec::from_iter(served.iter().map(|((_, object), _)| object)));
        let ours = ours::findings(&sources, &objects)?.into_iter().zip(ours::strict_bundle(&sources, &objects)?);
        let (mut validate, mut bundle, mut warned, mut matched) = (Tally::default(), Tally::default(), 0, 0);
        for (((name, object), server), (findings, objection)) in served.iter().zip(ours) {
            let damage = Damage { field: name.chars().take(200).collect(), ..Damage::none(object) };
            let error = findings.iter().find(|finding| finding["severity"] == "error");
            validate.add(&damage, server, error.and_then(|error| error["message"].as_str()));
            bundle.add(&damage, server, objection.as_deref());
            let is_warned = server.accepted && !server.warnings.is_empty();
            (warned, matched) = (warned + usize::from(is_warned), matched + usize::from(is_warned && warns(&findings)));
            if is_warned && !warns(&findings) {
                println!("  no warning on {}: {}", damage.field, gist(&server.warnings[0]));
            }
            let verdict = match (server.accepted, is_warned && warns(&findings), error) {
                (true, true, _) => "warned",
                (true, ..) => "accepted",
                (false, _, Some(_)) => "refused",
                (false, _, None) => "missed",
            };
            record.entry(name).or_default().push(format!("{version} {verdict}"));
        }
        validate.print_disagreements("validate");
        bundle.print_false_errors("strict bundle");
        println!("{version}: validate {}\n{version}: strict bundle {}", validate.summary(), bundle.summary());
        println!("{version}: validate warns of {matched} of the {warned} objects that the server warns of");
        let is_enough = validate.percent_caught() >= 97.0 && matched * 10 >= warned * 9;
        if validate.false_errors + bundle.false_errors > 0 || (!is_enough && version.starts_with(NEWEST)) {
            failures.push(format!(
                "on {version}, validate must catch 97%, give 90% of the warnings, and wrongly refuse none"
            ));
        }
    }
    if options.record {
        let lines = record.iter().map(|(name, verdicts)| format!("{}\t{name}\n", verdicts.join(",")));
        fs::write(project::root().join("tests/fixtures/builtin/branches.tsv"), lines.collect::<String>())?;
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(())
}

fn warns(findings: &[Value]) -> bool {
    findings.iter().any(|finding| finding["severity"] == "warning")
}
