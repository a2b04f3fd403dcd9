//! The parts of a spec file that we read.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::base::{At, Error, Gvk, Input, Result};
use crate::schema::{Map, Schema};

/// serde_json's limit, which we hold YAML to as well. Real specs nest under 10 deep, and a cluster's CRDs under 60.
const MAX_DEPTH: usize = 128;
/// A schema node takes about 800 bytes however short its text. The largest real specs have under 200,000.
const MAX_OBJECTS: usize = 3_000_000;

pub(super) struct Document {
    pub definitions: Map<Schema>,
    pub paths: Map<PathItem>,
    /// `info.version`.
    pub version: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a spec (an object with `definitions` or `components`)")]
struct Outline {
    swagger: Option<Value>,
    openapi: Option<Value>,
    swagger_version: Option<Value>,
    kind: Option<Value>,
    info: Option<Info>,
    paths: Option<Map<PathItem>>,
    definitions: Option<Map<Schema>>,
    components: Option<Components>,
}

#[derive(Deserialize)]
struct Info {
    version: Option<Value>,
}

#[derive(Deserialize)]
struct Components {
    schemas: Option<Map<Schema>>,
}

#[derive(Deserialize)]
pub(super) struct PathItem {
    get: Option<Box<Operation>>,
    post: Option<Box<Operation>>,
    put: Option<Box<Operation>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Operation {
    #[serde(rename = "x-kubernetes-group-version-kind")]
    pub marker: Option<Gvk>,
    parameters: Option<Vec<Payload>>,
    request_body: Option<Payload>,
    responses: Option<Map<Payload>>,
}

/// A parameter, a request body or a response.
#[derive(Deserialize)]
struct Payload {
    schema: Option<Box<Schema>>,
    content: Option<Map<Payload>>,
}

impl PathItem {
    pub(super) fn operations(&self) -> impl Iterator<Item = &Operation> {
        [&self.post, &self.put, &self.get].into_iter().filter_map(Option::as_deref)
    }
}

impl Operation {
    /// The definitions that it takes or returns, the body first.
    pub(super) fn definitions(&self) -> impl Iterator<Item = &str> {
        let responses = self.responses.iter().flat_map(Map::values);
        let payloads = self.parameters.iter().flatten().chain(&self.request_body).chain(responses);
        let media = payloads.flat_map(|payload| payload.content.iter().flat_map(Map::values).chain([payload]));
        media.filter_map(|payload| payload.schema.as_ref()?.reference.as_deref())
    }
}

impl Document {
    pub(super) fn parse(input: &Input) -> Result<Self> {
        let outline: Outline = deserialize(input)?;
        let refuse = |cause: String| Err(Error::at(&input.name, cause));
        let text_of = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let supported = "kubemend reads Swagger 2.0, OpenAPI 3.0 and _definitions.json";
        if let Some(version) = &outline.swagger_version {
            return refuse(format!("this is Swagger {}; {supported}", text_of(version)));
        }
        for (dialect, version, major) in [("Swagger", &outline.swagger, '2'), ("OpenAPI", &outline.openapi, '3')] {
            if let Some(version) = version.as_ref().map(text_of).filter(|version| !version.starts_with(major)) {
                return refuse(format!("this is {dialect} {version}; {supported}"));
            }
        }
        let definitions = outline.definitions.or(outline.components.and_then(|components| components.schemas));
        // Some of a server's per-group documents have paths alone.
        let definitions = definitions.or_else(|| outline.openapi.map(|_| Map::default()));
        match (definitions, outline.kind.as_ref().map(text_of)) {
            (Some(definitions), _) => Ok(Self {
                definitions,
                paths: outline.paths.unwrap_or_default(),
                version: outline.info.and_then(|info| info.version).as_ref().map(text_of),
            }),
            (None, Some(kind)) if kind == "CustomResourceDefinition" => {
                refuse("this is a CRD, not a spec; pass it with --crd".into())
            }
            (None, Some(kind)) => refuse(format!("this is a {kind} object, not a spec; {supported}")),
            (None, None) => refuse(format!("not a spec: it has no `definitions` or `components.schemas`; {supported}")),
        }
    }
}

/// Whether the input is meant as a spec, even a broken one, rather than as CRDs.
pub(crate) fn looks_like_spec(input: &Input) -> bool {
    let Ok(text) = text_of(input) else { return false };
    let is_spec_key =
        |key: &str| matches!(key, "swagger" | "openapi" | "swaggerVersion" | "definitions" | "components");
    if is_json(&text) {
        let keys = Map::<IgnoredAny>::deserialize(&mut serde_json::Deserializer::from_str(&text));
        return keys
            .map_or_else(|_| !text.contains("\"openAPIV3Schema\":"), |keys| keys.keys().any(|key| is_spec_key(key)));
    }
    text.lines().filter_map(|line| line.split_once(':')).any(|(key, _)| is_spec_key(key.trim_matches(['"', '\''])))
}

fn text_of(input: &Input) -> Result<Cow<'_, str>> {
    if input.bytes.starts_with(&[0x1f, 0x8b]) {
        let unpacked = Input::from_reader(input.name.clone(), flate2::read::GzDecoder::new(&input.bytes[..]))?;
        return decode(&unpacked).map(|text| Cow::Owned(text.into_owned()));
    }
    decode(input)
}

fn decode(input: &Input) -> Result<Cow<'_, str>> {
    match encoding_rs::UTF_8.decode(&input.bytes) {
        (text, _, false) => Ok(text),
        _ => Err(Error::at(&input.name, "not a spec: it is not UTF-8 or UTF-16 text")),
    }
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

fn deserialize(input: &Input) -> Result<Outline> {
    let text = text_of(input)?;
    match text.trim_start().chars().next() {
        None => Err(Error::at(&input.name, "not a spec: it is empty")),
        Some('<') => {
            Err(Error::at(&input.name, "not a spec: this is an HTML or XML page, perhaps an error or a login page"))
        }
        _ if memchr::memchr_iter(b'{', text.as_bytes()).count() > MAX_OBJECTS => {
            Err(Error::at(&input.name, format_args!("it holds more than the limit of {MAX_OBJECTS} objects")))
        }
        Some('[') => Err(Error::at(&input.name, "not a spec: this is a list, not an object")),
        Some('{') => serde_json::from_str(&text).map_err(|error| json_error(&input.name, &error)),
        _ => {
            let budget = serde_saphyr::budget! {
                max_depth: MAX_DEPTH,
                max_nodes: 4 * MAX_OBJECTS,
                max_events: 8 * MAX_OBJECTS,
                max_total_scalar_bytes: 2 * text.len() + (64 << 20),
            };
            // A spec is YAML 1.2: `on` and `y` are words.
            let options = serde_saphyr::options! { budget: budget, strict_booleans: true, with_snippet: false };
            serde_saphyr::from_str_with_options(&text, options)
                .at(format_args!("{}: not a spec in JSON or YAML", input.name))
        }
    }
}

fn json_error(name: &str, error: &serde_json::Error) -> Error {
    let place = format!("{name}:{}:{}", error.line(), error.column());
    let message = error.to_string();
    match message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause) {
        _ if error.is_eof() => Error::at(place, "the JSON ends too early; the file is truncated"),
        "recursion limit exceeded" => {
            Error::at(place, format_args!("nested deeper than the limit of {MAX_DEPTH} levels"))
        }
        cause => Error::at(place, cause),
    }
}
