//! `format.dns1123Label().validate(self)` and its like.

use super::{Function, on};
use crate::cel::value::Value::{self, Format, String};
use crate::go;
use crate::go::names::{DNS_1035_LABEL, DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME, complete_prefix};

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
    "dns1123Label": |text| DNS_LABEL.accepts(text), DNS_LABEL.noun;
    "dns1123Subdomain": |text| DNS_SUBDOMAIN.accepts(text), DNS_SUBDOMAIN.noun;
    "dns1035Label": |text| DNS_1035_LABEL.accepts(text), DNS_1035_LABEL.noun;
    "dns1123LabelPrefix": |text| DNS_LABEL.accepts(&complete_prefix(text)), DNS_LABEL.noun;
    "dns1123SubdomainPrefix": |text| DNS_SUBDOMAIN.accepts(&complete_prefix(text)), DNS_SUBDOMAIN.noun;
    "dns1035LabelPrefix": |text| DNS_1035_LABEL.accepts(&complete_prefix(text)), DNS_1035_LABEL.noun;
    "qualifiedName": |text| QUALIFIED_NAME.accepts(text) && text.find('/') <= Some(253), QUALIFIED_NAME.noun;
    "labelValue": |text| LABEL_VALUE.accepts(text), LABEL_VALUE.noun;
    "uri": go::is_request_uri, "an absolute URL or path";
    "uuid": |text| go::is_uuid(text, None), "a UUID";
    "byte": go::is_base64, "base64";
    "date": go::is_date, "a date";
    "datetime": go::is_date_time, "a date and time";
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
