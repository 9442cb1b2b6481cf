//! `daylit cache`

use super::cache::{CAPACITY, Cache, Entry};
use crate::{Result, cli::print, media::Service};
use std::collections::BTreeMap;

#[derive(clap::Args)]
pub struct Args {
    /// Delete everything in it
    #[arg(long)]
    clear: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let cache = Cache::find()?;
        if self.clear {
            cache.clear()?;
        }
        let entries = cache.entries()?;
        let mut by_host: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for entry in &entries {
            let host = entry.path.strip_prefix(&cache.folder).ok().and_then(|path| path.iter().next());
            by_host.entry(host.unwrap_or_default().to_string_lossy()).or_default().push(entry);
        }
        let mut text = format!("{}\n", cache.folder.display());
        for (host, entries) in by_host {
            text += &format!("  {host}: {}\n", amount(&entries));
            let services = Service::ALL.iter().filter(|(service, ..)| service.host() == host);
            text.extend(services.map(|(service, ..)| format!("    {}\n", service.credit())));
        }
        print(&format!("{text}{} of {} GB\n", amount(&Vec::from_iter(&entries)), CAPACITY as f64 / 1e9))
    }
}

fn amount(entries: &[&Entry]) -> String {
    let megabytes = entries.iter().map(|entry| entry.bytes).sum::<u64>() as f64 / 1e6;
    format!("{} file{}, {megabytes:.1} MB", entries.len(), if entries.len() == 1 { "" } else { "s" })
}
