//! BuildConfigs and Builds.

use super::*;

const GROUP: &str = "build.openshift.io";

pub(in crate::server::kinds) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[
            within("spec", COMMON_SPEC),
            within("spec", &[if_zero("runPolicy", Text("Serial")), within("triggers", BUILD_TRIGGER_POLICY)]),
        ],
        check: check_build_config,
        ..kind(GROUP, "BuildConfig")
    },
    Strategy {
        defaults: &[within("spec", COMMON_SPEC)],
        validates_metadata: false,
        updates: Updates { rules: &[(&["spec"], fixed)], ..Updates::FREE },
        ..kind(GROUP, "Build")
    },
];

const FROM: Defaults = &[within("from", &[KIND_OF_SOURCE])];

const COMMON_SPEC: Defaults = &[
    within(
        "strategy",
        &[within("sourceStrategy", FROM), within("dockerStrategy", FROM), within("customStrategy", FROM)],
    ),
    within("output", &[within("to", &[KIND_OF_OUTPUT])]),
];

const BUILD_TRIGGER_POLICY: Defaults = &[of_type("ImageChange", &[always("imageChange")])];

fn check_build_config(subject: &Subject, faults: &mut Faults) {
    let config = subject.object;
    distinct::in_lists(config, "spec.output.imageLabels", "name", faults);
    let aliases = config.list("spec.source.images").iter().flat_map(|image| image.list("as"));
    distinct::by_key(aliases.filter_map(|alias| Some((alias, alias.as_str()?))), "", faults);

    // A trigger that names no image watches that of the strategy.
    let builder = config.map("spec.strategy").iter().find_map(|strategy| strategy.value.find("from"));
    let builder = builder.filter(|from| from.text("kind") == "ImageStreamTag");
    let triggers = config.list("spec.triggers").iter().filter(|trigger| trigger.text("type") == "ImageChange");
    let watched = triggers.filter_map(|trigger| {
        let from = trigger.find("imageChange.from").or(builder)?;
        Some((trigger, (from.text("namespace"), from.text("name"))))
    });
    distinct::by_key(watched, " for the same image stream tag", faults);
}
