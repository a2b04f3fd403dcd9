//! What the server says of an update and would not say of a create. `kinds/` declares what each kind lets change.

mod changes;
mod excuses;

use super::kinds::{Strategy, pod};
use super::rules::immutable_field;
use super::{Fault, Faults, Severity, Way};
use crate::base::Route;
use crate::catalog::Catalog;
use crate::releases::Gates;
use crate::rule::Rule;
use crate::schema::Schema;
use crate::yaml::Node;
pub(super) use changes::FieldChange;
pub(super) use excuses::{excuse_built_in, excuse_custom, excuse_recreated};

/// Both sides are defaulted.
pub(super) struct Update<'n> {
    pub old: &'n Node<'n>,
    pub new: &'n Node<'n>,
    pub gates: Gates,
}

/// Each text reads after the field's name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OnChange {
    Allowed,
    Refused(&'static str),
    /// On the object's state in the cluster.
    Depends(&'static str),
}

pub(super) type ChangeRule = fn(&Update, &FieldChange) -> OnChange;

/// What is particular to the updates of one kind.
pub(super) struct Updates {
    /// Each with the fields that it is for. The first that has a change's field decides, and the rest may change.
    pub rules: &'static [(&'static [&'static str], ChangeRule)],
    /// What to do in place of a change that is refused.
    pub way_out: &'static str,
    /// The fields that only a create checks, or that keep the looser rule which they were stored under.
    pub keep_their_faults: &'static [&'static str],
    /// Whether an update is not checked for a fault at all.
    pub overlooks: fn(&Update, &Fault) -> bool,
    /// An update must say which version it replaces. Apply sees to that, unless the manifest blanks the field.
    pub is_conditional: bool,
    /// Even the keys of its data are left unsaid.
    pub is_secret: bool,
    /// What the server carries over from the stored object, or drops because of it. Both are as they were written.
    pub prepare: fn(&Node, &mut Node),
    /// What is no matter of one field.
    pub check: fn(&Update, &mut Faults),
}

impl Updates {
    pub(super) const FREE: Self = Self {
        rules: &[],
        way_out: "delete it and create it again, or give it a new name",
        keep_their_faults: &[],
        overlooks: |_, _| false,
        is_conditional: false,
        is_secret: false,
        prepare: |_, _| {},
        check: |_, _| {},
    };

    pub(super) const CONDITIONAL: Self = Self { is_conditional: true, ..Self::FREE };
}

impl Update<'_> {
    pub(super) fn both(&self, holds: impl Fn(&Node) -> bool) -> bool {
        holds(self.old) && holds(self.new)
    }
}

pub(super) const FIXED: OnChange = OnChange::Refused("cannot change");

pub(super) fn refused_if(is_refused: bool) -> OnChange {
    if is_refused { FIXED } else { OnChange::Allowed }
}

pub(super) fn free(_: &Update, _: &FieldChange) -> OnChange {
    OnChange::Allowed
}

pub(super) fn fixed(_: &Update, _: &FieldChange) -> OnChange {
    FIXED
}

pub(super) fn once_set(_: &Update, change: &FieldChange) -> OnChange {
    if change.was_unset() { OnChange::Allowed } else { OnChange::Refused("cannot change once it is set") }
}

pub(super) fn chosen_by_cluster(_: &Update, change: &FieldChange) -> OnChange {
    if change.was_unset() {
        OnChange::Depends("can be set only to the value that the cluster has chosen")
    } else {
        FIXED
    }
}

/// An empty map is stored as none, and Go's `reflect.DeepEqual` tells the two apart.
pub(super) fn refuse_empty_map(update: &Update, field: &str, faults: &mut Faults) {
    if let Some(map) = update.new.written(field)
        && map.is_zero()
        && !update.old.is_set(field)
    {
        let message = format!("{} cannot change, and the server takes an empty map for a change", faults.name(map));
        faults.error(Rule::ImmutableField, map, message).help("leave it out");
    }
}

/// Both kinds of apply refuse to merge a list by name if an item has none.
pub(super) fn refuse_nameless_items(update: &Update, path: &str, is_nameless: fn(&Node) -> bool, faults: &mut Faults) {
    if let Some(stored) = update.old.non_zero(path)
        && let Some(list) = update.new.find(path)
        && stored != list
        && list.items().iter().any(is_nameless)
    {
        let words = "cannot be merged with an item that has no name";
        immutable_field::report(update, &Route::pattern(path), Severity::Error, words, faults)
            .help("give each item a `name`");
    }
}

pub(super) fn prepare(strategy: &Strategy, old: &Node, new: &mut Node) {
    if let Some(path) = strategy.pod_spec
        && let Some(stored) = old.find(path)
        && let Some(spec) = new.find_mut(path)
    {
        pod::keep_service_account(stored, spec);
    }
    (strategy.updates.prepare)(old, new);
}

pub(super) fn validate(strategy: &Strategy, update: &Update, catalog: &Catalog, schema: &Schema, faults: &mut Faults) {
    let updates = &strategy.updates;
    validate_metadata(updates, update, faults);
    if let Some(path) = strategy.pod_spec {
        refuse_nameless_items(update, &format!("{path}.imagePullSecrets"), |item| item.is_null(), faults);
        if strategy.validates_pod_since.is_none_or(|gate| update.gates.has(gate)) {
            check_leftover_sources(update, &format!("{path}.volumes"), faults);
        }
    }
    (updates.check)(update, faults);
    if !updates.rules.is_empty() {
        validate_changes(updates, update, changes::between(catalog, schema, update), faults);
    }
}

/// A volume without a source was given an `emptyDir`, which no manifest owns.
fn check_leftover_sources(update: &Update, path: &str, faults: &mut Faults) {
    for stored in update.old.list(path).iter().filter(|it| it.get("emptyDir").is_some_and(Node::is_default)) {
        let volume = update.new.list(path).iter().find(|it| it.text("name") == stored.text("name"));
        let entries = volume.filter(|it| it.get("emptyDir").is_none()).map_or(&[][..], Node::entries);
        if let Some(source) = entries.iter().find(|it| it.key != "name" && !it.value.is_null()) {
            let message = "under server-side apply, the `emptyDir` that the server gave this volume stays behind, and a \
                           volume has only one source";
            let fault = faults.add(Severity::Warning, Rule::LeftoverDefault, &source.value, Some(source), message);
            fault.only_under(Way::Server).help("write `emptyDir: null` beside it, or give the volume a new name");
        }
    }
}

fn validate_metadata(updates: &Updates, update: &Update, faults: &mut Faults) {
    let mut refuse = |field: &str, words: &str| {
        immutable_field::report(update, &Route::pattern(field), Severity::Error, words, faults).help("remove it");
    };
    for field in ["metadata.deletionGracePeriodSeconds", "metadata.deletionTimestamp", "metadata.uid"] {
        let was = update.old.non_zero(field).filter(|value| !value.is_unknown());
        let now = update.new.non_zero(field).filter(|value| !value.is_unknown());
        // The base may only lack the uid that the cluster gave it.
        let may_be_the_same = was.is_none() && field == "metadata.uid";
        if now.is_some() && was != now && !may_be_the_same && !update.old.is_set("metadata.deletionTimestamp") {
            refuse(field, "cannot change");
        }
    }
    let is_blank = |side: &Node| side.find("metadata.resourceVersion").is_some_and(Node::is_zero);
    if updates.is_conditional && is_blank(update.new) && !is_blank(update.old) {
        refuse("metadata.resourceVersion", "cannot be blank in an update");
    }
}

/// Reports the first refused change of each field that has a rule.
fn validate_changes(updates: &Updates, update: &Update, changes: Vec<FieldChange>, faults: &mut Faults) {
    let mut rules = Vec::new();
    for (fields, rule) in updates.rules {
        rules.extend(fields.iter().map(|field| (Route::pattern(field), rule)));
    }
    let mut refused_fields = Vec::new();
    for change in changes {
        let Some((field, rule)) = rules.iter().find(|(field, _)| change.route.is_within(field)) else { continue };
        let (severity, words) = match rule(update, &change) {
            OnChange::Allowed => continue,
            _ if refused_fields.contains(&field) => continue,
            OnChange::Refused(words) => (Severity::Error, words),
            OnChange::Depends(words) => (Severity::Warning, words),
        };
        let route = if updates.is_secret { Route(change.route.0[..1].to_vec()) } else { change.route };
        let fault = immutable_field::report(update, &route, severity, words, faults);
        if severity == Severity::Error {
            refused_fields.push(field);
            fault.help(updates.way_out);
        }
    }
}
