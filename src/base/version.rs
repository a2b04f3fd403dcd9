//! Release numbers of Kubernetes and OpenShift.

use std::fmt;
use std::str::FromStr;

use super::Error;

/// `1.34` or `1.34.3`. It has no ordering of its own: compare [`Version::series`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: Option<u32>,
}

impl Version {
    pub(crate) const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor, patch: None }
    }

    /// From what a server calls itself. Distributions add to the number: `v1.34.3+k3s1`, `v1.33.4-eks-a1b2c3`.
    pub(crate) fn of_build(build: &str) -> Option<Self> {
        build.strip_prefix('v')?.split(['+', '-']).next()?.parse().ok()
    }

    /// Major and minor: the API does not change within a series.
    pub(crate) const fn series(self) -> (u32, u32) {
        (self.major, self.minor)
    }

    /// `v1.34.0`: kubeconform takes nothing but three numbers.
    pub(crate) fn tag(self) -> String {
        format!("v{}.{}.{}", self.major, self.minor, self.patch.unwrap_or(0))
    }
}

impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number =
            |part: &str| part.bytes().all(|byte| byte.is_ascii_digit()).then(|| part.parse::<u16>().ok()).flatten();
        let parts: Option<Vec<u32>> =
            text.strip_prefix('v').unwrap_or(text).split('.').map(|part| number(part).map(u32::from)).collect();
        match parts.as_deref() {
            Some(&[major, minor]) => Ok(Self::new(major, minor)),
            Some(&[major, minor, patch]) => Ok(Self { major, minor, patch: Some(patch) }),
            _ => Err(Error::new(format_args!("`{text}` is not a version; write it like 1.34, 1.34.3 or v1.34.3"))),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        self.patch.map_or(Ok(()), |patch| write!(f, ".{patch}"))
    }
}

impl<'de> serde::Deserialize<'de> for Version {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
