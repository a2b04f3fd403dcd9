use super::Subject;
use crate::base::Topic;
use crate::go;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "ca-bundle",
    summary: "A `caBundle` holds no certificate",
    details: "The server stores it, but cannot call the webhook or the API behind it, and does not serve a CRD whose \
              conversion has one. Placeholders such as `Cg==` also overwrite what an injector wrote, on each apply.",
};

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let path = match subject.kind {
        "APIService" => "spec.caBundle",
        "CustomResourceDefinition" => "spec.conversion.webhook.clientConfig.caBundle",
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => "webhooks[].clientConfig.caBundle",
        _ => return,
    };
    subject.object.each(path, &mut |bundle: &Node| {
        let bytes = go::decode_base64(bundle.text("")).unwrap_or_default();
        if !bytes.is_empty() && !String::from_utf8_lossy(&bytes).contains("-----BEGIN CERTIFICATE-----") {
            faults
                .warning(TOPIC.id, bundle, "`caBundle` holds no certificate")
                .help("leave the field out if an injector fills it in");
        }
    });
}
