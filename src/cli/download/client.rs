//! One request, bounded in size and time, with a bar that all of them share.

use crate::{
    Result,
    cli::progress,
    error::invalid,
    media::{Download, Service},
};
use indicatif::ProgressBar;
use std::{
    env,
    io::{self, ErrorKind, Read},
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::Duration,
};
use ureq::{Agent, http::StatusCode, tls::TlsConfig};

pub const AT_ONCE: usize = 6;
const USUAL_SILENCE_S: f64 = 20.0;
/// A whole download may take this many times the longest silence.
const SILENCES_IN_ALL: u32 = 30;
const MOST_REDIRECTS: u32 = 5;

pub struct Client {
    agent: Agent,
    mirror: Option<String>,
    under_way: Mutex<usize>,
    one_ended: Condvar,
    bar: Mutex<Option<ProgressBar>>,
}

/// Why there is no file.
pub struct Refusal {
    pub cause: String,
    pub stage: Stage,
}

#[derive(PartialEq)]
pub enum Stage {
    /// The server has not seen the request.
    Unsent,
    /// It may go better at once.
    Interrupted,
    Final,
}

impl Client {
    pub fn from_environment() -> Result<Self> {
        let variable = |name| env::var(name).ok().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let mirror = variable("DAYLIT_MIRROR").map(|base| base.trim_end_matches('/').to_owned());
        if let Some(base) = mirror.as_ref().filter(|base| !base.starts_with("http://") && !base.starts_with("https://"))
        {
            return Err(invalid!("DAYLIT_MIRROR: '{base}' is not a URL that starts with http:// or https://"));
        }
        let seconds = variable("DAYLIT_TIMEOUT").map_or(Ok(USUAL_SILENCE_S), |text| {
            let seconds = text.parse().ok().filter(|seconds| (0.1..=3600.0).contains(seconds));
            seconds.ok_or_else(|| invalid!("DAYLIT_TIMEOUT: '{text}' is not a number of seconds from 0.1 to 3600"))
        })?;
        let silence = Duration::from_secs_f64(seconds);
        #[allow(deprecated, reason = "the other provider adds a large C library, to keep public pictures secret")]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers).build())
            .https_only(mirror.is_none())
            .user_agent(concat!("daylit/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_idle_connections_per_host(AT_ONCE)
            .timeout_resolve(Some(silence))
            .timeout_connect(Some(silence))
            .timeout_per_read(Some(silence))
            .timeout_global(Some(silence * SILENCES_IN_ALL));
        let agent = config.build().new_agent();
        Ok(Self { agent, mirror, under_way: Mutex::new(0), one_ended: Condvar::new(), bar: Mutex::new(None) })
    }

    /// The address that is really asked for.
    pub fn url(&self, download: &Download) -> String {
        let mirrored = |base| download.address.replacen("https:/", base, 1);
        self.mirror.as_deref().map_or(download.address.clone(), mirrored)
    }

    /// The file, once it has been checked.
    pub fn fetch(&self, download: &Download) -> Result<Vec<u8>, Refusal> {
        let count = || self.under_way.lock().unwrap_or_else(PoisonError::into_inner);
        *self.one_ended.wait_while(count(), |count| *count == AT_ONCE).unwrap_or_else(PoisonError::into_inner) += 1;
        let reply = self.request(download);
        *count() -= 1;
        self.one_ended.notify_one();

        let (status, body) = reply?;
        let fault = if status == StatusCode::OK { download.check(&body).err() } else { Some(format!("HTTP {status}")) };
        let Some(fault) = fault else { return Ok(body) };
        let stage = if status.is_server_error() { Stage::Interrupted } else { Stage::Final };
        Err(Refusal { cause: fault + &quotation(&body), stage })
    }

    fn request(&self, download: &Download) -> Result<(StatusCode, Vec<u8>), Refusal> {
        // CelesTrak asks its clients to stop at any reply but 200.
        let redirects = if download.service == Service::Celestrak { 0 } else { MOST_REDIRECTS };
        let mut reply = self.agent.get(self.url(download)).config().max_redirects(redirects).build().call()?;
        let limit = download.most_bytes();
        let length = reply.body().content_length().unwrap_or(download.usual_bytes);
        if length > limit {
            return Err(ureq::Error::BodyExceedsLimit(limit).into());
        }
        let bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or(ProgressBar::hidden());
        bar.inc_length(length);
        bar.dec_length(download.usual_bytes);
        let mut body = Vec::new();
        let reader = reply.body_mut().with_config().limit(limit).reader();
        bar.wrap_read(reader).read_to_end(&mut body).map_err(ureq::Error::from)?;
        Ok((reply.status(), body))
    }

    /// Shows the bar while some work fetches about so many bytes.
    pub fn with_bar<T>(&self, bytes: u64, work: impl FnOnce() -> T) -> T {
        let shared = || self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || progress::bar(0, "downloading {decimal_bytes} of {decimal_total_bytes}");
        let bar = shared().get_or_insert_with(new).clone();
        bar.inc_length(bytes);
        let result = work();
        // Other work that is under way holds the bar, which goes with the last of it.
        shared().take();
        result
    }
}

/// The start of a reply that is plain text.
fn quotation(body: &[u8]) -> String {
    let text = str::from_utf8(body).unwrap_or_default().trim();
    let line: String = text.chars().take_while(|c| !c.is_control()).take(120).collect();
    if line.starts_with(char::is_alphabetic) { format!(" (\"{line}\")") } else { String::new() }
}

impl From<ureq::Error> for Refusal {
    fn from(error: ureq::Error) -> Self {
        use ureq::{Error::*, Timeout};
        let is_unreachable = |error: &io::Error| {
            let kinds = [ErrorKind::ConnectionRefused, ErrorKind::NetworkUnreachable, ErrorKind::HostUnreachable];
            // A name that cannot be looked up has no kind of its own.
            kinds.contains(&error.kind()) || error.to_string().contains("lookup address")
        };
        let (cause, stage) = match error {
            Timeout(Timeout::Resolve | Timeout::Connect) => ("timed out connecting".into(), Stage::Unsent),
            Timeout(_) => ("the reply stalled, and timed out".into(), Stage::Final),
            BodyExceedsLimit(limit) => {
                (format!("the reply is over the limit of {} MB", limit / 1_000_000), Stage::Final)
            }
            HostNotFound | ConnectionFailed => (error.to_string(), Stage::Unsent),
            Io(error) if is_unreachable(&error) => (error.to_string(), Stage::Unsent),
            Io(error) => (format!("the reply was cut off ({error})"), Stage::Interrupted),
            _ => (error.to_string(), Stage::Final),
        };
        Self { cause, stage }
    }
}
