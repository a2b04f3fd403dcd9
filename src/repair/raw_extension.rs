use super::{Repair, any_json, redefine};
use crate::base::Topic;
use crate::catalog::Catalog;
use crate::schema::Types;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "raw-extension",
        summary: "A RawExtension holds any JSON, and has no field `Raw`.",
        details: "Old specs show the Go struct, which requires `Raw`, so no OpenShift Template validates. Newer ones show a bare \
            object, which strict schemas close so that only `{}` fits. On the wire it is the content itself. \
            A Template's `objects` and a List's `items` take whole objects.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    catalog.change_types(|name| name == "RawExtension", |_, schema| redefine(schema, any_json()));
    for (owner, field) in [("Template", "objects"), ("List", "items")] {
        catalog.change_types(
            |name| name == owner,
            |_, schema| {
                if let Some(items) = schema.properties.get_mut(field).and_then(|list| list.items.as_mut()) {
                    items.types = Types::OBJECT;
                }
            },
        );
    }
}
