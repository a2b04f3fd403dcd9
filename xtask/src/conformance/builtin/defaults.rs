//! The `defaults` suite: our defaulted object beside what a dry run returns, for every kind that a server can create.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;

use anyhow::{Context, Result, ensure};
use kubemend::validate::Validator;
use kubemend::{Repairs, Sources};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::damage::{self, Damage};
use super::{Options, Original, cases, read, stored};
use crate::project;
use crate::server::Server;

/// The damages that can bring a default out.
const UNSETTING: [&str; 5] = ["removed", "null", "empty", "zero", "flipped"];
/// `--quick` asks about one damage in this many.
const QUICK_SHARE: u64 = 6;

pub fn run(options: &Options) -> Result<()> {
    ensure!(!options.record || !options.quick, "--record takes no --quick");
    let fixtures = project::root().join("tests/fixtures/builtin");
    let mut originals = read(&fixtures.join("objects"), true)?;
    let branches = cases::read(&fixtures.join("branches"));
    let mut record = BTreeMap::<String, Vec<&str>>::new();
    originals.retain(|it| options.kind.is_empty() || options.kind.iter().any(|kind| it.object["kind"] == *kind));
    let mut failures = Vec::new();
    for version in &options.kubernetes {
        let mut questions = questions(&originals, options.quick);
        let of_branches = branches.iter().filter(|_| options.kind.is_empty());
        questions.extend(of_branches.map(|(_, object)| (None, Damage::none(object))));
        let server = Server::start(version)?;
        let stored_kinds = server.kinds_to_create()?;
        questions.extend(in_other_versions(&originals, &stored_kinds).iter().map(|it| (None, Damage::none(it))));
        let answers: Vec<_> = questions.par_iter().map(|(_, it)| server.dry_run(&it.object)).collect::<Result<_>>()?;
        let validator = Validator::new(&Sources::default().kubernetes(version), &Repairs::default())?;

        let mut unasked = if options.kind.is_empty() { stored_kinds.clone() } else { BTreeSet::new() };
        let mut differences = BTreeMap::<String, String>::new();
        let mut known_changes = HashSet::new();
        let mut compared = 0;
        let mut differing = 0;
        for ((origin, damage), answer) in questions.iter().zip(answers) {
            let object = &damage.object;
            let kind = format!("{} {}", text(&object["apiVersion"]), text(&object["kind"]));
            let Some(answer) = answer.filter(|_| stored_kinds.contains(&kind)) else { continue };
            let ours = validator.defaulted(object.to_string().as_bytes())?.pop().context("no object")?;
            let found = stored::changes(&serde_json::from_str(&ours)?, &answer);
            compared += 1;
            differing += usize::from(!found.is_empty());
            for (path, value) in found {
                let example = format!("the server has {value} for {}", origin.map_or(object, |_| &damage.patch));
                differences.entry(format!("{kind} {}", stored::without_positions(&path))).or_insert(example);
            }
            let changes = stored::changes(object, &answer);
            let mut is_news = false;
            for path in changes.keys() {
                is_news |= known_changes.insert((kind.clone(), stored::without_positions(path)));
            }
            if let Some(origin) = origin.filter(|_| is_news) {
                record.entry(format!("{origin}\t{}\t{}", damage.patch, json!(changes))).or_default().push(version);
            }
            unasked.remove(&kind);
        }
        for (place, example) in &differences {
            println!("  {place}: {example}");
        }
        println!("{version}: {} of {compared} objects are defaulted as by the server", compared - differing);
        if differing > 0 {
            failures.push(format!("on {version}, {differing} objects differ"));
        }
        if !unasked.is_empty() {
            failures.push(format!("on {version}, no object is of these kinds: {unasked:?}"));
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    if options.record {
        let lines = record.iter().map(|(line, versions)| format!("{}\t{line}\n", versions.join(",")));
        let head = "on\tobject\tpatch\twhat the server changes\n".to_owned();
        fs::write(fixtures.join("defaults.tsv"), head + &lines.collect::<String>())?;
    }
    Ok(())
}

fn questions(originals: &[Original], quick: bool) -> Vec<(Option<&str>, Damage)> {
    let mut questions = Vec::new();
    let mut seen = HashSet::new();
    for Original { name, object, .. } in originals {
        questions.push((Some(name.as_str()), Damage::none(object)));
        for damage in damage::all(object) {
            let is_asked = UNSETTING.contains(&damage.how) && (!quick || damage.is_sampled(QUICK_SHARE));
            if is_asked && seen.insert(damage.fingerprint) {
                questions.push((Some(name.as_str()), damage));
            }
        }
    }
    questions
}

/// Each object as it is, in each other version of its kind.
fn in_other_versions(originals: &[Original], kinds: &BTreeSet<String>) -> Vec<Value> {
    let group = |api_version: &str| api_version.rsplit_once('/').map(|(group, _)| group.to_owned());
    let mut objects = Vec::new();
    for (api_version, kind) in kinds.iter().filter_map(|kind| kind.split_once(' ')) {
        for Original { object, .. } in originals.iter().filter(|it| it.object["kind"] == kind) {
            let own = text(&object["apiVersion"]);
            if own != api_version && group(own) == group(api_version) {
                let mut other = object.clone();
                other["apiVersion"] = api_version.into();
                objects.push(other);
            }
        }
    }
    objects
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
