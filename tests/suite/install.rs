//! What goes with an installed program.

use crate::support::Folder;
use daylit::scene::Scene;
use std::fs;

const COMMANDS: [&str; 9] =
    ["render", "timelapse", "wallpaper", "compare", "scene", "adapters", "sun", "almanac", "events"];

#[test]
fn bash_completes_commands_options_and_their_words() {
    let folder = Folder::new();
    for (typed, completed) in
        [("daylit time", "timelapse"), ("daylit render --ambi", "--ambient"), ("daylit render --look la", "lambert")]
    {
        let script = format!(
            "source <(daylit completions bash); COMP_WORDS=({typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _daylit daylit ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
        );
        assert_eq!(String::from_utf8_lossy(&folder.shell(&script).output().unwrap().stdout).trim(), completed);
    }
}

#[test]
fn every_command_has_help_with_examples_and_a_manual_page() {
    let folder = Folder::new();
    folder.ok("man -o pages");
    for command in COMMANDS {
        assert!(
            folder.ok(&format!("{command} --help")).contains(&format!("Examples:\n  daylit {command}")),
            "{command}"
        );
        assert!(
            fs::read_to_string(folder.path(&format!("pages/daylit-{command}.1"))).unwrap().contains(".SH SYNOPSIS")
        );
    }
    let page = folder.ok("man").replace('\\', "");
    assert!(Scene::keys().iter().all(|key| page.contains(&format!("--{}", key.name))));
}

#[test]
fn the_desktop_entry_starts_this_program_and_has_its_icon() {
    let folder = Folder::new();
    folder.ok("desktop-entry -o share");
    let entry = fs::read_to_string(folder.path("share/applications/daylit.desktop")).unwrap();
    let program = fs::canonicalize(env!("CARGO_BIN_EXE_daylit")).unwrap();
    assert!(entry.contains(&format!("\nExec=\"{}\"\nIcon=daylit\n", program.display())), "{entry}");
    assert_eq!(folder.image("share/icons/hicolor/256x256/apps/daylit.png").width, 256);
}

#[test]
fn the_notices_have_every_licence_of_the_data_and_name_every_direct_dependency() {
    let notices = Folder::new().ok("licenses");
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/licenses")).unwrap() {
        assert!(notices.contains(&fs::read_to_string(file.unwrap().path()).unwrap()));
    }
    let manifest: toml::Table = include_str!("../../Cargo.toml").parse().unwrap();
    for name in manifest["dependencies"].as_table().unwrap().keys() {
        assert!(notices.contains(&format!("{name} ")), "{name}");
    }
}
