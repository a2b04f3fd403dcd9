//! Ingresses, NetworkPolicies, and the addresses that Services take.

use std::net::IpAddr;

use super::addresses::Spelling;
use super::*;
use crate::rule::OnUpdate;

const GROUP: &str = "networking.k8s.io";

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        check: check_ingress,
        updates: Updates {
            keep_their_faults: &["metadata.annotations", "spec.ingressClassName", "spec.tls.secretName"],
            ..Updates::FREE
        },
        ..kind(GROUP, "Ingress")
    },
    Strategy {
        defaults: &[within("spec", &[within("parameters", &[if_nil("scope", Text("Cluster"))])])],
        updates: Updates { rules: &[(&["spec.controller"], fixed)], ..Updates::FREE },
        ..kind(GROUP, "IngressClass")
    },
    Strategy {
        defaults: &[always("spec"), within("spec", NETWORK_POLICY_SPEC)],
        check: check_network_policy,
        ..kind(GROUP, "NetworkPolicy")
    },
    Strategy {
        check: check_ip_address,
        updates: Updates { rules: &[(&["spec.parentRef"], fixed)], ..Updates::FREE },
        ..kind(GROUP, "IPAddress")
    },
    Strategy {
        check: check_service_cidr,
        updates: Updates { rules: &[(&["spec.cidrs"], only_added_ranges)], ..Updates::FREE },
        ..kind(GROUP, "ServiceCIDR")
    },
];

fn check_ingress(subject: &Subject, faults: &mut Faults) {
    const CLASS: &str = "kubernetes.io/ingress.class";
    let ingress = subject.object;
    let class = ingress.find("spec.ingressClassName");
    if class.is_none() {
        let annotation = deprecated(CLASS, "deprecated since Kubernetes 1.18", "set `spec.ingressClassName`");
        deprecation::check_annotations(ingress, &[annotation], faults);
    }
    let annotation = ingress.annotation(CLASS);
    if let Some(fault) = fields::must_agree(class, annotation, "the annotation `kubernetes.io/ingress.class`", faults) {
        fault.on_update(OnUpdate::OnlyOnCreate);
    }
}

const NETWORK_POLICY_SPEC: Defaults = &[
    computed(
        |spec, _| {
            if !spec.is_set("policyTypes") {
                let types = if spec.is_set("egress") { "[Ingress, Egress]" } else { "[Ingress]" };
                defaults::set(spec, "policyTypes", Written(types).to_value());
            }
        },
        &[Says("policyTypes", "defaults to `[Ingress]`, or to `[Ingress, Egress]` when `egress` has a rule")],
    ),
    within("ingress", &[within("ports", &[container::PROTOCOL])]),
    within("egress", &[within("ports", &[container::PROTOCOL])]),
];

fn check_network_policy(subject: &Subject, faults: &mut Faults) {
    let policy = subject.object;
    for path in ["spec.ingress[].from[].ipBlock", "spec.egress[].to[].ipBlock"] {
        policy.each(path, &mut |block| {
            check_exceptions(block, faults);
            addresses::check_spelling(block, &["cidr", "except[]"], subject.gates, faults);
        });
    }
    for path in ["spec.ingress[].ports[]", "spec.egress[].ports[]"] {
        policy.each(path, &mut |port| fields::at_most(port, "port", "endPort", faults));
    }
}

fn check_exceptions(block: &Node, faults: &mut Faults) {
    let Some(whole) = block.find("cidr").and_then(addresses::range) else { return };
    for exception in block.list("except") {
        if addresses::range(exception)
            .is_some_and(|part| part.prefix_len() <= whole.prefix_len() || !whole.contains(&part))
        {
            let demand = format!("must be a smaller range inside {}", block.text("cidr"));
            // The range around it may have changed even if the exception has not.
            faults.must(Rule::AddressRange, exception, demand).on_update(OnUpdate::AsTheKindSays);
        }
    }
}

fn check_ip_address(subject: &Subject, faults: &mut Faults) {
    let is_address =
        |text: &str| text.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().to_string() == text);
    if let Some(name) = subject.name().filter(|name| !is_address(name.text(""))) {
        faults.must(Rule::ReservedValue, name, "must be an IP address in its shortest form");
    }
}

fn check_service_cidr(subject: &Subject, faults: &mut Faults) {
    addresses::one_per_family(subject.object.list("spec.cidrs"), faults);
    Spelling { ambiguity: Severity::Error, must_be_shortest: true }.check_all(
        subject.object,
        &["spec.cidrs[]"],
        faults,
    );
}

fn only_added_ranges(update: &Update, _: &FieldChange) -> OnChange {
    refused_if(!update.new.list("spec.cidrs").starts_with(update.old.list("spec.cidrs")))
}
