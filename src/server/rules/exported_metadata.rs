//! Metadata that only the server sets.

use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

pub(in crate::server) fn check(metadata: &Node, faults: &mut Faults) {
    let is_exported = |it: &&crate::yaml::Entry| {
        ["uid", "resourceVersion", "managedFields"].contains(&&*it.key) && !it.value.is_zero()
    };
    let fields = Vec::from_iter(metadata.entries().iter().filter(is_exported));
    if let Some(first) = fields.first() {
        let names = crate::base::wording::series(fields.iter().map(|it| format!("`{}`", it.key)), "and");
        faults
            .add(
                crate::server::Severity::Warning,
                Rule::ExportedMetadata,
                &first.value,
                Some(first),
                format_args!("the server sets {names}, and may refuse an object that does"),
            )
            .help("remove what came from an export");
    }
}
