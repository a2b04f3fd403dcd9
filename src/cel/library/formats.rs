//! `format.dns1123Label().validate(self)` and its like.

use super::{Function, on};
use crate::cel::strfmt::{self, names};
use crate::cel::value::Value::{self, Format, String};

#[derive(Debug)]
pub(in crate::cel) struct NamedFormat {
    pub name: &'static str,
    accepts: fn(&str) -> bool,
    expected: &'static str,
}

macro_rules! named_formats {
    ($($name:literal: $accepts:expr, $expected:expr;)+) => {
        const FORMATS: &[NamedFormat] = &[$(NamedFormat { name: $name, accepts: $accepts, expected: $expected }),+];

        pub(super) const FUNCTIONS: &[Function] = &[
            NAMED,
            VALIDATE,
            $(Function(&[concat!("format.", $name, "() -> Format")], on!(_ => [] => named($name).unwrap_or(Value::Null)))),+
        ];
    };
}

named_formats! {
    "dns1123Label": names::is_dns_label, names::DNS_LABEL;
    "dns1123Subdomain": names::is_dns_subdomain, names::DNS_SUBDOMAIN;
    "dns1035Label": names::is_dns_1035_label, names::DNS_1035_LABEL;
    "dns1123LabelPrefix": |text| names::is_dns_label(&names::complete_prefix(text)), names::DNS_LABEL;
    "dns1123SubdomainPrefix": |text| names::is_dns_subdomain(&names::complete_prefix(text)), names::DNS_SUBDOMAIN;
    "dns1035LabelPrefix": |text| names::is_dns_1035_label(&names::complete_prefix(text)), names::DNS_1035_LABEL;
    "qualifiedName": names::is_qualified_name, names::QUALIFIED_NAME;
    "labelValue": names::is_label_value, names::LABEL_VALUE;
    "uri": strfmt::is_request_uri, "an absolute URL or path";
    "uuid": |text| strfmt::is_uuid(text, None), "a UUID";
    "byte": strfmt::is_base64, "base64";
    "date": strfmt::is_date, "a date";
    "datetime": strfmt::is_date_time, "a date and time";
}

const NAMED: Function =
    Function(&["format.named(string) -> optional<Format>"], on!(_ => [String(name)] => Value::optional(named(name))));

const VALIDATE: Function = Function(
    &["Format.validate(string) -> optional<list<string>>"],
    on!(_ => [Format(format), String(text)] => {
        Value::optional((!(format.accepts)(text)).then(|| Value::list([Value::text(format!("must be {}", format.expected))])))
    }),
);

fn named<'a>(name: &str) -> Option<Value<'a>> {
    FORMATS.iter().find(|format| format.name == name).map(Format)
}
