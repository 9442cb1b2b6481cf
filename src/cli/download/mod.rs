//! The program's way of getting the named sources: from the cache, or else from the network.

mod cache;
mod client;
mod command;

pub(super) use self::command::Args;
use self::{
    cache::{CAPACITY, Cache, Kept},
    client::{AT_ONCE, Client, Refusal, Stage},
};
use crate::{
    Error, Result, machine,
    media::{Disk, Download, Downloader, Service},
    scene::{Frame, Key, Scene},
};
use chrono::TimeDelta;
use std::{
    collections::BTreeMap,
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

/// The waits before asking again for what was interrupted.
const RETRIES: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(1000)];
/// How CelesTrak says that the last download is still the newest.
const NOT_UPDATED: &str = "GP data has not updated";

static DOWNLOADS: Downloads = Downloads {
    is_offline: AtomicBool::new(false),
    carries_on: AtomicBool::new(false),
    cache: LazyLock::new(|| Cache::find().map_err(|cause| cause.to_string())),
    client: LazyLock::new(|| Client::from_environment().map_err(|cause| cause.to_string())),
    state: Mutex::new(State { held: BTreeMap::new(), credited: Vec::new(), warnings: Vec::new() }),
};

/// Whether the network may be used.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Network {
    Online,
    Offline,
}

/// Lets the scene's named sources be read. Nothing is touched until one is.
pub(super) fn allow(network: Network) {
    DOWNLOADS.is_offline.store(network == Network::Offline, Relaxed);
    Disk::download_with(&DOWNLOADS);
}

/// From now on, an old copy stands in for a download that fails, with a warning.
pub(super) fn carry_on() {
    DOWNLOADS.carries_on.store(true, Relaxed);
}

/// As [`carry_on`]. Where there is not even an old copy of a map, the scene gets the built-in one, with a warning.
pub(super) fn make_do(scene: &mut Scene) -> Result<()> {
    carry_on();
    let frame = Frame::new(scene)?;
    for kind in frame.shown_maps() {
        let Some(plan) = frame.map_plan(kind, &Disk) else { continue };
        if let Err(error) = DOWNLOADS.prefetch(&Vec::from_iter(plan.downloads())) {
            machine::warn(&format!("{error}; drawing the built-in {}", kind.key()));
            Key::named(kind.key())?.set(scene, "built-in")?;
        }
    }
    Ok(())
}

struct Downloads {
    is_offline: AtomicBool,
    carries_on: AtomicBool,
    cache: LazyLock<Result<Cache, String>>,
    client: LazyLock<Result<Client, String>>,
    state: Mutex<State>,
}

struct State {
    /// By address: live files, so that a film's frames agree, and old copies that stand in.
    held: BTreeMap<String, Arc<[u8]>>,
    credited: Vec<Service>,
    warnings: Vec<String>,
}

impl Downloads {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn cache(&self) -> Result<&Cache> {
        self.cache.as_ref().map_err(|cause| Error::System(cause.clone()))
    }

    fn client(&self) -> Result<&Client> {
        self.client.as_ref().map_err(|cause| Error::System(cause.clone()))
    }

    /// The bytes, if they need no request.
    fn at_hand(&self, download: &Download) -> Result<Option<Arc<[u8]>>> {
        download.check_date(machine::now())?;
        if let Some(bytes) = self.state().held.get(&download.address) {
            return Ok(Some(bytes.clone()));
        }
        let is_offline = self.is_offline.load(Relaxed);
        match self.cache()?.read(&download.address) {
            Some(kept) if is_offline || is_current(download, &kept) => Ok(Some(self.settle(download, kept.bytes))),
            None if is_offline => Err(download.failure("it is not in the cache, and --offline forbids the network")),
            _ => Ok(None),
        }
    }

    fn settle(&self, download: &Download, bytes: Vec<u8>) -> Arc<[u8]> {
        if download.service.is_live() { self.hold(&download.address, bytes) } else { bytes.into() }
    }

    fn hold(&self, address: &str, bytes: Vec<u8>) -> Arc<[u8]> {
        self.state().held.entry(address.into()).or_insert(bytes.into()).clone()
    }

    fn fetch(&self, download: &Download) -> Result<Arc<[u8]>> {
        let (cache, client, address) = (self.cache()?, self.client()?, &download.address);
        let _lock = cache.lock(address)?;
        if let Some(bytes) = self.at_hand(download)? {
            return Ok(bytes);
        }
        let reply = match download.service {
            Service::Celestrak => ask_sparingly(cache, client, download)?,
            _ => ask_again(client, download),
        };
        let Refusal { cause, .. } = match reply {
            Ok(bytes) => {
                if download.service.is_live() {
                    cache.write(&version(address, crc32fast::hash(&bytes)), &bytes)?;
                }
                cache.write(address, &bytes)?;
                self.credit(download.service);
                return Ok(self.settle(download, bytes));
            }
            Err(refusal) => refusal,
        };
        let is_unchanged = cause.contains(NOT_UPDATED);
        let error = Error::Download { address: client.url(download), cause };
        match cache.read(address) {
            Some(kept) if is_unchanged => Ok(self.hold(address, kept.bytes)),
            Some(kept) if self.carries_on.load(Relaxed) => {
                let warning = format!("{error}; carrying on with the copy from {}", kept.fetched.format("%F %R UTC"));
                // One is enough for a mosaic's many tiles.
                let mut state = self.state();
                state.warnings.retain(|other| !other.contains(download.service.host()));
                state.warnings.push(warning);
                drop(state);
                Ok(self.hold(address, kept.bytes))
            }
            _ => Err(error),
        }
    }

    /// Names a service on the terminal, the first time that it is asked.
    fn credit(&self, service: Service) {
        let mut state = self.state();
        if !state.credited.contains(&service) {
            state.credited.push(service);
            super::progress::say(service.credit());
        }
    }
}

fn is_current(download: &Download, kept: &Kept) -> bool {
    // A file from the future is the work of a wrong clock, but a moment's skew is usual on a shared drive.
    let is_young = |lifetime| (-TimeDelta::minutes(5)..lifetime).contains(&(machine::now() - kept.fetched));
    download.lifetime(kept.fetched).is_none_or(is_young)
}

/// The name under which one version of a live file stays, for the captures that used it.
fn version(address: &str, checksum: u32) -> String {
    format!("{address}.{checksum:08x}")
}

fn ask_again(client: &Client, download: &Download) -> Result<Vec<u8>, Refusal> {
    let mut waits = RETRIES.into_iter();
    loop {
        match (client.fetch(download), waits.next()) {
            (Err(Refusal { stage: Stage::Interrupted, .. }), Some(wait)) => thread::sleep(wait),
            (reply, _) => return reply,
        }
    }
}

/// CelesTrak blocks an address that asks for a group twice in two hours, so a refusal is kept as long as a reply.
fn ask_sparingly(cache: &Cache, client: &Client, download: &Download) -> Result<Result<Vec<u8>, Refusal>> {
    let note = format!("{}.refused", download.address);
    if let Some(kept) = cache.read(&note).filter(|kept| is_current(download, kept)) {
        let (cause, time) = (String::from_utf8_lossy(&kept.bytes), kept.fetched.format("%R UTC"));
        let cause = format!("{cause}, at {time}; CelesTrak may be asked only once in two hours");
        return Ok(Err(Refusal { cause, stage: Stage::Final }));
    }
    let reply = client.fetch(download);
    if let Some(refusal) = reply.as_ref().err().filter(|refusal| refusal.stage != Stage::Unsent) {
        cache.write(&note, refusal.cause.as_bytes())?;
    }
    Ok(reply)
}

impl Downloader for Downloads {
    fn get(&self, download: &Download) -> Result<Arc<[u8]>> {
        let fetch = || self.client()?.with_bar(download.usual_bytes, || self.fetch(download));
        self.at_hand(download)?.map_or_else(fetch, Ok)
    }

    fn prefetch(&self, downloads: &[Download]) -> Result<()> {
        let mut missing = Vec::new();
        for download in downloads {
            missing.extend(self.at_hand(download)?.is_none().then_some(download));
        }
        if missing.is_empty() {
            return Ok(());
        }
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some(download) = missing.get(next.fetch_add(1, Relaxed)) {
                self.fetch(download).inspect_err(|_| next.store(missing.len(), Relaxed))?;
            }
            Ok(())
        };
        self.client()?.with_bar(missing.iter().map(|download| download.usual_bytes).sum(), || {
            thread::scope(|scope| {
                let workers: Vec<_> = (0..AT_ONCE.min(missing.len())).map(|_| scope.spawn(work)).collect();
                let mut workers = workers.into_iter();
                workers.try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }

    fn recall(&self, address: &str, checksum: u32) -> bool {
        let kept = self.cache().ok().and_then(|cache| cache.read(&version(address, checksum)));
        kept.map(|kept| self.state().held.insert(address.into(), kept.bytes.into())).is_some()
    }

    fn room(&self) -> u64 {
        CAPACITY
    }

    fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.state().warnings)
    }
}
