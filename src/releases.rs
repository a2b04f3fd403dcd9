//! All that is known by release of Kubernetes, in one table. Other code asks for a [`Gate`] by its name.

use std::fmt;

use crate::base::{Gvk, Version};

/// The minor numbers of the releases whose real servers the rules are checked against.
pub(crate) const OLDEST_CHECKED: u32 = 29;
pub(crate) const NEWEST_CHECKED: u32 = 36;
/// The release that is meant where none is named.
pub(crate) const DEFAULT: u32 = 34;
pub(crate) const NEWEST: u32 = ROWS[ROWS.len() - 1].minor;

/// Later betas are off by default, as alphas always were.
const LAST_BETA_ON_BY_DEFAULT: &str = "flowcontrol.apiserver.k8s.io/v1beta3";

pub(crate) struct Row {
    pub minor: u32,
    /// A field of the core group that came with the release, by which its spec is known: `Type.field`.
    pub first_field: Option<&'static str>,
    /// Each is an API version that it stopped serving, then the kinds that went. No kind means all of them.
    pub removed: &'static [&'static str],
}

macro_rules! releases {
    (
        $($minor:literal { $(first_field: $field:literal,)? $(gates: [$($gate:ident),+ $(,)?],)? $(removed: $removed:expr,)? })+
        off_in_all: [$($off:ident),* $(,)?]
    ) => {
        /// A change in what a server does by default. It has the name of Kubernetes' feature gate, if there is one.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Gate { $($($($gate,)+)?)+ $($off,)* }

        impl Gate {
            /// The minor number of the first release that has it.
            pub(crate) const fn since(self) -> u32 {
                match self { $($($(Self::$gate => $minor,)+)?)+ $(Self::$off => u32::MAX,)* }
            }
        }

        /// Oldest first.
        pub(crate) const ROWS: &[Row] = &[$(Row {
            minor: $minor,
            first_field: releases!(@or None $(, Some($field))?),
            removed: &releases!(@or [] $(, $removed)?),
        }),+];
    };
    (@or $default:expr) => { $default };
    (@or $default:expr, $given:expr) => { $given };
}

releases! {
    6 { removed: ["extensions/v1beta1 HorizontalPodAutoscaler Job"], }
    14 { removed: ["admissionregistration.k8s.io/v1alpha1 InitializerConfiguration"], }
    16 {
        removed: [
            "apps/v1beta1", "apps/v1beta2",
            "extensions/v1beta1 DaemonSet Deployment NetworkPolicy PodSecurityPolicy ReplicaSet",
        ],
    }
    19 { removed: ["auditregistration.k8s.io/v1alpha1 AuditSink"], }
    20 { removed: ["settings.k8s.io/v1alpha1 PodPreset"], }
    21 {
        removed: ["batch/v2alpha1 CronJob", "discovery.k8s.io/v1alpha1", "flowcontrol.apiserver.k8s.io/v1alpha1"],
    }
    22 {
        removed: [
            "admissionregistration.k8s.io/v1beta1 MutatingWebhookConfiguration ValidatingWebhookConfiguration",
            "apiextensions.k8s.io/v1beta1", "apiregistration.k8s.io/v1beta1",
            "authentication.k8s.io/v1beta1 TokenReview", "authorization.k8s.io/v1beta1",
            "certificates.k8s.io/v1beta1 CertificateSigningRequest", "coordination.k8s.io/v1beta1 Lease",
            "extensions/v1beta1 Ingress", "networking.k8s.io/v1beta1 Ingress IngressClass",
            "rbac.authorization.k8s.io/v1beta1", "scheduling.k8s.io/v1beta1 PriorityClass",
            "storage.k8s.io/v1beta1 CSIDriver CSINode StorageClass VolumeAttachment",
        ],
    }
    23 {
        first_field: "PodSpec.os",
        gates: [PodSecurity],
        removed: ["rbac.authorization.k8s.io/v1alpha1", "scheduling.k8s.io/v1alpha1 PriorityClass"],
    }
    24 {
        first_field: "TopologySpreadConstraint.minDomains",
        removed: ["node.k8s.io/v1alpha1", "storage.k8s.io/v1alpha1 CSIStorageCapacity VolumeAttachment"],
    }
    25 {
        first_field: "PodSpec.hostUsers",
        removed: [
            "autoscaling/v2beta1", "batch/v1beta1 CronJob", "discovery.k8s.io/v1beta1", "events.k8s.io/v1beta1",
            "node.k8s.io/v1beta1", "policy/v1beta1 Eviction PodDisruptionBudget PodSecurityPolicy",
        ],
    }
    26 {
        first_field: "PodSpec.schedulingGates",
        removed: ["autoscaling/v2beta2", "flowcontrol.apiserver.k8s.io/v1beta1"],
    }
    27 {
        first_field: "Container.resizePolicy",
        removed: ["resource.k8s.io/v1alpha1", "storage.k8s.io/v1beta1 CSIStorageCapacity"],
    }
    28 {
        first_field: "Container.restartPolicy",
        gates: [CelOptionals, CelQuantities],
    }
    29 {
        first_field: "LifecycleHandler.sleep",
        gates: [CelSets, CelStringFormatting],
        removed: ["flowcontrol.apiserver.k8s.io/v1beta2", "networking.k8s.io/v1alpha1 ClusterCIDR"],
    }
    30 {
        first_field: "SecurityContext.appArmorProfile",
        gates: [
            AppArmorFields, MutableCsiDriverFields, MutableRevisionHistoryLimit, CelCostOfLoopResults, CelCostOfQuantities,
            CelNetwork, CrdValidationRatcheting, PodLifecycleSleepAction, TokenPathValidation,
        ],
    }
    31 {
        first_field: "Volume.image",
        gates: [
            CelAuthorizerSelectors, CelTemplateCheck, VolumeFieldDropping,
            CelFormats, CelKeywordFields, ControllerRevisionDataValidation, CustomResourceFieldSelectors,
            JobSuccessPolicy, MatchLabelKeysInPodAffinity, RecursiveReadOnlyMounts, ServiceTrafficDistribution,
        ],
        removed: [
            "networking.k8s.io/v1alpha1 IPAddress ServiceCIDR",
            "resource.k8s.io/v1alpha2 PodSchedulingContext ResourceClaim ResourceClaimTemplate ResourceClass",
            "resource.k8s.io/v1alpha2 ResourceClaimParameters ResourceClassParameters ResourceSlice",
        ],
    }
    32 {
        first_field: "PodSpec.resources",
        gates: [
            AuthorizeWithSelectors, CelCostOfEquality, MountableSecretsDeprecation, OverlappingPathWarning,
            CelOptionalsOnLists, CelTwoVariableLoops, JobManagedBy, RelaxedEnvironmentVariableValidation,
        ],
        removed: [
            "admissionregistration.k8s.io/v1alpha1 ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding",
            "authentication.k8s.io/v1alpha1 SelfSubjectReview", "coordination.k8s.io/v1alpha1 LeaseCandidate",
            "flowcontrol.apiserver.k8s.io/v1beta3", "resource.k8s.io/v1alpha3 PodSchedulingContext",
        ],
    }
    33 {
        first_field: "Lifecycle.stopSignal",
        gates: [
            CelCostOfElements, EndpointsDeprecation, IpWarnings, PortNameWarning, QuotaScopeUpdates,
            CelSemver, InPlacePodVerticalScaling, NodeSelectorValueValidation, PodLifecycleSleepActionAllowZero,
            ProcMountType, RelaxedDnsSearchValidation, SeLinuxChangePolicy, StatefulSetServiceNameValidation,
            SupplementalGroupsPolicy, UserNamespacesSupport,
        ],
        removed: ["authentication.k8s.io/v1beta1 SelfSubjectReview"],
    }
    34 {
        first_field: "PodSpec.hostnameOverride",
        gates: [
            CelListExtensions, ContainerRestartFields, DynamicResourceAllocation, EnvFileFields,
            MatchLabelKeysSelectorMerge, PodLevelResources, PreferSameTrafficDistribution, ScaleTargetValidation,
            StatefulSetTemplateValidation, VolumeAttributesClass, CelCostOfIntOrString, MutatingPolicyBeta, PreferCloseDeprecation, CanonicalEndpointAddresses, UserNamespaceDeviceValidation, UnknownFormatWarning,
            PodGeneration,
        ],
        removed: [
            "admissionregistration.k8s.io/v1beta1 ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding",
            "resource.k8s.io/v1alpha3 DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice",
        ],
    }
    35 {
        first_field: "NodeStatus.declaredFeatures",
        gates: [
            ContainerRestartRules, CsiServiceAccountTokenSecrets, EnvFiles, HostnameOverride,
            HpaConfigurableTolerance, ImageVolume, KubernetesNameFormats, MutableCsiNodeAllocatableCount,
            ApplyKeepsEmptyObjects, DeviceFieldDropping, TypedNumberLimits,
        ],
        removed: [
            "certificates.k8s.io/v1alpha1 PodCertificateRequest", "storage.k8s.io/v1alpha1 VolumeAttributesClass",
            "storagemigration.k8s.io/v1alpha1 StorageVersionMigration",
        ],
    }
    36 {
        first_field: "PodSpec.schedulingGroup",
        gates: [
            DraConsumableCapacity, DraDeviceBindingConditions, DraDeviceTaints, DraExtendedResource, DraPartitionableDevices, EmptyStorageClassParameters,
            InitContainerResizeValidation, NumberFormats, MutablePodResourcesForSuspendedJobs, MutatingPolicyStable, ExternalIpsDeprecation, RelaxedServiceNameValidation,
            RestartAllContainersOnContainerExits, StaticPolicySuffix, StrictIpCidrValidation,
        ],
        removed: ["scheduling.k8s.io/v1alpha1 Workload"],
    }
    37 {
        first_field: "PodSpec.evictionResponders",
        gates: [
            CelIncludes, ClusterTrustBundleProjection, HpaScaleToZero, ImageVolumeTemplateValidation,
            MaxUnavailableStatefulSet, PodCertificateRequest, SeLinuxMount,
        ],
        removed: [
            "certificates.k8s.io/v1alpha1 ClusterTrustBundle", "networking.k8s.io/v1beta1 IPAddress ServiceCIDR",
            "scheduling.k8s.io/v1alpha2 PodGroup Workload", "storage.k8s.io/v1beta1 VolumeAttributesClass",
        ],
    }
    off_in_all: [
        ContainerStopSignals, CrossNamespaceVolumeDataSource, DraListTypeAttributes, EvictionRequestApi, GenericWorkload,
    ]
}

impl Gate {
    /// As `--feature-gates` spells it.
    pub(crate) fn name(self) -> String {
        let mut name = format!("{self:?}");
        for acronym in ["Api", "Csi", "Dra", "Hpa"] {
            name = name.replace(acronym, &acronym.to_uppercase());
        }
        name.replace("SeLinux", "SELinux")
    }

    /// `None` if no release that we know has it on.
    pub(crate) fn first_release(self) -> Option<Gates> {
        (self.since() <= NEWEST).then_some(Gates { minor: self.since() })
    }
}

/// The gates that are open in one release.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Gates {
    pub minor: u32,
}

impl Gates {
    /// For no release in particular.
    pub(crate) const ALL: Self = Self { minor: u32::MAX };
    pub(crate) const OLDEST_CHECKED: Self = Self { minor: OLDEST_CHECKED };
    pub(crate) const NEWEST_CHECKED: Self = Self { minor: NEWEST_CHECKED };
    pub(crate) const DEFAULT: Self = Self { minor: DEFAULT };

    pub(crate) fn of(kubernetes: Version) -> Option<Self> {
        (kubernetes.major == 1).then_some(Self { minor: kubernetes.minor })
    }

    pub(crate) fn has(self, gate: Gate) -> bool {
        gate.since() <= self.minor
    }

    pub(crate) fn previous(self) -> Self {
        Self { minor: self.minor.saturating_sub(1) }
    }

    /// Whether a server has to be told to serve this version of one of Kubernetes' own kinds.
    pub(crate) fn is_off_by_default(self, gvk: &Gvk) -> bool {
        let is_new_beta = || self >= Self::OLDEST_CHECKED && gvk.api_version() != LAST_BETA_ON_BY_DEFAULT;
        gvk.version.contains("alpha") || (gvk.version.contains("beta") && is_new_beta())
    }

    /// What to tell of a release that is newer than every real server that we have asked.
    pub(crate) fn caveat(self) -> Option<String> {
        let origin = match self.minor {
            minor if minor <= NEWEST_CHECKED || self == Self::ALL => return None,
            minor if minor <= NEWEST => {
                "they come from its source and release notes, not from a released server".into()
            }
            _ => format!("they are those of 1.{NEWEST}"),
        };
        Some(format!("the server's rules on values are unverified for Kubernetes {self}: {origin}"))
    }
}

impl fmt::Display for Gates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

/// An API version that a release stopped serving.
pub(crate) struct Removal<'a> {
    pub release: Gates,
    pub api_version: &'a str,
    /// Empty for all of them.
    pub kinds: Vec<&'a str>,
}

/// Oldest first.
pub(crate) fn removals() -> impl Iterator<Item = Removal<'static>> {
    ROWS.iter().flat_map(|row| {
        row.removed.iter().map(|removed| {
            let mut words = removed.split(' ');
            let api_version = words.next().unwrap_or_default();
            Removal { release: Gates { minor: row.minor }, api_version, kinds: words.collect() }
        })
    })
}

/// The release that stops serving a kind in this version.
pub(crate) fn removal_of(gvk: &Gvk) -> Option<Gates> {
    let api_version = gvk.api_version();
    let has_kind = |removal: &Removal| removal.kinds.is_empty() || removal.kinds.contains(&gvk.kind.as_str());
    let removal = removals().find(|removal| removal.api_version == api_version && has_kind(removal))?;
    Some(removal.release)
}
