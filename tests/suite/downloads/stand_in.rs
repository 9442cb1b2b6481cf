//! A server on 127.0.0.1 that stands in for every named source, and a user whose downloads go to it.

use crate::support::{Folder, is_refused, succeeds};
use daylit::media::Image;
use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::PathBuf,
    process::Command,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, SystemTime},
};

#[derive(Clone)]
pub enum Reply {
    Whole(u16, Vec<u8>),
    Redirect(String),
    /// Promises this many bytes, sends these and hangs up.
    CutOff(usize, Vec<u8>),
    /// Sends a few bytes, and then nothing for as long as the client stays.
    Stalled,
    /// Never stops.
    Endless,
}

type Answer = Arc<dyn Fn(&str) -> Reply + Send + Sync>;

struct Log {
    answer: Answer,
    asked: Vec<String>,
    under_way: usize,
    most_at_once: usize,
}

pub struct StandIn {
    pub folder: Folder,
    pub url: String,
    log: Arc<Mutex<Log>>,
}

impl StandIn {
    pub fn new(answer: impl Fn(&str) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let log =
            Arc::new(Mutex::new(Log { answer: Arc::new(answer), asked: Vec::new(), under_way: 0, most_at_once: 0 }));
        let shared = log.clone();
        thread::spawn(move || {
            for stream in listener.incoming() {
                let log = shared.clone();
                thread::spawn(move || serve(stream?, &log));
            }
        });
        Self { folder: Folder::new(), url, log }
    }

    pub fn always(&self, reply: Reply) {
        self.log.lock().unwrap().answer = Arc::new(move |_| reply.clone());
    }

    /// The paths that were asked for since the last call.
    pub fn asked(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock().unwrap().asked)
    }

    pub fn most_at_once(&self) -> usize {
        self.log.lock().unwrap().most_at_once
    }

    /// Sends a command's downloads here, and keeps them in the folder.
    pub fn redirect<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DAYLIT_MIRROR", &self.url).env("XDG_CACHE_HOME", self.folder.path("cache"));
        command.env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1")
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.folder.command(arguments);
        self.redirect(&mut command);
        command
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        succeeds(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn render(&self, options: &str) -> Image {
        self.ok(&format!("render {options} -o a.png"));
        self.folder.image("a.png")
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) -> String {
        is_refused(&mut self.command(arguments), cause)
    }

    /// The files in the cache that hold anything.
    pub fn cached(&self) -> Vec<PathBuf> {
        let children = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
        let files = children(self.folder.path("cache/daylit")).flat_map(children);
        files.filter(|file| file.metadata().unwrap().len() > 0).collect()
    }

    /// Makes it seem that everything was fetched so many minutes ago.
    pub fn age_cache(&self, minutes: u64) {
        let then = SystemTime::now() - Duration::from_secs(60 * minutes);
        self.cached()
            .iter()
            .for_each(|path| File::options().write(true).open(path).unwrap().set_modified(then).unwrap());
    }
}

fn serve(mut stream: TcpStream, log: &Mutex<Log>) -> std::io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(path) = request.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(()) };
    let answer = {
        let mut log = log.lock().unwrap();
        log.asked.push(path.into());
        log.under_way += 1;
        log.most_at_once = log.most_at_once.max(log.under_way);
        log.answer.clone()
    };
    let reply = answer(path);
    log.lock().unwrap().under_way -= 1;
    let mut send = |status: u16, header: String, body: &[u8]| {
        stream.write_all(
            &[format!("HTTP/1.1 {status} X\r\nConnection: close\r\n{header}\r\n\r\n").as_bytes(), body].concat(),
        )
    };
    match reply {
        Reply::Whole(status, body) => send(status, format!("Content-Length: {}", body.len()), &body),
        Reply::Redirect(path) => send(302, format!("Content-Length: 0\r\nLocation: {path}"), &[]),
        Reply::CutOff(length, body) => send(200, format!("Content-Length: {length}"), &body),
        Reply::Stalled => send(200, "Content-Length: 9999".into(), b"\xff\xd8").and(stream.read(&mut [0]).map(drop)),
        Reply::Endless => {
            send(200, "Content-Type: image/jpeg".into(), &[])?;
            std::io::copy(&mut std::io::repeat(0), &mut stream).map(drop)
        }
    }
}

pub fn jpeg(width: u16, height: u16, paint: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let places = (0..height.into()).flat_map(|y| (0..width.into()).map(move |x| (x, y)));
    let pixels: Vec<_> = places.map(|(x, y)| paint(x, y)).collect();
    let mut file = Vec::new();
    let encoder = jpeg_encoder::Encoder::new(&mut file, 95);
    encoder.encode(pixels.as_flattened(), width, height, jpeg_encoder::ColorType::Rgb).unwrap();
    file
}
