//! A CRD's versions.

use crate::cel::FieldPath;
use crate::releases::{Gate, Gates};
use crate::rule::Rule;
use crate::schema::Types;
use crate::server::{Faults, definition};
use crate::yaml::Node;

const MAX_SELECTABLE_FIELDS: usize = 8;

pub(crate) fn check(spec: &Node, is_beta: bool, gates: Gates, faults: &mut Faults) {
    let Some(list) = spec.find("versions").filter(|list| !(is_beta && list.items().is_empty())) else { return };
    let stored = list.items().iter().filter(|version| version.is_set("storage")).count();
    if stored != 1 {
        faults.error(
            Rule::CrdVersions,
            list,
            format_args!("exactly one version must have `storage: true`, and {stored} do"),
        );
    }
    for (index, version) in list.items().iter().enumerate() {
        if let Some(name) = version
            .non_zero("name")
            .filter(|name| list.items()[..index].iter().any(|earlier| earlier.get("name") == Some(name)))
        {
            faults.must(Rule::CrdVersions, name, "must differ from that of every other version");
        }
        check_warning(version, faults);
        if let Some(root) = version.find("schema.openAPIV3Schema")
            && gates.has(Gate::CustomResourceFieldSelectors)
        {
            check_selectable(version, root, faults);
        }
    }
}

fn check_warning(version: &Node, faults: &mut Faults) {
    let is_unprintable = |c: char| c.is_control() || (c.is_whitespace() && c != ' ');
    if let Some(warning) = version
        .get("deprecationWarning")
        .filter(|warning| warning.as_str().is_some_and(|text| text.contains(is_unprintable)))
    {
        faults.must(Rule::CrdVersions, warning, "must be one line of printable text");
    }
}

fn check_selectable(version: &Node, root: &Node, faults: &mut Faults) {
    let Some(list) = version.non_zero("selectableFields") else { return };
    let Some(schema) = definition::typed(root) else { return };
    if list.items().len() > MAX_SELECTABLE_FIELDS {
        faults.must(Rule::CrdVersions, list, format_args!("must have at most {MAX_SELECTABLE_FIELDS} items"));
        return;
    }
    for (index, field) in list.items().iter().enumerate() {
        let path = field.text("jsonPath");
        let demand = match FieldPath::resolve(path, &schema) {
            _ if path.contains('[') => "must use dots, not brackets".to_owned(),
            _ if list.items()[..index].contains(field) => "must differ from the others".to_owned(),
            Err(why) => why,
            Ok(path) if path.steps.first().is_some_and(|step| step == "metadata") => {
                "must not point into `metadata`".to_owned()
            }
            Ok(path) if matches!(path.target.types, Types::STRING | Types::INTEGER | Types::BOOLEAN) => continue,
            Ok(_) => "must point at a string, an integer or a boolean".to_owned(),
        };
        faults.must(Rule::CrdVersions, field.get("jsonPath").unwrap_or(field), demand);
    }
}
