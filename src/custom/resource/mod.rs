//! What the server does to a custom resource that is being created, in its order.

mod admit;
mod compiled;
mod keywords;
mod walk;

use std::sync::OnceLock;

use super::checks::{cel_rule, deprecated_version, object_metadata, unserved_version};
use crate::cel::Place;
use crate::crd::{Crd, CrdVersion};
use crate::error::Result;
use crate::schema::Schema;
use crate::validate::checks::invalid_value;
use crate::validate::{Context, Faults};
use crate::yaml::{Node, Value};
pub(super) use admit::{Admission, is_implicit_field};
pub(super) use compiled::Compiled;
pub(super) use walk::Walk;

/// A CRD, ready to judge its objects. Each pattern and rule is compiled when an object first reaches it.
pub(crate) struct Definition {
    crd: Crd,
    /// For each of the CRD's versions.
    compiled: Vec<OnceLock<Compiled>>,
}

impl Definition {
    /// The error names the field; the caller adds the file.
    pub fn compile(crd: &Node) -> Result<Self> {
        let crd = Crd::from_json(super::without_descriptions(crd))?;
        Ok(Self { compiled: crd.versions.iter().map(|_| OnceLock::new()).collect(), crd })
    }

    pub fn check(&self, object: &Node, cx: &Context, faults: &mut Faults) {
        let mut versions = self.crd.versions.iter().zip(&self.compiled);
        let Some((version, compiled)) = versions.find(|(version, _)| version.served && version.name == cx.version)
        else {
            return unserved_version::report(object, &self.crd, cx.version, faults);
        };
        deprecated_version::check(object, &self.crd, version, faults);
        object_metadata::check_root(object, self.crd.namespaced, cx, faults);
        let Some(schema) = &version.schema else { return };
        let compiled = compiled.get_or_init(|| Compiled::new(schema));
        let Some(stored) = self.stored_form(object, version, schema, cx, faults) else { return };
        faults.on_copy(&stored, |faults| {
            let allows_rules = Walk::new(compiled, cx, faults).check(&stored, schema);
            check_replicas(&stored, version, faults);
            if allows_rules {
                cel_rule::check(&stored, Place::root(schema), compiled, false, faults);
            }
        });
    }

    fn stored_form<'a>(
        &self,
        object: &'a Node,
        version: &CrdVersion,
        schema: &'a Schema,
        cx: &Context,
        faults: &mut Faults,
    ) -> Option<Node<'a>> {
        let drops_status = version.subresources.status.is_some();
        let mut stored = match self.crd.preserve_unknown_fields {
            true => object.clone(),
            false => Admission::new(cx, faults).admit_resource(object, schema, drops_status)?,
        };
        if let Value::Map(entries) = &mut stored.value {
            entries.retain(|entry| !(drops_status && entry.key == "status"));
            entries
                .iter_mut()
                .filter(|entry| entry.key == "metadata")
                .for_each(|entry| object_metadata::generate_name(&mut entry.value));
        }
        Some(stored)
    }
}

/// The field behind the `scale` subresource must fit a Scale's, whatever its schema says.
fn check_replicas(stored: &Node, version: &CrdVersion, faults: &mut Faults) {
    let path = version.subresources.scale.as_ref().and_then(|scale| scale.spec_replicas_path.as_deref());
    let replicas = path.and_then(|path| path.trim_start_matches('.').split('.').try_fold(stored, Node::get));
    if let Some(replicas) =
        replicas.filter(|node| !node.as_i64().is_some_and(|count| (0..=i32::MAX.into()).contains(&count)))
    {
        faults.must(
            invalid_value::TOPIC.id,
            replicas,
            format_args!("must be a count of replicas, from 0 to {}", i32::MAX),
        );
    }
}
