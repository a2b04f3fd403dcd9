//! One request before admission.

use std::borrow::Cow;

use super::controllers::Made;
use super::{Declared, Policies};
use crate::base::Gvk;
use crate::server::defaults::{map, text};
use crate::server::{Request, Resource, Server};
use crate::yaml::{Entry, Node, Span, Value, unknown};

/// Where kubectl puts an object that names none.
const DEFAULT_NAMESPACE: &str = "default";

pub(super) struct Review<'a> {
    pub policies: &'a Policies,
    pub server: &'a Server<'a>,
    pub gvk: &'a Gvk,
    pub request: Request<'a>,
    /// `None` if the kind's schema does not tell.
    pub plural: Option<&'a str>,
    /// `None` for a kind of the whole cluster.
    pub namespace: Option<Cow<'a, str>>,
    /// The kind and the name of the input's object, which this one may be made from. Only a quota needs it.
    pub owner: Cow<'a, str>,
    /// How many such objects there will be. `None` if that is not known.
    pub copies: Option<i64>,
    /// A controller makes it, so the server has not judged it yet.
    pub is_made: bool,
}

pub(crate) fn namespace_of<'n>(object: &'n Node) -> &'n str {
    object.non_zero("metadata.namespace").and_then(Node::as_str).unwrap_or(DEFAULT_NAMESPACE)
}

fn plural_and_scope<'a>(server: &Server<'a>, resource: Resource<'a>) -> Option<(&'a str, bool)> {
    match resource {
        Resource::BuiltIn(gvk) => {
            let resource = server.catalog.kind(gvk)?.resource.as_ref()?;
            Some((&resource.plural, resource.namespaced))
        }
        Resource::Custom(kind, _) => (!kind.crd.plural.is_empty()).then_some((&kind.crd.plural, kind.crd.namespaced)),
        Resource::Within(..) | Resource::Plain(_) => None,
    }
}

impl<'a> Review<'a> {
    pub(super) fn new(
        policies: &'a Policies,
        server: &'a Server<'a>,
        gvk: &'a Gvk,
        object: &Node,
        request: Request<'a>,
    ) -> Self {
        let known = plural_and_scope(server, request.resource);
        let is_namespaced =
            known.map_or_else(|| object.is_set("metadata.namespace"), |(_, is_namespaced)| is_namespaced);
        let owner = match policies.quotas.is_empty() {
            true => String::new(),
            false => format!("{} `{}`", gvk.kind, object.text("metadata.name")),
        };
        Self {
            policies,
            server,
            gvk,
            request,
            plural: known.map(|(plural, _)| plural),
            namespace: is_namespaced.then(|| namespace_of(object).to_owned().into()),
            owner: owner.into(),
            copies: Some(1),
            is_made: false,
        }
    }

    pub(super) fn of_made<'m>(&'m self, server: &'m Server<'m>, made: &Made) -> Review<'m> {
        let resource = Resource::BuiltIn(made.gvk);
        Review {
            policies: self.policies,
            server,
            gvk: made.gvk,
            request: Request { resource, old: None, way: None, ..self.request },
            plural: plural_and_scope(server, resource).map(|(plural, _)| plural),
            namespace: self.namespace.as_deref().map(Cow::Borrowed),
            owner: Cow::Borrowed(&self.owner),
            copies: made.copies.zip(self.copies).map(|(each, owners)| each.saturating_mul(owners)),
            is_made: true,
        }
    }

    pub(super) fn is(&self, group: &str, kind: &str) -> bool {
        self.gvk.is(group, kind)
    }

    pub(super) fn is_update(&self) -> bool {
        self.request.old.is_some()
    }

    pub(super) fn declared_namespace(&self) -> Option<&'a Declared> {
        self.policies.namespaces.get(self.namespace.as_deref()?).map(|it| &**it)
    }

    /// A copy as the server would hold it.
    pub(super) fn stored<'n>(&self, written: &Node<'n>) -> Node<'n> {
        let mut object = written.clone();
        self.server.fill_defaults(&mut object, self.request.resource);
        self.server.encode(&mut object, self.request.resource);
        super::plugins::fill_in(self, &mut object);
        object
    }

    /// A policy's `namespaceObject`. Of one that is not at hand, only the name is known.
    pub(super) fn namespace_object(&self) -> Option<Cow<'a, Node<'static>>> {
        if let Some(declared) = self.declared_namespace() {
            return Some(Cow::Borrowed(&declared.object));
        }
        let name = || text(self.namespace.as_deref().unwrap_or_default().to_owned());
        let metadata = map([("name", name()), ("labels", map([("kubernetes.io/metadata.name", name())]))]);
        let mut namespace = Node::new(map([("metadata", metadata)]), Span::default());
        namespace.visit_mut(&mut |node| node.is_open = node.is_map());
        self.namespace.is_some().then_some(Cow::Owned(namespace))
    }

    /// A policy's `request`, where the policy is for `version`.
    pub(super) fn request_object(&self, object: &Node, version: &str, is_update: bool) -> Node<'static> {
        let word = |word: &str| text(word.to_owned());
        let named =
            |version, key, name| map([("group", word(&self.gvk.group)), ("version", word(version)), (key, name)]);
        let kind = |version| named(version, "kind", word(&self.gvk.kind));
        let resource = |version| named(version, "resource", self.plural.map_or_else(unknown::anything, word));
        let fields = map([
            ("kind", kind(version)),
            ("requestKind", kind(&self.gvk.version)),
            ("resource", resource(version)),
            ("requestResource", resource(&self.gvk.version)),
            ("name", word(object.text("metadata.name"))),
            ("operation", text(if is_update { "UPDATE" } else { "CREATE" })),
            ("userInfo", unknown::anything()),
            ("dryRun", Value::Bool(false)),
            ("options", unknown::anything()),
        ]);
        let mut request = Node::new(fields, Span::default());
        let own_name = self.is("", "Namespace").then(|| object.text("metadata.name"));
        if let Some(namespace) = self.namespace.as_deref().or(own_name) {
            request.insert(Entry::new("namespace", word(namespace), Span::default()));
        }
        request
    }
}
