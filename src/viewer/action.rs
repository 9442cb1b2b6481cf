//! What the keys do. One table is both the key map and the help sheet.

use super::host;
use egui::os::OperatingSystem;
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

/// Something that the user asks for, by a key or a button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// Moves time by this many seconds, and then on smoothly for as long as the key is held.
    Scrub(i64),
    /// Moves the date, keeping the local time of day.
    Days(i64),
    Months(i32),
    Pause,
    Slower,
    RealTime,
    Faster,
    Now,
    Event {
        forward: bool,
    },
    /// Magnifies by this factor.
    Zoom(f64),
    NextView,
    ResetCamera,
    Search,
    Capture,
    Compare,
    Strip,
    Film,
    FilmStart,
    FilmEnd,
    Undo,
    Redo,
    Open,
    Save,
    Copy,
    Paste,
    Panel,
    Help,
    FullScreen,
    Escape,
    Quit,
}

/// What is printed on a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cap {
    Named(NamedKey),
    /// In upper case.
    Char(char),
}

/// One line of the help sheet: keys that are pressed with the same modifiers.
pub(super) struct Binding {
    pub(super) modifiers: ModifiersState,
    pub(super) keys: &'static [(Cap, Action)],
    pub(super) about: &'static str,
}

const fn plain(keys: &'static [(Cap, Action)], about: &'static str) -> Binding {
    with(ModifiersState::empty(), keys, about)
}

const fn with(modifiers: ModifiersState, keys: &'static [(Cap, Action)], about: &'static str) -> Binding {
    Binding { modifiers, keys, about }
}

impl Action {
    /// Every key, under its heading.
    #[rustfmt::skip]
    pub(super) const BINDINGS: &[(&str, &[Binding])] = {
        use {Action::*, Cap::*, NamedKey::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, PageDown, PageUp}};
        const SHIFT: ModifiersState = ModifiersState::SHIFT;
        const CTRL: ModifiersState = ModifiersState::CONTROL;
        const ALT: ModifiersState = ModifiersState::ALT;
        &[
            ("Time", &[
                plain(&[(Named(ArrowLeft), Scrub(-600)), (Named(ArrowRight), Scrub(600))], "10 minutes; hold to scrub"),
                with(SHIFT, &[(Named(ArrowLeft), Scrub(-3600)), (Named(ArrowRight), Scrub(3600))], "1 hour"),
                with(CTRL, &[(Named(ArrowLeft), Scrub(-10)), (Named(ArrowRight), Scrub(10))], "10 seconds"),
                with(ALT, &[(Named(ArrowLeft), Scrub(-10)), (Named(ArrowRight), Scrub(10))], "10 seconds"),
                plain(&[(Named(ArrowUp), Days(1)), (Named(ArrowDown), Days(-1))], "A day forward, back"),
                plain(&[(Named(PageUp), Months(1)), (Named(PageDown), Months(-1))], "A month forward, back"),
                plain(&[(Named(NamedKey::Space), Pause)], "Pause, play"),
                plain(&[(Char('J'), Slower), (Char('K'), RealTime), (Char('L'), Faster)], "Slower, real time, faster"),
                plain(&[(Char('N'), Now)], "Now"),
                plain(&[(Char('E'), Event { forward: true })], "Next equinox, solstice or eclipse"),
                with(SHIFT, &[(Char('E'), Event { forward: false })], "The previous one"),
            ]),
            ("Camera", &[
                plain(&[(Char('+'), Zoom(1.25)), (Char('-'), Zoom(0.8))], "Zoom in, out"),
                plain(&[(Char('V'), NextView)], "Globe, map, sky"),
                plain(&[(Char('R'), ResetCamera)], "Reset the camera"),
                plain(&[(Char('/'), Search)], "Find a place"),
            ]),
            ("Frames", &[
                plain(&[(Char('S'), Capture), (Named(NamedKey::F12), Capture)], "Capture a PNG"),
                plain(&[(Char('C'), Compare)], "Pin, and compare in three ways"),
                plain(&[(Char('G'), Strip)], "The strip of captures"),
                plain(&[(Char('F'), Film)], "Record a film"),
                plain(&[(Char('I'), FilmStart), (Char('O'), FilmEnd)], "Start, end the film here"),
            ]),
            ("Scene", &[
                with(CTRL, &[(Char('Z'), Undo)], "Undo"),
                with(CTRL.union(SHIFT), &[(Char('Z'), Redo)], "Redo"),
                with(CTRL, &[(Char('O'), Open), (Char('S'), Save)], "Open, save"),
                with(CTRL, &[(Char('C'), Copy), (Char('V'), Paste)],
                    if host::IS_PAGE { "Copy its link, open a pasted one" } else { "Copy its command, open a pasted one" }),
            ]),
            ("Window", &[
                plain(&[(Named(NamedKey::Tab), Panel)], "Panel"),
                plain(&[(Char('H'), Help), (Char('?'), Help)], "This help"),
                plain(&[(Named(NamedKey::F11), FullScreen)], "Full screen"),
                plain(&[(Named(NamedKey::Escape), Escape)], "Close help, leave full screen, unpin"),
                plain(&[(Char('Q'), Quit)], "Quit"),
            ]),
        ]
    };

    fn bindings() -> impl Iterator<Item = &'static Binding> {
        Self::BINDINGS.iter().flat_map(|(_, bindings)| *bindings)
    }

    /// The action of a key. Shift is ignored where it means nothing, since some layouts need it to type the key.
    pub(super) fn of(cap: Cap, modifiers: ModifiersState) -> Option<Self> {
        let find = |modifiers| {
            let keys =
                Self::bindings().filter(|binding| binding.modifiers == modifiers).flat_map(|binding| binding.keys);
            keys.copied().find_map(|(bound, action)| (bound == cap).then_some(action))
        };
        find(modifiers).or_else(|| find(modifiers - ModifiersState::SHIFT)).filter(|action| cap.is_ours(*action))
    }

    /// A page cannot quit, or run the encoder that a film needs.
    pub(super) fn is_offered(self) -> bool {
        !(host::IS_PAGE && matches!(self, Self::Quit | Self::Film | Self::FilmStart | Self::FilmEnd))
    }

    /// The first key that does this.
    pub(super) fn cap(self) -> Option<Cap> {
        Self::bindings().flat_map(|binding| binding.keys).find_map(|&(cap, action)| (action == self).then_some(cap))
    }

    /// Whether the keyboard's own repeat does it again.
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::Days(_) | Self::Months(_) | Self::Event { .. } | Self::Zoom(_) | Self::Undo | Self::Redo)
    }
}

impl Cap {
    /// The key that typed `logical`. In a script with no Latin letters it is the one in that position on a US keyboard.
    pub(super) fn of(logical: &Key, physical: PhysicalKey) -> Option<Self> {
        match logical {
            Key::Named(name) => Some(Self::Named(*name)),
            Key::Character(text) => match text.chars().next()? {
                '=' => Some(Self::Char('+')),
                letter if letter > '\u{24f}' => Self::at(physical),
                other => Some(Self::Char(other.to_ascii_uppercase())),
            },
            _ => None,
        }
    }

    /// A browser keeps the function keys.
    fn is_ours(self, action: Action) -> bool {
        action.is_offered() && !(host::IS_PAGE && matches!(self, Self::Named(NamedKey::F11 | NamedKey::F12)))
    }

    fn at(physical: PhysicalKey) -> Option<Self> {
        let PhysicalKey::Code(code) = physical else { return None };
        let letter = (code as u32).checked_sub(KeyCode::KeyA as u32).filter(|letter| *letter < 26)?;
        char::from_u32('A' as u32 + letter).map(Self::Char)
    }

    pub(super) fn label(self) -> String {
        match self {
            Self::Char(letter) => letter.into(),
            Self::Named(NamedKey::ArrowLeft) => "←".into(),
            Self::Named(NamedKey::ArrowRight) => "→".into(),
            Self::Named(NamedKey::ArrowUp) => "↑".into(),
            Self::Named(NamedKey::ArrowDown) => "↓".into(),
            Self::Named(NamedKey::PageUp) => "PgUp".into(),
            Self::Named(NamedKey::PageDown) => "PgDn".into(),
            Self::Named(NamedKey::Escape) => "Esc".into(),
            Self::Named(name) => format!("{name:?}"),
        }
    }
}

impl Binding {
    /// What is printed on each key, modifiers first, or nothing if it is not for this system.
    pub(super) fn labels(&self, system: OperatingSystem) -> Vec<String> {
        let keys = self.keys.iter().filter(|(cap, action)| cap.is_ours(*action));
        let keys: Vec<_> = keys.map(|(cap, _)| cap.label()).collect();
        // macOS keeps Ctrl with the arrows for itself.
        let unlisted = if system.is_mac() { ModifiersState::CONTROL } else { ModifiersState::ALT };
        if keys.is_empty() || (self.modifiers == unlisted && matches!(self.keys[0].1, Action::Scrub(_))) {
            return Vec::new();
        }
        let held = [
            (self.modifiers.control_key(), if system.is_mac() { "Cmd" } else { "Ctrl" }),
            (self.modifiers.alt_key(), "Alt"),
            (self.modifiers.shift_key(), "Shift"),
        ];
        held.into_iter().filter(|(is_held, _)| *is_held).map(|(_, name)| name.to_owned()).chain(keys).collect()
    }
}

/// The modifiers as the key map names them: on a Mac, Cmd stands for Ctrl.
pub(super) fn modifiers_on(system: OperatingSystem, held: ModifiersState) -> ModifiersState {
    if system.is_mac() && held.super_key() { (held - ModifiersState::SUPER) | ModifiersState::CONTROL } else { held }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str, code: KeyCode, modifiers: ModifiersState) -> Option<Action> {
        Action::of(Cap::of(&Key::Character(text.into()), code.into())?, modifiers)
    }

    #[test]
    fn letters_follow_what_is_printed_on_the_key() {
        let none = ModifiersState::empty();
        // AZERTY swaps A and Q, and needs Shift for the slash.
        assert_eq!(typed("q", KeyCode::KeyA, none), Some(Action::Quit));
        assert_eq!(typed("a", KeyCode::KeyQ, none), None);
        assert_eq!(typed("/", KeyCode::Period, ModifiersState::SHIFT), Some(Action::Search));
        // Russian keyboards print a Latin letter beside their own.
        assert_eq!(typed("ы", KeyCode::KeyS, none), Some(Action::Capture));
        assert_eq!(typed("м", KeyCode::KeyV, none), Some(Action::NextView));
    }

    #[test]
    fn caps_lock_is_not_shift_and_other_shortcuts_are_not_ours() {
        assert_eq!(typed("E", KeyCode::KeyE, ModifiersState::empty()), Some(Action::Event { forward: true }));
        assert_eq!(typed("E", KeyCode::KeyE, ModifiersState::SHIFT), Some(Action::Event { forward: false }));
        assert_eq!(typed("q", KeyCode::KeyQ, ModifiersState::CONTROL), None);
        let undo_on = |system| typed("z", KeyCode::KeyZ, modifiers_on(system, ModifiersState::SUPER));
        assert_eq!([OperatingSystem::Mac, OperatingSystem::Nix].map(undo_on), [Some(Action::Undo), None]);
        assert_eq!(Action::of(Cap::Named(NamedKey::Tab), ModifiersState::ALT), None);
    }

    #[test]
    fn every_key_on_the_help_sheet_does_what_it_says_and_is_in_the_manual() {
        let manual = include_str!("../../docs/viewer.md");
        for binding in Action::bindings() {
            for &(cap, action) in binding.keys {
                assert_eq!(Action::of(cap, binding.modifiers), Some(action));
                assert!(manual.contains(&format!("`{}`", cap.label())), "{cap:?} is not in the manual");
            }
        }
    }
}
