//! Dynamic resource allocation.

use super::*;

const ALLOCATION: Constraint = all(&[
    required("deviceClassName", DNS_SUBDOMAIN),
    field("allocationMode", one_of(&["ExactCount", "All"]).or_empty()),
    field("count", NON_NEGATIVE),
    when(is("allocationMode", &["All"]), &[field("count", EMPTY)]),
    field("selectors", items(0, 32)),
]);
const POOL: Value = text(
    r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?([./][a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$",
    "one or more DNS names with `/` between them",
)
.up_to(253);
const TOLERATION: Constraint =
    all(&[field("key", QUALIFIED_NAME.or_empty()), field("operator", one_of(&["Equal", "Exists"]).or_empty())]);
const FULL_ATTRIBUTE: Value =
    text(r"^([-A-Za-z0-9.]+/[A-Za-z_]\w{0,31})?$|/.*/", "a domain and an identifier, such as `example.com/numa`");
const COUNTERS: Constraint = all(&[required("counters", entries(1, 32)), keys("counters", DNS_LABEL)]);
const ATTRIBUTE: Value =
    text(r"^(([-A-Za-z0-9.]+/)?[A-Za-z_]\w{0,31})?$", "an identifier of up to 32 characters, with or without a domain");

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("DeviceClass", &[CLUSTER_WIDE]),
    on("DeviceClassSpec", &[
        field("selectors", items(0, 32)),
        field("config", items(0, 32)),
        since(DraExtendedResource, &[field("extendedResourceName", DOMAIN_AND_PATH)]),
    ]),
    on("DeviceSelector", &[required("cel", OBJECT)]),
    on("CELDeviceSelector", &[required("expression", TEXT)]),
    on("DeviceClassConfiguration DeviceClaimConfiguration", &[required("opaque", OBJECT)]),
    on("OpaqueDeviceConfiguration", &[required("driver", DRIVER_NAME), required("parameters", OBJECT)]),

    on("ResourceClaim ResourceClaimTemplate", &[NAMESPACED]),
    on("ResourceClaimTemplateSpec", &[CLAIM_METADATA]),
    on("DeviceClaim", &[
        field("requests", items(0, 32)),
        field("constraints", items(0, 32)),
        field("config", items(0, 32)),
    ]),
    on("DeviceRequest", &[required("name", DNS_LABEL), exactly_one(FILLED, &["exactly", "firstAvailable"]), field("firstAvailable", items(0, 8))]),
    on("ExactDeviceRequest", &[ALLOCATION]),
    on("DeviceSubRequest", &[required("name", DNS_LABEL), ALLOCATION]),
    on("DeviceConstraint", &[
        at_least_one(SET, &["matchAttribute", "distinctAttribute"]),
        field("matchAttribute", FULL_ATTRIBUTE),
        since(DraConsumableCapacity, &[unless(has("matchAttribute"), &[field("distinctAttribute", FULL_ATTRIBUTE)])]),
        each("requests", text("^[-a-z0-9/]*$", "the name of a request")),
        field("requests", DISTINCT),
    ]),
    on("DeviceToleration", &[
        before(DeviceFieldDropping, &[TOLERATION, field("effect", one_of(&["NoSchedule", "NoExecute"]).or_empty())]),
        since(DraDeviceTaints, &[
            TOLERATION,
            either(is("operator", &["Exists"]), &[field("value", EMPTY)], &[field("value", LABEL_VALUE)]),
            field("effect", one_of(&["NoSchedule", "NoExecute", "None"]).or_empty()),
        ]),
    ]),

    on("ResourceSlice", &[CLUSTER_WIDE, required("spec", OBJECT)]),
    on("ResourceSliceSpec", &[
        required("driver", DRIVER_NAME),
        required("pool", OBJECT),
        field("nodeName", DNS_SUBDOMAIN),
        at_most_one(SET, &["nodeName", "nodeSelector", "allNodes"]),
        field("allNodes", TRUE),
        within("nodeSelector", &[field("nodeSelectorTerms", items(1, 1))]),
        field("devices", items(0, 128)),
        before(DraPartitionableDevices, &[
            at_least_one(SET, &["nodeName", "nodeSelector", "allNodes"]),
            unvalidated("sharedCounters"),
        ]),
        since(DraPartitionableDevices, &[
            field("perDeviceNodeSelection", TRUE),
            exactly_one(SET, &["nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection"]),
            at_most_one(SET, &["sharedCounters", "devices"]),
            field("sharedCounters", items(0, 8)),
        ]),
    ]),
    on("ResourcePool", &[
        required("name", POOL),
        field("generation", NON_NEGATIVE),
        required("resourceSliceCount", POSITIVE),
    ]),
    on("Device", &[
        required("name", DNS_LABEL),
        keys("attributes", ATTRIBUTE),
        values("attributes", OBJECT),
        keys("capacity", ATTRIBUTE),
        before(DraPartitionableDevices, &[unvalidated("nodeSelector")]),
        since(DraPartitionableDevices, &[
            field("nodeName", DNS_SUBDOMAIN),
            field("allNodes", TRUE),
            at_most_one(SET, &["nodeName", "nodeSelector", "allNodes"]),
            field("consumesCounters", items(0, 2)),
        ]),
        since(DraDeviceTaints, &[field("taints", items(0, 16))]),
        since(DraDeviceBindingConditions, &[
            field("bindingConditions", items(0, 4)),
            each("bindingConditions", QUALIFIED_NAME),
            field("bindingFailureConditions", items(0, 4)),
            each("bindingFailureConditions", QUALIFIED_NAME),
        ]),
    ]),
    on("DeviceAttribute", &[
        before(DraListTypeAttributes, &[exactly_one(SET, &["bool", "int", "string", "version"])]),
        field("string", TEXT.up_to(64).or_empty().called("a string of up to 64 characters")),
        field("version", text(
            r"^(\d+\.\d+\.\d+([-+][-+.A-Za-z0-9]+)?)?$",
            "a semantic version, such as `1.2.3`",
        ).up_to(64)),
    ]),
    on("DeviceTaint", &[since(DraDeviceTaints, &[
        required("key", QUALIFIED_NAME),
        field("value", LABEL_VALUE),
        required("effect", one_of(&["NoSchedule", "NoExecute", "None"])),
    ])]),
    on("DeviceTaintRule", &[CLUSTER_WIDE, required("spec", OBJECT)]),
    on("DeviceTaintRuleSpec", &[required("taint", OBJECT)]),
    on("DeviceTaintSelector", &[field("driver", DRIVER_NAME), field("pool", POOL), field("device", DNS_LABEL)]),
    on("CounterSet", &[since(DraPartitionableDevices, &[required("name", DNS_LABEL), COUNTERS])]),
    on("DeviceCounterConsumption", &[since(DraPartitionableDevices, &[required("counterSet", DNS_LABEL), COUNTERS])]),
    on("CapacityRequestPolicy", &[since(DraConsumableCapacity, &[field("validValues", items(0, 10))])]),
    on("CapacityRequestPolicyRange", &[since(DraConsumableCapacity, &[required("min", SET)])]),
    on("DeviceCapacity Counter", &[]),
];
