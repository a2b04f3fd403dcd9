//! Jobs and CronJobs.

use super::pod::IMAGES;
use super::*;

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("Job", &[
        NAMESPACED,
        required("spec", OBJECT),
        // The name becomes a label of the pods.
        either(
            is_true("spec.manualSelector"),
            &[within("spec", &[required("selector", OBJECT)])],
            &[within("metadata", &[field("name", TEXT.up_to(63).or_empty().called("at most 63 characters long"))])],
        ),
    ]),
    on("JobSpec", &[
        required("template", OBJECT),
        within("template.spec", &[IMAGES, required("restartPolicy", one_of(&["OnFailure", "Never"]))]),
        field("parallelism", NON_NEGATIVE),
        field("completions", NON_NEGATIVE),
        field("activeDeadlineSeconds", NON_NEGATIVE),
        field("backoffLimit", NON_NEGATIVE),
        field("backoffLimitPerIndex", NON_NEGATIVE),
        field("ttlSecondsAfterFinished", NON_NEGATIVE),
        field("completionMode", one_of(&["NonIndexed", "Indexed"])),
        field("podReplacementPolicy", one_of(&["TerminatingOrFailed", "Failed"])),
        since(JobManagedBy, &[field("managedBy", DOMAIN_AND_PATH.up_to(63))]),
        either(
            is("completionMode", &["Indexed"]),
            &[field("parallelism", range(0, 100_000)), when(has("parallelism"), &[required("completions", SET)])],
            &[forbidden("backoffLimitPerIndex"), since(JobSuccessPolicy, &[forbidden("successPolicy")])],
        ),
        when(matches("completions", at_least(100_001)), &[when(has("backoffLimitPerIndex"), &[
            required("maxFailedIndexes", range(0, 10_000)),
            field("parallelism", range(0, 10_000)),
        ])]),
        field("maxFailedIndexes", range(0, 100_000)),
        unless(has("backoffLimitPerIndex"), &[
            forbidden("maxFailedIndexes"),
            within("podFailurePolicy.rules[]", &[field("action", one_of(&["FailJob", "Ignore", "Count"]))]),
        ]),
        when(has("podFailurePolicy"), &[
            field("podReplacementPolicy", one_of(&["Failed"])),
            within("template.spec", &[field("restartPolicy", one_of(&["Never"]))]),
        ]),
    ]),
    on("PodFailurePolicy", &[field("rules", items(0, 20))]),
    on("PodFailurePolicyRule", &[
        required("action", one_of(&["FailJob", "FailIndex", "Ignore", "Count"])),
        exactly_one(FILLED, &["onExitCodes", "onPodConditions"]),
        field("onPodConditions", items(0, 20)),
    ]),
    on("PodFailurePolicyOnExitCodesRequirement", &[
        required("operator", one_of(&["In", "NotIn"])),
        field("containerName", TEXT),
        required("values", items(1, 255)),
        field("values", DISTINCT),
    ]),
    on("PodFailurePolicyOnPodConditionsPattern", &[
        required("type", QUALIFIED_NAME),
        field("status", one_of(&["True", "False", "Unknown"]).or_empty()),
    ]),
    on("SuccessPolicy", &[since(JobSuccessPolicy, &[required("rules", items(1, 20))])]),
    on("SuccessPolicyRule", &[since(JobSuccessPolicy, &[
        at_least_one(SET, &["succeededIndexes", "succeededCount"]),
        field("succeededCount", NON_NEGATIVE),
        field("succeededIndexes", text(r"^(\+?\d+([-,]\+?\d+)*)?$", "indexes and ranges, such as `0,2-4`").or_empty()),
    ])]),

    on("CronJob", &[
        HAS_METADATA,
        within("metadata", &[
            DNS_NAMED,
            field("name", TEXT.up_to(52).or_empty().called(
                "at most 52 characters long, to leave room in its Jobs' names",
            )),
            IN_NAMESPACE,
            DOMAIN_FINALIZERS,
        ]),
        required("spec", OBJECT),
    ]),
    on("CronJobSpec", &[
        required("schedule", TEXT),
        reported_as(Rule::CronSchedule, &[
            field("schedule", TEXT.but_not("TZ").called("without a time zone, which goes in `timeZone`")),
            field("schedule", text(
                "^@|^[^!-~]*([!-~]+[^!-~]+){4}[!-~]+[^!-~]*$",
                "five fields (minute, hour, day of month, month and day of week), or a word such as `@hourly`",
            )),
        ]),
        required("jobTemplate", OBJECT),
        field("timeZone", text(
            r"^([\w.+][-\w.+]{0,13}(/[\w.+][-\w.+]{0,13})*)?$",
            "a time zone, such as `Europe/Paris`",
        )),
        field("concurrencyPolicy", one_of(&["Allow", "Forbid", "Replace"]).or_empty()),
        field("startingDeadlineSeconds", NON_NEGATIVE),
        field("successfulJobsHistoryLimit", NON_NEGATIVE),
        field("failedJobsHistoryLimit", NON_NEGATIVE),
    ]),
    on("JobTemplateSpec", &[
        unvalidated("metadata"),
        required("spec", OBJECT),
        within("spec", &[
            forbidden("selector"),
            field("manualSelector", FALSE),
            when(is("completionMode", &["Indexed"]), &[required("completions", SET)]),
        ]),
    ]),
];
