apiVersion: batch/v1
kind: Job
metadata: {name: sample}
spec:
  parallelism: 2
  completions: 4
  backoffLimit: 3
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  completionMode: NonIndexed
  podReplacementPolicy: TerminatingOrFailed
  suspend: true
  template:
    metadata: {labels: {app: work}}
    spec: {restartPolicy: OnFailure, activeDeadlineSeconds: 60, containers: [{name: work, image: work}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sample}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: work, operator: In, values: [1, 42]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template:
    spec: {restartPolicy: Never, containers: [{name: work, image: work}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sample}
spec:
  completionMode: Indexed
  completions: 4
  managedBy: example.com/queue
  successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 2}]}
  template:
    spec: {restartPolicy: Never, containers: [{name: work, image: work}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sample}
spec:
  manualSelector: true
  selector: {matchLabels: {app: work}}
  template:
    metadata: {labels: {app: work}}
    spec: {restartPolicy: Never, containers: [{name: work, image: work}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sample}
spec:
  schedule: "*/5 1-3 * jan,feb mon"
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 2
  failedJobsHistoryLimit: 2
  suspend: false
  jobTemplate:
    metadata: {name: report, labels: {app: report}}
    spec:
      backoffLimit: 2
      manualSelector: false
      template:
        spec: {restartPolicy: Never, containers: [{name: work, image: work}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sample}
spec:
  schedule: "@every 1h30m"
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 2
      template:
        spec: {restartPolicy: Never, containers: [{name: work, image: work}]}
