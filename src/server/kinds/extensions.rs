//! CustomResourceDefinitions and APIServices. `definition/` checks a CRD's names, versions and schemas.

use super::admission::SERVICE_REFERENCE;
use super::*;
use crate::crd;
use crate::server::definition;

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[within("spec", CRD_SPEC)],
        is_checked_in_any_release: true,
        check: check_definition,
        updates: Updates {
            rules: &[(&["spec.scope", "spec.names.kind"], fixed)],
            way_out: "deleting a CRD deletes all its objects, so add one under a new name",
            check: check_stored_versions,
            ..Updates::CONDITIONAL
        },
        ..kind(crd::GROUP, crd::KIND)
    },
    Strategy {
        defaults: &[within("spec", &[SERVICE_REFERENCE])],
        check: check_api_service,
        ..kind("apiregistration.k8s.io", "APIService")
    },
];

const CRD_SPEC: Defaults = &[
    within(
        "names",
        &[computed(
            default_names,
            &[
                Says("singular", "defaults to `kind` in lower case"),
                Says("listKind", "defaults to `kind` with `List` after it"),
            ],
        )],
    ),
    if_nil("conversion", Written("{strategy: None}")),
    within("conversion", &[within("webhook", &[within("clientConfig", &[SERVICE_REFERENCE])])]),
    within("versions", &[dropped_before(Gate::CustomResourceFieldSelectors, "selectableFields")]),
];

fn default_names(names: &mut Node, _: Gates) {
    let kind = names.text("kind").to_owned();
    for (field, name) in [("singular", kind.to_lowercase()), ("listKind", format!("{kind}List"))] {
        if !kind.is_empty() && !names.is_set(field) {
            defaults::set(names, field, Value::String(name.into()));
        }
    }
}

fn check_definition(subject: &Subject, faults: &mut Faults) {
    definition::validate(subject.server, subject.object, faults);
    if subject.has_rules {
        fields::check_ca_bundles(subject.object, "spec.conversion.webhook.clientConfig.caBundle", faults);
    }
}

fn check_stored_versions(update: &Update, faults: &mut Faults) {
    let Some(versions) = update.new.find("spec.versions") else { return };
    let listed = update.old.list("status.storedVersions");
    for version in update.old.list("spec.versions") {
        let name = version.text("name");
        if versions.items().iter().any(|kept| kept.text("name") == name) {
            continue;
        }
        let (severity, why) = if version.is_set("storage") {
            (Severity::Error, " it is the storage version")
        } else if listed.iter().any(|stored| stored.text("") == name) {
            (Severity::Error, " `status.storedVersions` lists it")
        } else if listed.is_empty() {
            (Severity::Warning, " it may once have been the storage version")
        } else {
            continue;
        };
        let message =
            message![format!("the version `{name}` is dropped, though in "), Message::place_in_base(version), why];
        faults
            .add(severity, Rule::StoredVersion, versions, None, message)
            .help("keep it with `served: false` until its objects are migrated and `status.storedVersions` is cleaned")
            .rests_on(version.get("name"));
    }
}

fn check_api_service(subject: &Subject, faults: &mut Faults) {
    let service = subject.object;
    fields::check_ca_bundles(service, "spec.caBundle", faults);
    let expected = format!("{}.{}", service.text("spec.version"), service.text("spec.group"));
    if let Some(name) = subject.name().filter(|name| name.text("") != expected) {
        faults
            .must(Rule::ConflictingFields, name, format!("must be the version and the group, `{expected}`"))
            .rests_on(service.find("spec.version"))
            .rests_on(service.find("spec.group"));
    }
}
