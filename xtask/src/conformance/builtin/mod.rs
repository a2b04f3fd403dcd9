//! The `builtin` suite: damaged objects, judged by a real server, by `validate` and by the strict bundle.

mod addition;
pub mod branches;
#[path = "../../../../tests/it/verdicts/builtin/cases.rs"]
#[expect(clippy::unwrap_used, reason = "it is shared with the tests")]
pub mod cases;
pub mod damage;
pub mod defaults;
pub mod openshift;
pub mod ours;
mod record;
#[path = "../../../../tests/it/verdicts/builtin/stored.rs"]
mod stored;
pub mod tally;
pub mod updates;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Options;
use crate::project;
use crate::server::{Judge, Verdict};
use damage::Damage;
use tally::Tally;

/// `--quick` asks about one damage in this many.
const QUICK_SHARE: u64 = 12;
/// The release that our own objects are written for. Older ones refuse some of them.
const NEWEST: &str = "1.34";

struct Original {
    /// The file, and the document's position in it.
    name: String,
    object: Value,
    is_ours: bool,
}

struct Trial<'a> {
    origin: &'a str,
    damage: Damage,
    server: Verdict,
    validate: Option<String>,
    bundle: Option<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let is_whole = !options.quick && options.kind.is_empty() && options.manifests.is_empty();
    ensure!(is_whole || !options.record, "--record takes no --quick, --kind or --manifests");
    let mut originals = read(&project::root().join("tests/fixtures/builtin/objects"), true)?;
    for folder in &options.manifests {
        originals.extend(read(folder, false)?);
    }
    originals
        .retain(|original| options.kind.is_empty() || options.kind.iter().any(|kind| original.object["kind"] == *kind));
    ensure!(!originals.is_empty(), "no object is of kind {}", options.kind.join(" or "));

    if options.kubernetes.iter().any(|version| version.starts_with(NEWEST)) {
        confirm_mistakes()?;
    }

    let (mut record, mut failures) = (record::Record::default(), Vec::new());
    for version in &options.kubernetes {
        let trials = try_all(version, &originals, options.quick)?;
        let (mut validate, mut bundle, mut bundle_alone) = (Tally::default(), Tally::default(), Tally::default());
        for trial in &trials {
            validate.add(&trial.damage, &trial.server, trial.validate.as_deref());
            bundle.add(&trial.damage, &trial.server, trial.bundle.as_deref());
            // What only a validator rule can catch is no news.
            if trial.server.accepted && trial.validate.is_none() {
                bundle_alone.add(&trial.damage, &trial.server, trial.bundle.as_deref());
            }
        }
        validate.print_disagreements("validate");
        bundle_alone.print_disagreements("strict bundle");
        for (checker, tally, goal) in [("validate", &validate, 96.0), ("strict bundle", &bundle, 90.0)] {
            println!("{version}: {checker} {}", tally.summary());
            // The goals are for all kinds together.
            if tally.false_errors > 0 || (tally.percent_caught() < goal && options.kind.is_empty()) {
                failures.push(format!("on {version}, {checker} must catch {goal}% and wrongly refuse none"));
            }
        }
        record.add(version, &trials);
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    if options.record { record.write() } else { Ok(()) }
}

/// The objects that `cargo test` expects `validate` to refuse must be ones that the server does.
fn confirm_mistakes() -> Result<()> {
    let mistakes = read(&project::root().join("tests/fixtures/builtin/mistakes"), true)?;
    let verdicts = Judge::new(NEWEST)?.verdicts(mistakes.iter().map(|mistake| &mistake.object))?;
    let accepted: Vec<&str> = mistakes
        .iter()
        .zip(verdicts)
        .filter(|(_, verdict)| verdict.accepted)
        .map(|(mistake, _)| &*mistake.name)
        .collect();
    ensure!(accepted.is_empty(), "the server accepts these mistakes: {}", accepted.join(", "));
    Ok(())
}

/// The objects in a folder. Other people's folders also hold files that are not manifests.
fn read(folder: &Path, is_ours: bool) -> Result<Vec<Original>> {
    let mut originals = Vec::new();
    for path in project::files_in(folder, &["yaml", "yml", "json"])? {
        let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        let documents: Vec<Value> = match serde_saphyr::from_multiple(&text) {
            Err(error) if !is_ours => {
                println!("  skipped {}: {}", path.display(), tally::gist(&error.to_string()));
                continue;
            }
            documents => documents.with_context(|| path.display().to_string())?,
        };
        let file = path.strip_prefix(folder)?.display();
        let named = documents.into_iter().enumerate().map(|(at, object)| Original {
            name: format!("{file}#{at}"),
            object,
            is_ours,
        });
        originals.extend(named.filter(|original| original.object["kind"].is_string()));
    }
    Ok(originals)
}

fn try_all<'a>(version: &str, originals: &'a [Original], quick: bool) -> Result<Vec<Trial<'a>>> {
    let mut judge = Judge::new(version)?;
    let verdicts = judge.verdicts(originals.iter().map(|original| &original.object))?;
    let (valid, refused): (Vec<_>, Vec<_>) = originals.iter().zip(&verdicts).partition(|(_, verdict)| verdict.accepted);
    let broken = refused
        .iter()
        .filter(|(original, verdict)| original.is_ours && verdict.status != 404 && judge.version().starts_with(NEWEST));
    let broken: Vec<String> =
        broken.map(|(original, verdict)| format!("{}: {}", original.name, verdict.message)).collect();
    ensure!(broken.is_empty(), "the server refuses objects that should be valid:\n{}", broken.join("\n"));

    let sources = ["--kubernetes", version];
    let bundle =
        ours::StrictBundle::new(&sources, &valid.iter().map(|(original, _)| &original.object).collect::<Vec<_>>())?;
    let (mut questions, mut seen) = (Vec::new(), HashSet::new());
    for (Original { name, object, .. }, _) in &valid {
        let damages = damage::all(object).into_iter().chain(addition::all(object, bundle.schema_of(object)));
        let asked = damages.filter(|damage| !quick || damage.is_sampled(QUICK_SHARE));
        let new = [Damage::none(object)].into_iter().chain(asked).filter(|damage| seen.insert(damage.fingerprint));
        questions.extend(new.map(|damage| (name.as_str(), damage)));
    }
    println!(
        "{version}: {} of {} objects are valid, which makes {} questions",
        valid.len(),
        originals.len(),
        questions.len()
    );

    let objects: Vec<&Value> = questions.iter().map(|(_, damage)| &damage.object).collect();
    let server = judge.verdicts(objects.iter().copied())?;
    drop(judge);
    let ours = ours::validate(&sources, &objects)?.into_iter().zip(bundle.objections(&objects));
    let trials = questions.into_iter().zip(server).zip(ours);
    Ok(trials
        .map(|(((origin, damage), server), (validate, bundle))| Trial { origin, damage, server, validate, bundle })
        .collect())
}
