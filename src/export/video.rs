//! Video through the `ffmpeg` program.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempPath;

use crate::error::invalid;
use crate::media::AtomicFile;
use crate::scene::Size;
use crate::{Error, Result};

/// To limited-range BT.709 in 4:2:0, which every player decodes, and tagged so that none has to guess.
const TO_YUV: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd+full_chroma_inp,format=yuv420p,\
                      setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
/// A palette for each frame, because one for all would hold the whole video in memory.
const TO_PALETTE: &str =
    "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4";
/// Browsers play a faster GIF at 10 frames a second.
const MAX_GIF_FPS: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VideoFormat {
    Mp4,
    WebM,
    Gif,
}

impl VideoFormat {
    pub fn by_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "mp4" => Some(Self::Mp4),
            "webm" => Some(Self::WebM),
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }

    fn arguments(self) -> String {
        match self {
            // H.264 in 4:2:0 needs even sides.
            Self::Mp4 => format!(
                "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,{TO_YUV} -c:v libx264 -preset veryfast -crf 16 -movflags +faststart -f mp4"
            ),
            Self::WebM => format!("-vf {TO_YUV} -c:v libvpx-vp9 -crf 22 -b:v 0 -cpu-used 5 -row-mt 1 -f webm"),
            Self::Gif => format!("-vf {TO_PALETTE} -f gif"),
        }
    }
}

/// A running `ffmpeg` that takes RGBA frames. Dropped before [`finish`](Self::finish), it leaves no file.
pub(crate) struct Video {
    ffmpeg: Ffmpeg,
    output: AtomicFile,
    /// Where `ffmpeg` writes on systems that cannot give it a nameless file to seek in.
    draft: Option<TempPath>,
}

struct Ffmpeg {
    process: Child,
    log: File,
}

impl Video {
    pub fn start(path: &Path, format: VideoFormat, size: Size, fps: f64) -> Result<Self> {
        if format == VideoFormat::Gif && fps > MAX_GIF_FPS {
            return Err(invalid!("a GIF plays at most {MAX_GIF_FPS} frames a second; lower --fps, or write .mp4"));
        }
        let output = AtomicFile::create(path)?;
        let start = || {
            let mut command = Command::new("ffmpeg");
            // Without `-xerror`, a disk that fills while the index is written still gives exit status 0.
            let input = format!("-f rawvideo -pix_fmt rgb0 -video_size {size} -framerate {fps} -i pipe:0");
            command.args(format!("-loglevel error -xerror -y {input} {}", format.arguments()).split(' '));
            let draft = if cfg!(target_os = "linux") {
                command.arg("file:/proc/self/fd/1").stdout(output.handle()?);
                None
            } else {
                let draft = tempfile::NamedTempFile::with_prefix("daylit-")?.into_temp_path();
                command.arg(OsString::from_iter(["file:".as_ref(), draft.as_os_str()])).stdout(Stdio::null());
                Some(draft)
            };
            let log = tempfile::tempfile()?;
            command.stdin(Stdio::piped()).stderr(log.try_clone()?);
            Ok((command, log, draft))
        };
        let (mut command, log, draft) = start().map_err(Error::io("create a temporary file"))?;
        let process = command.spawn().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::System(
                "video needs the ffmpeg program; install it (apt install ffmpeg), or write the frames to a folder"
                    .into(),
            ),
            _ => Error::io("start ffmpeg")(cause),
        })?;
        Ok(Self { ffmpeg: Ffmpeg { process, log }, output, draft })
    }

    /// Adds pixels, without padding.
    pub fn write(&mut self, rgba: &[u8]) -> Result<()> {
        match self.ffmpeg.process.stdin.as_mut().map(|input| input.write_all(rgba)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.ffmpeg.failure(self.output.name())),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        // Waiting closes its input first.
        if !self.ffmpeg.process.wait().is_ok_and(|status| status.success()) {
            return Err(self.ffmpeg.failure(self.output.name()));
        }
        if let Some(draft) = &self.draft {
            File::open(draft)
                .and_then(|mut draft| io::copy(&mut draft, &mut self.output))
                .map_err(self.output.failure())?;
        }
        self.output.commit()
    }
}

impl Ffmpeg {
    /// Waits for it to end, and gives its first complaint: later ones only follow from that.
    fn failure(&mut self, output: &str) -> Error {
        let status = self.process.wait().map_or_else(|cause| cause.to_string(), |status| status.to_string());
        let mut log = Vec::new();
        let log =
            self.log.rewind().and_then(|()| self.log.read_to_end(&mut log)).map(|_| String::from_utf8_lossy(&log));
        let complaint = log.as_deref().unwrap_or_default().lines().next().unwrap_or("it stopped early");
        Error::System(format!(
            "ffmpeg could not write {output} ({status}): {complaint}\nFix that, or write the frames to a folder."
        ))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // Both fail only if it has already ended.
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
