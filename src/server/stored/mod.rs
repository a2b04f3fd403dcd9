//! An object as the server holds it, which is how an admission policy sees it.

mod encoding;
mod prepare;

use super::{Resource, Server, custom, defaults, kinds};
use crate::catalog::Kind;
use crate::schema::Schema;
use crate::yaml::Node;
pub(crate) use prepare::{STAND_IN_UID, choose_otherwise, label_job_template, quality_of_service};

impl<'a> Server<'a> {
    /// A custom resource gets its defaults with [`Self::encode`].
    pub(crate) fn fill_defaults(&self, object: &mut Node, resource: Resource) {
        if let Resource::BuiltIn(gvk) = resource
            && let Some(strategy) = kinds::strategy_of(gvk)
        {
            defaults::apply(strategy.defaults, object, self.catalog.gates());
        }
    }

    /// Leaves it as the server would write it out again. A built-in object must have its defaults.
    pub(crate) fn encode(&self, object: &mut Node, resource: Resource) {
        match resource {
            Resource::BuiltIn(gvk) => {
                if let Some(schema) = self.schema_of(resource) {
                    encoding::of_built_in(self.catalog, object, gvk, schema);
                }
            }
            Resource::Custom(kind, version) => {
                if let Some(decoded) = custom::decoded(self, kind, version, object) {
                    *object = decoded;
                }
                encoding::of_metadata(self.catalog, object);
            }
            Resource::Within(..) | Resource::Plain(_) => {}
        }
    }

    /// Adds what the registry does after mutation: a uid, a status, a Service's address. What an object that `is_new`
    /// does not start with is unknown.
    pub(crate) fn prepare(&self, object: &mut Node, resource: Resource, is_new: bool) {
        prepare::prepare(self, object, resource, is_new);
    }

    pub(crate) fn schema_of<'r>(&self, resource: Resource<'r>) -> Option<&'r Schema>
    where
        'a: 'r,
    {
        match resource {
            Resource::BuiltIn(gvk) => {
                let Kind { definition, .. } = self.catalog.kinds.get(gvk)?;
                self.catalog.definitions.get(definition)
            }
            Resource::Custom(kind, version) => Some(&kind.crd.served(version)?.schema),
            Resource::Within(..) | Resource::Plain(_) => None,
        }
    }
}
