//! Pods: their own fields, scheduling and security.

use super::*;

/// Declared by place, since OpenShift lets a trigger fill in the image of a DeploymentConfig.
pub(super) const IMAGES: Constraint =
    all(&[within("containers[]", &[required("image", TEXT)]), within("initContainers[]", &[required("image", TEXT)])]);
pub(super) const TAINT_EFFECT: Value = one_of(&["NoSchedule", "PreferNoSchedule", "NoExecute"]);
pub(super) const PREEMPTION_POLICY: Value = one_of(&["PreemptLowerPriority", "Never"]);

/// Of a Pod, or of a template.
#[rustfmt::skip]
pub(super) const POD_ANNOTATIONS: Constraint = reported_as(Rule::AnnotationValue, &[
    within("metadata.annotations", &[
        field("controller.kubernetes.io/pod-deletion-cost", text(
            r"^(0|-\d+|[1-9]\d*)?$",
            "a 32-bit integer, with no `+` or zero before it",
        )),
        like(r"^(container\.seccomp\.security\.alpha\.kubernetes\.io/|seccomp\.security\.alpha\.kubernetes\.io/pod$)", SECCOMP_PROFILE),
        like(r"^container\.apparmor\.security\.beta\.kubernetes\.io/", text(
            "^(runtime/default|unconfined)?$|^localhost/",
            "`runtime/default`, `unconfined` or `localhost/NAME`",
        ).or_empty()),
    ]),
    unless(is_filled("spec.nodeName"), &[within("metadata.annotations", &[forbidden("kubernetes.io/config.mirror")])]),
]);
const PROFILE_TYPE: Constraint = required("type", one_of(&["RuntimeDefault", "Localhost", "Unconfined"]));
const NODE_INCLUSION: Value = one_of(&["Honor", "Ignore"]);
const WEIGHT: Value = range(1, 100);
const POD_RESOURCE: Value = text("^(cpu|memory|hugepages-.+)?$", "`cpu`, `memory` or `hugepages-SIZE`");

/// All but the host name, which a StatefulSet overwrites.
#[rustfmt::skip]
pub(super) const POD_SPEC: Constraint = all(&[
    required("containers", LIST),
    before(ContainerRestartFields, &[within("containers[]", &[forbidden("restartPolicy")])]),
    within("initContainers[]", &[
        before(ContainerRestartFields, &[field("restartPolicy", one_of(&["Always"]))]),
        either(is("restartPolicy", &["Always"]), &[
            between(ContainerRestartRules, RestartAllContainersOnContainerExits, &[field("restartPolicyRules", EMPTY)]),
        ], &[
            forbidden("lifecycle"),
            forbidden("livenessProbe"),
            forbidden("readinessProbe"),
            forbidden("startupProbe"),
            since(InitContainerResizeValidation, &[within("resizePolicy[]", &[field("restartPolicy", one_of(&["NotRequired"]))])]),
        ]),
    ]),
    field("ephemeralContainers", items(0, 0).called("left out: only `kubectl debug` and the like can add them")),
    field("restartPolicy", one_of(&["Always", "OnFailure", "Never"]).or_empty()),
    field("activeDeadlineSeconds", range(1, 2_147_483_647)),
    field("dnsPolicy", one_of(&["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]).or_empty()),
    when(is("dnsPolicy", &[
        "None",
    ]), &[required("dnsConfig", OBJECT), within("dnsConfig", &[required("nameservers", LIST)])]),
    keys("nodeSelector", QUALIFIED_NAME),
    values("nodeSelector", LABEL_VALUE),
    field("serviceAccountName", DNS_SUBDOMAIN.or_empty()),
    unless(is_filled("serviceAccountName"), &[field("serviceAccount", DNS_SUBDOMAIN.or_empty())]),
    field("nodeName", DNS_SUBDOMAIN.or_empty()),
    each("tolerations", OBJECT),
    field("priorityClassName", DNS_SUBDOMAIN.or_empty()),
    field("runtimeClassName", DNS_SUBDOMAIN),
    field("preemptionPolicy", PREEMPTION_POLICY),
    keys("overhead", CONTAINER_RESOURCE),
    values("overhead", NON_NEGATIVE_QUANTITY),
    when(is("os.name", &[
        "windows",
    ]), &[field("hostPID", FALSE), field("hostIPC", FALSE), forbidden("shareProcessNamespace"),
        within("securityContext", &[field("sysctls", EMPTY)]),
        since(UserNamespacesSupport, &[forbidden("hostUsers")]),
        since(PodLevelResources, &[forbidden("resources")]),
    ]),
    when(is_true("hostPID"), &[field("shareProcessNamespace", FALSE)]),
    since(UserNamespacesSupport, &[
        when(matches("hostUsers", FALSE), &[
            field("hostNetwork", FALSE),
            since(UserNamespaceDeviceValidation, &[
                within("containers[]", &[field("volumeDevices", EMPTY)]),
                within("initContainers[]", &[field("volumeDevices", EMPTY)]),
            ]),
            field("hostPID", FALSE),
            field("hostIPC", FALSE),
        ]),
    ]),
    since(HostnameOverride, &[
        field("hostnameOverride", DNS_SUBDOMAIN.up_to(64).called("a DNS name of up to 64 lower-case letters, digits, `-` and `.`")),
        when(has("hostnameOverride"), &[field("hostNetwork", FALSE), field("setHostnameAsFQDN", FALSE)]),
    ]),
    since(PodLevelResources, &[within("resources", &[
        forbidden("claims"),
        keys("limits", POD_RESOURCE),
        keys("requests", POD_RESOURCE),
        values("limits", NON_NEGATIVE_QUANTITY),
        values("requests", NON_NEGATIVE_QUANTITY),
    ])]),
    before(DynamicResourceAllocation, &[unvalidated("resourceClaims")]),
]);

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("Pod", &[
        HAS_METADATA,
        within("metadata", &[DNS_NAMED, IN_NAMESPACE, DOMAIN_FINALIZERS]),
        POD_ANNOTATIONS,
        required("spec", OBJECT),
        within("spec", &[
            within("containers[]", &[required("image", TRIMMED)]),
            within("initContainers[]", &[required("image", TRIMMED)]),
            since(ImageVolume, &[within("volumes[].image", &[required("reference", TEXT)])]),
            when(is_filled("schedulingGates"), &[field("nodeName", EMPTY)]),
        ]),
    ]),
    on("PodTemplate", &[NAMESPACED, required("template", OBJECT), within("template.spec", &[IMAGES])]),
    on("PodTemplateSpec", &[TEMPLATE_METADATA, POD_ANNOTATIONS, required("spec", OBJECT)]),
    on("PodSpec", &[POD_SPEC, field("hostname", DNS_LABEL.or_empty()), field("subdomain", DNS_LABEL.or_empty())]),
    // Behind feature gates that are off, the server drops these before it validates.
    on("WorkloadReference PodSchedulingGroup EvictionResponder", &[]),
    on("PodOS", &[required("name", one_of(&["linux", "windows"]))]),
    on("PodDNSConfig", &[
        field("nameservers", items(0, 3)),
        each("nameservers", IP),
        field("searches", items(0, 32)),
        before(RelaxedDnsSearchValidation, &[each("searches", ABSOLUTE_DNS_NAME)]),
        since(RelaxedDnsSearchValidation, &[each("searches", SEARCH_DOMAIN)]),
    ]),
    on("PodDNSConfigOption", &[required("name", TEXT)]),
    on("HostAlias", &[required("ip", IP), each("hostnames", DNS_SUBDOMAIN)]),
    on("PodReadinessGate", &[required("conditionType", QUALIFIED_NAME)]),
    on("PodSchedulingGate", &[required("name", QUALIFIED_NAME)]),
    on("PodResourceClaim", &[since(DynamicResourceAllocation, &[
        required("name", DNS_LABEL),
        field("resourceClaimName", DNS_SUBDOMAIN),
        field("resourceClaimTemplateName", DNS_SUBDOMAIN),
        exactly_one(SET, &["resourceClaimName", "resourceClaimTemplateName"]),
    ])]),

    on("Toleration", &[
        field("key", QUALIFIED_NAME.or_empty()),
        // `Gt` and `Lt` are behind a feature gate that is off.
        field("operator", one_of(&["Equal", "Exists"]).or_empty()),
        field("effect", TAINT_EFFECT.or_empty()),
        either(is("operator", &["Exists"]), &[field("value", EMPTY)], &[required("key", TEXT)]),
        when(is_empty_or("operator", &["Equal"]), &[field("value", LABEL_VALUE)]),
        when(has("tolerationSeconds"), &[required("effect", one_of(&["NoExecute"]))]),
    ]),
    on("TopologySpreadConstraint", &[
        required("maxSkew", POSITIVE),
        required("topologyKey", TEXT),
        required("whenUnsatisfiable", one_of(&["DoNotSchedule", "ScheduleAnyway"])),
        field("minDomains", POSITIVE),
        when(is("whenUnsatisfiable", &["ScheduleAnyway"]), &[forbidden("minDomains")]),
        field("nodeAffinityPolicy", NODE_INCLUSION),
        field("nodeTaintsPolicy", NODE_INCLUSION),
        each("matchLabelKeys", QUALIFIED_NAME),
        when(is_filled("matchLabelKeys"), &[required("labelSelector", OBJECT)]),
    ]),
    on("NodeSelector", &[
        required("nodeSelectorTerms", LIST),
        since(NodeSelectorValueValidation, &[within("nodeSelectorTerms[].matchExpressions[]", &[each("values", LABEL_VALUE)])]),
    ]),
    // The server has other rules for a field than for a label, though they share a type.
    on("NodeSelectorTerm", &[unvalidated("matchFields[]"), each("matchFields", OBJECT), within("matchFields[]", &[
        required("key", one_of(&["metadata.name"])),
        required("operator", one_of(&["In", "NotIn"])),
        required("values", items(1, 1)),
        each("values", DNS_SUBDOMAIN),
    ])]),
    on("NodeSelectorRequirement", &[
        required("key", QUALIFIED_NAME),
        required("operator", one_of(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])),
        VALUES_FIT_OPERATOR,
        when(is("operator", &["Gt", "Lt"]), &[required("values", items(1, 1))]),
    ]),
    on("PreferredSchedulingTerm", &[required("weight", WEIGHT)]),
    on("WeightedPodAffinityTerm", &[required("weight", WEIGHT), required("podAffinityTerm", OBJECT)]),
    on("PodAffinityTerm", &[
        required("topologyKey", QUALIFIED_NAME),
        each("namespaces", DNS_LABEL),
        since(MatchLabelKeysInPodAffinity, &[
            each("matchLabelKeys", QUALIFIED_NAME),
            each("mismatchLabelKeys", QUALIFIED_NAME),
            unless(has("labelSelector"), &[field("matchLabelKeys", EMPTY), field("mismatchLabelKeys", EMPTY)]),
        ]),
    ]),

    on("PodSecurityContext", &[
        field("runAsUser", USER_ID),
        field("runAsGroup", USER_ID),
        field("fsGroup", USER_ID),
        each("supplementalGroups", USER_ID),
        field("fsGroupChangePolicy", one_of(&["OnRootMismatch", "Always"])),
        since(SupplementalGroupsPolicy, &[
            field("supplementalGroupsPolicy", one_of(&["Merge", "Strict"])),
            field("seLinuxChangePolicy", one_of(&["Recursive", "MountOption"])),
        ]),
    ]),
    on("Sysctl", &[required("name", text(
        r"^([a-z0-9]([-_a-z0-9]*[a-z0-9])?([./][a-z0-9]([-_a-z0-9]*[a-z0-9])?)*)?$",
        "a lower-case sysctl name, such as `net.core.somaxconn`",
    ).up_to(253))]),
    on("SeccompProfile", &[
        PROFILE_TYPE,
        field("localhostProfile", RELATIVE_PATH.or_empty()),
        either(is("type", &["Localhost"]), &[required("localhostProfile", SET)], &[forbidden("localhostProfile")]),
    ]),
    on("AppArmorProfile", &[
        PROFILE_TYPE,
        field("localhostProfile", TRIMMED.up_to(4095)),
        either(is("type", &["Localhost"]), &[required("localhostProfile", SET)], &[forbidden("localhostProfile")]),
    ]),
    on("WindowsSecurityContextOptions", &[
        field("gmsaCredentialSpecName", DNS_SUBDOMAIN),
        field("gmsaCredentialSpec", TEXT),
        field("runAsUserName", text(
            r#"^(([^\\/:*?"<>|]+\\)?[^"/\\:;|=,+*?<>@\[\]]{1,104})?$"#,
            r"a Windows user of up to 104 characters, as `USER` or `DOMAIN\USER`",
        ).but_not(r"(^|\\)[. ]+$")),
    ]),
];
