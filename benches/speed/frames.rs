//! Time-lapses, comparison and the PNG encoder.

use std::fs;
use std::process::Command;

use daylit::media::{StillWriter, decode};

use crate::measure::{DAYLIT, median, ms, race};

const FRAMES: usize = 144;
const XPLANET_FRAMES_PER_CORE: usize = 5;
const DAY: &str = "--center 20,60 --from 2024-06-21 --to 2024-06-22";

/// 1080p PNG frames a second, against one xplanet on each core, and memory against the number of frames.
pub fn timelapse() {
    let folder = tempfile::tempdir().unwrap();
    let cores = std::thread::available_parallelism().unwrap().get();
    let xplanet = format!(
        "for core in $(seq {cores}); do xplanet -num_times {XPLANET_FRAMES_PER_CORE} -wait 0 -date 20240621.120000 \
         -latitude 20 -longitude 60 -radius 45 -geometry 1920x1080 -output x$core.png & done; wait"
    );
    let job = |options: &str| format!("{DAYLIT} timelapse {DAY} {options} --overwrite -o frames");
    let [lambert, natural] = ["lambert", "natural"].map(|look| job(&format!("--frames {FRAMES} --look {look}")));
    let [xplanet, lambert, natural] = race(folder.path(), 3, [&xplanet, &lambert, &natural]);
    let baseline = (cores * XPLANET_FRAMES_PER_CORE) as f64 * 1000.0 / xplanet.ms;
    println!("xplanet on {cores} cores: {baseline:6.1} frames/s");
    for (look, cost) in [("lambert", lambert), ("natural", natural)] {
        let rate = FRAMES as f64 * 1000.0 / cost.ms;
        println!("{look}: {rate:6.1} frames/s, {:4.1}x xplanet, {:.0} MB", rate / baseline, cost.mb);
    }
    let [few, many] = [100, 10_000].map(|frames| job(&format!("--frames {frames} --size 160x90")));
    let [few, many] = race(folder.path(), 1, [&few, &many]);
    println!("100 small frames: {few}\n10,000:           {many}");
}

/// The whole command against the call to NVIDIA's `evaluate` alone (PyPI: flip-evaluator).
pub fn compare() {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).current_dir(folder.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let evaluate = "import flip_evaluator, time; a, b = map(flip_evaluator.load, ['a.png', 'b.png']); \
                    start = time.time(); mean = flip_evaluator.evaluate(a, b, 'LDR')[1]; print(time.time() - start, mean)";
    let compare = format!("{DAYLIT} compare a.png b.png --max-flip 1 --format json");
    for (name, scene) in [("globe", "--view globe"), ("map", "--view map"), ("8K map", "--view map --size 7680x4320")] {
        let render = format!("{DAYLIT} render {scene} --time 2024-06-21T");
        run("sh", &["-c", &format!("{render}12:00 -o a.png && {render}13:00 --exposure 0.2 -o b.png")]);
        let [ours] = race(folder.path(), 3, [&compare]);
        print!("{name:7}{ours}");
        if !name.starts_with("8K") {
            let theirs: Vec<f64> = run("python3", &["-c", evaluate]).split_whitespace().flat_map(str::parse).collect();
            let figures: serde_json::Value = run("sh", &["-c", &compare]).parse().unwrap();
            let gap = (figures["flip_mean"].as_f64().unwrap() - theirs[1]).abs();
            print!(", {:.1}x flip-evaluator, flip_mean apart by {gap:.6}", theirs[0] * 1000.0 / ours.ms);
        }
        println!();
    }
}

/// The time to write a 1080p frame, and its size against deflate level 6 with adaptive filters.
pub fn png() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.png");
    for scene in
        ["--look lambert", "--look natural", "--view map --look lambert", "--view map", "--view sky --place Oslo"]
    {
        race(folder.path(), 1, [&format!("{DAYLIT} render --time 2024-06-21T12:00 {scene} -o frame.png")]);
        let frame = decode(&fs::read(&path).unwrap(), "frame.png").unwrap();
        let rgba: Vec<u8> = frame.data.chunks(3).flat_map(|rgb| [rgb[0], rgb[1], rgb[2], 255]).collect();
        let write = || {
            let mut writer = StillWriter::create(&path, frame.width, frame.height, &[]).unwrap();
            writer.write_rows(&rgba, frame.width as usize * 4, frame.height).unwrap();
            writer.finish().unwrap();
        };
        let ours = median((0..9).map(|_| ms(write)));

        let mut level_6 = Vec::new();
        let mut encoder = png::Encoder::new(&mut level_6, frame.width, frame.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(6));
        let theirs = ms(|| encoder.write_header().unwrap().write_image_data(&frame.data).unwrap());
        let size = path.metadata().unwrap().len() as f64 / level_6.len() as f64;
        println!("{scene:26}{ours:5.1} ms, {size:.2}x the size that level 6 gives in {theirs:.0} ms");
    }
}
