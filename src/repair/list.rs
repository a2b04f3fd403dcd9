use super::{Repair, any_json};
use crate::base::{Gvk, Topic};
use crate::catalog::{Catalog, Kind, is_go_type, type_name};
use crate::schema::{Schema, Types};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "list",
        summary: "The `v1` List gets a schema.",
        details: "`kubectl get` and `oc process` print it, but no server serves it, so specs leave it out. Its `items` are whole \
            objects of any kind.",
    },
    narrows: false,
    apply,
};

const DEFINITION: &str = "io.k8s.api.core.v1.List";

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    let gvk = Gvk::new("", "v1", "List");
    if catalog.kinds.contains_key(&gvk) || catalog.kinds.is_empty() {
        return;
    }
    let list_meta = catalog.definitions.keys().find(|name| type_name(name) == "ListMeta" && is_go_type(name));
    let fields = [
        ("apiVersion", Schema::of(Types::STRING)),
        ("items", Schema::array_of(Schema { types: Types::OBJECT, ..any_json() })),
        ("kind", Schema::of(Types::STRING)),
        ("metadata", list_meta.map_or_else(|| Schema::of(Types::OBJECT), Schema::reference_to)),
    ];
    let list = Schema { types: Types::OBJECT, ..Schema::with_properties(fields) };
    catalog.definitions.insert_sorted(DEFINITION.to_owned(), list);
    catalog.kinds.insert(gvk, Kind::defined_by(DEFINITION));
}
