//! How the tool behind a build sends one of its objects to the server.

use super::Build;
use super::recipe::Job;
use crate::manifest::is_hook;
use crate::server::Way;
use crate::workspace::deployer::Deployer;
use crate::yaml::Node;

const FLUX: &str = "kustomize.toolkit.fluxcd.io";

#[derive(Clone, Copy, Default)]
pub(crate) struct Applying {
    /// `None` if nothing in the build says so.
    pub way: Option<Way>,
    /// That of its tool, unless the user says otherwise.
    pub usual_way: Option<Way>,
    pub is_left_out: bool,
    /// It is sent only if the cluster lacks it.
    pub is_never_updated: bool,
    /// It is deleted first, if the server would refuse the update.
    pub is_recreated: bool,
    /// It is made anew each time, and so needs no name of its own.
    pub is_created: bool,
    /// It is sent whole, without the annotation of client-side apply.
    pub is_replaced: bool,
    /// It may only add to an object that something else has made.
    pub may_be_partial: bool,
    pub ignores_unknown_fields: bool,
    /// Nothing gives it a namespace if it has none.
    pub needs_namespace: bool,
}

impl Build {
    pub(crate) fn applying(&self, object: &Node) -> Applying {
        let Some(deployer) = self.recipe.deployer.as_ref().map(|seen| &seen.object) else {
            let Job::Helm(release) = &self.recipe.job else { return Applying::default() };
            return Applying {
                usual_way: Some(if release.is_of_helm_3 { Way::Client } else { Way::Server }),
                is_replaced: release.is_of_helm_3,
                is_recreated: is_hook(object),
                ..Applying::default()
            };
        };
        match Deployer::of(deployer) {
            Some(Deployer::Kustomization) => of_flux(deployer, object),
            Some(Deployer::HelmRelease) => {
                let is_client_side = deployer.flag("spec.install.serverSideApply") == Some(false)
                    || deployer.text("spec.upgrade.serverSideApply") == "disabled";
                Applying {
                    way: Some(if is_client_side { Way::Client } else { Way::Server }),
                    is_replaced: is_client_side,
                    is_recreated: is_hook(object),
                    ..Applying::default()
                }
            }
            Some(Deployer::Application) => of_argo(deployer, object),
            Some(Deployer::ApplicationSet) | None => {
                Applying { is_replaced: true, ignores_unknown_fields: true, ..Applying::default() }
            }
        }
    }
}

fn of_flux(kustomization: &Node, object: &Node) -> Applying {
    let says = |name: &str, value: &str| {
        let key = format!("{FLUX}/{name}");
        let marks = [object.annotation(&key), object.keyed("metadata.labels", &key)];
        marks.iter().flatten().any(|mark| mark.text("").eq_ignore_ascii_case(value))
    };
    Applying {
        way: Some(Way::Server),
        is_left_out: says("ssa", "Ignore") || says("reconcile", "disabled"),
        is_never_updated: says("ssa", "IfNotPresent"),
        is_recreated: kustomization.flag("spec.force") == Some(true) || says("force", "enabled"),
        may_be_partial: says("ssa", "Merge"),
        needs_namespace: true,
        ..Applying::default()
    }
}

fn of_argo(application: &Node, object: &Node) -> Applying {
    let annotation = |name: &str| object.annotation(&format!("argocd.argoproj.io/{name}")).map_or("", |it| it.text(""));
    let option = |name: &str| {
        let usual = application.list("spec.syncPolicy.syncOptions").iter().map(|it| it.text(""));
        let mut all = usual.chain(annotation("sync-options").split(',').map(str::trim));
        all.rfind(|option| option.split('=').next() == Some(name)).map(|option| option.ends_with("=true"))
    };
    let is_replaced = option("Replace") == Some(true);
    let is_server_side = option("ServerSideApply") == Some(true) && !is_replaced;
    let is_lenient = option("Validate") == Some(false);
    Applying {
        way: Some(if is_server_side { Way::Server } else { Way::Client }),
        is_left_out: annotation("hook") == "Skip",
        is_created: is_hook(object),
        is_recreated: is_hook(object) || option("Force") == Some(true),
        is_replaced,
        may_be_partial: is_server_side && is_lenient,
        // Server-side apply refuses them whatever it is told.
        ignores_unknown_fields: is_lenient && !is_server_side,
        ..Applying::default()
    }
}
