//! HTTP downloads, with time-outs and bounded retries.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ureq::tls::{PemItem, RootCerts, TlsConfig};

use crate::base::files::MAX_INPUT_BYTES;
use crate::base::{At, Error, Input, Result, progress};

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A server that asks for a longer wait is not waited for.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// How long a server may stay silent, unless `KUBEMEND_TIMEOUT` says otherwise.
const SILENCE: Duration = Duration::from_secs(15);
const WHOLE_ATTEMPT: Duration = Duration::from_secs(600);

enum Failure {
    Final(String),
    Passing { cause: String, retry_after: Option<Duration> },
}

pub(super) fn download(url: &str) -> Result<Input> {
    let name = without_credentials(url);
    let agent = agent()?;
    let mut attempt = 1;
    loop {
        let (cause, pause) = match attempt_download(&agent, url, &name) {
            Ok(bytes) => return Ok(Input { name, bytes }),
            Err(Failure::Final(cause)) => return Err(Error::at(name, cause)),
            Err(Failure::Passing { cause, retry_after }) => {
                (cause, retry_after.unwrap_or(FIRST_PAUSE * 2u32.pow(attempt - 1)))
            }
        };
        if attempt == ATTEMPTS {
            return Err(Error::at(name, format_args!("{cause} (gave up after {ATTEMPTS} attempts)")));
        }
        if pause > LONGEST_PAUSE {
            let cause = format!("{cause}; it asks us to come back in {} seconds", pause.as_secs());
            return Err(Error::at(name, cause));
        }
        std::thread::sleep(pause);
        attempt += 1;
    }
}

fn attempt_download(agent: &ureq::Agent, url: &str, name: &str) -> Result<Vec<u8>, Failure> {
    let passing = |cause: String| Failure::Passing { cause, retry_after: None };
    let response = agent.get(url).call().map_err(|error| match error {
        ureq::Error::Timeout(_) => passing("timed out waiting for the server".to_owned()),
        ureq::Error::Io(error) => passing(error.to_string()),
        ureq::Error::ConnectionFailed | ureq::Error::Protocol(_) => passing(error.to_string()),
        _ => Failure::Final(error.to_string()),
    })?;
    let status = response.status();
    if status != 200 {
        let cause = format!("the server answered {status}");
        let retry_after =
            response.headers().get("retry-after").and_then(|value| parse_retry_after(value.to_str().ok()?));
        // GitHub signals a rate limit with 403 too.
        let may_pass = status.is_server_error()
            || matches!(status.as_u16(), 408 | 429)
            || (status == 403 && retry_after.is_some());
        return Err(if may_pass { Failure::Passing { cause, retry_after } } else { Failure::Final(cause) });
    }

    let job = format!("Downloading {}", name.rsplit('/').next().unwrap_or(name));
    let advance = progress::start(job, progress::Total::Bytes(response.body().content_length()));
    let (mut bytes, mut body) = (Vec::new(), response.into_body().into_reader().take(MAX_INPUT_BYTES + 1));
    let cut_short = |error| passing(format!("the download was cut short: {error}"));
    while let count @ 1.. = body.by_ref().take(64 << 10).read_to_end(&mut bytes).map_err(cut_short)? {
        advance(count as u64);
    }
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        return Err(Failure::Final(format!("larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20)));
    }
    Ok(bytes)
}

/// Seconds, or an HTTP date.
fn parse_retry_after(value: &str) -> Option<Duration> {
    let until = |date: jiff::Zoned| SystemTime::from(date).duration_since(SystemTime::now()).unwrap_or_default();
    value.trim().parse().map(Duration::from_secs).ok().or_else(|| jiff::fmt::rfc2822::parse(value).ok().map(until))
}

/// ureq itself honours `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY`.
fn agent() -> Result<ureq::Agent> {
    let silence = Some(match std::env::var("KUBEMEND_TIMEOUT") {
        Ok(seconds) => {
            Duration::from_secs(seconds.parse::<u16>().at("KUBEMEND_TIMEOUT must be a number of seconds")?.into())
        }
        Err(_) => SILENCE,
    });
    #[expect(deprecated, reason = "the other provider, aws-lc, adds minutes to a cold build")]
    let tls = TlsConfig::builder()
        .root_certs(root_certificates()?)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = ureq::Agent::config_builder()
        .user_agent(concat!("kubemend/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .tls_config(tls.build())
        .timeout_resolve(silence)
        .timeout_connect(silence)
        .timeout_per_read(silence)
        .timeout_global(Some(WHOLE_ATTEMPT));
    Ok(config.build().into())
}

/// A company's mirror or proxy usually has its own authority.
fn root_certificates() -> Result<RootCerts> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let pem = Input::read(path.as_ref()).at("SSL_CERT_FILE")?;
    let certificates = ureq::tls::parse_pem(&pem.bytes).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(RootCerts::new_with_certs(&certificates.collect::<Vec<_>>()))
}

/// Messages end up in CI logs.
pub(super) fn without_credentials(url: &str) -> String {
    let Ok(mut parsed) = url::Url::parse(url) else { return url.to_owned() };
    parsed.set_query(None);
    let _ = parsed.set_username("").and(parsed.set_password(None));
    parsed.into()
}
