//! Where a `$ref` leads: into a local file, or to a Kubernetes type. Nothing is downloaded.

use percent_encoding::percent_decode_str;
use url::Url;

use super::{Definitions, Location, Surroundings};
use crate::base::{Error, Result};
use crate::catalog::{Catalog, is_kubernetes_type, type_name};
use crate::schema::{Schema, Types, Unsaid};
use crate::structural::kubernetes;

/// What the addresses of published bundles have.
const BUNDLES: [&str; 2] = ["kubernetes-json-schema", "kubernetesjsonschema.dev"];

impl Definitions {
    /// A reference to the schema there, which is to be read.
    pub(super) fn name_of(&mut self, location: Location, around: &dyn Surroundings) -> Schema {
        // A generator's copy of a Kubernetes type has upstream's faults.
        if let Some(Ok(repaired)) = self.kubernetes_type_in(&location.pointer, around) {
            return repaired;
        }
        let file = match location.document {
            0 => "",
            other => &self.documents[other].name,
        };
        let name = format!("{file}#{}", location.pointer);
        self.locations.entry(name.clone()).or_insert(location);
        Schema::reference_to(name)
    }

    pub(super) fn resolve(&mut self, reference: &str, from: &Location, around: &dyn Surroundings) -> Result<Schema> {
        if is_kubernetes_type(reference) && !reference.contains(['#', '/']) && !reference.ends_with(".json") {
            return self.kubernetes_type(reference, "", around);
        }
        let document = &self.documents[from.document];
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let join = |base: &Url| if address.is_empty() { Ok(base.clone()) } else { base.join(address) };
        let beside = join(&document.url).map_err(Error::new)?;
        let url = join(document.base_at(&from.pointer)).unwrap_or_else(|_| beside.clone());

        // Authors give files an `$id` on the web, and keep them side by side.
        let found = self.find(&url, &fragment, from).or_else(|| self.find(&beside, &fragment, from));
        if let Some(location) = found {
            return Ok(self.name_of(location, around));
        }
        if let Some(repaired) = self.kubernetes_type_in(&fragment, around) {
            return repaired;
        }
        if BUNDLES.iter().any(|bundle| url.as_str().contains(bundle)) {
            return self.kubernetes_type(url.path().rsplit('/').next().unwrap_or_default(), &fragment, around);
        }
        if self.resource(&url, from).is_some() || self.resource(&beside, from).is_some() {
            return Err(Error::new("there is nothing at this reference"));
        }
        let Some(file) = [url, beside].into_iter().find(|it| it.scheme() == "file") else {
            let advice = "save the file, and refer to it by its path";
            return Err(Error::new(format_args!("this reference is remote, and nothing is downloaded; {advice}")));
        };
        self.documents.push(around.document(&file)?);
        let found =
            self.find(&file, &fragment, from).ok_or_else(|| Error::new("that file has nothing at this reference"))?;
        Ok(self.name_of(found, around))
    }

    /// With one anchor of its name, a dynamic reference is a plain one.
    pub(super) fn resolve_dynamic(
        &mut self,
        reference: &str,
        from: &Location,
        around: &dyn Surroundings,
    ) -> Result<Schema> {
        let plain = self.resolve(reference, from, around)?;
        let name = reference.split_once('#').map(|(_, name)| name);
        let anchors = self.documents.iter().flat_map(|document| &document.anchors);
        match anchors.filter(|anchor| anchor.is_dynamic && anchor.url.fragment() == name).count() {
            0 | 1 => Ok(plain),
            _ => Ok(Schema::unsaid(Unsaid::Keyword("a dynamic reference", Types::ANY))),
        }
    }

    /// Two files may use one `$id`, so the referring file comes first.
    fn resource(&self, url: &Url, from: &Location) -> Option<Location> {
        [from.document].into_iter().chain(0..self.documents.len()).find_map(|index| {
            let document = &self.documents[index];
            let by_id = document.ids.iter().find(|(_, id)| id == url).map(|(pointer, _)| pointer.clone());
            Some(Location { document: index, pointer: by_id.or_else(|| (document.url == *url).then(String::new))? })
        })
    }

    fn find(&self, url: &Url, fragment: &str, from: &Location) -> Option<Location> {
        let Location { document, pointer } = self.resource(url, from)?;
        let own = &self.documents[document];
        let pointer = if fragment.is_empty() || fragment.starts_with('/') {
            pointer + fragment
        } else {
            let wanted = own.base_at(&pointer).join(&format!("#{fragment}")).ok()?;
            own.anchors.iter().find(|anchor| anchor.url == wanted)?.pointer.clone()
        };
        own.json.pointer(&pointer).map(|_| Location { document, pointer })
    }

    /// `None` unless the pointer leads through a definition that has the name of one.
    fn kubernetes_type_in(&mut self, pointer: &str, around: &dyn Surroundings) -> Option<Result<Schema>> {
        let within =
            ["/definitions/", "/$defs/", "/components/schemas/"].iter().find_map(|it| pointer.strip_prefix(it))?;
        let (name, below) = within.split_at(within.find('/').unwrap_or(within.len()));
        is_kubernetes_type(name).then(|| self.kubernetes_type(name, below, around))
    }

    fn kubernetes_type(&mut self, name: &str, pointer: &str, around: &dyn Surroundings) -> Result<Schema> {
        let (catalog, name) = around.kubernetes_type(name)?;
        for used in catalog.reachable_from([name]) {
            self.catalog.definitions.entry(used.to_owned()).or_insert_with(|| {
                let mut definition = catalog.definitions[used].clone();
                kubernetes::adapt(&mut definition);
                definition
            });
        }
        let part = part_of(&self.catalog, Schema::reference_to(name), pointer);
        let mut part = part.ok_or_else(|| Error::new(format_args!("{name} has nothing at {pointer}")))?;
        part.change_uncommon(|uncommon| uncommon.embeds = Some(type_name(name).to_owned()));
        // The catalog's types take null so that a field may be optional. Here the author says whether it may be null.
        part.forbid_null();
        Ok(part)
    }
}

fn part_of(catalog: &Catalog, whole: Schema, pointer: &str) -> Option<Schema> {
    let mut part = &whole;
    let mut tokens = pointer.split('/').skip(1);
    while let Some(keyword) = tokens.next() {
        let holder = catalog.resolve(part);
        part = match keyword {
            "properties" => holder.properties.get(tokens.next()?)?,
            "items" => holder.items.as_deref()?,
            "additionalProperties" => holder.additional_properties.as_deref()?,
            _ => return None,
        };
    }
    Some(part.clone())
}
