//! Routes.

use super::*;
use crate::go::names::whole;

/// A header's value, in which HAProxy fetches the headers of one direction.
macro_rules! header_value {
    ($direction:literal) => {
        text(
            concat!(
                r"^(%(%|(\{[-+]?[QXE](,[-+]?[QXE])*\})?\[(",
                $direction,
                r"\.hdr\([-0-9A-Za-z]+\)|ssl_c_der)(,(lower|base64))*\])|[^%\x00-\x1f\x7f])*$"
            ),
            concat!("a header value in which `%` starts `%%`, `%[ssl_c_der]` or `%[", $direction, ".hdr(NAME)]`"),
        )
        .up_to(16_384)
    };
}

const HEADER_NAME: Value = text(
    whole!(r"[-!#$%&'*+.^`|~\w]+"),
    "a header name other than `Cookie`, `Set-Cookie`, `Proxy` and `Strict-Transport-Security`",
)
.up_to(255)
.but_not(whole!(
    "([Ss][Ee][Tt]-)?[Cc][Oo][Oo][Kk][Ii][Ee]|[Pp][Rr][Oo][Xx][Yy]|",
    "[Ss][Tt][Rr][Ii][Cc][Tt]-[Tt][Rr][Aa][Nn][Ss][Pp][Oo][Rr][Tt]-[Ss][Ee][Cc][Uu][Rr][Ii][Tt][Yy]"
));
/// The server lowers a capital at the start.
const TERMINATION: Value = one_of(&["edge", "passthrough", "reencrypt", "Edge", "Passthrough", "Reencrypt"])
    .or_empty()
    .called("`edge`, `passthrough` or `reencrypt`");
const PASSTHROUGH: Value = one_of(&["passthrough", "Passthrough"]).called("`passthrough`");
const EDGE: Value = one_of(&["edge", "Edge"]).or_empty().called("`edge`");

#[rustfmt::skip]
pub(in super::super) const TYPES: &[Declaration] = &[
    on("Route", &[NAMESPACED, required("spec", OBJECT)]),
    on("RouteSpec", &[
        field("host", DNS_SUBDOMAIN.or_empty()),
        field("subdomain", DNS_SUBDOMAIN.or_empty().but_not("[^.]{64}")),
        field("path", text("^(/|$)", "a path that starts with `/`").or_empty()),
        required("to", OBJECT),
        field("alternateBackends", items(0, 3)),
        field("wildcardPolicy", one_of(&["None", "Subdomain"]).or_empty()),
        when(is("wildcardPolicy", &["Subdomain"]), &[required("host", TEXT)]),
        when(matches("tls.termination", PASSTHROUGH), &[
            field("path", EMPTY),
            within("httpHeaders.actions", &[field("request", EMPTY), field("response", EMPTY)]),
        ]),
    ]),
    on("RouteTargetReference", &[
        field("kind", one_of(&["Service"]).or_empty()),
        required("name", TEXT),
        field("weight", range(0, 256)),
    ]),
    on("RoutePort", &[
        required("targetPort", SET),
        unless(matches("targetPort", range(i32::MIN as i64, -1).called("negative")), &[
            field("targetPort", FILLED.called("a port's number or name")),
        ]),
    ]),
    on("TLSConfig", &[
        field("termination", TERMINATION),
        field("insecureEdgeTerminationPolicy", one_of(&["None", "Allow", "Redirect"]).or_empty()),
        when(Condition { by_default: true, ..matches("termination", EDGE) }, &[field("destinationCACertificate", EMPTY)]),
        when(matches("termination", PASSTHROUGH), &[
            field("insecureEdgeTerminationPolicy", one_of(&["None", "Redirect"]).or_empty()),
            field("certificate", EMPTY),
            field("key", EMPTY),
            field("caCertificate", EMPTY),
            field("destinationCACertificate", EMPTY),
        ]),
    ]),

    on("RouteHTTPHeaders", &[]),
    on("RouteHTTPHeaderActions", &[
        field("request", items(0, 20)),
        field("response", items(0, 20)),
        within("request[].action.set", &[field("value", header_value!("req"))]),
        within("response[].action.set", &[field("value", header_value!("res"))]),
    ]),
    on("RouteHTTPHeader", &[required("name", HEADER_NAME), required("action", OBJECT)]),
    on("RouteHTTPHeaderActionUnion", &[
        required("type", one_of(&["Set", "Delete"])),
        either(is("type", &["Set"]), &[required("set", OBJECT)], &[forbidden("set")]),
    ]),
    on("RouteSetHTTPHeader", &[required("value", TEXT)]),
];
