//! What validating and mutating policies share: bindings, parameters, match conditions and the failure policy.

use std::sync::Arc;

use super::matching::{Matcher, Subject};
use super::violations::{Field, Objection, Violations};
use super::{Declared, Part, Review};
use crate::base::Gvk;
use crate::cel::{Activation, Compiler, Expression, Failure, Session};
use crate::manifest::is_of_kind;
use crate::server::selector;
use crate::yaml::Node;

/// What is known of a policy's `paramKind`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ParamScope {
    /// With whether a cluster has listed all its objects of the kind.
    Namespaced {
        is_listed: bool,
    },
    Cluster {
        is_listed: bool,
    },
    /// The cluster has no such kind.
    Missing,
    Unknown,
}

pub(super) struct Policy {
    pub declared: Arc<Declared>,
    matcher: Matcher,
    bindings: Vec<Binding>,
    /// With the objects of that kind.
    params: Option<(ParamScope, Vec<Arc<Declared>>)>,
    pub ignores_failure: bool,
}

pub(super) struct Binding {
    declared: Arc<Declared>,
    matcher: Matcher,
    pub denies: bool,
    pub warns: bool,
}

/// A policy's expressions.
pub(super) struct Program {
    pub compiler: Compiler,
    conditions: Vec<Expression>,
    /// Each with its `messageExpression`.
    pub validations: Vec<(Expression, Option<Expression>)>,
    pub annotations: Vec<Expression>,
    pub mutations: Vec<Expression>,
}

/// A policy with one binding and one parameter.
#[derive(Clone, Copy)]
pub(super) struct Invocation<'a> {
    pub policy: &'a Policy,
    pub binding: &'a Binding,
    pub params: Option<&'a Declared>,
    /// In which the policy sees the object.
    pub version: &'a str,
    /// Why the policy may not be for this request.
    pub doubt: Option<&'static str>,
}

/// Why a binding has no parameters.
enum Lack {
    Refused(String),
    Unchecked(String),
}

pub(crate) fn param_kind(policy: &Node) -> Option<Gvk> {
    let kind = policy.find("spec.paramKind")?;
    let is_policy = matches!(Part::of(policy), Some(Part::ValidatingPolicy | Part::MutatingPolicy));
    is_policy.then(|| Gvk::from_api_version(kind.text("apiVersion"), kind.text("kind")))
}

impl Binding {
    pub(super) fn new(declared: &Arc<Declared>) -> Self {
        let has = |action| declared.object.list("spec.validationActions").iter().any(|it| it.text("") == action);
        Self {
            matcher: Matcher::read(declared.object.find("spec.matchResources"), "resourceRules"),
            denies: has("Deny"),
            warns: has("Warn"),
            declared: Arc::clone(declared),
        }
    }
}

impl Program {
    /// `spec` is a policy's, or a webhook.
    pub(super) fn compile(spec: &Node) -> Self {
        let mut compiler = Compiler::new();
        for variable in spec.list("variables") {
            compiler.declare(variable.text("name"), variable.text("expression"));
        }
        let mut compile_all = |list, paths: &[&str]| {
            let sources = spec.list(list).iter().map(|item| paths.iter().find_map(|path| item.non_zero(path)));
            Vec::from_iter(sources.map(|source| source.map(|source| compiler.compile(source.text("")))))
        };
        let mut compile = |list, paths| Vec::from_iter(compile_all(list, paths).into_iter().flatten());
        let conditions = compile("matchConditions", &["expression"]);
        let annotations = compile("auditAnnotations", &["valueExpression"]);
        let mutations = compile("mutations", &["applyConfiguration.expression", "jsonPatch.expression"]);
        let validations = compile("validations", &["expression"]);
        let validations = validations.into_iter().zip(compile_all("validations", &["messageExpression"])).collect();
        Self { compiler, conditions, validations, annotations, mutations }
    }

    pub(super) fn session<'a>(&'a self, activation: Activation<'a>, review: &Review) -> Session<'a> {
        Session::new(&self.compiler, activation, review.server.catalog.gates())
    }

    /// One that is false decides, whatever becomes of the others.
    pub(super) fn meets_conditions<'a>(&'a self, session: &mut Session<'a>) -> Result<bool, Failure> {
        let mut outcome = Ok(true);
        for condition in &self.conditions {
            match (session.holds(condition), &outcome) {
                (Ok(false), _) => return Ok(false),
                (Ok(true), _) | (Err(_), Err(Failure::Unchecked(_))) => {}
                (Err(failure), _) => outcome = Err(failure),
            }
        }
        outcome
    }

    /// Calls `run` with what its expressions see.
    pub(super) fn activate<T>(
        &self,
        subject: Subject,
        version: &str,
        params: Option<&Declared>,
        run: impl FnOnce(Activation) -> T,
    ) -> T {
        let Subject { review, object, old } = subject;
        let request = self.compiler.uses_request.then(|| review.request_object(object, version, old.is_some()));
        let namespace = self.compiler.uses_namespace.then(|| review.namespace_object()).flatten();
        let params = params.map(|params| &params.object);
        run(Activation { object, old, request: request.as_ref(), namespace: namespace.as_deref(), params })
    }
}

impl Policy {
    /// `None` without a binding.
    pub(super) fn new(
        declared: &Arc<Declared>,
        bindings: Vec<Binding>,
        all: &[Arc<Declared>],
        scope_of: &dyn Fn(&Gvk) -> ParamScope,
    ) -> Option<Self> {
        let matcher = Matcher::read(declared.object.find("spec.matchConstraints"), "resourceRules");
        if bindings.is_empty() || !matcher.has_rules() {
            return None;
        }
        let params = param_kind(&declared.object).map(|gvk| {
            let candidates: Vec<_> = all.iter().filter(|it| is_of_kind(&it.object, &gvk)).cloned().collect();
            // An object of the kind shows that the cluster has its CRD.
            let scope = match (scope_of(&gvk), candidates.first()) {
                (ParamScope::Missing | ParamScope::Unknown, Some(one)) if one.object.is_set("metadata.namespace") => {
                    ParamScope::Namespaced { is_listed: false }
                }
                (ParamScope::Missing | ParamScope::Unknown, Some(_)) => ParamScope::Cluster { is_listed: false },
                (scope, _) => scope,
            };
            (scope, candidates)
        });
        let ignores_failure = declared.object.text("spec.failurePolicy") == "Ignore";
        Some(Self { declared: Arc::clone(declared), matcher, bindings, params, ignores_failure })
    }

    pub(super) fn program(&self) -> &Program {
        let Declared { object, program, .. } = &*self.declared;
        program.get_or_init(|| Program::compile(object.get("spec").unwrap_or(object)))
    }

    pub(super) fn names(&self, group: &str, plural: &str) -> bool {
        self.matcher.names(group, Some(plural))
    }

    pub(super) fn watches(&self, review: &Review) -> bool {
        self.matcher.names(&review.gvk.group, review.plural)
    }

    pub(super) fn matches(&self, subject: Subject) -> bool {
        self.matcher.matches(subject).is_some()
    }

    /// Adds those for a request that is not exempt. Reports what keeps the server from running it.
    pub(super) fn add_invocations<'a>(
        &'a self,
        subject: Subject<'a, '_>,
        found: &mut Vec<Invocation<'a>>,
        violations: &mut Violations,
    ) {
        let Subject { review, object, .. } = subject;
        let Some(own) = self.matcher.matches(subject) else { return };
        if let Some((ParamScope::Missing, _)) = self.params {
            let kind = self.declared.object.text("spec.paramKind.kind");
            let lack = Lack::Refused(format!("there is no kind `{kind}` for the policy's parameters"));
            return self.report(lack, own.doubt, object, violations);
        }
        for binding in &self.bindings {
            let Some(bound) = binding.matcher.matches(subject) else { continue };
            let doubt = own.doubt.or(bound.doubt);
            let invocation = Invocation { policy: self, binding, params: None, version: own.version, doubt };
            match self.params_of(binding, review, object) {
                Ok(None) => found.push(invocation),
                Ok(Some(all)) => found.extend(all.into_iter().map(|it| Invocation { params: Some(it), ..invocation })),
                Err(lack) => self.report(lack, doubt, object, violations),
            }
        }
    }

    fn report(&self, lack: Lack, doubt: Option<&str>, object: &Node, violations: &mut Violations) {
        let objection = Objection::of(&self.declared);
        let whole = Field::at(object, object);
        let fault = match (lack, doubt) {
            (Lack::Refused(_), _) if self.ignores_failure => return,
            (Lack::Refused(why), None) => violations.add(objection, whole, why),
            (Lack::Refused(why) | Lack::Unchecked(why), _) => {
                violations.add(objection.unchecked(), whole, format!("a policy was not checked: {why}"))
            }
        };
        if let Some(fault) = fault {
            fault.help("if the cluster has it, pass it with `--policy`");
        }
    }

    /// `None` stands for one run with `params` null.
    fn params_of(&self, binding: &Binding, review: &Review, object: &Node) -> Result<Option<Vec<&Declared>>, Lack> {
        let Some((scope, candidates)) = &self.params else { return Ok(None) };
        let Some(wanted) = binding.declared.object.find("spec.paramRef") else { return Ok(None) };
        let kind = self.declared.object.text("spec.paramKind.kind");
        let own_namespace =
            review.namespace.as_deref().or(review.is("", "Namespace").then(|| object.text("metadata.name")));
        let (namespace, is_listed) = match (*scope, wanted.non_zero("namespace").and_then(Node::as_str)) {
            (ParamScope::Missing | ParamScope::Unknown, _) => {
                return Err(Lack::Unchecked(format!("no {kind} is at hand for its parameters")));
            }
            (ParamScope::Cluster { .. }, Some(_)) => {
                return Err(Lack::Refused(format!("the binding names a namespace for its {kind}, which has none")));
            }
            (ParamScope::Cluster { is_listed }, None) => (None, is_listed),
            (ParamScope::Namespaced { is_listed }, named) => match named.or(own_namespace) {
                Some(namespace) => (Some(namespace), is_listed),
                None => {
                    return Err(Lack::Refused(format!("neither it nor the binding has a namespace for the {kind}")));
                }
            },
        };
        let is_wanted = |candidate: &&Arc<Declared>| {
            namespace.is_none_or(|namespace| candidate.namespace() == namespace)
                && match wanted.find("selector") {
                    Some(labels) => selector::selects(labels, candidate.object.find("metadata")) == Some(true),
                    None => candidate.name() == wanted.text("name"),
                }
        };
        let found: Vec<_> = candidates.iter().filter(is_wanted).map(|it| &**it).collect();
        if !found.is_empty() {
            return Ok(Some(found));
        }
        let policies = review.policies;
        let is_declared = namespace.is_none_or(|namespace| policies.namespaces.contains_key(namespace));
        let is_absent = (is_listed || is_declared) && policies.circumstances.is_whole && !wanted.holds_unknown();
        let name = wanted.non_zero("name").map(|name| format!(" `{}`", name.text(""))).unwrap_or_default();
        let place = namespace.map(|namespace| format!(" in `{namespace}`")).unwrap_or_default();
        let what = format!("{kind}{name}{place} for the binding `{}`", binding.declared.name());
        match (is_absent, wanted.text("parameterNotFoundAction")) {
            (true, "Deny") => Err(Lack::Refused(format!("there is no {what}"))),
            (true, _) => Ok(Some(found)),
            (false, _) => Err(Lack::Unchecked(format!("no {what} is at hand"))),
        }
    }
}

impl Invocation<'_> {
    pub(super) fn objection(&self) -> Objection<'_> {
        let rivalled = [Some(&*self.binding.declared), self.params].into_iter().flatten().find(|it| it.is_contested);
        let own = Objection::of(&self.policy.declared);
        Objection { doubt: own.doubt.or_else(|| Objection::of(rivalled?).doubt), ..own }
    }
}
