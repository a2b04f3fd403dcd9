//! The server's verdict on a value at one place of a custom resource.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::base::{Route, Step};
use crate::cel::Place;
use crate::diff::normal::{Node, Part};
use crate::schema::Schema;
use crate::server::{CustomKind, Fault, Judgement, Request, Resource, Server};
use crate::yaml;

#[derive(Default)]
pub(in crate::diff) struct Crds<'a> {
    /// By the address of each version's root.
    versions: RefCell<FxHashMap<usize, Option<Rc<Known<'a>>>>>,
    /// By the address of their essence.
    kinds: RefCell<FxHashMap<*const u8, Option<Rc<CustomKind>>>>,
}

struct Known<'a> {
    kind: Rc<CustomKind>,
    version: &'a str,
    /// By address: the step that leads to each node of the definition, and the node that it starts from.
    steps: FxHashMap<usize, (Step<&'a str>, usize)>,
}

fn address(schema: &Schema) -> usize {
    std::ptr::from_ref(schema).addr()
}

/// A place in one version of a CRD.
pub(in crate::diff) struct Site<'a> {
    known: Rc<Known<'a>>,
    root: Part<'a>,
    pub route: Route,
}

impl<'a> Crds<'a> {
    /// `None` unless the node stands for a place in a CRD's schema.
    pub(in crate::diff) fn site(&self, node: &Node<'a>) -> Option<Site<'a>> {
        let part = node.parts.iter().find(|part| part.skeleton && part.catalog.is_custom(part.definition))?;
        let root = Part::definition(part.catalog, part.definition)?;
        let known =
            self.versions.borrow_mut().entry(address(root.schema)).or_insert_with(|| self.know(root)).clone()?;
        let upwards = std::iter::successors(known.steps.get(&address(part.schema)), |(_, from)| known.steps.get(from));
        let route: Route = upwards.map(|(step, _)| *step).collect::<Vec<_>>().into_iter().rev().collect();
        (route.0.is_empty() == std::ptr::eq(part.schema, root.schema)).then_some(Site { known, root, route })
    }

    fn know(&self, root: Part<'a>) -> Option<Rc<Known<'a>>> {
        let (mut steps, mut pending) = (FxHashMap::default(), vec![root.schema]);
        while let Some(schema) = pending.pop() {
            for (step, child) in schema.skeleton() {
                steps.insert(address(child), (step, address(schema)));
                pending.push(child);
            }
        }
        let essence = root.catalog.custom.get(root.definition)?;
        let read = || CustomKind::read(essence).ok().map(Rc::new);
        let kind = self.kinds.borrow_mut().entry(essence.as_ptr()).or_insert_with(read).clone()?;
        Some(Rc::new(Known { kind, version: &root.schema.kind_markers.first()?.version, steps }))
    }

    pub(super) fn faults(&self, node: &Node<'a>, value: &Value) -> Option<Vec<Fault>> {
        let Site { known, route, .. } = self.site(node)?;
        let mut part = yaml::Node::from_json(value, yaml::Span::default());
        let request = Request::create(Resource::Within(&known.kind, known.version, &route));
        let Judgement { faults, is_cut_short } = Server::without_specs().judge(&mut part, request);
        (!is_cut_short || !faults.is_empty()).then_some(faults)
    }
}

impl<'a> Site<'a> {
    /// Any place of the same version, as the CRD wrote it. `None` too if the CRD keeps fields that it does not list.
    pub(in crate::diff) fn place(&self, route: &Route) -> Option<Place<'_>> {
        let crd = &self.known.kind.crd;
        let version = crd.served(self.known.version).filter(|_| !crd.preserve_unknown_fields)?;
        Place::root(&version.schema).follow(route)
    }

    pub(in crate::diff) fn node(&self, route: &Route) -> Option<Node<'a>> {
        route.steps().try_fold(self.root, |part, step| Some(part.child(part.schema.below(step)?))).map(Node::from)
    }
}
