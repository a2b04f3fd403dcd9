use super::Subject;
use crate::base::Topic;
use crate::go;
use crate::server::Faults;

pub(crate) const TOPIC: Topic = Topic {
    id: "certificate-request",
    summary: "A CertificateSigningRequest holds no certificate request",
    details: "`request` is the base64 of a PEM block of the type `CERTIFICATE REQUEST`. Its signature is not checked.",
};

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let request =
        (subject.kind == "CertificateSigningRequest").then(|| subject.object.non_zero("spec.request")).flatten();
    let Some((request, pem)) = request.and_then(|it| Some((it, go::decode_base64(it.text(""))?))) else {
        return;
    };
    let pem = String::from_utf8_lossy(&pem);
    let body = pem.split_once("-----BEGIN CERTIFICATE REQUEST-----").and_then(|(_, rest)| rest.split_once("-----END"));
    // A DER sequence that is long enough to hold a key starts so.
    if !body.is_some_and(|(body, _)| {
        body.trim_start().starts_with("MI") || body.trim_start().starts_with("MH") || body.contains(':')
    }) {
        faults.error(TOPIC.id, request, "`request` must be the base64 of a PEM `CERTIFICATE REQUEST`");
    }
}
