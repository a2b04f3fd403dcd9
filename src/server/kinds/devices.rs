//! Dynamic resource allocation: claims on devices, their classes, and the slices that list them.

use super::*;
use crate::cel::{Gives, Scope};

const GROUP: &str = "resource.k8s.io";

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[within("spec", RESOURCE_CLAIM_SPEC)],
        check: |subject, faults| check_claim(subject.object.find("spec.devices"), faults),
        updates: FIXED_SPEC,
        ..kind(GROUP, "ResourceClaim")
    },
    Strategy {
        defaults: &[within("spec", &[within("spec", RESOURCE_CLAIM_SPEC)])],
        check: |subject, faults| check_claim(subject.object.find("spec.spec.devices"), faults),
        updates: FIXED_SPEC,
        ..kind(GROUP, "ResourceClaimTemplate")
    },
    Strategy {
        defaults: &[within("spec", &[dropped_before(Gate::DraExtendedResource, "extendedResourceName")])],
        check: |subject, faults| check_selectors(subject.object, "spec.selectors[].cel.expression", faults),
        ..kind(GROUP, "DeviceClass")
    },
    Strategy {
        defaults: &[within("spec", RESOURCE_SLICE_SPEC)],
        check: check_slice,
        updates: Updates { rules: &[(&["spec.driver", "spec.nodeName", "spec.pool.name"], fixed)], ..Updates::FREE },
        ..kind(GROUP, "ResourceSlice")
    },
];

const FIXED_SPEC: Updates = Updates { rules: &[(&["spec"], fixed)], ..Updates::FREE };

const RESOURCE_CLAIM_SPEC: Defaults = &[within(
    "devices",
    &[
        within("requests", &[within("exactly", DEVICE_REQUEST), within("firstAvailable", DEVICE_REQUEST)]),
        // Before v1beta2 a request had these fields itself.
        within(
            "requests",
            &[computed(|request, gates| {
                if request.is_set("deviceClassName") {
                    defaults::apply(DEVICE_REQUEST, request, gates);
                }
            })],
        ),
        within("constraints", &[dropped_before(Gate::DraConsumableCapacity, "distinctAttribute")]),
    ],
)];

const DEVICE_REQUEST: Defaults = &[
    if_zero("allocationMode", Text("ExactCount")),
    computed(|request, _| {
        if request.text("allocationMode") == "ExactCount" && defaults::is_zero(request, "count") {
            defaults::set(request, "count", Value::Integer(1));
        }
    }),
    dropped_before(Gate::DraConsumableCapacity, "capacity"),
    within("tolerations", &[if_zero("operator", Text("Equal"))]),
];

const RESOURCE_SLICE_SPEC: Defaults = &[
    dropped_before(Gate::DraPartitionableDevices, "sharedCounters"),
    dropped_before(Gate::DraPartitionableDevices, "perDeviceNodeSelection"),
    within(
        "devices",
        &[
            dropped_before(Gate::DraDeviceTaints, "taints"),
            dropped_before(Gate::DraPartitionableDevices, "consumesCounters"),
            dropped_before(Gate::DraPartitionableDevices, "nodeName"),
            dropped_before(Gate::DraPartitionableDevices, "nodeSelector"),
            dropped_before(Gate::DraPartitionableDevices, "allNodes"),
            dropped_before(Gate::DraConsumableCapacity, "allowMultipleAllocations"),
        ],
    ),
];

fn check_selectors(holder: &Node, path: &str, faults: &mut Faults) {
    expressions::compile_all(holder, path, &Scope::of_devices(), Gives::BoolOrDyn, faults);
}

fn check_claim(devices: Option<&Node>, faults: &mut Faults) {
    let Some(devices) = devices else { return };
    check_selectors(devices, "requests[].exactly.selectors[].cel.expression", faults);
    check_selectors(devices, "requests[].firstAvailable[].selectors[].cel.expression", faults);
    distinct::in_lists(devices, "requests", "name", faults);
    distinct::in_lists(devices, "requests[].firstAvailable", "name", faults);
    if devices.holds_unknown() {
        return;
    }
    let mut names = rustc_hash::FxHashSet::default();
    for request in devices.list("requests") {
        let name = request.text("name");
        names.insert(name.to_owned());
        names.extend(request.list("firstAvailable").iter().map(|other| format!("{name}/{}", other.text("name"))));
    }
    for path in ["constraints[].requests[]", "config[].requests[]"] {
        devices.each(path, &mut |name| {
            if !names.contains(name.text("")) {
                let demand = "must name one of `requests`, or an alternative as `REQUEST/NAME`";
                faults.must(Rule::UnknownReference, name, demand);
            }
        });
    }
}

fn check_slice(subject: &Subject, faults: &mut Faults) {
    let devices = subject.object.list("spec.devices");
    distinct::by_field(devices, "name", faults);
    for device in devices {
        let total = device.map("attributes").len() + device.map("capacity").len();
        fields::limit_total(device, total, 32, "attributes and capacities", faults);
    }
}
