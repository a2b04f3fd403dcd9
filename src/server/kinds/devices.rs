//! Dynamic resource allocation: claims on devices, their classes, and the slices that list them.

use super::*;
use crate::cel::{Gives, Scope};
use crate::go::Quantity;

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
        check: check_class,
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
            &[when("`deviceClassName` is set", |request| request.is_set("deviceClassName"), DEVICE_REQUEST)],
        ),
        within(
            "constraints",
            &[since(Gate::DeviceFieldDropping, &[dropped_before(Gate::DraConsumableCapacity, "distinctAttribute")])],
        ),
    ],
)];

const DEVICE_REQUEST: Defaults = &[
    if_zero("allocationMode", Text("ExactCount")),
    when(
        "`allocationMode` is `ExactCount`",
        |request| request.text("allocationMode") == "ExactCount",
        &[if_zero("count", Integer(1))],
    ),
    dropped_before(Gate::DraConsumableCapacity, "capacity"),
    // The first release with devices kept the field although its gate was off.
    since(Gate::DeviceFieldDropping, &[dropped_before(Gate::DraDeviceTaints, "tolerations")]),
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
            computed(drop_gated_values, &[Like("capacity", CAPACITY), Like("attributes", ATTRIBUTE)]),
            dropped_before(Gate::DraDeviceBindingConditions, "bindingConditions"),
            dropped_before(Gate::DraDeviceBindingConditions, "bindingFailureConditions"),
            dropped_before(Gate::DraDeviceBindingConditions, "bindsToNode"),
        ],
    ),
];

const CAPACITY: Defaults = &[dropped_before(Gate::DraConsumableCapacity, "requestPolicy")];
const ATTRIBUTE: Defaults = &[
    dropped_before(Gate::DraListTypeAttributes, "bools"),
    dropped_before(Gate::DraListTypeAttributes, "ints"),
    dropped_before(Gate::DraListTypeAttributes, "strings"),
    dropped_before(Gate::DraListTypeAttributes, "versions"),
];

fn check_class(subject: &Subject, faults: &mut Faults) {
    check_selectors(subject.object, "spec.selectors[].cel.expression", faults);
    check_parameters(subject.spec(), faults);
    if let Some(name) = subject.object.find("spec.extendedResourceName")
        && name.text("").contains('/')
        && !amounts::is_extended(name.text(""))
    {
        faults.must(Rule::ResourceAmount, name, "must not be in `kubernetes.io/`, nor start with `requests.`");
    }
}

/// `holder` has the `config`.
fn check_parameters(holder: Option<&Node>, faults: &mut Faults) {
    const MAX_BYTES: usize = 10 << 10;
    for config in holder.iter().flat_map(|holder| holder.list("config")) {
        if let Some(parameters) =
            config.find("opaque.parameters").filter(|it| it.to_json().to_string().len() > MAX_BYTES)
        {
            faults.must(Rule::DataSize, parameters, format!("must have at most {MAX_BYTES} bytes as JSON"));
        }
    }
}

fn drop_gated_values(device: &mut Node, gates: Gates) {
    for (map, dropped) in [("capacity", CAPACITY), ("attributes", ATTRIBUTE)] {
        if let Some(Node { value: Value::Map(entries), .. }) = device.get_mut(map) {
            for entry in entries {
                defaults::apply(dropped, &mut entry.value, gates);
            }
        }
    }
}

fn check_selectors(holder: &Node, path: &str, faults: &mut Faults) {
    expressions::compile_all(holder, path, &Scope::of_devices(), Gives::BoolOrDyn, faults);
}

fn check_claim(devices: Option<&Node>, faults: &mut Faults) {
    let Some(devices) = devices else { return };
    check_selectors(devices, "requests[].exactly.selectors[].cel.expression", faults);
    check_selectors(devices, "requests[].firstAvailable[].selectors[].cel.expression", faults);
    check_parameters(Some(devices), faults);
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
        distinct::in_lists(device, "consumesCounters", "counterSet", faults);
        check_nodes(subject.object.flag("spec.perDeviceNodeSelection") == Some(true), device, faults);
        check_binding_conditions(device, faults);
        for capacity in device.map("capacity") {
            check_request_policy(device, &capacity.value, faults);
        }
    }
    distinct::in_lists(subject.object, "spec.sharedCounters", "name", faults);
    if let Some(list) = subject.object.find("spec.devices")
        && devices.iter().any(|device| device.is_set("taints") || device.is_set("consumesCounters"))
    {
        fields::limit_total(list, devices.len(), 64, "devices, some with taints or counters", faults);
    }
}

fn check_nodes(is_per_device: bool, device: &Node, faults: &mut Faults) {
    match ["nodeName", "nodeSelector", "allNodes"].into_iter().find_map(|field| device.find(field)) {
        Some(own) if !is_per_device => {
            faults.error(
                Rule::ConflictingFields,
                own,
                format!("{} needs `perDeviceNodeSelection: true`", faults.name(own)),
            );
        }
        None if is_per_device => {
            let message = "with `perDeviceNodeSelection`, each device needs `nodeName`, `nodeSelector` or `allNodes`";
            faults.error(Rule::MissingField, device, message);
        }
        _ => {}
    }
}

fn check_binding_conditions(device: &Node, faults: &mut Faults) {
    const LISTS: [&str; 2] = ["bindingConditions", "bindingFailureConditions"];
    let conditions = LISTS.into_iter().flat_map(|list| device.list(list));
    distinct::by_key(conditions.map(|condition| (condition, condition.text(""))), "", faults);
    for [list, other] in [LISTS, [LISTS[1], LISTS[0]]] {
        if device.is_set(list) && !device.is_set(other) {
            faults.error(Rule::MissingField, device, format!("`{list}` needs `{other}`")).below(other);
        }
    }
}

fn check_request_policy(device: &Node, capacity: &Node, faults: &mut Faults) {
    let Some(policy) = capacity.find("requestPolicy").filter(|_| !capacity.holds_unknown()) else { return };
    let (values, range) = (policy.list("validValues"), policy.find("validRange"));
    if device.flag("allowMultipleAllocations") != Some(true) {
        faults.error(Rule::ConflictingFields, policy, "`requestPolicy` needs `allowMultipleAllocations: true`");
    } else if let Some(range) = range.filter(|_| !values.is_empty()) {
        faults.error(Rule::ConflictingFields, range, "`validRange` and `validValues` exclude each other");
    } else if range.is_some() || !values.is_empty() {
        let Some(default) = policy.find("default") else {
            faults.error(Rule::MissingField, policy, "valid values need a `default`").below("default");
            return;
        };
        let whole = capacity.find("value").and_then(Node::amount).unwrap_or_default();
        let limits = range.into_iter().flat_map(|range| ["min", "max"].into_iter().filter_map(|end| range.find(end)));
        for value in values.iter().chain(limits).filter(|value| value.amount().is_some_and(|it| it > whole)) {
            faults.must(Rule::MinAboveMax, value, "must be at most the capacity's `value`");
        }
        match range {
            Some(range) => check_valid_range(range, default, &whole, faults),
            None => check_valid_values(values, default, faults),
        }
    }
}

fn check_valid_values(values: &[Node], default: &Node, faults: &mut Faults) {
    for pair in values.windows(2).filter(|pair| pair[0].amount() >= pair[1].amount()) {
        faults.must(Rule::MinAboveMax, &pair[1], "must be above the value before it");
    }
    if !values.iter().any(|value| value.amount() == default.amount()) {
        faults.must(Rule::ConflictingFields, default, "must be one of `validValues`");
    }
}

fn check_valid_range(range: &Node, default: &Node, whole: &Quantity, faults: &mut Faults) {
    let Some(min) = range.find("min") else { return };
    let max = range.find("max");
    if default.amount() < min.amount() || max.is_some_and(|max| default.amount() > max.amount()) {
        faults.must(Rule::MinAboveMax, default, "must be within `validRange`");
    }
    let Some(step) = range.find("step") else { return };
    let nanos = |node: &Node| node.amount()?.nanos();
    if nanos(min).zip(nanos(step)).map(|(min, step)| min.saturating_add(step)) > whole.nanos() {
        faults.must(Rule::MinAboveMax, step, "must not lead from `min` past the capacity's `value`");
    }
    // The server rounds each up to a whole number.
    let units = |node: &Node| node.amount()?.in_steps_of(1_000_000_000);
    for value in [default].into_iter().chain(max) {
        let rest = units(value)
            .zip(units(min))
            .zip(units(step))
            .and_then(|((value, min), step)| value.checked_sub(min)?.checked_rem(step));
        if rest.is_some_and(|rest| rest != 0) {
            faults.must(Rule::ConflictingFields, value, "must be a whole number of steps from `min`");
        }
    }
}
