//! What the test programs share.

use std::path::PathBuf;

/// OpenArena's `baseoa` folder, if `LUXEL_OPENARENA` names it.
pub fn openarena() -> Option<[PathBuf; 1]> {
    let folder = std::env::var_os("LUXEL_OPENARENA").map(|folder| [folder.into()]);
    folder.or_else(|| {
        eprintln!("skipped: set LUXEL_OPENARENA to OpenArena's baseoa folder");
        None
    })
}
