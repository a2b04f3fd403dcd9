//! A place that has a schema file for each kind: a catalog, a kubeconform template or a kubemend site.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::OnceLock;

use super::Address;
use super::cache::Trust;
use super::download::{download_if_there, without_credentials};
use super::fetch::Fetcher;
use crate::base::{At, Error, Gvk, Input, Result, wording};
use crate::spec::registry::UPSTREAM;

const FIELDS: [&str; 6] =
    ["Group", "ResourceKind", "ResourceAPIVersion", "KindSuffix", "StrictSuffix", "NormalizedKubernetesVersion"];
/// The smallest file that only a kubemend site has.
pub(crate) const SITE_MARK: &str = "browse/address.js";

pub(crate) struct Location {
    /// A root without its last slash, or a template.
    address: String,
    /// For `{{.NormalizedKubernetesVersion}}`.
    kubernetes: String,
    fetcher: Fetcher,
    is_site: OnceLock<bool>,
}

impl Location {
    pub(crate) const CRDS_CATALOG: &str = "crds-catalog";

    pub(crate) fn new(text: &str, kubernetes: &str, fetcher: &Fetcher) -> Result<Self> {
        let address = match Address::parse(text) {
            _ if text == Self::CRDS_CATALOG => format!("{UPSTREAM}/datreeio/CRDs-catalog/main"),
            Address::Path(path) => path.display().to_string(),
            _ => text.to_owned(),
        };
        let address = address.trim_end_matches('/').to_owned();
        let location =
            Self { address, kubernetes: kubernetes.to_owned(), fetcher: fetcher.clone(), is_site: OnceLock::new() };
        let place = format!("--schema-location {}", without_credentials(text));
        location.expand(&Gvk::new("example.com", "v1", "A")).at(&place)?;
        // With a mistyped folder, every kind would seem to be missing.
        let fixed = match location.address.split_once("{{") {
            Some((start, _)) => start.rsplit_once('/').map_or(".", |(folder, _)| folder),
            None => &location.address,
        };
        if !location.is_remote() && !fixed.is_empty() {
            Path::new(fixed).metadata().at(&place)?;
        }
        Ok(location)
    }

    pub(crate) fn is_remote(&self) -> bool {
        matches!(Address::parse(&self.address), Address::Url(_))
    }

    /// The kind's file; `None` only if the location says that it has none. The kind's names must be fit for a path.
    pub(crate) fn find(&self, gvk: &Gvk, notes: &mut Vec<String>) -> Result<Option<Input>> {
        if self.address.contains("{{") || self.address.ends_with(".json") {
            return self.read(&self.expand(gvk)?, notes);
        }
        let [group, version, kind] = [&gvk.group, &gvk.version, &gvk.kind].map(|name| name.to_ascii_lowercase());
        let at = |path: String| format!("{}/{path}", self.address);
        // A bucket may answer 403 for what it lacks, and is then no site to us.
        let is_site =
            *self.is_site.get_or_init(|| self.read(&at(SITE_MARK.into()), notes).is_ok_and(|it| it.is_some()));
        let paths = [
            is_site.then(|| format!("crds/{group}/{kind}.json")),
            Some(format!("{group}/{kind}_{version}.json")),
            gvk.is_openshift().then(|| format!("openshift/v4.15-strict/{kind}_{group}_{version}.json")),
        ];
        paths.into_iter().flatten().find_map(|path| self.read(&at(path), notes).transpose()).transpose()
    }

    /// As kubeconform does, under `-strict`.
    fn expand(&self, Gvk { group, version, kind }: &Gvk) -> Result<String> {
        let suffix = format!("-{}-{version}", group.split('.').next().unwrap_or_default()).to_ascii_lowercase();
        let values = [group, &kind.to_ascii_lowercase(), version, &suffix, "-strict", &self.kubernetes];
        let mut parts = self.address.split("{{");
        let mut address = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (field, rest) = part.split_once("}}").ok_or_else(|| Error::new("a `{{` is not closed"))?;
            let Some(at) = FIELDS.iter().position(|name| field.trim().strip_prefix('.') == Some(name)) else {
                let known = wording::series(FIELDS.map(|name| format!(".{name}")), "and");
                return Err(Error::new(format_args!("a template knows only {known}")));
            };
            address.extend([values[at], rest]);
        }
        Ok(address)
    }

    fn read(&self, address: &str, notes: &mut Vec<String>) -> Result<Option<Input>> {
        if !self.is_remote() {
            return match Path::new(address).metadata() {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                _ => Input::read(Path::new(address)).map(Some),
            };
        }
        let name = without_credentials(address);
        let download = || match download_if_there(&self.fetcher.address_to_ask(address)?)? {
            Ok(input) if input.bytes.is_empty() => Err(not_json(&input)),
            Ok(input) => Ok(input),
            Err(_absent) => Ok(Input { name: name.clone(), bytes: Vec::new() }),
        };
        let read = |input: &Input| match &input.bytes[..] {
            [] => Ok(None),
            bytes if is_content(address, bytes) => Ok(Some(Input { name: name.clone(), bytes: bytes.to_vec() })),
            _ => Err(not_json(input)),
        };
        let cache = self.fetcher.cache()?;
        cache.get(&cache.schema_path(&name), Trust::ForADay, download, read, notes)
    }
}

fn not_json(input: &Input) -> Error {
    Error::at(&input.name, "the answer is not JSON; a proxy or a login page may have sent it")
}

fn is_content(address: &str, bytes: &[u8]) -> bool {
    match address.ends_with(SITE_MARK) {
        true => bytes.starts_with(b"const baseUrl"),
        false => serde_json::from_str::<serde::de::IgnoredAny>(&crate::yaml::decode(bytes).text).is_ok(),
    }
}
