//! HTTP downloads, with time-outs and bounded retries.

use std::io::Read;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use backon::{BackoffBuilder, ExponentialBuilder};
use reqwest::Certificate;
use reqwest::blocking::Client;

pub(super) use crate::base::credentials::without_credentials;
use crate::base::files::MAX_INPUT_BYTES;
use crate::base::{Error, Input, Result, progress};

const ATTEMPTS: usize = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A server that asks for a longer wait is not waited for.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// How long a server may stay silent, unless `KUBEMEND_TIMEOUT` says otherwise.
const SILENCE: Duration = Duration::from_secs(15);
const WHOLE_ATTEMPT: Duration = Duration::from_secs(600);

enum Failure {
    Final(String),
    /// 404 or 410.
    Absent(String),
    Passing {
        cause: String,
        retry_after: Option<Duration>,
    },
}

pub(super) fn download(url: &str) -> Result<Input> {
    download_if_there(url)?
}

/// The inner error is that the server has no such file.
pub(super) fn download_if_there(url: &str) -> Result<Result<Input>> {
    let name = without_credentials(url);
    static CLIENT: LazyLock<Result<Client>> = LazyLock::new(client);
    let client = CLIENT.as_ref().map_err(Error::clone)?;
    let mut pauses = ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_times(ATTEMPTS - 1).build();
    loop {
        let (cause, retry_after) = match attempt_download(client, url, &name) {
            Ok(bytes) => return Ok(Ok(Input { name, bytes })),
            Err(Failure::Absent(cause)) => return Ok(Err(Error::at(name, cause))),
            Err(Failure::Final(cause)) => return Err(Error::at(name, cause)),
            Err(Failure::Passing { cause, retry_after }) => (cause, retry_after),
        };
        // The crate's own blocking loop cannot heed `Retry-After`.
        match pauses.next().map(|pause| retry_after.unwrap_or(pause)) {
            None => return Err(Error::at(name, format_args!("{cause} (gave up after {ATTEMPTS} attempts)"))),
            Some(pause) if pause > LONGEST_PAUSE => {
                return Err(Error::at(
                    name,
                    format_args!("{cause}; it asks us to come back in {} seconds", pause.as_secs()),
                ));
            }
            Some(pause) => std::thread::sleep(pause),
        }
    }
}

fn attempt_download(client: &Client, url: &str, name: &str) -> Result<Vec<u8>, Failure> {
    let started = Instant::now();
    let passing = |cause: String| Failure::Passing { cause, retry_after: None };
    let response = client.get(url).send().map_err(|error| match error.without_url() {
        error if error.is_timeout() => passing("timed out waiting for the server".to_owned()),
        error if error.is_builder() => Failure::Final(format!("not a valid address: {}", causes(&error))),
        error if error.is_request() => passing(causes(&error)),
        error => Failure::Final(causes(&error)),
    })?;
    let status = response.status();
    if status != 200 {
        let cause = format!("the server answered {status}");
        if matches!(status.as_u16(), 404 | 410) {
            return Err(Failure::Absent(cause));
        }
        let retry_after =
            response.headers().get("retry-after").and_then(|value| parse_retry_after(value.to_str().ok()?));
        // GitHub signals a rate limit with 403 too.
        let may_pass = status.is_server_error()
            || matches!(status.as_u16(), 408 | 429)
            || (status == 403 && retry_after.is_some());
        return Err(if may_pass { Failure::Passing { cause, retry_after } } else { Failure::Final(cause) });
    }

    let job = format!("Downloading {}", name.rsplit('/').next().unwrap_or(name));
    let advance = progress::start(job, progress::Total::Bytes(response.content_length()));
    let (mut bytes, mut body) = (Vec::new(), response.take(MAX_INPUT_BYTES + 1));
    let cut_short = |error| passing(format!("the download was cut short: {}", causes(&error)));
    while let count @ 1.. = body.by_ref().take(64 << 10).read_to_end(&mut bytes).map_err(cut_short)? {
        advance(count as u64);
        if started.elapsed() > WHOLE_ATTEMPT {
            return Err(passing("timed out: the server is too slow".to_owned()));
        }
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

/// The outermost error only says that the request failed.
fn causes(error: &dyn std::error::Error) -> String {
    let mut causes: Vec<String> =
        std::iter::successors(error.source(), |it| it.source()).map(|it| it.to_string()).collect();
    causes.retain(|cause| !cause.starts_with("client error"));
    causes.dedup();
    if causes.is_empty() { error.to_string() } else { causes.join(": ") }
}

/// reqwest itself reads the proxy variables and the system's trust store.
fn client() -> Result<Client> {
    let silence = super::program::time_limit(SILENCE)?;
    // A program around us may have chosen already.
    #[expect(deprecated, reason = "the other provider, aws-lc, adds minutes to a cold build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A bare container has no trust store.
    let mozilla = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().filter_map(|root| Certificate::from_der(root).ok());
    let builder = Client::builder().user_agent(concat!("kubemend/", env!("CARGO_PKG_VERSION")));
    // In a blocking client, this limits each wait rather than the whole.
    builder
        .timeout(silence)
        .tls_certs_merge(mozilla)
        .build()
        .map_err(|error| Error::at("cannot set up downloads", causes(&error)))
}
