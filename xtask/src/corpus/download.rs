//! Takes files from a commit, with git: it can list a folder, and a thousand single downloads would be throttled.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use globset::GlobBuilder;
use serde::Deserialize;

use crate::sources::sha256_hex;
use crate::{project, tools};

/// By their names in the corpus.
type Files = BTreeMap<String, String>;

/// An entry of `sources.toml`, whose head explains it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    repository: String,
    commit: String,
    licence: String,
    sha256: String,
    under: Option<String>,
    files: BTreeMap<String, Vec<String>>,
}

pub fn parse(text: &str) -> Result<Vec<Source>> {
    #[derive(Deserialize)]
    struct List {
        source: Vec<Source>,
    }
    Ok(toml::from_str::<List>(text).context("the corpus's sources.toml")?.source)
}

impl Source {
    /// From `cache`, unless they are missing or damaged there.
    pub fn files(&self, host: &str, cache: &Path) -> Result<Files> {
        let kept = cache.join(format!("{}.json", self.sha256));
        let cached = fs::read(&kept).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        if let Some(files) = cached.filter(|files| digest(files) == self.sha256) {
            return Ok(files);
        }
        eprintln!("downloading from {} ({})", self.repository, self.licence);
        let files =
            self.download(host).with_context(|| format!("cannot get {} at {}", self.repository, self.commit))?;
        super::write(&kept, serde_json::to_vec(&files)?)?;
        Ok(files)
    }

    fn download(&self, host: &str) -> Result<Files> {
        let clone = tempfile::tempdir()?;
        let git = |arguments: &[&str]| {
            let mut git = Command::new(tools::find("git")?);
            // A repository that is gone would ask for a password, and a stalled host would wait for ever.
            git.envs([
                ("GIT_TERMINAL_PROMPT", "0"),
                ("GIT_HTTP_LOW_SPEED_LIMIT", "1"),
                ("GIT_HTTP_LOW_SPEED_TIME", "120"),
            ]);
            project::succeed(git.env("GIT_DIR", clone.path()).args(arguments))
        };
        let fetch = ["-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--filter=blob:none"];
        git(&["init", "--quiet", "--bare"])?;
        git(&["remote", "add", "--", "origin", &format!("{}/{}", host.trim_end_matches('/'), self.repository)])?;
        git(&[&fetch[..], &["--depth=1", "origin", &self.commit]].concat())?;

        let tree = git(&["ls-tree", "-r", "-z", &self.commit])?;
        let entries = tree.split('\0').filter_map(|entry| entry.split_once('\t'));
        let blobs: BTreeMap<&str, &str> =
            entries.filter_map(|(about, path)| Some((path, about.split_once(" blob ")?.1))).collect();
        let paths = self.choose(&Vec::from_iter(blobs.keys().copied()))?;
        // All at once: git would ask for each as it is read.
        let wanted = Vec::from_iter(paths.values().map(|path| blobs[path]));
        git(&[&fetch[..], &["--no-write-fetch-head", "origin"], &wanted].concat())?;

        let read = |(name, path)| Ok((name, git(&["cat-file", "blob", blobs[path]])?));
        let files: Files = paths.into_iter().map(read).collect::<Result<_>>()?;
        let actual = digest(&files);
        ensure!(actual == self.sha256, "wrong digest: its files have {actual}, but {} is pinned", self.sha256);
        Ok(files)
    }

    /// The path for each name in the corpus.
    fn choose<'a>(&self, tree: &[&'a str]) -> Result<BTreeMap<String, &'a str>> {
        let under = self.under.as_ref().map(|folder| format!("{folder}/")).unwrap_or_default();
        let mut paths = BTreeMap::new();
        for (place, patterns) in &self.files {
            for path in matching(tree, &under, patterns)? {
                let parts = Vec::from_iter(path.split('/'));
                let last = |count: usize| parts[parts.len().saturating_sub(count)..].join("_");
                let names = match (place.strip_suffix("**"), place.strip_suffix('*')) {
                    (Some(folder), _) => vec![format!("{folder}{}", &path[under.len()..])],
                    (_, Some(folder)) => vec![format!("{folder}{}", last(1)), format!("{folder}{}", last(3))],
                    _ => vec![place.clone()],
                };
                let free = names.into_iter().find(|name| !paths.contains_key(name));
                paths.insert(free.with_context(|| format!("{place} has no free name for {path}"))?, path);
            }
        }
        Ok(paths)
    }
}

fn matching<'a>(tree: &[&'a str], under: &str, patterns: &[String]) -> Result<Vec<&'a str>> {
    let mut chosen: Vec<&str> = Vec::new();
    for pattern in patterns {
        let glob = format!("{under}{}", pattern.trim_start_matches('!'));
        let (glob, before) =
            (GlobBuilder::new(&glob).literal_separator(true).build()?.compile_matcher(), chosen.clone());
        match pattern.starts_with('!') {
            true => chosen.retain(|path| !glob.is_match(path)),
            false => chosen.extend(tree.iter().filter(|path| glob.is_match(path) && !before.contains(path))),
        }
        ensure!(chosen != before, "the pattern `{pattern}` changes nothing");
    }
    Ok(chosen)
}

fn digest(files: &Files) -> String {
    let lines = files.iter().map(|(name, content)| format!("{}  {name}\n", sha256_hex(content.as_bytes())));
    sha256_hex(lines.collect::<String>().as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(commit: &str, sha256: &str, rest: &str) -> Source {
        let head = format!("repository = 'owner/name'\ncommit = '{commit}'\nlicence = 'MIT'\nsha256 = '{sha256}'");
        parse(&format!("[[source]]\n{head}\n{rest}")).unwrap().remove(0)
    }

    #[test]
    fn every_listed_source_is_pinned() {
        for source in parse(super::super::SOURCES).unwrap() {
            assert_eq!((source.commit.len(), source.sha256.len()), (40, 64), "{}", source.repository);
        }
    }

    #[test]
    fn patterns_choose_and_name_the_files() {
        let tree = ["other.yaml", "top/a/x.yaml", "top/b/x.yaml", "top/b/y.yaml", "top/z.yaml"];
        let choose = |files: &str| {
            let paths = source("", "", &format!("under = 'top'\nfiles.{files}")).choose(&tree);
            paths.map_or_else(|error| error.to_string(), |paths| format!("{paths:?}"))
        };
        assert_eq!(
            choose("'to/**' = ['**/*', '!b/*']"),
            r#"{"to/a/x.yaml": "top/a/x.yaml", "to/z.yaml": "top/z.yaml"}"#
        );
        assert_eq!(choose("'*' = ['b/x.*', '*/x.*']"), r#"{"top_a_x.yaml": "top/a/x.yaml", "x.yaml": "top/b/x.yaml"}"#);
        assert_eq!(choose("'one' = ['*.yaml']"), r#"{"one": "top/z.yaml"}"#);
        assert_eq!(choose("'one' = ['b/*']"), "one has no free name for top/b/y.yaml");
        assert_eq!(choose("'*' = ['other.yaml']"), "the pattern `other.yaml` changes nothing");
    }

    #[test]
    fn only_the_pinned_files_enter_the_cache_and_a_damaged_entry_is_fetched_anew() {
        let scratch = tempfile::tempdir().unwrap();
        let (repository, cache) = (scratch.path().join("owner/name"), scratch.path().join("cache"));
        super::super::write(&repository.join("a.yaml"), "a: 1\r\n").unwrap();
        project::commit_all(&repository).unwrap();
        let commit =
            project::succeed(Command::new("git").current_dir(&repository).args(["rev-parse", "HEAD"])).unwrap();
        let host = format!("file://{}", scratch.path().display());
        let get = |sha256: &str, host: &str| source(commit.trim(), sha256, "files.'to/*' = ['*']").files(host, &cache);

        let refusal = format!("{:#}", get("0", &host).unwrap_err());
        assert!(refusal.contains("cannot get owner/name") && refusal.contains("wrong digest"), "{refusal}");
        assert!(!cache.exists());

        let files = Files::from([("to/a.yaml".to_owned(), "a: 1\r\n".to_owned())]);
        let (pinned, gone) = (digest(&files), format!("{host}/gone"));
        assert_eq!(get(&pinned, &host).unwrap(), files);
        assert_eq!(get(&pinned, &gone).unwrap(), files);
        fs::write(cache.join(format!("{pinned}.json")), r#"{"to/a.yaml": "a: 2"}"#).unwrap();
        assert!(get(&pinned, &gone).is_err());
        assert_eq!(get(&pinned, &host).unwrap(), files);
    }
}
