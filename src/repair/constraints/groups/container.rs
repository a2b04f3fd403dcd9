//! Containers.

use super::*;

pub(super) const RESOURCES: Constraint = all(&[
    keys("limits", CONTAINER_RESOURCE),
    keys("requests", CONTAINER_RESOURCE),
    values("limits", NON_NEGATIVE_QUANTITY),
    values("requests", NON_NEGATIVE_QUANTITY),
]);
pub(super) const PULL_POLICY: Value = one_of(&["Always", "IfNotPresent", "Never"]).or_empty();
const SUCCEEDS_ONCE: Constraints = &[field("successThreshold", range(1, 1).or_empty())];
const ONE_SOURCE: Constraints =
    &[exactly_one(OBJECT, &["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"])];
const ENV_NAME: Value = text("^[ -<>-~]*$", "a name of printable ASCII characters other than `=`");

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("Container", &[
        required("name", DNS_LABEL),
        field("imagePullPolicy", PULL_POLICY),
        field("terminationMessagePolicy", one_of(&["File", "FallbackToLogsOnError"]).or_empty()),
        since(ContainerRestartRules, &[
            field("restartPolicy", one_of(&["Always", "OnFailure", "Never"])),
            field("restartPolicyRules", items(0, 20)),
            when(is_filled("restartPolicyRules"), &[required("restartPolicy", SET)]),
        ]),
        within("livenessProbe", SUCCEEDS_ONCE),
        within("startupProbe", SUCCEEDS_ONCE),
        within("readinessProbe", &[forbidden("terminationGracePeriodSeconds")]),
        within("resources", &[
            RESOURCES,
            since(DynamicResourceAllocation, &[within("claims[]", &[required("name", TEXT), field("request", DNS_LABEL.or_empty())])]),
        ]),
    ]),
    on("ResourceClaim", &[]),
    on("ContainerPort", &[
        required("containerPort", PORT),
        field("hostPort", PORT.or_empty()),
        field("name", PORT_NAME.or_empty()),
        field("protocol", PROTOCOL.or_empty()),
    ]),
    on("ContainerResizePolicy", &[since(InPlacePodVerticalScaling, &[
        required("resourceName", one_of(&["cpu", "memory"])),
        required("restartPolicy", one_of(&["NotRequired", "RestartContainer"])),
    ])]),
    on("ContainerRestartRule", &[
        since(ContainerRestartRules, &[required("exitCodes", OBJECT)]),
        between(ContainerRestartRules, RestartAllContainersOnContainerExits, &[required("action", one_of(&["Restart"]))]),
        since(RestartAllContainersOnContainerExits, &[required("action", one_of(&["Restart", "RestartAllContainers"]))]),
    ]),
    on("ContainerRestartRuleOnExitCodes", &[since(ContainerRestartRules, &[
        required("operator", one_of(&["In", "NotIn"])),
        field("values", items(0, 255)),
    ])]),
    // `stopSignal` is behind a feature gate that is off, so the server drops it before it validates.
    on("Lifecycle", &[]),

    on("EnvVar", &[
        before(RelaxedEnvironmentVariableValidation, &[required("name", OLD_ENV_NAME)]),
        since(RelaxedEnvironmentVariableValidation, &[required("name", ENV_NAME)]),
        when(matches("valueFrom", OBJECT), &[field("value", EMPTY)]),
    ]),
    on("EnvVarSource", &[
        before(EnvFileFields, ONE_SOURCE),
        between(EnvFileFields, EnvFiles, &[unless(has("fileKeyRef"), ONE_SOURCE)]),
        since(EnvFiles, &[
            exactly_one(OBJECT, &["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"]),
        ]),
        within("fieldRef", &[field("fieldPath", ENV_FIELD_PATH)]),
    ]),
    on("FileKeySelector", &[
        since(EnvFiles, &[required("key", ENV_NAME), required("volumeName", DNS_LABEL), required("path", PATH)]),
    ]),
    on("ObjectFieldSelector", &[required("fieldPath", TEXT), field("apiVersion", one_of(&["v1"]).or_empty())]),
    on("ResourceFieldSelector", &[required("resource", text(
        r"^((limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*))?$",
        "`limits.` or `requests.`, and then `cpu`, `memory`, `ephemeral-storage` or `hugepages-SIZE`",
    ))]),
    on("ConfigMapKeySelector SecretKeySelector", &[required("name", DNS_SUBDOMAIN), required("key", DATA_KEY)]),
    on("EnvFromSource", &[
        before(RelaxedEnvironmentVariableValidation, &[field("prefix", OLD_ENV_NAME.or_empty())]),
        since(RelaxedEnvironmentVariableValidation, &[field("prefix", ENV_NAME.or_empty())]),
        exactly_one(OBJECT, &["configMapRef", "secretRef"]),
    ]),
    // The server checks these names as if they were prefixes.
    on("ConfigMapEnvSource SecretEnvSource", &[required("name", text(
        r"^([a-z0-9][-a-z0-9.]*)?(.-)?$",
        "a DNS name (up to 253 lower-case letters, digits, `-` and `.`)",
    ).up_to(254))]),

    on("VolumeMount", &[
        required("name", TEXT),
        required("mountPath", TEXT),
        field("subPath", RELATIVE_PATH.or_empty()),
        field("subPathExpr", RELATIVE_PATH.or_empty()),
        at_most_one(TEXT, &["subPath", "subPathExpr"]),
        field("mountPropagation", one_of(&["None", "HostToContainer", "Bidirectional"])),
        since(RecursiveReadOnlyMounts, &[
            field("recursiveReadOnly", one_of(&["Disabled", "IfPossible", "Enabled"])),
            when(is("recursiveReadOnly", &["IfPossible", "Enabled"]), &[
                required("readOnly", TRUE),
                field("mountPropagation", one_of(&["None"])),
            ]),
        ]),
    ]),
    on("VolumeDevice", &[required("name", TEXT), required("devicePath", PATH)]),

    on("Probe", &[
        exactly_one(OBJECT, &["exec", "httpGet", "tcpSocket", "grpc"]),
        field("initialDelaySeconds", NON_NEGATIVE),
        field("timeoutSeconds", NON_NEGATIVE),
        field("periodSeconds", NON_NEGATIVE),
        field("successThreshold", NON_NEGATIVE),
        field("failureThreshold", NON_NEGATIVE),
        field("terminationGracePeriodSeconds", POSITIVE),
    ]),
    on("LifecycleHandler", &[
        before(PodLifecycleSleepAction, &[exactly_one(OBJECT, &["exec", "httpGet", "tcpSocket"])]),
        since(PodLifecycleSleepAction, &[exactly_one(OBJECT, &["exec", "httpGet", "tcpSocket", "sleep"])]),
    ]),
    on("ExecAction", &[required("command", LIST)]),
    on("HTTPGetAction", &[required("port", PORT_OR_NAME), field("scheme", one_of(&["HTTP", "HTTPS"]).or_empty())]),
    on("HTTPHeader", &[required("name", text("^[-A-Za-z0-9]*$", "a header name of letters, digits and `-`"))]),
    on("TCPSocketAction", &[required("port", PORT_OR_NAME)]),
    on("GRPCAction", &[required("port", PORT)]),
    on("SleepAction", &[
        between(PodLifecycleSleepAction, PodLifecycleSleepActionAllowZero, &[required("seconds", POSITIVE)]),
        since(PodLifecycleSleepActionAllowZero, &[field("seconds", NON_NEGATIVE)]),
    ]),

    on("SecurityContext", &[
        field("runAsUser", USER_ID),
        field("runAsGroup", USER_ID),
        since(ProcMountType, &[field("procMount", one_of(&["Default", "Unmasked"]))]),
        when(is_true("privileged"), &[field("allowPrivilegeEscalation", TRUE)]),
        when(matches("capabilities.add", holding(&["CAP_SYS_ADMIN"])), &[field("allowPrivilegeEscalation", TRUE)]),
    ]),
];
