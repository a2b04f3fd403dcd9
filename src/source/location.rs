//! A place that has a schema file for each kind: a catalog, a kubeconform template or a kubemend site.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::OnceLock;

use serde_json::Value;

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

    /// Whether it can answer only from the cache.
    pub(crate) fn is_out_of_reach(&self) -> bool {
        self.is_remote() && self.fetcher.offline
    }

    /// The kind's file; `None` only if the location says that it has none. The kind's names must be fit for a path.
    pub(crate) fn find(&self, gvk: &Gvk, notes: &mut Vec<String>) -> Result<Option<Input>> {
        let (root, query) = self.split_query(&self.address);
        let is_its_schema = |input: &Input| check_schema(input, gvk);
        if self.address.contains("{{") || root.ends_with(".json") {
            return self.read(&self.expand(gvk)?, &is_its_schema, notes);
        }
        let [group, version, kind] = [&gvk.group, &gvk.version, &gvk.kind].map(|name| name.to_ascii_lowercase());
        let at = |path: &str| format!("{}/{path}{query}", root.trim_end_matches('/'));
        // A bucket may answer 403 for what it lacks, and is then no site to us.
        let is_site =
            *self.is_site.get_or_init(|| self.read(&at(SITE_MARK), &check_mark, notes).is_ok_and(|it| it.is_some()));
        let paths = [
            is_site.then(|| format!("crds/{group}/{kind}.json")),
            Some(format!("{group}/{kind}_{version}.json")),
            gvk.is_openshift().then(|| format!("openshift/v4.15-strict/{kind}_{group}_{version}.json")),
        ];
        paths.iter().flatten().find_map(|path| self.read(&at(path), &is_its_schema, notes).transpose()).transpose()
    }

    /// The query keeps its `?`.
    fn split_query<'a>(&self, address: &'a str) -> (&'a str, &'a str) {
        address.split_at(address.find('?').filter(|_| self.is_remote()).unwrap_or(address.len()))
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

    fn read(
        &self,
        address: &str,
        check: &dyn Fn(&Input) -> Result<()>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Input>> {
        if !self.is_remote() {
            if Path::new(address).metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
                return Ok(None);
            }
            let input = Input::read(Path::new(address))?;
            return check(&input).map(|()| Some(input));
        }
        let name = without_credentials(address);
        let download = || match download_if_there(&self.fetcher.address_to_ask(address)?)? {
            Ok(input) => check(&input).map(|()| input),
            Err(_absent) => Ok(Input { name: name.clone(), bytes: Vec::new() }),
        };
        let read = |cached: &Input| {
            let input = Input { name: name.clone(), bytes: cached.bytes.clone() };
            if input.bytes.is_empty() { Ok(None) } else { check(&input).map(|()| Some(input)) }
        };
        let cache = self.fetcher.cache()?;
        let path = cache.schema_path(&[&name, self.split_query(address).1].concat());
        cache.get(&path, Trust::ForADay, download, read, notes)
    }
}

fn check_mark(input: &Input) -> Result<()> {
    if input.bytes.starts_with(b"const baseUrl") { Ok(()) } else { Err(Error::at(&input.name, "not a kubemend site")) }
}

/// Any JSON object is a JSON Schema, and most of them accept everything.
fn check_schema(input: &Input, gvk: &Gvk) -> Result<()> {
    let refusal = |what: &str| Error::at(&input.name, format_args!("{what}; a proxy or a login page may have sent it"));
    let json: Value = serde_json::from_str(&crate::yaml::decode(&input.bytes).text).map_err(|_| refusal("not JSON"))?;
    let is_its_kind = |kind: &Value| kind.as_str().is_some_and(|kind| kind.eq_ignore_ascii_case(&gvk.kind));
    let is_its_crd = |crd: &Value| crd["spec"]["group"] == *gvk.group && is_its_kind(&crd["spec"]["names"]["kind"]);
    let is_schema = json["type"] == "object"
        || json["type"].as_array().is_some_and(|types| types.contains(&"object".into()))
        || json["properties"].is_object()
        || json["$ref"].is_string()
        || ["allOf", "anyOf", "oneOf", "required"].iter().any(|keyword| json[keyword].is_array())
        || json["x-kubernetes-preserve-unknown-fields"] == true;
    if is_its_crd(&json) || json["items"].as_array().is_some_and(|crds| crds.iter().any(is_its_crd)) {
        return Ok(());
    } else if !is_schema {
        return Err(refusal("not a schema"));
    }
    let markers = json["x-kubernetes-group-version-kind"].as_array().into_iter().flatten();
    let kind = &json["properties"]["kind"];
    let pinned = kind["enum"].as_array().into_iter().flatten().chain(kind.get("const"));
    let named: Vec<&Value> = markers.map(|marker| &marker["kind"]).chain(pinned).collect();
    if named.is_empty() || named.into_iter().any(is_its_kind) {
        Ok(())
    } else {
        Err(Error::at(&input.name, "the schema of another kind"))
    }
}
