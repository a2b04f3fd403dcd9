//! The `updates` suite: one-field changes that are valid on create, applied over the original in both ways.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use regex::Regex;
use serde_json::{Value, json};

use super::damage::{self, Damage};
use super::tally::Tally;
use super::{Options, addition, cases, ours, read};
use crate::server::{Judge, Server, Verdict};
use crate::{project, tools};

/// One change in this many is asked about: under `--quick`, and else.
const SHARES: [u64; 2] = [24, 2];
/// Kinds with fewer changes than this are not sampled.
const FEW: usize = 400;
const IDENTITY: [&str; 3] = ["metadata.name", "metadata.namespace", "metadata.generateName"];

struct Case<'a> {
    old: &'a Value,
    change: Damage,
}

/// What `validate --base` says of an update.
#[derive(Clone, Default)]
pub struct Said {
    pub error: Option<String>,
    /// It says that the answer depends on live state.
    pub doubts: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let mut originals = read(&project::root().join("tests/fixtures/builtin/objects"), true)?;
    for folder in &options.manifests {
        originals.extend(read(folder, false)?);
    }
    let mut names = HashSet::new();
    let originals = originals.iter().map(|it| &it.object).filter(|it| {
        let (kind, name) = (it["kind"].as_str().unwrap_or_default(), it["metadata"]["name"].as_str());
        let is_wanted = options.kind.is_empty() || options.kind.iter().any(|wanted| wanted == kind);
        // A webhook or a policy that is really stored would judge the others.
        let is_inert = !kind.ends_with("Review") && !kind.contains("Webhook") && !kind.ends_with("PolicyBinding");
        is_wanted
            && is_inert
            && !["APIService", "LimitRange"].contains(&kind)
            && name.is_some()
            && names.insert((kind, name))
    });
    let originals: Vec<&Value> = originals.collect();
    let failures = options.kubernetes.iter().filter_map(|version| compare(version, &originals, options.quick).err());
    let failures = Vec::from_iter(failures.map(|error| format!("{error:#}")));
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    if options.kind.is_empty() { super::super::custom::recorded_updates() } else { Ok(()) }
}

fn compare(version: &str, originals: &[&Value], quick: bool) -> Result<()> {
    let (client_side, server_side) = (Server::start(version)?, Server::start(version)?);
    confirm_written(version, &client_side, &server_side)?;
    let stored = store(&client_side, &server_side, originals)?;
    let cases = changes(version, &stored, SHARES[usize::from(!quick)], &server_side)?;
    let by_server: Vec<Verdict> =
        cases.par_iter().map(|case| server_side.apply(&case.change.object, true)).collect::<Result<_>>()?;
    let pairs = Vec::from_iter(cases.iter().map(|case| [case.old, &case.change.object]));
    let said = validate(&["-k", version], &pairs)?;
    // kubectl is slow, so it is spared what everybody accepts.
    let disputed = Vec::from_iter((0..cases.len()).filter(|&at| !by_server[at].accepted || said[at].error.is_some()));
    let objects = || disputed.iter().map(|&at| &cases[at].change.object);
    let by_client = kubectl_accepts(&client_side, objects(), true)?;
    let as_create = Judge::new(version)?.verdicts(objects())?;
    let (mut all, mut by_kind, mut doubted, mut one_way) = (Tally::default(), BTreeMap::<_, Tally>::new(), 0, 0);
    for (at, case) in cases.iter().enumerate() {
        let mut verdict = by_server[at].clone();
        if let Ok(place) = disputed.binary_search(&at) {
            one_way += usize::from(verdict.accepted != by_client[place]);
            verdict.accepted |= by_client[place];
            if !verdict.accepted && (!as_create[place].accepted || (said[at].error.is_none() && said[at].doubts)) {
                doubted += usize::from(as_create[place].accepted);
                continue;
            }
        }
        for tally in [&mut all, by_kind.entry(case.old["kind"].as_str()).or_default()] {
            tally.add(&case.change, &verdict, said[at].error.as_deref());
        }
    }
    all.print_disagreements("--base");
    println!(
        "{version}: --base {}; {doubted} more depend on live state, and {one_way} on the kind of apply",
        all.summary()
    );
    let is_weak = |(kind, tally): (&Option<&str>, &Tally)| {
        kind.filter(|_| tally.refused >= 5 && tally.percent_caught() < 80.0).map(str::to_owned)
    };
    let weak = Vec::from_iter(by_kind.iter().filter_map(is_weak));
    let is_good = all.false_errors == 0 && all.percent_caught() >= 97.0 && weak.is_empty();
    ensure!(is_good, "on {version}, --base must catch 97%, 80% for each kind, and wrongly refuse none; weak: {weak:?}");
    against_cluster(version, &client_side, &cases, &said)
}

/// The verdicts that `cargo test` expects of `validate` must be the server's.
fn confirm_written(version: &str, client_side: &Server, server_side: &Server) -> Result<()> {
    let updates = cases::updates(&project::root().join("tests/fixtures/builtin/updates"), version);
    let mut bases = Vec::from_iter(updates.iter().map(|update| &update.old));
    bases.dedup();
    ensure!(store(client_side, server_side, &bases)?.len() == bases.len(), "{version} refuses a written update's base");
    let mut wrong = Vec::new();
    for (update, by_client) in updates.iter().zip(kubectl_accepts(client_side, updates.iter().map(|it| &it.new), true)?)
    {
        let is_accepted = by_client || server_side.apply(&update.new, true)?.accepted;
        wrong.extend((is_accepted == update.is_refused).then_some(&*update.name));
    }
    ensure!(wrong.is_empty(), "{version} judges these otherwise: {}", wrong.join(", "));
    println!("{version}: the server confirms {} written updates", updates.len());
    Ok(())
}

/// Those that both servers have stored, each by its own kind of apply.
fn store<'a>(client_side: &Server, server_side: &Server, originals: &[&'a Value]) -> Result<Vec<&'a Value>> {
    for namespace in originals.iter().filter_map(|it| it["metadata"]["namespace"].as_str()).collect::<HashSet<_>>() {
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}});
        [client_side, server_side].iter().try_for_each(|server| server.apply(&namespace, false).map(drop))?;
    }
    // A quota admits nothing until its controller has counted.
    let mut originals = originals.to_vec();
    originals.sort_by_key(|it| it["kind"] == "ResourceQuota");
    let mut stored = Vec::new();
    for object in originals {
        if server_side.apply(object, false)?.accepted {
            stored.push(object);
        }
    }
    let by_client = kubectl_accepts(client_side, stored.iter().copied(), false)?;
    Ok(stored.into_iter().zip(by_client).filter(|(_, is_stored)| *is_stored).map(|(object, _)| object).collect())
}

fn changes<'a>(version: &str, stored: &[&'a Value], share: u64, server: &Server) -> Result<Vec<Case<'a>>> {
    let (bundle, mut seen, mut cases) =
        (ours::StrictBundle::new(&["-k", version], stored)?, HashSet::new(), Vec::new());
    for &old in stored {
        let all = [damage::all(old), addition::all(old, bundle.schema_of(old))].concat();
        let share = if all.len() < FEW { share.div_ceil(6) } else { share };
        let is_asked = |it: &Damage| it.is_sampled(share) && it.field != "metadata" && !IDENTITY.contains(&&*it.field);
        cases.extend(
            all.into_iter().filter(|it| is_asked(it) && seen.insert(it.fingerprint)).map(|change| Case { old, change }),
        );
        let mut live: Value = serde_json::from_str(&server.get(&server.object_path(old)?.context("it was stored")?)?)?;
        live["metadata"] = old["metadata"].clone();
        cases.push(Case { old, change: Damage { how: "defaults spelt out", ..Damage::none(&live) } });
    }
    let mut errors =
        ours::validate(&["-k", version], &Vec::from_iter(cases.iter().map(|it| &it.change.object)))?.into_iter();
    cases.retain(|_| errors.next().flatten().is_none());
    Ok(cases)
}

/// Client-side apply, in one run of kubectl, which names the file of each object that is refused.
fn kubectl_accepts<'a>(server: &Server, objects: impl Iterator<Item = &'a Value>, dry_run: bool) -> Result<Vec<bool>> {
    let (folder, mut count) = (tempfile::tempdir()?, 0);
    for object in objects {
        fs::write(folder.path().join(format!("case-{count:05}.json")), object.to_string())?;
        count += 1;
    }
    let mut command = Command::new(tools::find("kubectl")?);
    // It would parse the spec anew for each object, to learn what its own types tell it too.
    command.args(["apply", "--output=name", "--openapi-patch=false", "--validate=false", "--filename"]);
    command.arg(folder.path()).args(dry_run.then_some("--dry-run=server")).env("KUBECONFIG", server.kubeconfig()?);
    let output = project::output(&mut command)?;
    let (complaints, names) = (String::from_utf8_lossy(&output.stderr), Regex::new(r"case-(\d+)\.json")?);
    let refused: HashSet<usize> = names.captures_iter(&complaints).filter_map(|found| found[1].parse().ok()).collect();
    let applied = String::from_utf8_lossy(&output.stdout).lines().count();
    ensure!(
        applied + refused.len() == count,
        "of {count}, kubectl applied {applied} and refused {}: {complaints:.2000}",
        refused.len()
    );
    Ok(Vec::from_iter((0..count).map(|at| !refused.contains(&at))))
}

/// Each pair is the old object and the new, and has a file of its own on either side.
pub fn validate(flags: &[&str], pairs: &[[&Value; 2]]) -> Result<Vec<Said>> {
    let (old, new) = (tempfile::tempdir()?, tempfile::tempdir()?);
    for (at, pair) in pairs.iter().enumerate() {
        for (folder, object) in [&old, &new].into_iter().zip(pair) {
            fs::write(folder.path().join(format!("{at}.json")), object.to_string())?;
        }
    }
    findings(project::kubemend()?.arg("validate").args(flags).arg("--base").args([old.path(), new.path()]), pairs.len())
}

fn findings(command: &mut Command, count: usize) -> Result<Vec<Said>> {
    let report = project::report(command.args(["--format", "json", "--skip-repair", "memory-unit"]))?;
    let mut all = vec![Said::default(); count];
    for finding in report["findings"].as_array().context("the report has no findings")? {
        let [file, severity, rule, message] =
            ["file", "severity", "rule", "message"].map(|key| finding[key].as_str().unwrap_or_default());
        let said = &mut all[Path::new(file).file_stem().unwrap_or_default().to_string_lossy().parse::<usize>()?];
        said.error = said.error.take().or((severity == "error").then(|| format!("{message} [{rule}]")));
        said.doubts |=
            severity == "warning" && ["immutable-field", "stored-version", "exported-metadata"].contains(&rule);
    }
    Ok(all)
}

/// `cluster:` refuses nothing that the files let through, and nearly all that they do not.
fn against_cluster(version: &str, server: &Server, cases: &[Case], by_files: &[Said]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let asked = Vec::from_iter(cases.iter().zip(by_files).filter(|(case, _)| case.change.how != "defaults spelt out"));
    for (at, (case, _)) in asked.iter().enumerate() {
        fs::write(folder.path().join(format!("{at}.json")), case.change.object.to_string())?;
    }
    let mut command = project::kubemend()?;
    command.env("PATH", tools::find("kubectl")?.with_file_name("")).env("KUBECONFIG", server.kubeconfig()?);
    let said =
        findings(command.args(["validate", "-k", version, "--base", "cluster:"]).arg(folder.path()), asked.len())?;
    let more = Vec::from_iter(
        said.iter().zip(&asked).filter(|(live, (_, files))| live.error.is_some() && files.error.is_none()),
    );
    let (mut tally, mut accepted) =
        (Tally::default(), kubectl_accepts(server, more.iter().map(|it| &it.1.0.change.object), true)?.into_iter());
    for (live, (case, files)) in said.iter().zip(&asked) {
        let accepted = files.error.is_none() && (live.error.is_none() || accepted.next() == Some(true));
        let verdict =
            Verdict { accepted, status: 0, message: files.error.clone().unwrap_or_default(), warnings: Vec::new() };
        tally.add(&case.change, &verdict, live.error.as_deref());
    }
    tally.print_disagreements("cluster:");
    println!("{version}: --base cluster: {}", tally.summary());
    ensure!(tally.false_errors == 0 && tally.percent_caught() >= 90.0, "on {version}, `cluster:` differs from files");
    Ok(())
}
