//! What the API server asks of each Go type when an object is created, by API group.

mod admission;
mod apps;
mod autoscaling;
mod batch;
mod cluster;
mod config;
mod container;
mod devices;
mod extensions;
mod meta;
mod networking;
mod openshift;
mod pod;
mod rbac;
mod service;
mod storage;
mod volume;

use super::formats::*;
use super::rule::*;
use super::value::*;
use crate::releases::Gate::*;
use crate::rule::Rule;
use crate::server::kinds;
use meta::*;

pub(super) const PACKAGES: &[Package] = &[
    Package { name: "admissionregistration.v1", types: admission::TYPES },
    Package { name: "apiextensions.v1", types: extensions::CRDS },
    Package { name: "apiregistration.v1", types: extensions::API_SERVICES },
    Package { name: "apps.v1", types: apps::TYPES },
    Package { name: "authentication.v1", types: rbac::AUTHENTICATION },
    Package { name: "authorization.v1", types: rbac::AUTHORIZATION },
    Package { name: "autoscaling.v1", types: autoscaling::COMMON },
    Package { name: "autoscaling.v1", types: autoscaling::V1 },
    Package { name: "autoscaling.v2", types: autoscaling::COMMON },
    Package { name: "autoscaling.v2", types: autoscaling::V2 },
    Package { name: "batch.v1", types: batch::TYPES },
    Package { name: "certificates.v1", types: cluster::CERTIFICATES },
    Package { name: "coordination.v1", types: cluster::COORDINATION },
    Package { name: "core.v1", types: apps::CORE },
    Package { name: "core.v1", types: cluster::CORE },
    Package { name: "core.v1", types: config::TYPES },
    Package { name: "core.v1", types: container::TYPES },
    Package { name: "core.v1", types: pod::TYPES },
    Package { name: "core.v1", types: service::CORE },
    Package { name: "core.v1", types: storage::CORE },
    Package { name: "core.v1", types: volume::TYPES },
    Package { name: "discovery.v1", types: service::DISCOVERY },
    Package { name: "events.v1", types: cluster::EVENTS },
    Package { name: "flowcontrol.v1", types: cluster::FLOW_CONTROL },
    Package { name: "flowcontrol.v1beta3", types: cluster::FLOW_CONTROL },
    Package { name: "meta.v1", types: meta::TYPES },
    Package { name: "networking.v1", types: networking::TYPES },
    Package { name: "node.v1", types: cluster::NODE },
    Package { name: "openshift.api.apps.v1", types: openshift::apps::TYPES },
    Package { name: "openshift.api.build.v1", types: openshift::build::TYPES },
    Package { name: "openshift.api.image.v1", types: openshift::image::TYPES },
    Package { name: "openshift.api.route.v1", types: openshift::route::TYPES },
    Package { name: "openshift.api.template.v1", types: openshift::TEMPLATES },
    Package { name: "policy.v1", types: apps::POLICY },
    Package { name: "rbac.v1", types: rbac::TYPES },
    Package { name: "resource.v1", types: devices::TYPES },
    Package { name: "scheduling.v1", types: cluster::SCHEDULING },
    Package { name: "storage.v1", types: storage::TYPES },
];
