//! Pictures and recordings of the window, saved in the current folder.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anyhow::Result;
use luxel_math::Seconds;
use luxel_walk::Snapshot;

use crate::film::{self, FilmKind};
use crate::output::{Output, print, report};
use crate::picture::Picture;
use crate::source::PackFile;
use crate::{camera, look};

/// A recording stops by itself at this length.
const MAX_FRAMES: usize = 120 * film::FRAME_RATE as usize;

#[derive(Default)]
pub struct Capture {
    recording: Option<Recording>,
    /// The thread that writes the last recording.
    saving: Option<JoinHandle<()>>,
}

/// Its frames are drawn when it ends, so that the window keeps its pace.
struct Recording {
    kind: FilmKind,
    frames: Vec<Snapshot>,
    length: Seconds,
}

impl Capture {
    /// Saves the frame, and prints the arguments with which `luxel shot` draws it.
    pub fn photograph(&self, file: &PackFile, snapshot: &Snapshot) {
        let photograph = || {
            let (picture, _) = Picture::draw(&file.pack()?, &snapshot.clone().without_hud())?;
            let (path, frame) = (save("png", &picture.to_png()?)?, snapshot.frame());
            let (camera, switches) =
                (camera::arguments(frame.camera), look::arguments(frame.settings));
            print(&format!("{}: {camera} --time={}{switches}", path.display(), frame.time))
        };
        photograph().unwrap_or_else(|error| report(&error));
    }

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    pub fn toggle_recording(&mut self, file: &Arc<PackFile>, kind: FilmKind) {
        match self.recording {
            Some(_) => self.stop_recording(file),
            None => {
                self.recording = Some(Recording { kind, frames: vec![], length: Seconds::ZERO })
            }
        }
    }

    /// Takes the frame as often as the recording's own frame rate calls for.
    pub fn record(&mut self, file: &Arc<PackFile>, snapshot: &Snapshot, elapsed: Seconds) {
        let Some(Recording { frames, length, .. }) = &mut self.recording else { return };
        *length += elapsed.min(Seconds::ONE);
        let due = (*length * u32::from(film::FRAME_RATE)).to_num::<usize>() + 1;
        frames.resize(due, snapshot.clone());
        if due >= MAX_FRAMES {
            self.stop_recording(file);
        }
    }

    pub fn stop_recording(&mut self, file: &Arc<PackFile>) {
        let Some(Recording { kind, frames, .. }) = self.recording.take() else { return };
        let (file, earlier) = (Arc::clone(file), self.saving.take());
        let write = move || {
            let bytes = film::encode(kind, &file.pack()?, &frames, film::FRAME_RATE)?;
            print(&format!(
                "{}: {} frames",
                save(kind.extension(), &bytes)?.display(),
                frames.len()
            ))
        };
        self.saving = Some(thread::spawn(move || {
            wait_for(earlier);
            write().unwrap_or_else(|error| report(&error));
        }));
    }

    /// Waits until every recording is written.
    pub fn finish(self) {
        wait_for(self.saving);
    }
}

fn wait_for(thread: Option<JoinHandle<()>>) {
    if let Some(Err(panic)) = thread.map(JoinHandle::join) {
        std::panic::resume_unwind(panic);
    }
}

/// Writes under the first numbered name that is free.
fn save(extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let mut names = (1_u32..).map(|number| PathBuf::from(format!("luxel-{number}.{extension}")));
    let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    Output::new(&path, &[] as &[PathBuf])?.write(bytes)?;
    Ok(path)
}
