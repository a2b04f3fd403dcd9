//! Many CRDs against merely parsing them, and CEL rules against the server's dry run.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Bench, measure};
use crate::project;
use crate::server::Server;

const COPIES: usize = 200;
const SERVER_ROUNDS: usize = 5;

pub fn run(bench: &mut Bench) -> Result<()> {
    let crds = project::corpus()?.join("crds");
    let work = tempfile::tempdir()?;
    // Gateway API's routes lean on rules more than any other kind of the corpus.
    let route_crd = crds.join("gateway-api/gateway.networking.k8s.io_httproutes.yaml");
    let mut routes = Vec::new();
    for path in project::files_in(&crds.join("gateway-api/samples"), &["yaml"])? {
        routes.extend(serde_saphyr::from_multiple::<Value>(&fs::read_to_string(path)?)?);
    }
    routes.retain(|object| object["kind"] == "HTTPRoute");
    ensure!(!routes.is_empty(), "the corpus has no HTTPRoute");
    let as_yaml = |objects: &[Value]| -> Result<String> {
        objects.iter().map(|object| Ok(format!("---\n{}", serde_saphyr::to_string(object)?))).collect()
    };
    let [one, once, many, unknown] =
        ["one.yaml", "once.yaml", "many.yaml", "unknown"].map(|name| work.path().join(name));
    fs::write(&one, as_yaml(&routes[..1])?)?;
    fs::write(&once, as_yaml(&routes)?)?;
    fs::write(&many, as_yaml(&routes)?.repeat(1 + COPIES))?;

    // Without a kind, a file in a folder is parsed and then skipped. One that mentions CRDs would be parsed twice.
    fs::create_dir(&unknown)?;
    for (index, path) in project::files_in(&crds, &["yaml"])?.iter().enumerate() {
        let text = format!("\n{}", fs::read_to_string(path)?)
            .replace("\nkind:", "\nsort:")
            .replace("\napiVersion:", "\nversion:")
            .replace("CustomResourceDefinition", "Other");
        fs::write(unknown.join(format!("{index}.yaml")), text)?;
    }
    let validate = |crds: Option<&Path>, input: &Path| {
        let mut command = bench.kubemend();
        // The copies of the routes have the same names, and it is the rules that are measured.
        command.args(["validate", "--format", "json", "--skip-rule=duplicate-object", "--warn=no-objects"]).arg(input);
        crds.map(|crds| command.arg("--crd").arg(crds));
        command
    };
    let [parsing, checking] = measure::medians(9, [&validate(None, &unknown), &validate(Some(&crds), &one)])?;
    println!("parsing all CRDs: {parsing}\none object with all CRDs: {checking}");
    let [many, once] = measure::medians(9, [&validate(Some(&route_crd), &many), &validate(Some(&route_crd), &once)])?;
    let ours = (many.cpu - once.cpu) / (COPIES * routes.len()) as f64;
    let server = dry_run_seconds(&serde_saphyr::from_str(&fs::read_to_string(route_crd)?)?, &routes)?;
    println!(
        "each of {} HTTPRoutes: {:.0} µs CPU here, {:.0} µs on the server",
        routes.len(),
        ours * 1e6,
        server * 1e6
    );

    bench.at_most("CPU time of one object with all CRDs over parsing them", checking.cpu / parsing.cpu, 2.0);
    bench.at_most("time of an object with rules over the server's dry run", ours / server, 0.1);
    Ok(())
}

/// The mean in the fastest of several rounds, one request at a time.
fn dry_run_seconds(crd: &Value, objects: &[Value]) -> Result<f64> {
    let server = Server::start("1.34")?;
    ensure!(server.install_crd(crd)?.accepted, "the server refuses the CRD");
    let mut fastest = f64::INFINITY;
    for _ in 0..SERVER_ROUNDS {
        let started = Instant::now();
        objects.iter().try_for_each(|object| server.verdict(object).map(drop))?;
        fastest = fastest.min(started.elapsed().as_secs_f64());
    }
    Ok(fastest / objects.len() as f64)
}
