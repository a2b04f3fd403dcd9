//! BuildConfigs.

use super::image::{PULL_SPEC, STREAM_OR_TAG, STREAM_TAG};
use super::*;

// The server cleans a path before it looks, so `a/../b` is fine.
const INSIDE: Value = TEXT.or_empty().but_not(r"^(\./+)*\.\.(/|[^/]*$)").called("a path that does not start with `..`");
const RELATIVE: Value = INSIDE.but_not(r"^/|^(\./+)*\.\.(/|$)").called("a relative path that does not start with `..`");
const FILE_NAME: Value =
    TEXT.or_empty().but_not(r"^/?\w[^/]*(/\w[^/]*)+$|^\.\.?$|^[^/]*\\[^/]*$").called("a file name without folders");
const GIT_URI: Value = TEXT
    .but_not(r"^[A-Za-z][-+.A-Za-z0-9]*://([^/?#@]*@)?[^/?#@:\[]*(:\d*[^/?#@\d:][^/?#@:]*| [^/?#@]*)([/?#]|$)")
    .called("an address such as `https://example.com/shop.git` or `git@example.com:team/shop.git`");
/// The server reads `KEY=VALUE` as a whole selector.
const SELECTOR_VALUE: Value =
    text(r"^\s*([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?\s*(,|$)", crate::go::names::LABEL_VALUE.noun).or_empty();

const NAMED: Constraints = &[required("name", TEXT)];
const IS_TAG: Constraints = &[field("name", STREAM_TAG)];
const IS_STREAM: Constraints = &[field("name", STREAM_OR_TAG)];
const REFERENCE: Constraint = all(&[
    required("name", TEXT),
    either(
        is("kind", &["DockerImage"]),
        &[field("name", PULL_SPEC), field("namespace", EMPTY)],
        &[field("namespace", DNS_SUBDOMAIN.or_empty())],
    ),
]);
const ENVIRONMENT: Constraint = all(&[
    unvalidated("env"),
    each("env", OBJECT),
    within("env[]", &[required("name", OLD_ENV_NAME), within("valueFrom", &[forbidden("resourceFieldRef")])]),
]);
#[rustfmt::skip]
const BUILDER: Constraint = all(&[
    ENVIRONMENT,
    within("pullSecret", NAMED),
    within("from", &[
        field("kind", one_of(&["ImageStreamTag", "ImageStreamImage", "DockerImage", "ImageStream"]).or_empty()),
        REFERENCE,
        when(is_default(&kinds::openshift::KIND_OF_SOURCE), IS_TAG),
        when(is("kind", &["ImageStream"]), IS_STREAM),
    ]),
]);
#[rustfmt::skip]
const DOCKER_SOURCE: Constraints = &[required("source", OBJECT), within("source", &[
    unless(is("type", &["Binary"]), &[at_least_one(SET, &["git", "binary", "dockerfile", "images"])]),
    within("secrets[]", &[field("destinationDir", RELATIVE)]),
    within("configMaps[]", &[field("destinationDir", RELATIVE)]),
])];
const WEBHOOK: Constraint =
    all(&[at_least_one(FILLED, &["secret", "secretReference"]), within("secretReference", NAMED)]);
const GIT_WEBHOOK: Constraints = &[WEBHOOK, field("allowEnv", FALSE)];

#[rustfmt::skip]
pub(in super::super) const TYPES: &[Declaration] = &[
    on("BuildConfig", &[NAMESPACED, required("spec", OBJECT)]),
    on("BuildConfigSpec", &[
        required("strategy", OBJECT),
        field("runPolicy", one_of(&["Serial", "Parallel", "SerialLatestOnly"]).or_empty()),
        field("completionDeadlineSeconds", POSITIVE),
        field("successfulBuildsHistoryLimit", NON_NEGATIVE),
        field("failedBuildsHistoryLimit", NON_NEGATIVE),
        keys("nodeSelector", QUALIFIED_NAME),
        values("nodeSelector", SELECTOR_VALUE),
        either(has("strategy.dockerStrategy"), DOCKER_SOURCE, &[when(is("strategy.type", &["Docker"]), DOCKER_SOURCE)]),
        when(has("strategy.jenkinsPipelineStrategy"), &[
            unless(is_filled("strategy.jenkinsPipelineStrategy.jenkinsfile"), &[
                required("source", OBJECT),
                within("source", &[required("git", OBJECT)]),
            ]),
        ]),
        unless(has("strategy.customStrategy"), &[within("source", &[
            at_most_one(OBJECT, &["git", "binary"]),
            when(is("type", &["Binary"]), &[forbidden("git")]),
        ])]),
    ]),
    on("BuildPostCommitSpec", &[when(is_filled("script"), &[field("command", EMPTY)])]),
    on("BuildOutput", &[
        within("pushSecret", NAMED),
        within("to", &[
            field("kind", one_of(&["ImageStreamTag", "DockerImage", "ImageStream"]).or_empty()),
            REFERENCE,
            when(is("kind", &["ImageStreamTag"]), IS_TAG),
            when(is_default(&kinds::openshift::KIND_OF_OUTPUT), IS_STREAM),
        ]),
    ]),
    on("ImageLabel", &[required("name", text(r"^([-a-z0-9.]+/)?[-\w.]*$", "a name such as `vendor` or `example.com/team`").up_to(317))]),

    // The server works out the `type` of a source and of a strategy itself, and takes any word there.
    on("BuildSource", &[
        field("contextDir", INSIDE),
        field("dockerfile", TEXT.or_empty().up_to(60_000).called("at most 60,000 bytes long")),
        within("sourceSecret", NAMED),
    ]),
    on("GitBuildSource", &[required("uri", GIT_URI)]),
    on("BinaryBuildSource", &[field("asFile", FILE_NAME)]),
    on("SecretBuildSource", &[
        required("secret", OBJECT),
        within("secret", &[required("name", DNS_SUBDOMAIN)]),
        field("destinationDir", INSIDE),
    ]),
    on("ConfigMapBuildSource", &[
        required("configMap", OBJECT),
        within("configMap", &[required("name", DNS_SUBDOMAIN)]),
        field("destinationDir", INSIDE),
    ]),
    on("ImageSource", &[
        required("from", OBJECT),
        within("from", &[
            required("kind", one_of(&["ImageStreamTag", "ImageStreamImage", "DockerImage"])),
            REFERENCE,
            when(is("kind", &["ImageStreamTag"]), IS_TAG),
        ]),
        within("pullSecret", NAMED),
        at_least_one(LIST, &["paths", "as"]),
        each("as", TEXT),
    ]),
    on("ImageSourcePath", &[
        required("sourcePath", text("^(/|$)", "an absolute path")),
        required("destinationDir", RELATIVE.not_empty()),
    ]),

    on("BuildStrategy", &[either(
        is("type", &["Docker"]),
        &[forbidden("sourceStrategy"), forbidden("customStrategy"), forbidden("jenkinsPipelineStrategy")],
        &[exactly_one(OBJECT, &["dockerStrategy", "sourceStrategy", "customStrategy", "jenkinsPipelineStrategy"])],
    )]),
    on("SourceBuildStrategy CustomBuildStrategy", &[required("from", OBJECT), BUILDER]),
    on("DockerBuildStrategy", &[
        BUILDER,
        unvalidated("buildArgs"),
        field("dockerfilePath", RELATIVE),
        field("imageOptimizationPolicy", one_of(&["None", "SkipLayers", "SkipLayersAndWarn"])),
    ]),
    on("JenkinsPipelineBuildStrategy", &[
        ENVIRONMENT,
        at_most_one(TEXT, &["jenkinsfile", "jenkinsfilePath"]),
        field("jenkinsfile", TEXT.or_empty().up_to(100_000).called("at most 100,000 bytes long")),
        field("jenkinsfilePath", RELATIVE),
    ]),
    on("BuildVolume", &[required("name", DNS_LABEL), required("source", OBJECT), required("mounts", LIST)]),
    on("BuildVolumeMount", &[required("destinationPath", text("^(/[^:]*)?$", "an absolute path without `:`"))]),
    on("BuildVolumeSource", &[
        required("type", one_of(&["Secret", "ConfigMap", "CSI"])),
        at_most_one(OBJECT, &["secret", "configMap", "csi"]),
        when(is("type", &["Secret"]), &[required("secret", OBJECT)]),
        when(is("type", &["ConfigMap"]), &[required("configMap", OBJECT)]),
        when(is("type", &["CSI"]), &[required("csi", OBJECT)]),
        unvalidated("secret"),
        unvalidated("configMap"),
        unvalidated("csi"),
        within("secret", &[required("secretName", DNS_SUBDOMAIN)]),
        within("configMap", &[required("name", DNS_SUBDOMAIN)]),
        within("csi", &[required("driver", DRIVER_NAME)]),
    ]),

    // The server drops a trigger of any other type.
    on("BuildTriggerPolicy", &[
        when(is("type", &["GitHub", "github"]), &[required("github", OBJECT), within("github", GIT_WEBHOOK)]),
        when(is("type", &["GitLab"]), &[required("gitlab", OBJECT), within("gitlab", GIT_WEBHOOK)]),
        when(is("type", &["Bitbucket"]), &[required("bitbucket", OBJECT), within("bitbucket", GIT_WEBHOOK)]),
        when(is("type", &["Generic", "generic"]), &[required("generic", OBJECT), within("generic", &[WEBHOOK])]),
        when(is("type", &["ImageChange", "imageChange"]), &[within("imageChange.from", &[
            required("kind", one_of(&["ImageStreamTag"])),
            required("name", STREAM_TAG),
            field("namespace", DNS_SUBDOMAIN.or_empty()),
        ])]),
    ]),
];
