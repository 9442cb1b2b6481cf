//! Doing what the state asks for, in the background, and the notices that come back.

use super::{
    Options, frame_of,
    host::{self, Unsaved},
    state::{Errand, Reel, State},
    studio::Queue,
    task::Reporter,
    ui::Activity,
};
use crate::{
    Error,
    scene::{Key, Keyframes, Scene},
    world::Series,
};
use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

/// Something that has happened outside the frame loop.
#[allow(dead_code, reason = "each host sends only some")]
pub(super) enum Notice {
    News(String),
    Saved(PathBuf),
    Failure(Error),
    /// How far the present capture has got, or that it has ended.
    Capturing(Option<f64>),
    Recording(Option<f64>),
    /// Dropped, or chosen for a key.
    Files(Vec<PathBuf>, Option<&'static Key>),
    Dropping(bool),
    Pasted(String),
    /// The page's address has been changed to end in this.
    Linked(String),
    /// The time zones' outlines have been fetched.
    Zones,
}

pub(super) struct Errands {
    options: Options,
    notices: Reporter<Notice>,
    /// They are saved in order, so that their numbers are too.
    captures: Queue<(Scene, Unsaved)>,
    captures_left: usize,
    capture_share: f64,
    stop_recording: Arc<AtomicBool>,
}

impl Errands {
    pub(super) fn new(options: &Options, notices: &Reporter<Notice>) -> Self {
        let (own_options, reporter) = (options.clone(), notices.clone());
        let captures = Queue::new(options, async move |studio, (scene, _unsaved): (Scene, Unsaved)| {
            let progress = |share| reporter.send(Notice::Capturing(Some(share)));
            let saved = async { host::capture(studio, &frame_of(&scene)?, &own_options, progress).await }.await;
            reporter.send(Notice::Capturing(None));
            reporter.send(saved.inspect_err(|_| studio.reset()).map_or_else(Notice::Failure, Notice::Saved));
        });
        Self {
            options: options.clone(),
            notices: notices.clone(),
            captures,
            captures_left: 0,
            capture_share: 0.0,
            stop_recording: Arc::default(),
        }
    }

    /// Starts all that the state has asked for. The clipboard is reached through `input`.
    pub(super) fn start(&mut self, state: &mut State, mut input: Option<&mut egui_winit::State>) {
        for errand in std::mem::take(&mut state.errands) {
            match (errand, input.as_deref_mut()) {
                (Errand::Capture(scene), _) => {
                    self.captures.push((scene, Unsaved::new()));
                    self.captures_left += 1;
                }
                (Errand::Save(scene), _) => host::save_scene(&scene, &self.options, self.notices.clone()),
                (Errand::Choose(key), _) => host::choose(key, &self.options, self.notices.clone()),
                (Errand::Record(keyframes, times, reel), _) => self.record(keyframes, times, reel),
                (Errand::StopRecording, _) => self.stop_recording.store(true, Relaxed),
                (Errand::Copy, Some(input)) => {
                    host::copy(input, host::share(&state.scene));
                    state.tell(if host::IS_PAGE {
                        "Copied the link to this scene"
                    } else {
                        "Copied this scene's command"
                    });
                }
                (Errand::Paste, Some(input)) => host::paste(input).iter().for_each(|text| state.paste(text)),
                (Errand::Copy | Errand::Paste, None) => {}
            }
        }
    }

    fn record(&mut self, keyframes: Keyframes, times: Series, reel: Reel) {
        self.stop_recording = Arc::default();
        let (options, notices, stop) = (self.options.clone(), self.notices.clone(), self.stop_recording.clone());
        let unsaved = Unsaved::new();
        host::spawn(async move || {
            let recorded = host::record(&keyframes, times, reel, &options, |share| {
                notices.send(Notice::Recording(Some(share)));
                if stop.load(Relaxed) { Err(Error::System(String::new())) } else { Ok(()) }
            });
            notices.send(Notice::Recording(None));
            notices.send(match recorded {
                Ok(path) => Notice::Saved(path),
                Err(_) if stop.load(Relaxed) => Notice::News("The film was cancelled".into()),
                Err(error) => Notice::Failure(error),
            });
            drop(unsaved);
        });
    }

    /// How far the present capture has got, or that it has ended.
    pub(super) fn note_capture(&mut self, share: Option<f64>) {
        self.captures_left -= usize::from(share.is_none());
        self.capture_share = share.unwrap_or(0.0);
    }

    pub(super) fn activity(&self, state: &State) -> Option<Activity> {
        let share = Some(self.capture_share).filter(|share| (0.001..1.0).contains(share));
        let saving = (self.captures_left > 0).then_some(("Saving", share));
        saving.or(state.recording.map(|share| ("Recording", Some(share))))
    }
}
