//! Video through the `ffmpeg` program.

use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::error::invalid;
use crate::media::{Alpha, AtomicFile};
use crate::scene::{Scene, Size};
use crate::{Error, Result};

/// To limited-range BT.709 in 4:2:0, which every player decodes, and tagged so that none has to guess. Older versions
/// of `ffmpeg` take the tags from the options, and newer ones from the filter.
const TO_YUV: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd+full_chroma_inp,format=yuv420p,\
                      setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 \
                      -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
/// Enough for the H.264 encoders that have no measure of quality to match libx264's.
const BITS_PER_PIXEL: f64 = 0.4;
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

    /// The encoders that can make it, best first. None of them needs a particular graphics card.
    fn encoders(self) -> &'static [&'static str] {
        match self {
            Self::Mp4 => &["libx264", "libopenh264", "h264_videotoolbox", "h264_mf"],
            Self::WebM => &["libvpx-vp9"],
            Self::Gif => &["gif"],
        }
    }

    /// The best encoder that this `ffmpeg` was built with.
    fn encoder(self) -> Result<&'static str> {
        let wanted = self.encoders();
        let listing = Command::new("ffmpeg").args(["-hide_banner", "-encoders"]).output();
        // One that cannot list them will say what is wrong when it is started.
        let Some(listing) = listing.ok().filter(|listing| listing.status.success()) else { return Ok(wanted[0]) };
        let listing = String::from_utf8_lossy(&listing.stdout);
        let has = |name: &&str| listing.lines().any(|line| line.split_whitespace().nth(1) == Some(name));
        wanted.iter().copied().find(has).ok_or_else(|| {
            Error::System(format!("this ffmpeg was built without {}; install another, or {}", wanted[0], self.remedy()))
        })
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::Mp4 => "write a .webm, or the frames to a folder",
            Self::WebM | Self::Gif => "write a .mp4, or the frames to a folder",
        }
    }

    fn arguments(self, size: Size, alpha: Alpha, fps: f64) -> Result<String> {
        let encoder = self.encoder()?;
        let bit_rate = (BITS_PER_PIXEL * f64::from(size.width) * f64::from(size.height) * fps).clamp(2e5, 2e8) as u32;
        let quality = if encoder == "libx264" { "-preset veryfast -crf 16".into() } else { format!("-b:v {bit_rate}") };
        let to_yuv = TO_YUV.replace("yuv420p", if alpha == Alpha::Kept { "yuva420p" } else { "yuv420p" });
        Ok(match self {
            // H.264 in 4:2:0 needs even sides.
            Self::Mp4 => {
                format!(
                    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,{TO_YUV} -c:v {encoder} {quality} -movflags +faststart+write_colr -f mp4"
                )
            }
            Self::WebM => format!("-vf {to_yuv} -c:v {encoder} -crf 22 -b:v 0 -cpu-used 5 -row-mt 1 -f webm"),
            Self::Gif => format!("-vf {TO_PALETTE} -c:v {encoder} -f gif"),
        })
    }
}

/// A running `ffmpeg` that takes RGBA frames. Dropped before [`finish`](Self::finish), it leaves no file.
pub(crate) struct Video {
    ffmpeg: Ffmpeg,
    output: AtomicFile,
}

struct Ffmpeg {
    process: Child,
    log: File,
    format: VideoFormat,
}

impl Video {
    pub fn start(path: &Path, format: VideoFormat, scene: &Scene, fps: f64) -> Result<Self> {
        let (size, alpha) = (scene.size, scene.background.alpha());
        if alpha == Alpha::Kept && format != VideoFormat::WebM {
            return Err(invalid!("{} cannot be transparent; write a .webm, or the frames to a folder", path.display()));
        }
        if format == VideoFormat::Gif && fps > MAX_GIF_FPS {
            return Err(invalid!("a GIF plays at most {MAX_GIF_FPS} frames a second; lower --fps, or write .mp4"));
        }
        let output = AtomicFile::create(path)?;
        let encoding = format.arguments(size, alpha, fps)?;
        let pixels = if alpha == Alpha::Kept { "rgba" } else { "rgb0" };
        let start = || {
            let mut command = Command::new("ffmpeg");
            // Without `-xerror`, a disk that fills while the index is written still gives exit status 0.
            let input = format!("-f rawvideo -pix_fmt {pixels} -video_size {size} -framerate {fps} -i pipe:0");
            command.args(format!("-loglevel error -xerror -y {input} {encoding}").split(' '));
            let file = output.lend_to(&mut command)?;
            command.arg(OsString::from_iter(["file:".as_ref(), file.as_os_str()]));
            let log = tempfile::tempfile()?;
            command.stdin(Stdio::piped()).stderr(log.try_clone()?);
            Ok((command, log))
        };
        let (mut command, log) = start().map_err(Error::io("create a temporary file"))?;
        let process = command.spawn().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::System(
                "video needs the ffmpeg program; install it (apt install ffmpeg), or write the frames to a folder"
                    .into(),
            ),
            _ => Error::io("start ffmpeg")(cause),
        })?;
        Ok(Self { ffmpeg: Ffmpeg { process, log, format }, output })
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
            "ffmpeg could not write {output} ({status}): {complaint}\nFix that, or {}.",
            self.format.remedy()
        ))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // Both fail only if it has already ended.
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
