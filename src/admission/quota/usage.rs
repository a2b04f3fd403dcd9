//! What one object takes of each thing that a quota can count.

use crate::admission::Review;
use crate::admission::plugins::STORAGE_CLASS_ANNOTATION;
use crate::admission::resources::{amounts_in, field_of_amount, of_pod};
use crate::admission::violations::Field;
use crate::server::{amounts, pods};
use crate::yaml::Node;

const ONE: i128 = 1000;

/// The core kinds that are also counted under their bare plural.
const COUNTED_BY_NAME: [&str; 7] =
    ["configmaps", "persistentvolumeclaims", "pods", "replicationcontrollers", "resourcequotas", "secrets", "services"];

/// What a request for all devices of a class counts as.
const MOST_DEVICES: i64 = 32;

pub(super) struct Charge<'a> {
    /// As a quota has it.
    pub name: String,
    pub thousandths: i128,
    /// What asks for it.
    pub field: Field<'a>,
}

struct Charges<'a> {
    object: &'a Node<'a>,
    all: Vec<Charge<'a>>,
}

pub(super) fn of<'a>(review: &Review, object: &'a Node<'a>) -> Vec<Charge<'a>> {
    let mut charges = Charges { object, all: Vec::new() };
    let whole = Field::at(object, object);
    match (review.plural, review.gvk.group.as_str()) {
        (None, _) => {}
        (Some(plural), "") => {
            charges.add(format!("count/{plural}"), ONE, whole);
            if COUNTED_BY_NAME.contains(&plural) {
                charges.add(plural, ONE, whole);
            }
        }
        (Some(plural), group) => charges.add(format!("count/{plural}.{group}"), ONE, whole),
    }
    if let Some(spec) = object.find("spec") {
        match (review.gvk.group.as_str(), review.gvk.kind.as_str()) {
            ("", "Pod") => charges.of_pod(spec),
            ("", "Service") => charges.of_service(spec),
            ("", "PersistentVolumeClaim") => charges.of_claim(spec),
            ("resource.k8s.io", "ResourceClaim") => charges.of_devices(spec),
            _ => {}
        }
    }
    charges.all
}

impl<'a> Charges<'a> {
    fn add(&mut self, name: impl Into<String>, thousandths: i128, field: Field<'a>) {
        let name = name.into();
        match self.all.iter_mut().find(|known| known.name == name) {
            Some(known) => known.thousandths = known.thousandths.saturating_add(thousandths),
            None => self.all.push(Charge { name, thousandths, field }),
        }
    }

    fn of_pod(&mut self, spec: &'a Node<'a>) {
        let overhead = amounts_in(spec, "overhead");
        for (side, path) in [("requests", "resources.requests"), ("limits", "resources.limits")] {
            for (resource, amount) in of_pod(spec, path) {
                let entries = pods::containers(spec).chain([spec]).flat_map(|holder| holder.map(path));
                let Some(key) = entries.map(|entry| &*entry.key).find(|key| *key == resource) else { continue };
                let field = field_of_amount(self.object, spec, path, key);
                let amount = amount.saturating_add(overhead.get(key).copied().unwrap_or(0));
                let is_usual = matches!(key, "cpu" | "memory" | "ephemeral-storage");
                let is_native = is_usual || key.starts_with(amounts::HUGE_PAGES);
                if side == "requests" && is_native {
                    self.add(key, amount, field);
                }
                if is_usual || (side == "requests" && (is_native || amounts::is_extended(key))) {
                    self.add(format!("{side}.{key}"), amount, field);
                }
            }
        }
    }

    fn of_service(&mut self, spec: &'a Node<'a>) {
        let field = Field::below(self.object, spec, "type");
        let ports = spec.list("ports");
        let node_ports = match spec.text("type") {
            "LoadBalancer" if spec.flag("allocateLoadBalancerNodePorts") == Some(false) => {
                ports.iter().filter(|port| port.integer("nodePort").is_some_and(|number| number != 0)).count()
            }
            "LoadBalancer" | "NodePort" => ports.len(),
            _ => 0,
        };
        self.add("services.nodeports", node_ports as i128 * ONE, field);
        if spec.text("type") == "LoadBalancer" {
            self.add("services.loadbalancers", ONE, field);
        }
    }

    fn of_claim(&mut self, spec: &'a Node<'a>) {
        let field = Field::below(self.object, spec, "resources.requests.storage");
        let storage = spec.find("resources.requests.storage").and_then(amounts::thousandths).unwrap_or(0);
        // Rounded up to bytes.
        let storage = storage.saturating_add(ONE - 1) / ONE * ONE;
        self.add("requests.storage", storage, field);
        let annotation = self.object.annotation(STORAGE_CLASS_ANNOTATION);
        if let Some(class) = annotation.or(spec.find("storageClassName")) {
            let prefix = format!("{}.storageclass.storage.k8s.io", class.text(""));
            self.add(format!("{prefix}/persistentvolumeclaims"), ONE, Field::at(self.object, class));
            self.add(format!("{prefix}/requests.storage"), storage, field);
        }
    }

    /// Of a list of alternatives, each class counts with the most that one asks of it.
    fn of_devices(&mut self, spec: &'a Node<'a>) {
        let count = |request: &Node| match request.text("allocationMode") {
            "All" => MOST_DEVICES,
            _ => request.integer("count").unwrap_or(1),
        };
        for request in spec.list("devices.requests") {
            let own = request.find("exactly").unwrap_or(request);
            let mut asked: Vec<&Node> = request.list("firstAvailable").iter().chain([own]).collect();
            asked.sort_by_key(|it| (it.text("deviceClassName"), -count(it)));
            asked.dedup_by_key(|it| it.text("deviceClassName"));
            for one in asked {
                let name = format!("{}.deviceclass.resource.k8s.io/devices", one.text("deviceClassName"));
                self.add(name, i128::from(count(one)) * ONE, Field::at(self.object, one));
            }
        }
    }
}
