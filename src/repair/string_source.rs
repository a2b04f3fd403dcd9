use super::Repair;
use crate::base::Topic;
use crate::catalog::Catalog;
use crate::schema::Types;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "string-source",
        summary: "OpenShift's StringSource is a plain string or an object.",
        details: "It is the one type of OpenShift's own with a custom decoder. The spec shows only the object, with all four \
            of its alternatives required, so `clientSecret: abc` is refused.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    catalog.change_types(
        |name| name == "StringSource",
        |_, schema| {
            schema.types = schema.types | Types::STRING;
            schema.required.clear();
        },
    );
}
