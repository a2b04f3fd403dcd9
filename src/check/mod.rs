//! The verdict on one object: the server's, and that of the user's own rules. Nothing here reads a file, starts a
//! program or asks the network.

mod filter;
mod kind_schema;
mod partial;
pub(crate) mod rules;
mod settings;
mod skip;

use crate::admission::{self, Admission};
use crate::base::{Gvk, Step};
use crate::catalog::Catalog;
use crate::crd;
use crate::rule::Rule;
use crate::schema::Schema;
use crate::server::{Fault, Faults, Judgement, Request, Resource, Server, Way, defaults, pods};
use crate::yaml::Node;
pub(crate) use filter::{Filter, Repeats, Sameness, Sharing};
pub(crate) use kind_schema::{CustomSchema, KindSchema, Neighbours, PLAIN_ROOT, Unavailable};
use rules::bound::Bounds;
use rules::kube_linter::KubeLinter;
use rules::{conflicting_crds, helm_number, missing_schema, not_a_manifest, rejected_kind, schema_unavailable};
pub(crate) use settings::Settings;
use skip::ObjectSkips;
pub(crate) use skip::{Skipped, own_skips};

/// It does not change once it is made, so one can serve many threads.
#[derive(Debug)]
pub(crate) struct Checker {
    pub filter: Filter,
    pub bounds: Bounds,
    pub kube_linter: KubeLinter,
    pub ignores_missing_schemas: bool,
    skips: ObjectSkips,
    /// Whether the server's rules on the values of built-in kinds count.
    narrows: bool,
    refuses_millibytes: bool,
}

/// How much of what the server will get an object is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// It is completed elsewhere, so nothing is required of it.
    Part,
    /// The same, and its name only selects what is patched.
    Patch,
}

/// All that is known around an object.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub schema: &'a KindSchema<'a>,
    /// What was applied before, if this is an update.
    pub old: Option<&'a Node<'a>>,
    pub extent: Extent,
    pub has_unknowns: bool,
    /// The text that its spans are in, if Helm printed it.
    pub helm_output: Option<&'a str>,
    /// `None` if it is not known.
    pub way: Option<Way>,
    /// `None` if no policy is at hand.
    pub admission: Option<Admission<'a>>,
}

/// What can be said of an object before its kind is looked up.
pub(crate) enum Triage {
    Settled(Result<Judgement, Skipped>),
    NeedsSchemaOf(Gvk),
}

impl Checker {
    pub(crate) fn new(settings: &Settings, repairs: &crate::repair::Repairs) -> crate::base::Result<Self> {
        Ok(Self {
            filter: Filter::new(settings)?,
            bounds: Bounds::default(),
            kube_linter: KubeLinter::default(),
            ignores_missing_schemas: settings.ignore_missing_schemas,
            skips: ObjectSkips::new(settings),
            narrows: repairs.narrows(),
            refuses_millibytes: repairs.includes(Rule::MemoryUnit.id()),
        })
    }

    /// Of an object that nothing else says anything of.
    pub(crate) fn usual_extent(&self, object: &Node) -> Extent {
        if crd::is_crd(object) { Extent::Whole } else { self.extent_of_built_in() }
    }

    /// Without the repairs that narrow, the schemas are those for patches.
    pub(crate) fn extent_of_built_in(&self) -> Extent {
        if self.narrows { Extent::Whole } else { Extent::Patch }
    }

    /// Leaves an object of a built-in kind as the server holds it.
    pub(crate) fn fill_defaults(&self, object: &mut Node, gvk: &Gvk, catalog: &Catalog) {
        self.server(catalog).judge(object, Request::create(Resource::BuiltIn(gvk)));
    }

    /// Leaves a policy or its parameter as the server holds it, and returns why the server would not take it.
    pub(crate) fn store(&self, object: &mut Node, gvk: &Gvk, schema: &KindSchema) -> Vec<Fault> {
        let has_unknowns = object.holds_unknown();
        let context = Context {
            schema,
            old: None,
            extent: Extent::Whole,
            has_unknowns,
            helm_output: None,
            way: None,
            admission: None,
        };
        let mut refusals = self.judge(object, gvk, context).unwrap_or_default().faults;
        refusals.retain(|fault| {
            fault.is_refusal() && fault.rule != Rule::MemoryUnit && !self.filter.skips_rule(fault.rule)
        });
        let (catalog, resource) = match schema {
            KindSchema::BuiltIn { catalog, .. } => (*catalog, Resource::BuiltIn(gvk)),
            KindSchema::Custom(schema) => (schema.catalog, Resource::Custom(&schema.kind, &gvk.version)),
            _ => return refusals,
        };
        let server = self.server(catalog);
        server.encode(object, resource);
        let namespace = admission::namespace_of(object).to_owned();
        if let Some(metadata) = object.get_mut("metadata") {
            metadata.remove("namespace");
            if schema.is_namespaced() == Some(true) {
                defaults::set(metadata, "namespace", defaults::text(namespace));
            }
        }
        server.prepare(object, resource, false, &crate::cel::Sight::TOTAL);
        refusals
    }

    pub(crate) fn skips(&self, object: &Node) -> bool {
        self.skips.cover(object)
    }

    pub(crate) fn triage(&self, object: &Node) -> Triage {
        let is_unknown = |key| object.get(key).is_some_and(Node::is_unknown);
        let mut faults = Faults::new(object);
        if crate::manifest::is_tool_config(object) {
            return Triage::Settled(Err(Skipped::ToolConfig));
        } else if self.skips.cover(object) {
            return Triage::Settled(Err(Skipped::OnRequest));
        } else if self.skips.reject(object) {
            rejected_kind::report(object, &mut faults);
        } else if object.is_unknown() || is_unknown("apiVersion") || is_unknown("kind") {
            return Triage::Settled(Err(Skipped::KindIsParameter));
        } else if not_a_manifest::check(object, &mut faults) {
            return Triage::NeedsSchemaOf(Gvk::from_api_version(object.text("apiVersion"), object.text("kind")));
        }
        Triage::Settled(Ok(Judgement { faults: faults.finish(), is_cut_short: false }))
    }

    /// The faults are not filtered yet. It uses `object` up.
    pub(crate) fn check(&self, object: &mut Node, gvk: &Gvk, context: Context) -> Result<Judgement, Skipped> {
        let mut judgement = match context.extent {
            Extent::Whole => self.judge(object, gvk, context)?,
            Extent::Part | Extent::Patch if crd::is_crd(object) && crd::is_stub(object) => return Err(Skipped::Stub),
            Extent::Part | Extent::Patch => {
                let of_directives = partial::open(object, context.extent);
                let mut judgement =
                    self.judge(object, gvk, Context { old: None, has_unknowns: true, admission: None, ..context })?;
                judgement.faults.retain(|fault| !fault.rule.properties().needs_the_whole);
                judgement.faults.extend(of_directives);
                judgement
            }
        };
        if let Some(text) = context.helm_output.filter(|_| !crd::is_crd(object)) {
            helm_number::check(object, text, &mut judgement.faults);
        }
        Ok(judgement)
    }

    fn judge(&self, object: &mut Node, gvk: &Gvk, context: Context) -> Result<Judgement, Skipped> {
        let mut faults = Faults::new(object);
        match context.schema {
            KindSchema::BuiltIn { catalog, openshift_is_old, named_crd, .. } => {
                if self.skips.cover_legacy_kind(gvk) {
                    return Err(Skipped::OnRequest);
                }
                if let Some((file, used)) = named_crd {
                    conflicting_crds::check_unused(object, file, used, &mut faults);
                }
                let earlier = faults.finish();
                let server = Server { openshift_is_old: *openshift_is_old, ..self.server(catalog) };
                return Ok(self.ask(server, gvk, Resource::BuiltIn(gvk), object, earlier, context));
            }
            KindSchema::Custom(schema) => {
                if let Some(rival) = &schema.rival {
                    conflicting_crds::report(object, &schema.file, rival, &mut faults);
                }
                let earlier = faults.finish();
                return Ok(self.judge_custom(object, gvk, schema, earlier, context));
            }
            KindSchema::Plain { catalog, .. } => {
                let mut judgement =
                    self.ask(self.server(catalog), gvk, Resource::Plain(PLAIN_ROOT), object, Vec::new(), context);
                doubt_catalog(&mut judgement.faults, catalog.definitions.get(PLAIN_ROOT));
                return Ok(judgement);
            }
            KindSchema::Unknown(neighbours) => {
                if !neighbours.report_mistake(object, gvk, &mut faults) {
                    // An XRD is read as a CRD, so whoever has one need not have Crossplane's own too.
                    if self.ignores_missing_schemas || crd::xrd::is_xrd(object) {
                        return Err(Skipped::NoSchema);
                    }
                    missing_schema::report(object, gvk, neighbours, &mut faults);
                }
            }
            KindSchema::Unusable(cause) => missing_schema::report_unusable(object, gvk, cause, &mut faults),
            KindSchema::Unavailable(cause) => schema_unavailable::report(object, gvk, cause, &mut faults),
        }
        Ok(Judgement { faults: faults.finish(), is_cut_short: false })
    }

    fn judge_custom(
        &self,
        object: &mut Node,
        gvk: &Gvk,
        schema: &CustomSchema,
        earlier: Vec<Fault>,
        context: Context,
    ) -> Judgement {
        let resource = Resource::Custom(&schema.kind, &gvk.version);
        let mut judgement = self.ask(self.server(schema.catalog), gvk, resource, object, earlier, context);
        if schema.is_from_catalog {
            doubt_catalog(&mut judgement.faults, schema.kind.crd.served(&gvk.version).map(|it| &it.schema));
        }
        judgement
    }

    fn server<'a>(&self, catalog: &'a Catalog) -> Server<'a> {
        Server { catalog, narrows: self.narrows, refuses_millibytes: self.refuses_millibytes, openshift_is_old: false }
    }

    /// The server's judgement after the `earlier` faults, with admission's and that of the user's rules.
    fn ask(
        &self,
        server: Server,
        gvk: &Gvk,
        resource: Resource,
        object: &mut Node,
        earlier: Vec<Fault>,
        context: Context,
    ) -> Judgement {
        let own_skips = own_skips(object);
        let is_skipped = |fault: &Fault| self.filter.skips(fault, &own_skips);
        let Context { old, way, has_unknowns, .. } = context;
        let request = Request { resource, old, way, has_unknowns, is_skipped: &is_skipped };
        let mut judgement = server.judge(object, request);
        let of_user = self.check_containers(object, resource, has_unknowns);
        if let Some(admission) = context.admission {
            admission.review(&server, gvk, object, request, &mut judgement);
        }
        judgement.faults.splice(..0, earlier);
        judgement.faults.extend(of_user);
        judgement
    }

    fn check_containers(&self, object: &Node, resource: Resource, has_unknowns: bool) -> Vec<Fault> {
        if self.bounds.is_empty() && self.kube_linter.is_empty() {
            return Vec::new();
        }
        let mut faults = Faults::new(object).with_unknowns(has_unknowns);
        let (own_pod, embedded_pods) = match resource {
            Resource::BuiltIn(gvk) if gvk.is_kubernetes() || gvk.is_openshift() => {
                (pods::of_built_in(object, gvk), Vec::new())
            }
            _ => (None, pods::embedded(object)),
        };
        for container in own_pod.into_iter().chain(embedded_pods).flat_map(pods::containers) {
            self.bounds.check(container, &mut faults);
        }
        if let Some(pod) = own_pod {
            self.kube_linter.check(object, pod, &mut faults);
        }
        faults.finish()
    }
}

/// A name that the kind has in another place is a misplaced field, and no sign of an old catalog.
fn doubt_catalog(faults: &mut [Fault], root: Option<&Schema>) {
    for fault in faults.iter_mut().filter(|fault| fault.rule == Rule::UnknownField && fault.help.is_none()) {
        let Some(Step::Field(key)) = fault.route.0.last() else { continue };
        let mut is_misplaced = false;
        if let Some(root) = root {
            root.visit(&mut |schema| is_misplaced |= schema.properties.contains_key(key));
        }
        fault.help(match is_misplaced {
            true => "the kind has a field of this name in another place",
            false => "if your CRD is newer than the catalog's, pass it with `--crd`",
        });
    }
}
