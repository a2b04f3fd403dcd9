//! URLs.

use std::collections::BTreeMap;

use super::{Function, on};
use crate::cel::value::Stop;
use crate::cel::value::Value::{self, Bool, Map, String, Url};
use crate::go;

pub(super) const FUNCTIONS: &[Function] = &[
    Function(&["isURL(string) -> bool"], on!(_ => [String(text)] => Bool(go::is_request_uri(text)))),
    Function(
        &["url(string) -> URL"],
        on!(_ => [String(text)] => {
            let url = go::Url::parse(text).filter(|_| go::is_request_uri(text));
            Url(url.ok_or_else(|| Stop::not_a("an absolute URL or path", text))?.into())
        }),
    ),
    Function(&["URL.getScheme() -> string"], on!(_ => [Url(url)] => Value::text(&*url.scheme))),
    Function(&["URL.getHost() -> string"], on!(_ => [Url(url)] => Value::text(&*url.host))),
    Function(&["URL.getHostname() -> string"], on!(_ => [Url(url)] => Value::text(url.hostname_and_port().0))),
    Function(&["URL.getPort() -> string"], on!(_ => [Url(url)] => Value::text(url.hostname_and_port().1))),
    Function(&["URL.getEscapedPath() -> string"], on!(_ => [Url(url)] => Value::text(&*url.escaped_path))),
    Function(
        &["URL.getQuery() -> map<string,list<string>>"],
        on!(meter => [Url(url)] => {
            meter.charge(url.query.len())?;
            let mut by_key = BTreeMap::<_, Vec<_>>::new();
            url.query_pairs().for_each(|(key, value)| by_key.entry(key).or_default().push(Value::text(value)));
            Map(by_key.into_iter().map(|(key, values)| (Value::text(key), Value::list(values))).collect())
        }),
    ),
];
