//! Our figure for the cost of each expression of the tables is the server's, to the unit.

use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::Value;

use super::probes::{self, BUDGET, RUN_TIME_LIMIT};
use super::{Options, expressions, ours};
use crate::server::{Judge, Verdict};

const COSTS: &str = include_str!("../../../../tests/fixtures/custom/cel/costs.txt");

/// Those of `costs.txt`, and those of `expressions.txt` that have one of `outcomes`.
fn sources(options: &Options, outcomes: &[&str]) -> Vec<&'static str> {
    let evaluated = expressions::cases().into_iter().filter(|(it, _)| outcomes.contains(it)).map(|(_, source)| source);
    let all = COSTS.lines().filter_map(probes::expression_in).chain(evaluated);
    all.step_by(if options.quick { 8 } else { 1 }).collect()
}

pub fn our_errors(judge: &Judge, crds: &[Value]) -> Result<Vec<Vec<Value>>> {
    ours::errors(&["-k", judge.version()], &crds.iter().collect::<Vec<_>>())
}

/// The server's verdict and our errors on each CRD, once both sides have named the same factors.
pub fn same_factors(
    what: &str,
    judge: &mut Judge,
    crds: &[Value],
    name: impl Fn(usize) -> String,
) -> Result<Vec<(Verdict, Vec<Value>)>> {
    let factor = Regex::new(r"factor of (more than 100|[\d.]+)x")?;
    let factors = |text: &str| {
        let mut all: Vec<String> = factor.captures_iter(text).map(|found| found[1].to_owned()).collect();
        all.sort();
        all
    };
    let answers: Vec<_> = judge.verdicts(crds)?.into_iter().zip(our_errors(judge, crds)?).collect();
    let (mut over, mut wrong) = (0, 0);
    for (index, (verdict, errors)) in answers.iter().enumerate() {
        let (theirs, ours) = (factors(&verdict.message), factors(&Value::from(&errors[..]).to_string()));
        over += usize::from(!theirs.is_empty());
        if theirs != ours || verdict.accepted != errors.is_empty() {
            wrong += 1;
            println!("  {}\n    server: {theirs:?} {:.300}\n    ours: {ours:?}", name(index), verdict.message);
        }
    }
    println!("{what}: {} verdicts ({over} over budget), {wrong} with another factor or verdict", crds.len());
    ensure!(wrong == 0 && !crds.is_empty(), "{wrong} disagreements");
    Ok(answers)
}

/// The server gives six decimals of a factor below 1.5, so each rule is repeated until it is a little over budget.
pub fn estimates(judge: &mut Judge, options: &Options) -> Result<()> {
    let (subject, sources) = (probes::subject(), sources(options, &["holds", "false", "fails"]));
    let magnified: Vec<Value> = sources.iter().map(|rule| probes::repeated(&subject, rule, BUDGET + 1)).collect();
    let just_over = |(rule, errors): (&&str, Vec<Value>)| {
        let estimate = probes::estimate_in(&errors, BUDGET + 1).unwrap_or(1);
        probes::repeated(&subject, rule, BUDGET / estimate + 1)
    };
    let crds: Vec<Value> = sources.iter().zip(our_errors(judge, &magnified)?).map(just_over).collect();
    same_factors("estimates", judge, &crds, |index| sources[index].to_owned()).map(drop)
}

/// Each rule is loaded up to the limit by our count, and then one unit past it.
pub fn at_run_time(judge: &mut Judge, options: &Options) -> Result<()> {
    let (subject, sources) = (probes::subject(), sources(options, &["holds"]));
    let loaded: Vec<Value> = sources.iter().map(|rule| probes::loaded(&subject, rule, RUN_TIME_LIMIT)).collect();
    let counted = sources.iter().zip(our_errors(judge, &loaded)?);
    let counted = counted.filter_map(|(rule, errors)| Some((rule, probes::actual_cost_in(&errors)?)));
    let (mut exact, mut under, mut over) = (0, 0, 0);
    for (rule, cost) in counted {
        let crds = [0, 1].map(|past| probes::loaded(&subject, rule, RUN_TIME_LIMIT - cost + past));
        let verdicts = judge.verdicts(&crds)?;
        let (count, how) = match [0, 1].map(|past| verdicts[past].message.contains("cost limit exceeded")) {
            [false, true] => (&mut exact, None),
            [true, _] => (&mut under, Some("less")),
            // On an earlier server it may not compile, or not hold, and then the ballast is not reached.
            _ if ["compile error", " rule: ("].iter().any(|sign| verdicts[1].message.contains(sign)) => continue,
            _ => (&mut over, Some("MORE")),
        };
        *count += 1;
        how.into_iter().for_each(|how| println!("  {cost} is {how} than the server charges for {rule}"));
    }
    println!("costs at run time: {exact} are the server's, {under} lower and {over} higher");
    ensure!(exact > 10 * under && over == 0, "{under} costs are lower than the server's and {over} higher");
    Ok(())
}
