//! Asks the server about each CEL expression that `cargo test` evaluates.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{RECORDED, agree, cases, minor, probes};
use crate::server::{Judge, Verdict};

const EXPRESSIONS: &str = include_str!("../../../../tests/fixtures/custom/cel/expressions.txt");

/// Each outcome with its expression.
pub fn cases() -> Vec<(&'static str, &'static str)> {
    EXPRESSIONS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' ')).collect()
}

pub fn run(judge: &mut Judge) -> Result<()> {
    let (subject, cases) = (probes::subject(), cases());
    let crd = |rules: Value, default: &Value| {
        let mut schema = subject.clone();
        (schema["x-kubernetes-validations"], schema["default"]) = (rules, default.clone());
        cases::crd_with_spec(schema)
    };
    if minor(judge)? == RECORDED {
        // The server evaluates rules on a default first, with all its libraries and before any estimate of cost.
        let with_stop = |source| json!([{"rule": source, "message": "IS FALSE"}, {"rule": "false", "message": "STOP"}]);
        let crds: Vec<Value> = cases.iter().map(|(_, source)| crd(with_stop(source), &subject["default"])).collect();
        let mut wrong = 0;
        for ((recorded, source), verdict) in cases.iter().zip(judge.verdicts(&crds)?) {
            if outcome(&verdict) != *recorded {
                wrong += 1;
                println!("  {recorded} {source}\n    server: {:.400}", verdict.message);
            }
        }
        println!("CEL evaluation: {} expressions, {wrong} disagreements", cases.len());
        ensure!(wrong == 0, "the server ends {wrong} expressions otherwise");

        let built_in = probes::built_in();
        let objects: Vec<&Value> = built_in.iter().map(|(object, _)| object).collect();
        agree("CEL of built-in kinds", judge, &[], &objects, |object| object["metadata"]["name"].to_string())?;
    }
    let crds: Vec<Value> = cases.iter().map(|(_, source)| crd(json!([{"rule": source}]), &Value::Null)).collect();
    let show = |crd: &Value| {
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["x-kubernetes-validations"]
            .to_string()
    };
    agree("CEL compilation", judge, &[], &crds.iter().collect::<Vec<_>>(), show).map(drop)
}

fn outcome(verdict: &Verdict) -> &'static str {
    let signs =
        [("rule compile error", "refused"), ("rule: IS FALSE", "fails"), ("IS FALSE", "false"), ("STOP", "holds")];
    signs.into_iter().find(|(sign, _)| verdict.message.contains(sign)).map_or("not evaluated", |(_, outcome)| outcome)
}
