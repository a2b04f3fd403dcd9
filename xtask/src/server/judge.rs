//! The server's verdicts, remembered on disk so that a rerun asks only new questions.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::process::VERDICT_FLAGS;
use super::{Server, Verdict};
use crate::{project, tools};

pub(super) const CONNECTIONS: usize = 8;

/// Starts its server only when it meets a new question.
pub struct Judge {
    version: String,
    server: Option<Server>,
    /// By the `group/kind` that each defines.
    crds: HashMap<String, Crd>,
    known: HashMap<String, Verdict>,
    file: File,
}

struct Crd {
    object: Value,
    digest: String,
    installed: bool,
}

impl Judge {
    pub fn new(version: &str) -> Result<Self> {
        let version = tools::control_plane(version)?.version;
        let folder = project::target_dir().join("verdicts");
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!("{version}-{}.jsonl", digest(&VERDICT_FLAGS)));
        let file = File::options().create(true).append(true).open(&path)?;
        // A line that an interrupted run cut short is asked again.
        let known = fs::read_to_string(&path)?.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        Ok(Self { version, server: None, crds: HashMap::new(), known, file })
    }

    /// Such as `1.34.3`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// From now on, objects of the kind that `crd` defines are judged with it installed.
    pub fn use_crd(&mut self, crd: &Value) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let kind = format!("{}/{}", text(&crd["spec"]["group"]), text(&crd["spec"]["names"]["kind"]));
        let digest = digest(&[&crd.to_string()]);
        if self.crds.get(&kind).is_none_or(|current| current.digest != digest) {
            self.crds.insert(kind, Crd { object: crd.clone(), digest, installed: false });
        }
    }

    /// [`Server::verdict`] for each object, in order.
    pub fn verdicts<'a>(&mut self, objects: impl IntoIterator<Item = &'a Value>) -> Result<Vec<Verdict>> {
        let questions: Vec<(String, &Value)> = objects.into_iter().map(|object| (self.key(object), object)).collect();
        let unknown = questions.iter().filter(|(key, _)| !self.known.contains_key(key));
        let new: HashMap<&str, &Value> = unknown.map(|(key, object)| (key.as_str(), *object)).collect();
        if !new.is_empty() {
            self.ask(&new)?;
        }
        Ok(questions.iter().map(|(key, _)| self.known[key].clone()).collect())
    }

    fn ask(&mut self, questions: &HashMap<&str, &Value>) -> Result<()> {
        let server = match &mut self.server {
            Some(server) => &*server,
            empty => empty.insert(Server::start(&self.version)?),
        };
        for object in questions.values() {
            if let Some(crd) = self.crds.get_mut(&group_and_kind(object)).filter(|crd| !crd.installed) {
                let verdict = server.install_crd(&crd.object)?;
                ensure!(verdict.accepted, "the server refuses a CRD: {}", verdict.message);
                crd.installed = true;
            }
        }
        let answer = |(key, object): (&&str, &&Value)| {
            let verdict = server.verdict(object)?;
            let overloaded = matches!(verdict.status, 429 | 503 | 504);
            ensure!(!overloaded, "the server gave no verdict: {}", verdict.message);
            let answer = ((*key).to_owned(), verdict);
            (&self.file).write_all(format!("{}\n", serde_json::to_string(&answer)?).as_bytes())?;
            Ok(answer)
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(CONNECTIONS).build()?;
        let answers: Result<Vec<_>> = pool.install(|| questions.par_iter().map(answer).collect());
        self.known.extend(answers.with_context(|| format!("asking kube-apiserver {}", self.version))?);
        Ok(())
    }

    fn key(&self, object: &Value) -> String {
        let crd = self.crds.get(&group_and_kind(object)).map_or("", |crd| &crd.digest);
        digest(&[crd, &object.to_string()])
    }
}

fn group_and_kind(object: &Value) -> String {
    let group = object["apiVersion"].as_str().and_then(|text| text.split_once('/')).map_or("", |(group, _)| group);
    format!("{group}/{}", object["kind"].as_str().unwrap_or_default())
}

fn digest(parts: &[&str]) -> String {
    let hash = parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0])).finalize();
    hash[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}
