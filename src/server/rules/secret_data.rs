//! What each type of Secret must hold.

use std::borrow::Cow;

use super::Subject;
use crate::base::Topic;
use crate::go;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "secret-data",
    summary: "A Secret lacks what its type asks for.",
    details: "\
`kubernetes.io/tls` needs `tls.crt` and `tls.key`; `basic-auth` needs `username` or `password`; `ssh-auth` needs \
`ssh-privatekey`; `dockerconfigjson` and `dockercfg` need a JSON object under `.dockerconfigjson` and `.dockercfg`. \
Each may stand in `data` or `stringData`. A `service-account-token` names its account in an annotation.",
};

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let secret = subject.object;
    let Some(kind) = (subject.kind == "Secret").then(|| secret.find("type")).flatten() else { return };
    if ["data", "stringData"].iter().filter_map(|map| secret.find(map)).any(Node::holds_unknown) {
        return;
    }
    let key = match kind.text("") {
        "kubernetes.io/dockercfg" => ".dockercfg",
        "kubernetes.io/dockerconfigjson" => ".dockerconfigjson",
        _ => return,
    };
    // The schema reports a key that is absent, and text that is not base64.
    if stored(secret, key).is_some_and(|bytes| !is_json_object(&bytes)) {
        faults.error(TOPIC.id, kind, format!("a Secret of type `{}` needs a JSON object under `{key}`", kind.text("")));
    }
}

/// What the server stores under a key; `None` if there is none, or it is not base64.
pub(in crate::server) fn stored<'n>(secret: &'n Node, key: &str) -> Option<Cow<'n, [u8]>> {
    match secret.keyed("stringData", key) {
        Some(text) => Some(Cow::Borrowed(text.text("").as_bytes())),
        None => go::decode_base64(secret.keyed("data", key)?.text("")).map(Cow::Owned),
    }
}

fn is_json_object(bytes: &[u8]) -> bool {
    type Object = std::collections::HashMap<String, serde::de::IgnoredAny>;
    serde_json::from_str::<Option<Object>>(&String::from_utf8_lossy(bytes)).is_ok()
}
