//! A thread for the encoders that ask for their rows rather than being given them.

use std::io::{self, BufWriter};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use crate::media::AtomicFile;

/// Rows that may wait for the encoder.
const QUEUE: usize = 128;

pub struct Worker {
    rows: SyncSender<Vec<u8>>,
    thread: Option<JoinHandle<io::Result<AtomicFile>>>,
}

impl Worker {
    /// `encode` writes a picture from its RGBA rows, which end early if it is abandoned.
    pub fn start(
        file: AtomicFile,
        encode: impl FnOnce(&mut BufWriter<AtomicFile>, Receiver<Vec<u8>>) -> io::Result<()> + Send + 'static,
    ) -> io::Result<Self> {
        let (rows, queue) = sync_channel(QUEUE);
        let thread = thread::Builder::new().spawn(move || {
            let mut file = BufWriter::with_capacity(1 << 18, file);
            encode(&mut file, queue)?;
            Ok(file.into_inner()?)
        })?;
        Ok(Self { rows, thread: Some(thread) })
    }

    pub fn write(&mut self, rows: &[&[u8]]) -> io::Result<()> {
        // The queue closes only when the encoder has failed, and then the thread knows why.
        rows.iter().try_for_each(|row| self.rows.send(row.to_vec())).or_else(|_| self.join().map(drop))
    }

    pub fn finish(mut self) -> io::Result<AtomicFile> {
        self.join()
    }

    fn join(&mut self) -> io::Result<AtomicFile> {
        let outcome = self.thread.take().and_then(|thread| thread.join().ok());
        outcome.unwrap_or_else(|| Err(io::Error::other("the encoder stopped")))
    }
}

/// The thread holds the file, whose hidden draft would be left behind if the program ended before it did.
impl Drop for Worker {
    fn drop(&mut self) {
        self.rows = sync_channel(0).0;
        self.join().ok();
    }
}
