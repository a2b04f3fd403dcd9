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
    let Some(kind) = secret.find("type").filter(|_| subject.kind == "Secret") else { return };
    if ["data", "stringData"].iter().filter_map(|map| secret.find(map)).any(Node::holds_unknown) {
        return;
    }
    let value = |key: &str| secret.keyed("stringData", key).or(secret.keyed("data", key));
    let is_filled = |node: Option<&Node>| node.is_some_and(|node| !node.text("").is_empty());
    let lacks = match kind.text("").strip_prefix("kubernetes.io/").unwrap_or_default() {
        "tls" if value("tls.crt").is_none() => "the key `tls.crt`",
        "tls" if value("tls.key").is_none() => "the key `tls.key`",
        "basic-auth" if value("username").or(value("password")).is_none() => "the key `username` or `password`",
        "ssh-auth" if !is_filled(value("ssh-privatekey")) => "a key under `ssh-privatekey`",
        "dockercfg" if !holds_json(secret, ".dockercfg") => "a JSON object under `.dockercfg`",
        "dockerconfigjson" if !holds_json(secret, ".dockerconfigjson") => "a JSON object under `.dockerconfigjson`",
        "service-account-token"
            if !is_filled(secret.keyed("metadata.annotations", "kubernetes.io/service-account.name")) =>
        {
            "the annotation `kubernetes.io/service-account.name`"
        }
        _ => return,
    };
    faults.error(TOPIC.id, kind, format!("a Secret of type `{}` needs {lacks}", kind.text("")));
}

/// What the server stores under a key; `None` if there is none, or it is not base64.
pub(in crate::server) fn stored<'n>(secret: &'n Node, key: &str) -> Option<Cow<'n, [u8]>> {
    match secret.keyed("stringData", key) {
        Some(text) => Some(Cow::Borrowed(text.text("").as_bytes())),
        None => go::decode_base64(secret.keyed("data", key)?.text("")).map(Cow::Owned),
    }
}

/// Text that is not base64 passes here, since the schema reports it.
fn holds_json(secret: &Node, key: &str) -> bool {
    let Some(bytes) = stored(secret, key) else { return secret.keyed("data", key).is_some() };
    type Object = std::collections::HashMap<String, serde::de::IgnoredAny>;
    serde_json::from_str::<Option<Object>>(&String::from_utf8_lossy(&bytes)).is_ok()
}
