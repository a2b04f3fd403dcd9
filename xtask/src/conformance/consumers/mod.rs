//! A published site on loopback, read by a browser, an editor's language server and validators.
//!
//! Each tool is set up with the text that the browser copies from the site's front page.

mod editor;
pub mod lsp;
mod validators;
pub mod web;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::{consumer_tools, project, tools};

/// The corpus has its published spec, for the descriptions.
const KUBERNETES: &str = "1.33";

struct Site {
    /// It holds the site, and is the tools' working folder.
    scratch: PathBuf,
    server: web::Server,
    /// By the page's `data-recipe`.
    recipes: BTreeMap<String, String>,
    is_full: bool,
}

pub fn run(options: &super::Options) -> Result<()> {
    let kubeconform = options.kubeconform()?;
    ["full", "lean"].into_iter().try_for_each(|layout| check(layout, kubeconform.clone()).context(layout))
}

fn check(layout: &str, kubeconform: Option<PathBuf>) -> Result<()> {
    println!("The {layout} layout:");
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("site");
    let server = web::Server::start(&folder)?;
    publish(&folder, &server.url, layout)?;
    let is_full = layout == "full";
    let recipes = browse(&folder, &server.url, is_full)?;
    let site = Site { scratch: scratch.path().to_owned(), server, recipes, is_full };
    let (editor, validators) = rayon::join(|| editor::check(&site), || validators::check(&site, kubeconform));
    let failures: Vec<String> =
        [editor, validators].into_iter().filter_map(|result| Some(format!("{:#}", result.err()?))).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// In two runs, so that the tools also prove that the second kept what the first wrote.
fn publish(folder: &Path, url: &str, layout: &str) -> Result<()> {
    let home = tempfile::tempdir()?;
    let published = project::corpus()?.join(format!("specs/kubernetes/v{KUBERNETES}.0-swagger.json"));
    fs::copy(&published, home.path().join(format!("kubernetes-v{KUBERNETES}.0.json")))
        .with_context(|| format!("cannot copy {}", published.display()))?;
    let source =
        json!({"project": "gadgets", "version": "v2.1.0", "address": own_folder().join("samples/gadgets.crd.yaml")});
    fs::write(
        home.path().join(".kubemend.yaml"),
        json!({"publish": {"layout": layout, "sources": [source]}}).to_string(),
    )?;
    let run = |sources: &[&str]| {
        let mut command = project::kubemend()?;
        command.env("KUBEMEND_CACHE", home.path()).current_dir(home.path());
        project::succeed(command.args(["publish", "--base-url", url, "--output"]).arg(folder).args(sources))
    };
    run(&["--openshift", "3.11", "--flavor", "standalone-strict"])?;
    run(&["--kubernetes", KUBERNETES, "--descriptions", "--alias", "master", "--alias", KUBERNETES]).map(drop)
}

/// The layouts have the same pages, so only one is browsed whole.
fn browse(folder: &Path, url: &str, is_whole: bool) -> Result<BTreeMap<String, String>> {
    // Chrome first: Ubuntu's Chromium is a snap, which cannot see our temporary folder.
    let browser = tools::find("google-chrome").or_else(|_| tools::find("chromium"));
    let (mut node, browser) = (consumer_tools::node()?, browser.context("it needs google-chrome or chromium")?);
    node.arg(own_folder().join("browser.js")).arg(browser).arg(url).args(is_whole.then_some(folder));
    let recipes = serde_json::from_str(&project::succeed(&mut node)?)?;
    if is_whole {
        println!("Chromium: search, links, versions, diff filters and copying work from a sub-path and from file://");
    }
    Ok(recipes)
}

fn own_folder() -> PathBuf {
    project::root().join("xtask/src/conformance/consumers")
}

impl Site {
    fn recipe(&self, id: &str) -> Result<&str> {
        self.recipes.get(id).map(String::as_str).with_context(|| format!("the front page has no set-up for {id}"))
    }
}

/// A valid manifest, and what a tool must say once a piece of it is replaced.
struct Sample {
    name: &'static str,
    valid: &'static str,
    faults: &'static [Fault],
}

struct Fault {
    right: &'static str,
    wrong: &'static str,
    /// What the message must hold.
    says: &'static str,
}

const DEPLOYMENT: Sample = Sample {
    name: "deployment",
    valid: include_str!("samples/deployment.yaml"),
    faults: &[
        Fault { right: "replicas: 2", wrong: "replcas: 2", says: "replcas" },
        Fault { right: "memory: 400Mi", wrong: "memory: 400m", says: "write 400Mi or 400M" },
    ],
};
const GADGET: Sample = Sample {
    name: "gadget",
    valid: include_str!("samples/gadget.yaml"),
    faults: &[Fault { right: "colour: red", wrong: "color: red", says: "color" }],
};
const ROUTE: Sample = Sample {
    name: "route",
    valid: include_str!("samples/route.yaml"),
    faults: &[Fault { right: "host: ", wrong: "hostname: ", says: "hostname" }],
};

impl Sample {
    fn with(&self, fault: &Fault) -> String {
        self.valid.replace(fault.right, fault.wrong)
    }
}
