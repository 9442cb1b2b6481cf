//! The named sources and their cache, against a stand-in.

mod stand_in;
mod tiles;

use self::stand_in::{Reply, StandIn, jpeg};
use crate::support::is_refused;
use daylit::{media::png_text, scene::Key};
use std::{
    fs::{self, File, FileTimes},
    time::{Duration, SystemTime},
};

const FLAT: &str = "--view map --look lambert --ambient 1 --size 64x32 --time 2024-03-20T12:00Z";
const NASA: &str = "/assets.science.nasa.gov/content/dam/science/esd/eo/images";

fn grey(value: u8) -> Reply {
    Reply::Whole(200, jpeg(64, 32, |_, _| [value; 3]))
}

fn text(server: &StandIn, name: &str, key: &str) -> String {
    png_text(&fs::read(server.folder.path(name)).unwrap(), key).unwrap().unwrap()
}

#[test]
fn each_name_fetches_its_file_at_the_size_that_the_frame_needs_and_nothing_else_fetches_any() {
    let server = StandIn::new(|_| grey(90));
    let march = format!("{NASA}/bmng/bmng-base/march/world.200403.3x");
    let night = format!("{NASA}/imagerecords/144000/144897/BlackMarble_2016_");
    for (options, path) in [
        ("--day-map nasa", format!("{march}5400x2700.jpg")),
        ("--day-map NASA --zoom 500", format!("{march}21600x10800.jpg")),
        ("--show lights --night-map nasa", format!("{night}01deg_gray.jpg")),
        ("--show lights --night-map nasa --zoom 500", format!("{night}3km_gray.jpg")),
        ("--show clouds --cloud-map live", "/clouds.matteason.co.uk/images/4096x2048/clouds.jpg".into()),
    ] {
        server.render(&format!("{FLAT} {options}"));
        assert_eq!(server.asked(), [path.as_str()]);
        assert!(text(&server, "a.png", "daylit.scene").contains(&format!("https:/{path}")));
    }
    assert!(text(&server, "a.png", "Copyright").contains("Contains modified EUMETSAT data"));
    assert_eq!(Vec::from_iter(Key::named("day-map").unwrap().suggestions()), ["nasa", "nasa-daily"]);

    server.render(FLAT);
    server.refuses(&format!("render --day-map {}/map.jpg -o b.png", server.url), "cannot read the map");
    server.folder.write("nasa", jpeg(64, 32, |_, _| [200; 3]));
    assert_eq!(server.render(&format!("{FLAT} --day-map ./nasa")).data[0], 200);
    server.ok("render --scene a.png -o b.png");
    assert!(server.folder.image("b.png").data[0] == 200 && server.asked().is_empty());
}

#[test]
fn a_bad_reply_is_an_error_with_its_address_and_cause_and_is_not_kept() {
    let server = StandIn::new(|_| grey(90));
    let tile = jpeg(512, 512, |x, y| [(x * y) as u8; 3]);
    let half = tile[..tile.len() / 2].to_vec();
    server.folder.write("old.png", "old");
    for (reply, cause) in [
        (Reply::Whole(404, Vec::new()), "404"),
        (Reply::Whole(400, b"<ExceptionReport/>".into()), "400"),
        (Reply::Whole(503, b"Down for repairs".into()), "Down for repairs"),
        (Reply::Whole(200, b"<html>Please log in</html>".into()), "not a picture"),
        (Reply::Whole(200, Vec::new()), "not a picture"),
        (Reply::Whole(200, half.clone()), "truncated"),
        (grey(90), "64x32"),
        (Reply::CutOff(tile.len(), half.clone()), "cut off"),
        (Reply::CutOff(1 << 40, half), "over the limit"),
        (Reply::Endless, "over the limit"),
        (Reply::Redirect("/round".into()), "redirects"),
        (Reply::Stalled, "stalled"),
    ] {
        let patience = if let Reply::Stalled = reply { "0.5" } else { "" };
        server.always(reply);
        let mut command = server.command(&format!("render {FLAT} --day-map nasa-daily -o old.png"));
        let message = is_refused(command.env("DAYLIT_TIMEOUT", patience), cause);
        assert!(message.contains("gibs.earthdata.nasa.gov/wmts/") && server.cached().is_empty(), "{message}");
    }
    assert_eq!(fs::read(server.folder.path("old.png")).unwrap(), b"old");
}

#[test]
fn a_redirect_is_followed_and_a_passing_fault_is_outlasted() {
    let has_failed = std::sync::atomic::AtomicBool::new(false);
    let server = StandIn::new(move |path| match path {
        "/moved" if !has_failed.swap(true, std::sync::atomic::Ordering::Relaxed) => Reply::Whole(502, Vec::new()),
        "/moved" => grey(90),
        _ => Reply::Redirect("/moved".into()),
    });
    assert_eq!(server.render(&format!("{FLAT} --day-map nasa")).data[0], 90);
}

#[test]
fn offline_takes_only_what_is_cached_and_a_damaged_copy_is_fetched_again() {
    let server = StandIn::new(|_| grey(90));
    let options = format!("{FLAT} --day-map nasa");
    server.refuses(&format!("render {options} --offline -o a.png"), "5400x2700.jpg: it is not in the cache");
    assert!(server.render(&options) == server.render(&format!("{options} --offline")) && server.asked().len() == 1);
    fs::write(&server.cached()[0], [0; 700]).unwrap();
    assert!(server.render(&options).data[0] == 90 && server.asked().len() == 1);

    let listing = server.ok("cache");
    assert!(listing.starts_with(server.folder.path("cache").to_str().unwrap()), "{listing}");
    assert!(listing.contains("assets.science.nasa.gov: 1 file") && listing.contains("NASA Earth Observatory"));
    assert!(server.ok("cache --clear").contains("0 files") && server.cached().is_empty());
}

#[test]
fn several_processes_fetch_a_file_once() {
    let server = StandIn::new(|_| {
        std::thread::sleep(Duration::from_millis(300));
        grey(90)
    });
    let names = ["a.png", "b.png", "c.png"];
    let runs = names.map(|name| server.command(&format!("render {FLAT} --day-map nasa -o {name}")).spawn().unwrap());
    assert!(runs.map(|mut run| run.wait().unwrap().success()) == [true; 3] && server.asked().len() == 1);
    assert!(names.iter().all(|name| server.folder.image(name).data[0] == 90));
}

#[test]
fn a_full_cache_drops_what_has_gone_unused_longest_and_one_that_cannot_be_written_is_named() {
    let server = StandIn::new(|_| grey(90));
    for (days, name) in (1..).zip(["newer", "oldest"]) {
        let name = format!("cache/daylit/host/{name}");
        server.folder.write(&name, "");
        let file = File::create(server.folder.path(&name)).unwrap();
        file.set_len(1_000_000_000).unwrap();
        file.set_times(FileTimes::new().set_accessed(SystemTime::now() - Duration::from_secs(86_400 * days))).unwrap();
    }
    assert_eq!(server.render(&format!("{FLAT} --day-map nasa")).data[0], 90);
    let kept = server.cached();
    assert!(kept.len() == 2 && kept.iter().any(|path| path.ends_with("newer")), "{kept:?}");

    let mut command = server.command(&format!("render {FLAT} --day-map nasa -o b.png"));
    is_refused(command.env("XDG_CACHE_HOME", server.folder.path("a.png")), "a.png");
}

#[test]
fn live_clouds_are_renewed_and_a_capture_keeps_its_own() {
    let server = StandIn::new(|_| grey(0));
    let options = format!("{FLAT} --show clouds --cloud-map live");
    server.ok(&format!("render {options} -o clear.png"));
    server.always(grey(255));
    let clear = server.folder.image("clear.png");
    assert!(server.render(&options) == clear && server.asked().len() == 1);

    server.age_cache(190);
    assert!(server.render(&format!("{options} --offline")) == clear && server.asked().is_empty());
    assert!(server.render(&options) != clear && server.render("--scene clear.png") == clear);
    server.age_cache(190);
    server.always(Reply::Whole(404, Vec::new()));
    server.refuses(&format!("render {options} -o a.png"), "clouds.jpg: HTTP 404");

    server.ok("cache --clear");
    server.refuses("render --scene clear.png -o a.png", "take the newest with --cloud-map live");
}

#[cfg(target_os = "linux")]
#[test]
fn a_round_of_wallpaper_carries_on_with_an_old_copy_or_the_built_in_map_and_says_so() {
    let (server, desktop) = (StandIn::new(|_| grey(255)), crate::desktop::Desktop::new());
    let options = format!("{FLAT} --show clouds --cloud-map live");
    server.render(&options);
    server.age_cache(190);
    server.always(Reply::Whole(404, Vec::new()));
    let mut command = server.command(&format!("wallpaper {options} --day-map nasa --every 1h --once"));
    let output =
        server.redirect(desktop.host(&mut command)).env("XDG_DATA_HOME", server.folder.path("data")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && said.contains("5400x2700.jpg: HTTP 404 Not Found; drawing the built-in day-map"),
        "{said}"
    );
    assert!(said.contains("clouds.jpg: HTTP 404 Not Found; carrying on with the copy from"), "{said}");
}

#[test]
fn celestrak_is_asked_once_in_two_hours_whatever_it_says() {
    const ELEMENTS: &str = r#"[{"OBJECT_NAME":"ISS (ZARYA)","OBJECT_ID":"1998-067A","EPOCH":"2024-03-20T08:00:00.000000",
        "MEAN_MOTION":15.49,"ECCENTRICITY":0.0004,"INCLINATION":51.64,"RA_OF_ASC_NODE":30.0,"ARG_OF_PERICENTER":10.0,
        "MEAN_ANOMALY":100.0,"EPHEMERIS_TYPE":0,"CLASSIFICATION_TYPE":"U","NORAD_CAT_ID":25544,"ELEMENT_SET_NO":999,
        "REV_AT_EPOCH":44470,"BSTAR":0.0002,"MEAN_MOTION_DOT":0.0001,"MEAN_MOTION_DDOT":0}]"#;
    let server = StandIn::new(|_| Reply::Whole(200, ELEMENTS.into()));
    let options = |group: &str| format!("{FLAT} --satellites celestrak:{group}");
    let with_station = server.render(&options("stations"));
    assert!(with_station != server.render(FLAT));
    server.age_cache(110);
    assert!(server.render(&options("Stations")) == with_station);
    assert_eq!(server.asked(), ["/celestrak.org/NORAD/elements/gp.php?GROUP=stations&FORMAT=JSON"]);

    for status in [200, 403] {
        server.age_cache(130);
        server.always(Reply::Whole(status, b"GP data has not updated since your last successful download".into()));
        assert!((0..2).all(|_| server.render(&options("stations")) == with_station) && server.asked().len() == 1);
    }
    for (group, reply, cause) in [
        ("a", Reply::Whole(200, b"No GP data found".into()), "No GP data found"),
        ("b", Reply::Whole(403, b"No GP data found".into()), "403"),
        ("c", Reply::Whole(500, Vec::new()), "500"),
        ("d", Reply::Redirect("/moved".into()), "302"),
        ("e", Reply::CutOff(9999, ELEMENTS.into()), "cut off"),
    ] {
        server.always(reply);
        let command = format!("render {} -o a.png", options(group));
        server.refuses(&command, cause);
        assert!(server.refuses(&command, "once in two hours").contains(cause) && server.asked().len() == 1);
    }
    server.refuses(&format!("render {} -o a.png", options("a&b")), "not one of CelesTrak's groups");
    assert!(server.asked().is_empty());
}
