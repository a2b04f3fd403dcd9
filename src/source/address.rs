//! What a user can name as the place of an input.

use std::path::{Path, PathBuf};

use url::Url;

/// Each command takes some of these, and reads any other text as a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Address<'a> {
    /// `-`.
    Stdin,
    /// Also from a `file://` URL.
    Path(PathBuf),
    /// With `http` or `https`.
    Url(&'a str),
    /// What follows `git:`.
    Git(&'a str),
    /// `cluster:`, with the name of a context or without.
    Cluster(Option<&'a str>),
}

impl<'a> Address<'a> {
    pub(crate) fn parse(text: &'a str) -> Self {
        match text.split_once(':') {
            Some(("http" | "https", rest)) if rest.starts_with("//") => Self::Url(text),
            Some(("file", rest)) if let Some(bare) = rest.strip_prefix("//") => {
                // People also write `file://schemas/a.json`, which is no URL of a local file.
                let path = Url::parse(text).ok().and_then(|url| url.to_file_path().ok());
                Self::Path(path.unwrap_or_else(|| bare.into()))
            }
            Some(("git", revision)) => Self::Git(revision),
            Some(("cluster", context)) => Self::Cluster(Some(context).filter(|context| !context.is_empty())),
            _ if text == "-" => Self::Stdin,
            _ => Self::Path(text.into()),
        }
    }

    /// `text`, which a file in `folder` has, as it is written from the working folder.
    pub(crate) fn seen_from(folder: &Path, text: &str) -> String {
        match Address::parse(text) {
            Address::Stdin | Address::Url(_) => text.to_owned(),
            Address::Path(path) => folder.join(path).display().to_string(),
            Address::Git(_) | Address::Cluster(_) => folder.join(text).display().to_string(),
        }
    }
}

#[test]
fn each_form_is_told_by_its_start() {
    for (text, address) in [
        ("-", Address::Stdin),
        ("https://example.com/a.json", Address::Url("https://example.com/a.json")),
        ("file:///my%20specs/a.json", Address::Path("/my specs/a.json".into())),
        ("file://specs/a.json", Address::Path("specs/a.json".into())),
        ("git:origin/main", Address::Git("origin/main")),
        ("cluster:", Address::Cluster(None)),
        ("cluster:prod", Address::Cluster(Some("prod"))),
        ("./git:a", Address::Path("./git:a".into())),
    ] {
        assert_eq!(Address::parse(text), address);
    }
}
