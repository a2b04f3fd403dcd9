//! Jobs and CronJobs.

use super::*;
use crate::base::wording;
use crate::go::{self, names::DNS_LABEL};
use crate::server::checks::references::Declared;
use crate::server::checks::selector::TemplateLabels;

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[apps::LABELS_OF_TEMPLATE, within("spec", OF_A_JOB_ITSELF), within("spec", JOB_SPEC)],
        pod_spec: Some("spec.template.spec"),
        check: check_job,
        updates: JOB_UPDATES,
        ..kind("batch", "Job")
    },
    Strategy {
        defaults: &[within("spec", CRON_JOB_SPEC)],
        pod_spec: Some("spec.jobTemplate.spec.template.spec"),
        check: check_cron_job,
        updates: Updates { keep_their_faults: &["metadata.name", "spec.schedule", "spec.timeZone"], ..Updates::FREE },
        ..kind("batch", "CronJob")
    },
];

// Defaults

const JOB_SPEC: Defaults = &[
    within("podFailurePolicy", &[within("rules", &[within("onPodConditions", &[if_zero("status", Text("True"))])])]),
    dropped_before(Gate::JobSuccessPolicy, "successPolicy"),
    dropped_before(Gate::JobManagedBy, "managedBy"),
    within("template", pod::POD_TEMPLATE_SPEC),
];

/// A CronJob's template does not get these.
const OF_A_JOB_ITSELF: Defaults = &[
    when("`parallelism` is not set", |spec| spec.find("parallelism").is_none(), &[if_nil("completions", Integer(1))]),
    when(
        "`backoffLimitPerIndex` is set",
        |spec| spec.find("backoffLimitPerIndex").is_some(),
        &[if_nil("backoffLimit", Integer(i32::MAX as i64))],
    ),
    when(
        "`podFailurePolicy` is set",
        |spec| spec.find("podFailurePolicy").is_some(),
        &[if_nil("podReplacementPolicy", Text("Failed"))],
    ),
    PARALLELISM,
    if_nil("backoffLimit", Integer(6)),
    if_nil("completionMode", Text("NonIndexed")),
    if_nil("podReplacementPolicy", Text("TerminatingOrFailed")),
    if_nil("suspend", Flag(false)),
    if_nil("manualSelector", Flag(false)),
];

const PARALLELISM: Defaulting = if_nil("parallelism", Integer(1));

const CRON_JOB_SPEC: Defaults = &[
    if_zero("concurrencyPolicy", Text("Allow")),
    if_nil("suspend", Flag(false)),
    if_nil("successfulJobsHistoryLimit", Integer(3)),
    if_nil("failedJobsHistoryLimit", Integer(1)),
    within("jobTemplate", &[within("spec", JOB_SPEC)]),
];

// Checks

fn check_job(subject: &Subject, faults: &mut Faults) {
    let Some(spec) = subject.spec() else { return };
    if let Some(name) = subject.name()
        && spec.text("completionMode") == "Indexed"
        && let Some(last) = spec.integer("completions").filter(|count| *count > 0).map(|count| count - 1)
        && !DNS_LABEL.accepts(&format!("{}-{last}", name.text("")))
    {
        let demand = format_args!("must make a DNS label of up to 63 characters with `-{last}` after it");
        faults.must(Rule::PodName, name, demand);
    }
    pod::warn_of_name(subject, faults);
    match (spec.flag("manualSelector"), spec.find("selector")) {
        (Some(true), Some(selector)) => TemplateLabels::of(spec).must_satisfy(selector, faults),
        (Some(false), _) => check_generated_selector(subject.object, spec, faults),
        _ => {}
    }
    check_job_spec(subject, spec, faults);
}

/// The label without the prefix that its newer spelling has.
fn bare_label(key: &str) -> &str {
    key.strip_prefix("batch.kubernetes.io/").unwrap_or(key)
}

fn is_generated_label(key: &str) -> bool {
    matches!(bare_label(key), "controller-uid" | "job-name")
}

/// The server labels a Job's pods with its name and its uid, and selects them by those.
fn check_generated_selector(job: &Node, spec: &Node, faults: &mut Faults) {
    let name = job.find("metadata.name");
    for label in spec.map("template.metadata.labels").iter().chain(spec.map("selector.matchLabels")) {
        let demand = match bare_label(&label.key) {
            // With its `uid`, it may be the Job that the cluster has.
            "controller-uid" if job.find("metadata.uid") != Some(&label.value) => "is for the server to set",
            "job-name" if name.is_some_and(|name| name.text("") != label.value.text("")) => "must be the Job's name",
            _ => continue,
        };
        let help = "remove the label, or set `manualSelector: true`";
        faults.must(Rule::ReservedValue, &label.value, demand).help(help).rests_on(name);
    }
    let Some(selector) = spec.find("selector") else { return };
    let asks_for_own_label = |expression: &Node| {
        matches!(expression.text("operator"), "In" | "Exists") && !is_generated_label(expression.text("key"))
    };
    if selector.map("matchLabels").iter().any(|label| !is_generated_label(&label.key))
        || selector.list("matchExpressions").iter().any(asks_for_own_label)
    {
        faults
            .error(Rule::SelectorMismatch, selector, "the server makes a Job's `selector`")
            .help("remove it, or set `manualSelector: true`");
    }
}

fn check_job_spec(subject: &Subject, spec: &Node, faults: &mut Faults) {
    if spec.text("completionMode") == "Indexed" && spec.integer("completions") > Some(100_000) {
        let parallelism = spec.find("parallelism").filter(|count| count.as_i64() > Some(10_000));
        let words = "is so high, with so many completions, that the Job's status may grow too large to store";
        fields::ineffective(parallelism, words, faults);
    }
    fields::at_most(spec, "maxFailedIndexes", "completions", faults);
    spec.each("podFailurePolicy.rules[].onExitCodes", &mut |requirement| check_exit_codes(requirement, faults));
    if let Some(completions) = spec.integer("completions") {
        for rule in spec.list("successPolicy.rules") {
            check_success_rule(rule, completions, faults);
        }
    }
    let Some(pod) = subject.pod() else { return };
    pod.check(faults);
    if let Some(policy) = spec.find("podFailurePolicy") {
        Declared::new("container", pod.containers()).resolve_all(policy, "rules[].onExitCodes.containerName", faults);
    }
}

fn check_exit_codes(requirement: &Node, faults: &mut Faults) {
    let codes = requirement.list("values");
    let is_falling = |[code, next]: &&[Node; 2]| next.as_i64().is_some_and(|next| code.as_i64() > Some(next));
    if let Some([_, next]) = codes.array_windows().find(is_falling) {
        faults.must(Rule::MinAboveMax, next, "must not be below the exit code before it");
    }
    if requirement.text("operator") == "In"
        && let Some(zero) = codes.iter().find(|code| code.as_i64() == Some(0))
    {
        faults.must(Rule::MinAboveMax, zero, "must be an exit code other than 0 under the operator `In`");
    }
}

fn check_success_rule(rule: &Node, completions: i64, faults: &mut Faults) {
    let mut available = completions;
    if let Some(indexes) = rule.find("succeededIndexes") {
        let Some(count) = count_indexes(indexes.text(""), completions) else {
            let demand = format!("must be rising indexes below `completions`, which is {completions}");
            faults.must(Rule::MinAboveMax, indexes, demand);
            return;
        };
        available = count;
    }
    if let Some(count) = rule.find("succeededCount").filter(|count| count.as_i64() > Some(available)) {
        faults.must(Rule::MinAboveMax, count, format!("must be at most the number of indexes, which is {available}"));
    }
}

/// How many indexes `0,2-4` names, if they rise and stay below `completions`.
fn count_indexes(text: &str, completions: i64) -> Option<i64> {
    let mut count = 0;
    let mut next = 0;
    for interval in text.split_terminator(',') {
        let (first, last) = interval.split_once('-').unwrap_or((interval, interval));
        let first: i64 = first.parse().ok()?;
        let last: i64 = last.parse().ok()?;
        if first < next || (interval.contains('-') && last <= first) || last >= completions {
            return None;
        }
        count += last - first + 1;
        next = last + 1;
    }
    Some(count)
}

fn check_cron_job(subject: &Subject, faults: &mut Faults) {
    pod::warn_of_name(subject, faults);
    let Some(spec) = subject.spec() else { return };
    if let Some(schedule) = spec.find("schedule")
        && let Err(demand) = go::check_schedule(schedule.text(""))
    {
        faults.must(Rule::CronSchedule, schedule, demand);
    }
    if let Some(zone) = spec.find("timeZone") {
        check_time_zone(zone, faults);
    }
    if let Some(job) = spec.find("jobTemplate.spec") {
        check_job_spec(subject, job, faults);
    }
}

fn check_time_zone(zone: &Node, faults: &mut Faults) {
    // Some systems' databases have these folders and files besides.
    let name = zone.text("").trim_start_matches("posix/").trim_start_matches("right/");
    let is_known = jiff::tz::TimeZone::get(name).is_ok_and(|found| found.iana_name() == Some(name));
    if !is_known && !["Factory", "posixrules", "localtime"].contains(&name) {
        let names: Vec<_> = jiff::tz::db().available().collect();
        faults
            .must(Rule::CronSchedule, zone, "must be an IANA time zone, such as `Europe/Paris` or `Etc/UTC`")
            .maybe_help(wording::did_you_mean(name, names.iter().map(|known| known.as_str())));
    }
}

// Updates

#[rustfmt::skip]
const JOB_UPDATES: Updates = Updates {
    rules: &[
        (&["spec.completions"], completions),
        (&["spec.selector"], selector),
        (&["spec.template.metadata.labels"], template_labels),
        (
            &[
                "spec.template.metadata.annotations", "spec.template.spec.nodeSelector", "spec.template.spec.tolerations",
                "spec.template.spec.affinity.nodeAffinity", "spec.template.spec.schedulingGates",
            ],
            while_suspended,
        ),
        (&["spec.template.spec.affinity"], affinity),
        (&["spec.template.spec.containers.*.resources", "spec.template.spec.initContainers.*.resources"], resources),
        (
            &[
                "spec.template", "spec.completionMode", "spec.podFailurePolicy", "spec.backoffLimitPerIndex",
                "spec.successPolicy", "spec.managedBy",
            ],
            fixed,
        ),
    ],
    keep_their_faults: &["metadata.name"],
    prepare: carry_over,
    ..Updates::FREE
};

/// Apply leaves the stored defaults and the generated selector in place.
fn carry_over(old: &Node, new: &mut Node) {
    let Some(stored) = old.find("spec") else { return };
    let Some(spec) = new.get_mut("spec") else { return };
    if !stored.is_set("manualSelector") && spec.find("selector").is_none() && spec.is_set("manualSelector") {
        defaults::set(spec, "manualSelector", Value::Null);
    }
    if stored.find("parallelism").is_none() {
        if stored.find("completions").is_none() {
            defaults::fill(spec, "completions", Integer(1));
        }
        defaults::apply(&[PARALLELISM], spec, Gates::ALL);
    }
}

fn completions(update: &Update, change: &FieldChange) -> OnChange {
    let job = update.new;
    if job.text("spec.completionMode") == "Indexed" {
        let is_in_step = job.integer("spec.completions") == job.integer("spec.parallelism");
        return if is_in_step {
            Allowed
        } else {
            Refused("can change only together with `parallelism`, and to the same number")
        };
    }
    if change.old.is_none() && change.new.is_none() { Refused("would become 1 without `parallelism`") } else { FIXED }
}

fn selector(update: &Update, change: &FieldChange) -> OnChange {
    if update.old.find("spec.selector").is_some() || update.old.is_set("spec.manualSelector") {
        FIXED
    } else if change.new.is_none() {
        Allowed
    } else {
        update::chosen_by_cluster(update, change)
    }
}

fn template_labels(update: &Update, change: &FieldChange) -> OnChange {
    if is_generated_label(change.key()) && change.old.is_none() { Allowed } else { while_suspended(update, change) }
}

fn while_suspended(update: &Update, _: &FieldChange) -> OnChange {
    if update.old.is_set("spec.suspend") {
        Depends("can change only if the suspended Job has never started")
    } else {
        FIXED
    }
}

fn affinity(update: &Update, change: &FieldChange) -> OnChange {
    if change.key() == "affinity" { while_suspended(update, change) } else { FIXED }
}

fn resources(update: &Update, change: &FieldChange) -> OnChange {
    if update.gates.has(Gate::MutablePodResourcesForSuspendedJobs) { while_suspended(update, change) } else { FIXED }
}
