use super::Repair;
use crate::base::Topic;
use crate::catalog::{Catalog, is_go_type, type_name};
use crate::schema::Types;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "struct-type",
        summary: "A Go struct is an object, and one without fields has none.",
        details: "Old specs list a struct's fields without `type: object`, so a string or a list passes for it. \
            Newer ones write a struct without fields, such as a CRD's `subresources.status`, as a bare object, which strict \
            validation could not tell from an object of any content.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    for (name, schema) in catalog.repairable().filter(|(name, schema)| is_go_type(name) && schema.reference.is_none()) {
        if !schema.properties.is_empty() && schema.types == Types::ANY {
            schema.types = Types::OBJECT;
        }
        // A type with a decoder of its own also comes out as a bare object; those live outside the API packages.
        let is_api_type = name.starts_with("io.k8s.api.") || name.starts_with("com.github.openshift.api.");
        if schema.properties.is_empty() && schema.types.is(Types::OBJECT) {
            schema.empty_struct = is_api_type || type_name(name) == "CustomResourceSubresourceStatus";
        }
    }
}
