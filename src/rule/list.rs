//! Every rule, in the order of the reference page.

use super::{OnUpdate, Properties};

rules! {
    YamlSyntax {
        id: "yaml-syntax",
        summary: "Text that kubectl cannot read as YAML or JSON",
        details: "Besides malformed text, such as a merge conflict or `key:value` without a space, kubectl refuses a `%YAML` directive, content on a `---` line, an alias whose \
                  anchor is in another document, `.inf` and `.nan`, and a null key. A document that nests too deep or \
                  whose aliases expand too far is reported here too. The file's other documents are still checked.",
        stops_a_build: true,
    }
    DuplicateKey {
        id: "duplicate-key",
        summary: "A map has the same key twice",
        details: "kubectl keeps the last value and drops the other without a word. A `<<` merge after a key replaces \
                  that key's value in the same way.",
    }
    DuplicateObject {
        id: "duplicate-object",
        summary: "The same object twice among what is applied together",
        details: "That is one file or one build and, under `--render`, the plain files of one folder. `kubectl apply` sends both, so the later \
                  replaces the earlier; kustomize, Helm and Flux refuse it. Two builds of Flux or Argo CD for one cluster \
                  count if their copies differ, since each undoes the other.",
    }
    DroppedDocument {
        id: "dropped-document",
        summary: "Text that kubectl silently ignores",
        details: "kubectl cuts a file at its `---` lines and reads one document from each part. Whatever follows a `...` \
                  line, a closing brace, or a document that was indented as a whole is never applied.",
    }
    DroppedTag {
        id: "dropped-tag",
        summary: "A value starts with `!`, and loses its first word",
        details: "YAML takes that word for a tag, and kubectl drops a tag that it does not know. So `operator: !=` is an \
                  empty string, and so is a password that starts with `!`.",
    }
    NotAManifest {
        id: "not-a-manifest",
        summary: "A document that kubectl cannot take for an object",
        details: "An object is a map with an `apiVersion` and a `kind`, and a List must not hold another List. In a \
                  folder, a file without any manifest (values.yaml, kustomization.yaml) is counted as skipped instead; \
                  a file that is named outright is always checked, unless it configures a tool.",
    }
    NoObjects {
        id: "no-objects",
        stops_a_build: true,
        summary: "There was no object to check",
        details: "The whole run found none, or a file, a folder or a pipe that was named held none. That is what a failed \
                  `helm template` or `kustomize build` leaves behind. Where empty input is fine, pass `--warn no-objects`.",
    }
    UnknownKind {
        id: "unknown-kind",
        summary: "A misspelt kind, or a kind under the wrong apiVersion",
        details: "The group is one of Kubernetes' own, or the kind is one letter or its case away from one that is known, \
                  so this is no unknown custom resource and `--ignore-missing-schemas` does not skip it. If a newer \
                  Kubernetes has the kind, the finding names it.\n\n\
                  A kind that both projects have, such as RoleBinding, may say `apiVersion: v1` only inside a Template \
                  or under `--openshift`.",
    }
    RemovedApi {
        id: "removed-api",
        summary: "An API version that the chosen Kubernetes no longer serves",
        details: "The finding names the release that removed it and what replaces it. Fields may differ between the two, \
                  so run `validate` again after changing `apiVersion`. Use `-k` to check against an older release.",
    }
    MissingSchema {
        id: "missing-schema",
        summary: "A custom resource whose CRD is not at hand",
        details: "Name the CRD with `--crd`, put it among the files that are checked, take it from a cluster with \
                  `--cluster`, or name a catalog with `--schema-location`. `--ignore-missing-schemas` skips these objects, and still reports misspelt kinds \
                  and removed APIs.",
        leaves_unchecked: true,
    }
    SchemaUnavailable {
        id: "schema-unavailable",
        summary: "A schema location failed to answer",
        details: "It is down, refuses us, or sent something that is no schema for the kind. It may well have the kind, so \
                  `--ignore-missing-schemas` does not skip the object, and the exit status is 2. Under `--offline`, a kind \
                  that is not in the cache gives a warning, and its objects count as skipped.",
        fails_the_run: true,
        leaves_unchecked: true,
    }
    RejectedKind {
        id: "rejected-kind",
        summary: "An object of a kind that `--reject-kind` forbids",
        details: "The server may well accept it. This is for a team's own rule, such as no plain Secret in the repository.",
    }
    ConflictingCrds {
        id: "conflicting-crds",
        summary: "Two CRDs at hand differ on one kind",
        details: "One of them judges the objects, and each finding says which. `--crd` wins over `--cluster`, and both over \
                  the files that are checked. Among those, the CRD in the object's own file wins, then one that serves \
                  the object's version, then the nearest in the folder tree. Leave the stale one out with `--exclude`.",
        is_told_once: true,
    }
    Bound {
        id: "bound",
        summary: "A container's request or limit is outside the range that you allow",
        details: "Bounds come from `--bound 'requests.cpu>=150m'` and `--require`, or from `min`, `max` and `required` in \
                  `.kubemend.yaml`. They always state what is allowed. A request left unset counts as its limit, as on \
                  the server. A value that is not set at all breaks only `required`.",
    }
    KubeLinter {
        id: "kube-linter",
        summary: "A container is in a range that your kube-linter config forbids",
        details: "`--kube-linter-config` runs the custom checks made from `cpu-requirements` and `memory-requirements` \
                  with kube-linter's own meaning: the bounds are the forbidden range, both included; a value that is \
                  not set counts as 0; an MB is 1,048,576 bytes. So `lowerBoundMillis: 150` alone forbids 150m and \
                  above. For \"at least 150m\", write `upperBoundMillis: 149` alone, or `--bound 'requests.cpu>=150m'`.",
    }
    TemplateParameter {
        id: "template-parameter",
        summary: "A Template's parameter that `oc process` will not fill in",
        details: "`${{NAME}}` is replaced only where it is a whole value; within a longer string or a key it stays as \
                  written. `expression` is the only generator.",
    }
    MisspeltVariable {
        id: "misspelt-variable",
        summary: "A variable has no value, and its name is close to one that has",
        details: "Only under `--substitute`. Flux and envsubst fill in an empty string, or the default, without a word.",
    }
    RenderFailed {
        id: "render-failed",
        summary: "A kustomization or a chart does not build",
        details: "A kustomization that names a missing path, or that includes itself, is found without `--render` too. With \
                  `--base`, the build may be the base's, so that an update could not be checked. A kustomization's files \
                  are then checked as they are.\n\n\
                  Under `--offline` it is a warning if the build needs the network: for a remote base, a chart's \
                  dependencies, a chart that is not in the cache, or a part of `values.schema.json`.",
        stops_a_build: true,
    }
    UnsetVariable {
        id: "unset-variable",
        summary: "A variable of Flux has no value and no default",
        details: "Only under `--render`, and only if the repository has every ConfigMap and Secret of `substituteFrom`. Flux \
                  2.9 and later then apply nothing of the Kustomization. Earlier ones fill in an empty string, so it is \
                  a warning if the repository has such a kustomize-controller, or turns `StrictPostBuildSubstitutions` off.",
        stops_a_build: true,
    }
    BadSubstitution {
        id: "bad-substitution",
        summary: "Flux cannot fill in an expression",
        details: "Only under `--render`. Flux reads every `${` of an object, in scripts too, and knows fewer forms than a \
                  shell: not `${A-b}`, `${a[0]}` or `${a.b}`. It then applies nothing of the Kustomization.",
        stops_a_build: true,
    }
    MissingNamespace {
        id: "missing-namespace",
        summary: "Flux applies an object that names no namespace",
        details: "Only under `--render`. kubectl would take the namespace of its context, and Flux has none.",
    }
    DanglingReference {
        id: "dangling-reference",
        summary: "A `sourceRef`, `chartRef` or `dependsOn` of Flux names nothing in the repository",
        details: "Only under `--render`. Flux waits for the object, so all is well if another repository applies it.",
    }
    UnusedFile {
        id: "unused-file",
        summary: "A manifest stands beside a kustomization that does not list it",
        details: "Only under `--render`, and only if nothing else applies it. A file that the kustomization names in a \
                  comment counts as left out on purpose.",
    }
    UnusedPatch {
        id: "unused-patch",
        summary: "A patch's target selects no object",
        details: "Only under `--render`. kustomize skips such a patch without a word. One that selects an object in \
                  any build is in use.",
    }
    UnusedValue {
        id: "unused-value",
        summary: "A chart is given a value that it never reads",
        details: "Only under `--render`. The chart's `values.yaml` lacks the key, no template names it or takes whole the map \
                  around it, and the chart prints the same when its value changes.",
    }
    ReleaseSize {
        id: "release-size",
        summary: "A Helm release would not fit its Secret",
        details: "Only under `--render`. Helm stores the chart's files and what they print, compressed, in one Secret of at \
                  most 1 MiB. Argo CD stores no release.",
    }
    HelmNumber {
        id: "helm-number",
        summary: "Helm printed a large number as `2e+06`",
        details: "Helm reads every number in a values file as a float, and prints one of a million or more with an \
                  exponent. In a string the server keeps that text, which few programs can read. Write \
                  `{{ .Values.x | int64 }}`, or put the value in quotes.",
    }
    UnknownField {
        id: "unknown-field",
        summary: "A field that its type does not have",
        details: "`kubectl apply` refuses it, even if its value is null; other clients drop it without a word. The \
                  finding offers the nearest name, says where a field of this name belongs, or names the newer \
                  Kubernetes that has it. Use `--skip-field` for a field that a tool removes before the server sees \
                  it, such as `sops`.\n\n\
                  The built-in OpenShift spec is that of 3.11. Without `--openshift`, a field that a later release \
                  has added is a warning, and only the names inside it are checked.",
        on_update: OnUpdate::NeverStays,
    }
    WrongType {
        id: "wrong-type",
        summary: "A value is not of its field's type",
        details: "Most often quotes are missing or one too many. kubectl reads a bare `yes`, `no`, `on`, `off`, `y` or \
                  `n` as a boolean and a bare `1e3`, `0644` or `1_000` as a number, and the server converts neither to \
                  a string. In a Template, `${NAME}` always gives a string; `${{NAME}}` gives a number or a boolean.",
        on_update: OnUpdate::NeverStays,
    }
    MissingField {
        id: "missing-field",
        summary: "A field that the schema requires is absent",
        details: "The finding stands at the map that lacks the field, and its path ends in the field's name. Where a \
                  misspelt or misplaced field explains the gap, only that is reported. Nothing is required of a \
                  patch, and a resource may lack what its overlays set. Name files that are completed outside the \
                  repository with `--partial`.",
        needs_the_whole: true,
    }
    InvalidValue {
        id: "invalid-value",
        summary: "A value breaks a constraint that its spec or CRD states",
        details: "The value has the right type, but is outside the schema's enum, range, length or pattern. \
                  Constraints that a repair adds carry that repair's id instead.",
    }
    SuspiciousQuantity {
        id: "suspicious-quantity",
        summary: "A quantity that the server accepts but nobody means",
        details: "`cpu: 250Mi` asks for 262 million cores. `Gi` without a number, often a template variable that came \
                  out empty, is stored as 0. `memory: 512` is 512 bytes. `0.1Gi` is no whole number of bytes, so the \
                  server warns and stores it as `107374182400m`.",
    }
    RequestOverLimit {
        id: "request-over-limit",
        summary: "A resource request is above its limit",
        details: "The server refuses a pod, or a workload's pod template, that requests more of a resource than its \
                  limit allows. In a custom resource it is a warning: the server stores the resource, and refuses the \
                  pods that a controller makes from it.",
    }
    AddressRange {
        id: "address-range",
        summary: "An IP address is outside its range, or of the wrong family.",
        details: "\
Each `except` of a NetworkPolicy's `ipBlock` is a smaller range inside its `cidr`. A Service's `clusterIPs` start \
with its `clusterIP` and follow its `ipFamilies`. A list of two addresses or ranges has one of each family, and an \
EndpointSlice's addresses are of its `addressType`. From Kubernetes 1.36 on, an address has no leading zeros and is \
not IPv4 written as IPv6, and a range has no bits set beyond its prefix. From 1.33 on, and in a Service \
before that, those are warnings.",
        on_update: OnUpdate::MayStay,
    }
    CelExpression {
        id: "cel-expression",
        summary: "A match condition, an admission policy or a device selector has CEL that does not compile.",
        details: "\
The server compiles these expressions when the object is created. This rule checks their syntax, their \
variables and their types, and not their cost.",
        on_update: OnUpdate::MayStay,
    }
    ConflictingFields {
        id: "conflicting-fields",
        summary: "Two fields of an object contradict each other.",
        details: "\
An object has one controlling owner at most, and not both of the finalizers `orphan` and `foregroundDeletion`. An \
APIService is named `VERSION.GROUP`. An Ingress's class annotation agrees with `ingressClassName`, and a claim's \
`dataSource` with its `dataSourceRef`. A webhook's rule lists no resource that one of its wildcards already covers. \
An autoscaler with `minReplicas: 0` has an `Object` or `External` metric.",
        needs_the_whole: true,
    }
    CronSchedule {
        id: "cron-schedule",
        summary: "A CronJob's schedule or time zone cannot be read.",
        details: "\
A schedule has five fields (minute, hour, day of month, month, day of week), or is one of `@hourly`, `@daily`, \
`@midnight`, `@weekly`, `@monthly`, `@yearly`, `@annually` and `@every DURATION`. Sunday is 0, never 7. The time zone \
goes in `timeZone`, under its IANA name, and not in the schedule.",
    }
    DataSize {
        id: "data-size",
        summary: "A ConfigMap, a Secret, an object's annotations or some other values are too large together.",
        details: "\
The values of a ConfigMap or a Secret may take 1 MiB in all, once base64 is decoded. An object's annotations may take \
256 KiB, keys included. Split the data, or mount it from a volume. A pod's DNS search list may take 2,048 characters.",
    }
    DuplicateItem {
        id: "duplicate-item",
        summary: "Two items of a list have the same name, port, path or key.",
        details: "\
The server refuses a repeat among a pod's containers, volumes and host ports, a container's port names and mount \
paths, a Service's ports, a configuration's webhooks, and some other lists. Rename or remove one of the two. A \
repeated environment variable is a warning.\n\n\
In a custom resource, no two items of an `x-kubernetes-list-type: set` may be equal, and no two of a `map` may agree in \
all of `x-kubernetes-list-map-keys`. Keys are compared after defaulting, so two ports 80 clash if one leaves out its \
protocol and the other names the default.",
    }
    MinAboveMax {
        id: "min-above-max",
        summary: "A number is above another that bounds it.",
        details: "\
An autoscaler's `minReplicas` may not pass its `maxReplicas`, a NetworkPolicy's `port` its `endPort`, or a `sleep` \
hook the pod's grace period. In a LimitRange, `min`, `defaultRequest`, `default` and `max` go in that order. A \
Deployment's `minReadySeconds` stays below `progressDeadlineSeconds`, and a Job's indexes below its `completions`. \
In a DeploymentConfig, `minReadySeconds`, `timeoutSeconds` and `activeDeadlineSeconds` go in that order.",
    }
    PodConflict {
        id: "pod-conflict",
        summary: "One setting of a pod rules out another.",
        details: "\
On the host's network, a `hostPort` equals its `containerPort`, and `net.*` sysctls are refused, as IPC ones are \
under `hostIPC`. `os.name` rules out \
the other system's security settings. `Bidirectional` mounts need a privileged container, `procMount: Unmasked` needs \
`hostUsers: false`, and Windows host processes need `hostNetwork`. A key is either in `matchLabelKeys` or in the \
selector beside it.",
        needs_the_whole: true,
    }
    QuotaScope {
        id: "quota-scope",
        summary: "A ResourceQuota's scope does not apply to one of its resources, or contradicts another scope.",
        details: "\
A scope selects pods, so a scoped quota can limit only `pods`, `cpu` and `memory`; under `BestEffort`, only `pods`. \
`VolumeAttributesClass` selects claims instead. Put the other resources in a quota without scopes.",
        needs_the_whole: true,
    }
    ResourceAmount {
        id: "resource-amount",
        summary: "An amount does not fit its resource, such as half a GPU.",
        details: "\
Extended resources (`example.com/gpu`) and object counts in a quota are whole numbers. Extended resources and huge \
pages cannot be overcommitted, so a request for one needs an equal limit. Huge pages come in multiples of their \
size, beside `cpu` or `memory`. A pod's own `resources` cover those of its containers. A `divisor` is one unit, such \
as `1m` or `1Mi`.",
        needs_the_whole: true,
    }
    SecretData {
        id: "secret-data",
        summary: "A Secret lacks what its type asks for.",
        details: "\
`kubernetes.io/tls` needs `tls.crt` and `tls.key`; `basic-auth` needs `username` or `password`; `ssh-auth` needs \
`ssh-privatekey`; `dockerconfigjson` and `dockercfg` need a JSON object under `.dockerconfigjson` and `.dockercfg`. \
Each may stand in `data` or `stringData`. A `service-account-token` names its account in an annotation.",
        needs_the_whole: true,
    }
    SelectorMismatch {
        id: "selector-mismatch",
        summary: "A workload's selector does not select the pods of its own template.",
        details: "\
A controller finds its pods by their labels, so the server asks that `spec.selector` is not empty and matches \
`spec.template.metadata.labels`. Make the two agree. A Job gets its selector from the server, unless it sets \
`manualSelector: true`.",
        needs_the_whole: true,
    }
    UnknownReference {
        id: "unknown-reference",
        summary: "A mount names a volume that the pod does not have, or the like.",
        details: "\
A volume mount or device names one of the pod's `volumes` (or one of a StatefulSet's claim templates), a container's \
resource claim names one of the pod's `resourceClaims`, and a Job's failure policy, an AppArmor annotation or a \
DeploymentConfig's `tagImages` hook names one of its containers. A `fileKeyRef` names an `emptyDir` volume. \
A device constraint names one of its claim's requests. \
Correct the name, or declare what it refers to.",
        needs_the_whole: true,
    }
    DeprecatedField {
        id: "deprecated-field",
        summary: "A field, an annotation or a node label that Kubernetes has deprecated",
        details: "The server accepts the object with a warning. The finding says since when, whether it still works, and what to \
                  write instead.",
    }
    AnnotationValue {
        id: "annotation-value",
        summary: "An annotation that the server reads has a value that it refuses",
        details: "These are a pod's seccomp and AppArmor profiles, which must also agree with their fields, its deletion cost, \
                  a Service's source ranges and topology mode, and a few that hold a number or JSON.",
    }
    IneffectiveField {
        id: "ineffective-field",
        summary: "A field that the server accepts, and that does nothing or not what it seems to",
        details: "The server warns of these too: a Service's fields that its type ignores, a term without a `labelSelector`, \
                  a `hostIP` without a `hostPort`, a quota whose requests pass its limits, a TLS Secret without PEM data, and \
                  a format that a CRD's server does not know.",
        needs_the_whole: true,
    }
    OverlappingItems {
        id: "overlapping-items",
        summary: "Two ports of a pod, or two files of a volume, get in each other's way",
        details: "The server accepts these with a warning. Of two ports with one name, Services and probes find only the first. \
                  Of two files at one path, or one inside the other, only one is written.",
    }
    PodName {
        id: "pod-name",
        summary: "A workload's name does not make good names for its pods",
        details: "A name that is no DNS label gives surprising host names, and the server warns of it. A StatefulSet with a name \
                  of more than 52 characters is stored, but gets no pods: their revision label would be too long. An indexed \
                  Job is refused if its name and its last index make no DNS label.",
    }
    DuplicateListKey {
        id: "duplicate-list-key",
        summary: "Two items of a list have the same key, which server-side apply refuses",
        details: "A create and client-side apply accept a port, a variable, a host alias or an owner twice, though client-side \
                  apply may later drop both. Server-side apply, which Flux and Helm 4 use, refuses the object.",
    }
    NullField {
        id: "null-field",
        summary: "A null in a custom resource, which server-side apply refuses",
        details: "A create and client-side apply drop a null from a field that is not `nullable`. Server-side apply keeps \
                  it, and the CRD then refuses it. A key with nothing after it is null, as when a template leaves a list \
                  empty.\n\n\
                  It is an error under server-side apply, and a warning where the way of applying is not known.",
        needs_the_whole: true,
    }
    EmptiedObject {
        id: "emptied-object",
        summary: "An update empties an object of a custom resource, which server-side apply refuses",
        details: "Only under `--base`. When server-side apply removes the last field of an object, it leaves a null in the \
                  object's place, and the CRD refuses that. Leave the whole object out, or keep one of its fields.\n\n\
                  It is an error under server-side apply, and a warning where the way of applying is not known.",
    }
    PodSecurity {
        id: "pod-security",
        summary: "A pod breaks the Pod Security level of its namespace",
        details: "The level comes from the `pod-security.kubernetes.io` labels of a Namespace that is applied with the pod, \
                  or is under `--policy` or in `--cluster`; otherwise from `--pod-security`. A `warn` label gives warnings.\n\n\
                  The server stores a workload and then refuses its pods. That is a warning, since a webhook may mend them, \
                  and an error under `--pod-security`.",
        needs_the_whole: true,
    }
    LimitRange {
        id: "limit-range",
        summary: "A container, a pod or a claim is outside the bounds of a LimitRange",
        details: "Containers first get the range's defaults. `max` is also the default limit, so a request above it, or \
                  above `default`, is refused. For the pods and claims of a workload it is a warning, and an error under \
                  `--pod-security`.",
        needs_the_whole: true,
    }
    ResourceQuota {
        id: "resource-quota",
        summary: "An object exceeds a ResourceQuota, or lacks an amount that the quota counts",
        details: "What the cluster has used already is not known, so it is an error only if one object alone is refused. \
                  Replicas, and objects that exceed the quota only together, get a warning. For the pods and claims of a \
                  workload it is a warning, and an error under `--pod-security`.",
        needs_the_whole: true,
    }
    AdmissionPolicy {
        id: "admission-policy",
        summary: "A validating or mutating admission policy refuses an object",
        details: "A policy needs a binding, and sees the object as the server would store it, defaults included. An \
                  expression that fails refuses the object too, unless the `failurePolicy` is `Ignore`. A binding with \
                  `Warn` gives a warning. For what a workload's controller makes it is a warning, and an error under \
                  `--pod-security`.",
        needs_the_whole: true,
    }
    ExportedMetadata {
        id: "exported-metadata",
        summary: "An object still has metadata that the server gave it",
        details: "Server-side apply refuses a `uid` that is not the stored object's, and any `managedFields`. A create refuses a \
                  `resourceVersion`, and an update one that is out of date.",
    }
    GeneratedName {
        id: "generated-name",
        summary: "An object has `generateName` and no name, so it cannot be applied",
        details: "`kubectl create` takes it, and so does an Argo CD hook, which is not reported.",
        needs_the_whole: true,
    }
    ApplySize {
        id: "apply-size",
        summary: "An object is too large for client-side apply",
        details: "`kubectl apply` keeps a copy of the object in an annotation, and annotations may take 262,144 bytes. A create \
                  and `kubectl apply --server-side` have no such limit.",
    }
    CaBundle {
        id: "ca-bundle",
        summary: "A `caBundle` holds no certificate",
        details: "The server stores it, but cannot call the webhook or the API behind it, and does not serve a CRD whose \
                  conversion has one. Placeholders such as `Cg==` also overwrite what an injector wrote, on each apply.",
    }
    CertificateRequest {
        id: "certificate-request",
        summary: "A CertificateSigningRequest holds no certificate request",
        details: "`request` is the base64 of a PEM block of the type `CERTIFICATE REQUEST`. Its signature is not checked.",
    }
    UnrunnablePod {
        id: "unrunnable-pod",
        summary: "A pod template that this server stores, but whose pods it refuses",
        details: "Before Kubernetes 1.34 the server does not validate a StatefulSet's pod template. The StatefulSet is \
                  created, and no pod ever is.",
    }
    ReservedValue {
        id: "reserved-value",
        summary: "A name or a label that only the server may use",
        details: "An IPAddress is named after its address, and the server labels a Job's pods with its name and its uid. \
                  An exported Job has those labels; remove them and its `selector`, or set `manualSelector: true`.",
    }
    ImmutableField {
        id: "immutable-field",
        summary: "An update changes a field that the server does not let change",
        details: "Only under `--base`. Both versions are compared as the server holds them, so spelling out a default, or \
                  `1000m` for `1`, is no change. The finding shows both values, and the way out.\n\n\
                  It is a warning where the answer depends on the object's state in the cluster, as for a claim that grows, \
                  and where an annotation has Helm, Argo CD or Flux delete the object first.",
    }
    UncheckedUpdate {
        id: "unchecked-update",
        summary: "What an object replaces could not be found out",
        details: "Only under `--base`. A file of the base cannot be read, the cluster does not give the object out, or the \
                  base has several of its name and nothing tells which it replaces. It is then judged as new. Under \
                  `--offline`, a file that a partial clone has not fetched gives a warning. So does a custom resource \
                  that moves to another version which a webhook converts to.",
    }
    LeftoverDefault {
        id: "leftover-default",
        summary: "An update conflicts with a default that the server filled in earlier",
        details: "Only under `--base`. The server gives a rolling strategy its `rollingUpdate`, and apply does not remove a \
                  field that it never set, so a change to another type of strategy is refused. A \
                  ReplicationController keeps the selector that was made from its first labels.\n\n\
                  A volume without a source keeps its `emptyDir` in the same way.\n\n\
                  For a Deployment and a volume, only server-side apply is refused, so it is a warning where the way of \
                  applying is not known. To get past it there, first apply the default written out, and then the change.",
    }
    StoredVersion {
        id: "stored-version",
        summary: "An update drops a version of a CRD that objects may be stored in",
        details: "Only under `--base`. The server refuses a CRD without a version that `status.storedVersions` lists, and \
                  lists each version that was ever the storage version. Keep the version with `served: false` until its \
                  objects are migrated and it is taken out of that list.\n\n\
                  It is a warning if the base neither stores that version nor has the list.",
    }
    CelRule {
        id: "cel-rule",
        summary: "A custom resource breaks one of its CRD's `x-kubernetes-validations`",
        details: "The message is the rule's own, and the finding stands at its `fieldPath`. A rule that fails while it is \
                  evaluated, as by selecting a field that is not set, refuses the object too. So does one that costs \
                  more than the server allows: a million units for one rule, and ten million for an object.\n\n\
                  Rules see the object after defaulting. Those that use `oldSelf` run on an update (`--base`), and on a \
                  create only if they set `optionalOldSelf`. Like the server, kubemend runs no rule on an object with a missing field, a \
                  wrong type or format, a value outside its enum, or one that is too long.",
    }
    UncheckedRule {
        id: "unchecked-rule",
        summary: "A CRD's rule or pattern, or an admission policy, could not be evaluated",
        details: "The server may accept or refuse the object; the rest of it was checked. The warning gives the cause: \
                  the rule does not compile, calls a function from a later Kubernetes, or needs more work than \
                  kubemend allows a rule. A policy may also turn on the user, or on a Namespace or a parameter that is not at \
                  hand; `--policy` supplies those.",
    }
    ObjectMetadata {
        id: "object-metadata",
        summary: "A custom resource, or a resource embedded in one, is wrongly named",
        details: "A custom resource's name is a DNS subdomain and its namespace a DNS label, whatever its CRD says. Under \
                  `x-kubernetes-embedded-resource` the name is optional and need only fit in a URL's path, but \
                  `apiVersion` and `kind` must be there and well formed. In both, the rest of `metadata` is checked as \
                  that of a built-in kind.",
    }
    UnservedVersion {
        id: "unserved-version",
        summary: "An API version that a CRD, or a default server, does not serve",
        details: "The CRD has no such version, or marks it `served: false`. The finding names the versions that it serves. \
                  `--ignore-missing-schemas` does not hide it, since the CRD is known.\n\n\
                  For Kubernetes' own alpha and beta versions it is a warning: a server has them only if its \
                  `--runtime-config` turns them on. With `--cluster` or `--spec`, whatever that spec has counts as served.",
    }
    DeprecatedVersion {
        id: "deprecated-version",
        summary: "An API version that Kubernetes, or a CRD, marks as deprecated",
        details: "The server accepts the object with a warning. The message is the CRD's `deprecationWarning`, if it has one. \
                  For Kubernetes' own kinds it says when the version goes, and what to write.",
    }
    CrdNames {
        id: "crd-names",
        summary: "A CRD's names do not go together",
        details: "`metadata.name` must be the plural, a dot and the group, and `listKind` must differ from `kind`. A group \
                  under `k8s.io` or `kubernetes.io` is reserved, and needs the annotation `api-approved.kubernetes.io`: the \
                  address of the review, or a reason that starts with `unapproved`.",
    }
    CrdVersions {
        id: "crd-versions",
        summary: "A CRD's versions are not as the server needs them",
        details: "Versions have distinct names, and exactly one is the storage version. A `deprecationWarning` is one line. \
                  `selectableFields` name at most eight distinct strings, integers or booleans outside `metadata`.",
    }
    CrdSchema {
        id: "crd-schema",
        summary: "A CRD's schema uses a keyword in a way that the server does not support",
        details: "The server refuses `$ref`, `definitions`, `patternProperties`, `dependencies`, `additionalItems`, `id`, \
                  `$schema`, `uniqueItems: true`, a list of `items`, `additionalProperties` beside `properties`, and a \
                  pattern that Go cannot compile, such as one with look-ahead. With the `status` subresource, the root may \
                  not hold keywords that tie `status` to the rest. `kubemend patch` mends those that have one safe rewrite.",
    }
    CrdStructure {
        id: "crd-structure",
        summary: "A CRD's schema is not structural",
        details: "Every field, map value and list item needs a `type`, unless it is `x-kubernetes-int-or-string` or \
                  preserves unknown fields. Inside `allOf`, `anyOf`, `oneOf` and `not` there may only be constraints on \
                  values: no `type`, `default`, `description`, `nullable`, `additionalProperties` or `x-kubernetes-*`. The \
                  one exception is `anyOf: [{type: integer}, {type: string}]`, in that order. The root's `metadata` may \
                  constrain only `name` and `generateName`.",
        on_update: OnUpdate::MayStay,
    }
    CrdList {
        id: "crd-list",
        summary: "A CRD declares a set or a list map that the server cannot merge",
        details: "The items of a set are scalars, or atomic. The items of a list map are objects, and each of its \
                  `x-kubernetes-list-map-keys` is a scalar field of theirs that is required or has a default. Neither \
                  items nor keys may be nullable.",
        on_update: OnUpdate::MayStay,
    }
    CrdDefault {
        id: "crd-default",
        summary: "A default in a CRD breaks its own schema",
        details: "A default must have no unknown fields, and must pass its node's constraints and CEL rules as it is \
                  written. Defaults further down are not filled in first, so `default: {}` cannot stand beside `required`.",
        on_update: OnUpdate::MayStay,
    }
    CrdRule {
        id: "crd-rule",
        summary: "One of a CRD's `x-kubernetes-validations` would not compile",
        details: "A rule must parse, select only fields that exist and have a type, call only functions that the chosen \
                  Kubernetes offers to new rules, and give a bool; a `messageExpression` must give a string. `oldSelf` \
                  cannot be used inside a list that has no keys. A `message` is one line, and a rule of several lines needs \
                  one.",
        on_update: OnUpdate::MayStay,
    }
    CrdCost {
        id: "crd-cost",
        summary: "The estimated cost of a CRD's rules is over the server's budget",
        details: "The server works out the most that each rule could cost, taking every list, map and string to be as large \
                  as its `maxItems`, `maxProperties` or `maxLength` allows, or else as large as a request. A rule counts \
                  once for each item of the lists around it. A rule or a `messageExpression` may come to 10 million, and \
                  all of one version's to 100 million.\n\n\
                  The finding has the server's factor, names the fields that drive the cost, and gives limits under which \
                  the estimate fits. The estimate differs by release, and is made from Kubernetes 1.29 on.",
        on_update: OnUpdate::MayStay,
    }
    Quantity {
        id: "quantity",
        is_of_repair: true,
        on_update: OnUpdate::NeverStays,
    }
    MemoryUnit {
        id: "memory-unit",
        is_of_repair: true,
        on_update: OnUpdate::NeverStays,
    }
    IntOrString {
        id: "int-or-string",
        is_of_repair: true,
    }
    Time {
        id: "time",
        is_of_repair: true,
    }
    Duration {
        id: "duration",
        is_of_repair: true,
    }
    Bytes {
        id: "bytes",
        is_of_repair: true,
    }
    LegacyApiVersion {
        id: "legacy-api-version",
        is_of_repair: true,
    }
    ServerConstraints {
        id: "server-constraints",
        is_of_repair: true,
    }
    Int32Range {
        id: "int32-range",
        is_of_repair: true,
    }
}
