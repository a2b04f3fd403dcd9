//! The named building blocks that many fields share.

use super::value::{Value, at_least, named, one_of, range, text};
use crate::go::names::{self, label, name, subdomain, subdomain_of_any_case, whole};

/// One segment of a path, other than `..`.
macro_rules! segment {
    () => {
        r"([^/.][^/]*|\.([^/.][^/]*)?|\.\.[^/]+)"
    };
}
/// The server takes leading zeros.
macro_rules! ipv4 {
    () => {
        r"0*(25[0-5]|(2[0-4]|1\d|[1-9])?\d)(\.0*(25[0-5]|(2[0-4]|1\d|[1-9])?\d)){3}"
    };
}
macro_rules! ipv6 {
    () => {
        r"(0*([1-9A-Fa-f][\dA-Fa-f]{0,3})?:){2,}(0*([1-9A-Fa-f][\dA-Fa-f]{0,3})?|\d+\.[\d.]+)"
    };
}
macro_rules! cidr {
    () => {
        concat!(ipv4!(), r"/0*(3[0-2]|[12]?\d)|", ipv6!(), r"/0*(12[0-8]|(1[01]|[1-9])?\d)")
    };
}
macro_rules! subscripted_field {
    () => {
        concat!(r"metadata\.(labels|annotations)\['([-A-Za-z0-9.]+/)?", name!(), r"'\]")
    };
}

pub(super) const DNS_LABEL: Value = named(names::DNS_LABEL);
pub(super) const DNS_1035_LABEL: Value = named(names::DNS_1035_LABEL);
pub(super) const DNS_SUBDOMAIN: Value = named(names::DNS_SUBDOMAIN);
pub(super) const DNS_SUBDOMAIN_PREFIX: Value = named(names::DNS_SUBDOMAIN_PREFIX);
pub(super) const ABSOLUTE_DNS_NAME: Value =
    text(whole!(subdomain!(), r"\.?"), "a DNS name (lower-case letters, digits, `-` and `.`)").up_to(254);
pub(super) const SEARCH_DOMAIN: Value =
    text(whole!(r"\.|[a-z0-9_][-a-z0-9_.]*"), "a DNS name (lower-case letters, digits, `-`, `_` and `.`)").up_to(254);
pub(super) const DOMAIN: Value =
    text(whole!(label!(), r"(\.", label!(), r")+\.?"), "a lower-case domain with a dot, such as `example.com`")
        .up_to(254);
pub(super) const WEBHOOK_NAME: Value = text(
    whole!(label!(), r"(\.", label!(), "){2,}"),
    "a lower-case domain of at least three parts, such as `check.example.com`",
)
.up_to(253);
pub(super) const HOST: Value =
    text(whole!(r"(\*\.)?", subdomain!()), "a lower-case host name, such as `example.com` or `*.example.com`")
        .up_to(253);
pub(super) const HOST_BUT_NO_IP: Value = HOST.but_not(concat!("^", ipv4!(), "$"));
pub(super) const DRIVER_NAME: Value =
    text(whole!(subdomain_of_any_case!()), "a DNS name of up to 63 characters, such as `csi.example.com`").up_to(63);
pub(super) const DOMAIN_AND_PATH: Value =
    text(whole!(subdomain!(), r"/[-\w/.~%!$&'()*+,;=:]+"), "a domain and a path, such as `example.com/controller`");
pub(super) const SIGNER_NAME: Value = text(
    whole!(label!(), r"(\.", label!(), ")+/", subdomain!()),
    "a lower-case domain and a name, such as `example.com/signer`",
)
.up_to(571);

pub(super) const QUALIFIED_NAME: Value = named(names::QUALIFIED_NAME);
pub(super) const QUALIFIED_NAME_OF_ANY_CASE: Value = named(names::QUALIFIED_NAME_OF_ANY_CASE);
pub(super) const LABEL_VALUE: Value = named(names::LABEL_VALUE);
pub(super) const DOMAIN_FINALIZER: Value =
    text("/|^(kubernetes|orphan|foregroundDeletion)?$", "a name with a domain, such as `example.com/cleanup`");
pub(super) const PATH_SEGMENT: Value = named(names::PATH_SEGMENT);
pub(super) const DATA_KEY: Value = text(
    whole!(r"\.?[-\w][-\w.]*"),
    "a key of up to 253 letters, digits, `-`, `_` and `.` that does not start with `..`",
)
.up_to(253);
pub(super) const API_VERSION: Value =
    text(whole!("([^/]*/)?[^/]+"), "a version, with or without a group, such as `apps/v1`");
pub(super) const GROUP_AND_VERSION: Value = text(whole!("[^/]+/[^/]*"), "a group and a version, such as `apps/v1`");

pub(super) const PORT: Value = range(1, 65_535).called("a port number from 1 to 65535");
pub(super) const PORT_NAME: Value = text(
    whole!(r"(\d-?)*[a-z](-?[a-z0-9])*"),
    "a port name (up to 15 lower-case letters, digits and single inner hyphens, with at least one letter)",
)
.up_to(15);
pub(super) const PORT_OR_NAME: Value = PORT_NAME.or_number(PORT).called(
    "a port number from 1 to 65535, without quotes, or a port name (up to 15 lower-case letters, digits and `-`)",
);
pub(super) const PROTOCOL: Value = one_of(&["TCP", "UDP", "SCTP"]);
pub(super) const IP: Value = text(whole!(ipv4!(), "|", ipv6!()), "an IP address, such as `192.0.2.1` or `2001:db8::1`");
/// Not unspecified, loopback or link-local.
pub(super) const ROUTABLE_IP: Value = IP
    .but_not(r"^(0\.0\.0\.0$|127\.|169\.254\.|224\.0\.0\.|::1?$|[fF][eE]80:|[fF][fF]02:)")
    .called("an IP address that is not unspecified, loopback or link-local");
pub(super) const CLUSTER_IP: Value = text(whole!("None|", ipv4!(), "|", ipv6!()), "an IP address or `None`");
pub(super) const CIDR: Value = text(whole!(cidr!()), "a CIDR range, such as `192.0.2.0/24`");
pub(super) const PADDED_CIDR: Value = text(whole!(r"\s*(", cidr!(), r")\s*"), "a CIDR range, such as `192.0.2.0/24`");
pub(super) const WEBHOOK_URL: Value = text(
    whole!(r"[hH][tT][tT][pP][sS]://[^/?#@ ]+(/[^?#]*)?\??#?"),
    "an `https://` URL without a user, a query or a fragment",
);
pub(super) const WEBHOOK_PATH: Value =
    text(whole!("(/", subdomain!(), ")*/?"), "a path of lower-case DNS names, such as `/validate/pods`").or_empty();

pub(super) const NON_NEGATIVE: Value = at_least(0);
pub(super) const POSITIVE: Value = at_least(1);
pub(super) const USER_ID: Value = range(0, 2_147_483_647);
pub(super) const FILE_MODE: Value = range(0, 0o777).called("a file mode from 0 to 0777 in octal (511)");
pub(super) const QUOTED_INTEGER: Value = text(whole!(r"[-+]?0*\d{1,19}"), "an integer");
pub(super) const COUNT_OR_PERCENT: Value =
    text(whole!(r"\d+%"), "a number from 0 up, without quotes, or a percentage such as `25%`").or_number(NON_NEGATIVE);
pub(super) const COUNT_OR_SHARE: Value =
    text(whole!(r"0*(100|\d?\d)%"), "a number from 0 up, without quotes, or a percentage up to `100%`")
        .or_number(NON_NEGATIVE);
pub(super) const ZERO: Value = text(whole!("0+%"), "0").or_number(range(0, 0));
pub(super) const NOT_ZERO: Value = text("[1-9]", "more than 0").or_number(POSITIVE);
pub(super) const NON_NEGATIVE_QUANTITY: Value =
    text(r"^\s*([^-\s]|-[0.]*([^\d.]|$)|$)", "a quantity that is not negative").or_number(NON_NEGATIVE).or_empty();
pub(super) const POSITIVE_QUANTITY: Value =
    text(r"^\s*\+?[0.]*[1-9]", "a quantity above zero").or_number(NON_NEGATIVE).exclusive();

pub(super) const PATH: Value = text(concat!("^", segment!(), "?(/", segment!(), "?)*$"), "a path without `..`");
pub(super) const RELATIVE_PATH: Value =
    text(whole!(segment!(), "(/", segment!(), "?)*"), "a relative path without `..`");
/// The kubelet keeps names that start with `..` for itself.
pub(super) const PROJECTED_PATH: Value =
    text(whole!(r"([^/.][^/]*|\.([^/.][^/]*)?)(/", segment!(), "?)*"), "a relative path without `..`");
pub(super) const SECCOMP_PROFILE: Value = text(
    whole!("(runtime|docker)/default|unconfined|localhost/(", segment!(), "(/", segment!(), "?)*)?"),
    "`runtime/default`, `unconfined` or `localhost/PATH`, with a relative path without `..`",
);
pub(super) const TRIMMED: Value =
    text(r"^([^ \t\r\n]([\s\S]*[^ \t\r\n])?)?$", "a non-empty string with no space at either end");
pub(super) const NOT_BLANK: Value = text(r"^$|[^ \t\r\n]", "a string that is not blank");

pub(super) const OLD_ENV_NAME: Value =
    text(r"^(\.?[-\w][-\w.]*)?$", "a name of letters, digits, `-`, `_` and `.` that starts with no digit")
        .but_not(r"^\d");

pub(super) const CONTAINER_RESOURCE: Value = text(
    whole!(r"cpu|memory|ephemeral-storage|hugepages-[\w.]{1,53}|", subdomain!(), "/", name!()),
    "`cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE` or a name with a domain, such as `example.com/gpu`",
)
.but_not(r"^requests\.[^/]*[^o]/|^requests\.[^/]*[^s]\.io/");
pub(super) const QUOTA_RESOURCE: Value = text(
    whole!(
        r"((requests|limits)\.)?(cpu|memory|ephemeral-storage)|requests\.storage|pods|",
        r"(requests\.)?hugepages-[-\w.]{1,53}|",
        r"services(\.nodeports|\.loadbalancers)?|replicationcontrollers|resourcequotas|secrets|configmaps|",
        "persistentvolumeclaims|",
        subdomain!(),
        "/",
        name!()
    ),
    "a resource that quotas know, such as `requests.cpu` or `pods`, or a name with a slash, such as `count/jobs.batch`",
);
pub(super) const ENV_FIELD_PATH: Value = text(
    whole!(
        r"metadata\.(name|namespace|uid)|spec\.(nodeName|host|serviceAccountName)|status\.(host|pod)IPs?|",
        subscripted_field!()
    ),
    "`metadata.name`, `metadata.namespace`, `metadata.uid`, `metadata.labels['KEY']`, `metadata.annotations['KEY']`, \
     `spec.nodeName`, `spec.serviceAccountName`, `status.hostIP(s)` or `status.podIP(s)`",
);
pub(super) const VOLUME_FIELD_PATH: Value = text(
    whole!(r"metadata\.(name|namespace|uid|labels|annotations)|", subscripted_field!()),
    "`metadata.name`, `metadata.namespace`, `metadata.uid`, `metadata.labels` or `metadata.annotations`, the last two \
     with or without `['KEY']`",
);
