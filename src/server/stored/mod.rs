//! An object as the server holds it, which is how an admission policy sees it.

mod encoding;
mod prepare;

use super::{Resource, Server, custom, defaults, kinds};
use crate::catalog::Kind;
use crate::cel::Sight;
use crate::schema::Schema;
use crate::yaml::Node;
pub(crate) use prepare::{STAND_IN_UID, choose_otherwise, label_job_template, quality_of_service};

impl<'a> Server<'a> {
    pub(crate) fn fill_defaults(&self, object: &mut Node, resource: Resource) {
        match resource {
            Resource::BuiltIn(gvk) => {
                let defaults = kinds::strategy_of(gvk).map_or(&[][..], |strategy| strategy.defaults);
                defaults::apply(defaults, object, self.catalog.gates());
            }
            Resource::Custom(kind, version) => custom::fill_defaults(kind, version, object),
            Resource::Within(..) | Resource::Plain(_) => {}
        }
    }

    /// Of a pod whose template has had its own.
    pub(crate) fn fill_defaults_beyond_template(&self, pod: &mut Node) {
        defaults::apply(&[kinds::BEYOND_TEMPLATE], pod, self.catalog.gates());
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
    /// does not start with is unknown. What is out of `sight` may be left out.
    pub(crate) fn prepare(&self, object: &mut Node, resource: Resource, is_new: bool, sight: &Sight) {
        prepare::prepare(self, object, resource, is_new, sight);
    }

    pub(crate) fn schema_of<'r>(&self, resource: Resource<'r>) -> Option<&'r Schema>
    where
        'a: 'r,
    {
        match resource {
            Resource::BuiltIn(gvk) => {
                let Kind { definition, .. } = self.catalog.kind(gvk)?;
                self.catalog.definitions.get(definition)
            }
            Resource::Custom(kind, version) => Some(&kind.crd.served(version)?.schema),
            Resource::Within(..) | Resource::Plain(_) => None,
        }
    }
}
