//! The window on an X server of its own, driven by real key presses. It needs Xvfb and xdotool.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Folder, room};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Session {
    luxel: Process,
    _server: Process,
    display: String,
    folder: Folder,
    lines: Receiver<String>,
}

/// What the P key saved and printed.
struct Photograph {
    file: String,
    arguments: Vec<String>,
    eye: [f32; 3],
    yaw: f32,
    pitch: f32,
}

impl Session {
    /// `None`, and a note, on a machine without the tools. CI must have them.
    fn start(arguments: &[&str]) -> Option<Self> {
        let server = Command::new("xdotool").arg("version").output().and_then(|_| {
            let arguments = ["-displayfd", "1", "-noreset", "-screen", "0", "1024x768x24"];
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
        });
        let Ok(mut server) = server.map(Process) else {
            assert!(std::env::var_os("CI").is_none(), "install Xvfb and xdotool");
            eprintln!("skipped: this test needs Xvfb and xdotool");
            return None;
        };
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap();
        let (display, folder) = (format!(":{}", number.unwrap()), Folder::new());
        folder.write_triangle(1.0);
        let mut luxel = folder.luxel(&[&["view"], arguments].concat());
        luxel.env("DISPLAY", &display).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut luxel = Process(luxel.spawn().unwrap());
        let (sender, lines) = channel();
        forward(luxel.0.stdout.take().unwrap(), sender.clone());
        forward(luxel.0.stderr.take().unwrap(), sender);
        let session = Self { luxel, _server: server, display, folder, lines };
        session.line_with("Keys:");
        session.wait_for_title("320x240");
        // With no window manager, keys go to the window under the pointer.
        session.xdotool("search --name Luxel mousemove --window %1 480 360");
        Some(session)
    }

    fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("xdotool");
        let output = command.args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }

    #[track_caller]
    fn wait_for_title(&self, words: &str) {
        until(|| self.xdotool("search --name Luxel getwindowname").contains(words).then_some(()));
    }

    #[track_caller]
    fn line_with(&self, words: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok());
        let mut printed = lines.by_ref().inspect(|line| eprintln!("{line}"));
        printed.find(|line| line.contains(words)).expect(words)
    }

    fn photograph(&self) -> Photograph {
        self.xdotool("key p");
        let line = self.line_with("--eye");
        let (file, arguments) = line.split_once(": ").unwrap();
        let numbers = arguments.split([' ', '=', ',']).filter_map(|part| part.parse().ok());
        let [x, y, z, yaw, pitch, _time] = numbers.collect::<Vec<f32>>()[..] else { panic!() };
        let arguments = arguments.split(' ').map(String::from).collect();
        Photograph { file: file.into(), arguments, eye: [x, y, z], yaw, pitch }
    }

    /// Holds a key down until the camera is where it should get to.
    #[track_caller]
    fn hold(&self, key: &str, has_arrived: impl Fn(&Photograph) -> bool) -> Photograph {
        self.xdotool(&format!("keydown {key}"));
        let photograph = until(|| Some(self.photograph()).filter(&has_arrived));
        self.xdotool(&format!("keyup {key}"));
        photograph
    }

    /// `luxel shot` must draw what the window shows from the arguments that it prints. Returns
    /// those that are not the camera's.
    #[track_caller]
    fn switches(&self) -> String {
        let Photograph { file, arguments, .. } = self.photograph();
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        self.folder.succeed(&[&["shot", "room.lxl", "-o", "shot.png"], &arguments[..]].concat());
        assert!(self.folder.read(&file) == self.folder.read("shot.png"), "{arguments:?}");
        arguments[4..].join(" ")
    }

    fn quit(mut self) {
        self.xdotool("key Escape");
        assert!(until(|| self.luxel.0.try_wait().unwrap()).success());
    }
}

fn forward(pipe: impl Read + Send + 'static, lines: Sender<String>) {
    thread::spawn(move || {
        BufReader::new(pipe).lines().map_while(Result::ok).try_for_each(|line| lines.send(line))
    });
}

#[track_caller]
fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn keys_and_the_mouse_steer() {
    let Some(window) = Session::start(&["room.lxl", "--no-estimate", "--eye=0,0,50"]) else {
        return;
    };
    window.xdotool("key f");
    let at_wall = window.hold("w", |view| view.eye[0] > 496.0);
    assert_eq!(at_wall.eye.map(f32::round), [497.0, 0.0, 50.0], "the wall stops a walker");
    window.hold("a", |view| view.eye[1] > 30.0);
    window.hold("space", |view| view.eye[2] > 60.0);
    window.hold("Left", |view| view.yaw > 10.0);
    window.hold("Prior", |view| view.pitch < -5.0);
    window.xdotool("key f");
    window.hold("c", |view| view.eye[2] < -20.0);

    let before = window.photograph();
    window.xdotool("mousedown 1");
    window.photograph();
    window.xdotool("mousemove_relative -- -240 0");
    let after = until(|| Some(window.photograph()).filter(|view| view.yaw != before.yaw));
    window.xdotool("mouseup 1");
    assert_eq!((after.yaw - before.yaw).rem_euclid(360.0).round(), 45.0);
    window.quit();
}

#[test]
fn the_menu_and_the_digits_switch_techniques() {
    let Some(window) = Session::start(&["room.lxl", "--no-estimate", "--yaw=30"]) else { return };
    assert_eq!(window.switches(), "");
    window.xdotool("key 8");
    assert_eq!(window.switches(), "--set=inspect=wireframe");
    window.xdotool("key shift+8 Tab Up Down Left Escape");
    assert_eq!(window.switches(), "--set=inspect=overdraw");
    assert!(window.folder.read("luxel-1.png") != window.folder.read("shot.png"));
    window.quit();
}

#[test]
fn a_saved_source_is_reloaded_and_a_broken_one_is_survived() {
    let Some(window) = Session::start(&["room.lxl", "--no-estimate", "--eye=10,20,30"]) else {
        return;
    };
    window.folder.write("room.lxl", b"half-written");
    window.line_with("error: cannot open room.lxl");
    window.folder.write("room.lxl", &room("repainted", [40, 40, 200]));
    window.wait_for_title("repainted");
    assert_eq!(window.photograph().eye, [10.0, 20.0, 30.0]);
    assert_eq!(window.switches(), "");
    window.quit();
}

#[test]
fn a_scene_is_baked_again_when_a_file_that_it_names_is_saved() {
    let Some(window) = Session::start(&["scène.gltf", "--no-estimate", "--yaw=0"]) else { return };
    window.line_with("the final light");
    window.folder.write_triangle(0.5);
    window.line_with("reloaded");
    window.line_with("the final light");
    window.quit();
}

#[test]
fn the_title_gives_the_frame_rate_that_the_emulator_does() {
    let Some(window) = Session::start(&["room.lxl", "--yaw=30"]) else { return };
    let report = window.folder.succeed(&["emulate", "room.lxl", "--yaw=30", "--json"]);
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let rate = 1000.0 / report["frame_ms"].as_f64().unwrap();
    window.wait_for_title(&format!("{rate:.0} fps on an RP2040 (modelled)"));
    window.quit();
}

#[test]
fn it_tours_and_records() {
    let Some(window) = Session::start(&["room.lxl", "--no-estimate"]) else { return };
    let start = window.photograph();
    window.xdotool("key r");
    window.wait_for_title("recording");
    until(|| Some(window.photograph()).filter(|view| (view.eye[0] - start.eye[0]).abs() > 20.0));
    window.xdotool("key r");
    window.line_with("luxel-1.gif");
    let file = window.folder.read("luxel-1.gif");
    assert!(gif::Decoder::new(&file[..]).unwrap().into_iter().count() > 1);
    window.quit();
}
