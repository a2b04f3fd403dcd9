//! ImageStreams, and the ways to name an image.

use super::*;
use crate::go::names::whole;

macro_rules! stream {
    () => {
        "[a-z0-9]+([._-][a-z0-9]+)*"
    };
}
macro_rules! repository {
    () => {
        r"([A-Za-z0-9][-.A-Za-z0-9]*(:\d+)?/)?[a-z0-9]+(([./]|__?|-+)[a-z0-9]+)*"
    };
}

const TOO_LONG: &str = "^[^:@]{256}";

pub(super) const STREAM_TAG: Value =
    text(concat!("^", stream!(), ":|^$"), "an image stream's lower-case name and a tag, such as `shop:latest`");
pub(super) const STREAM_OR_TAG: Value =
    text(concat!("^", stream!(), "(:|$)|^$"), "an image stream's lower-case name, such as `shop` or `shop:latest`");
pub(super) const PULL_SPEC: Value = text(
    whole!(repository!(), r"(:\w[-\w.]{0,127})?(@sha(256|384|512):[\dA-Fa-f]{64,128})?"),
    "an image reference with a lower-case name, such as `example.com/team/shop:1.2`",
)
.but_not(TOO_LONG);
/// What looks like a tag after a bare host is its port.
const REPOSITORY: Value = text(
    whole!(repository!(), r"|(localhost|[^/:]*\.)[^/:]*:[-\w.]+"),
    "a lower-case repository without a tag or a digest, such as `example.com/team/shop`",
)
.but_not(TOO_LONG);
const STREAM: Value =
    text(whole!(stream!()), "a name of lower-case letters and digits, with single `.`, `_` or `-` between them");

#[rustfmt::skip]
pub(in super::super) const TYPES: &[Declaration] = &[
    on("ImageStream", &[
        HAS_METADATA,
        within("metadata", &[
            HAS_NAME,
            field("name", STREAM.up_to(253).or_empty()),
            // Unlike other kinds' prefixes, it may not end in `-`.
            field("generateName", STREAM.or_empty()),
            IN_NAMESPACE,
            DOMAIN_FINALIZERS,
        ]),
    ]),
    on("ImageStreamSpec", &[field("dockerImageRepository", REPOSITORY.or_empty())]),
    on("TagReference", &[
        within("from", &[
            required("kind", one_of(&["DockerImage", "ImageStreamTag", "ImageStreamImage"])),
            required("name", TEXT),
            when(is("kind", &["DockerImage"]), &[field("name", PULL_SPEC)]),
        ]),
        when(is("from.kind", &["ImageStreamTag", "ImageStreamImage"]), &[
            within("importPolicy", &[field("scheduled", FALSE)]),
        ]),
    ]),
    on("TagReferencePolicy", &[field("type", one_of(&["Source", "Local"]).or_empty())]),
    on("TagImportPolicy", &[field("importMode", one_of(&["Legacy", "PreserveOriginal"]).or_empty())]),
];
