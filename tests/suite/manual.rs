//! The README and the pages in `docs` are true: their commands run, and their links lead somewhere.

use crate::{
    desktop::{Desktop, Running},
    support::Folder,
};
use daylit::scene::{Layer, Scene};
use std::{
    fs,
    path::{Path, PathBuf},
};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.chain([root.join("README.md")]).filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// The commands in a page's `sh` blocks, less those that build or test the project itself.
fn commands(page: &str) -> Vec<String> {
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let joined: String = blocks.collect::<String>().replace("\\\n", "").replace("|\n", "|");
    joined
        .lines()
        .filter(|line| !line.starts_with("cargo ") && !line.starts_with("scripts/"))
        .map(String::from)
        .collect()
}

#[test]
fn every_command_that_the_pages_show_runs() {
    let (desktop, mut count) = (Desktop::new(), 0);
    for (path, page) in pages() {
        let folder = Folder::new();
        folder.ok("render --size 320x180 -o capture.png");
        for command in commands(&page) {
            let mut words = command.split_whitespace();
            if words.next() == Some("daylit")
                && words.next().is_none_or(|word| word.starts_with(['-', '#']) || word.ends_with(".png"))
            {
                let mut viewer = Running(desktop.host(&mut folder.shell(&format!("exec {command}"))).spawn().unwrap());
                desktop.focus_viewer();
                desktop.xdotool("key q").unwrap();
                assert!(viewer.0.wait().unwrap().success(), "{command}");
            } else {
                let output = folder.shell(&command).output().unwrap();
                assert!(output.status.success(), "{path:?}: {command}: {}", String::from_utf8_lossy(&output.stderr));
            }
            count += 1;
        }
    }
    assert!(count > 25);
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.parent().unwrap().join(target).exists(), "{path:?}: {target}");
        }
    }
}

#[test]
fn every_key_is_listed_with_its_default_and_so_is_every_layer() {
    let page = include_str!("../../docs/scene.md");
    for key in Scene::keys() {
        let default = Some(key.text(&Scene::default())).filter(|text| !text.is_empty());
        let row = format!("| `{}` | {}|", key.name, default.map_or(String::new(), |text| format!("`{text}` ")));
        assert!(page.contains(&row), "{row}");
    }
    assert!(Layer::WORDS.iter().all(|layer| page.contains(&format!("`{layer}`"))));
}
