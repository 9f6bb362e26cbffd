//! Finding the polygons that may be seen, and handing them to the target.

mod deform;
mod frustum;
mod level;
mod mesh;
mod meshlet;
mod object;
mod patch;
mod polygon;
mod postponed;

use luxel_raster::Outliner;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

pub(crate) use deform::{across, local_eye, origin, point};
use level::{Frontier, VisibleSet};
pub(crate) use object::model;
use postponed::Postponed;

/// The memory whose size does not depend on the screen's.
#[derive(FromBytes, IntoBytes, KnownLayout)]
#[repr(C)]
pub(crate) struct Workspace {
    outliner: Outliner,
    frontier: Frontier,
    pub postponed: Postponed,
    /// A patch's vertices and their attributes, or a deformed meshlet's positions.
    spare: [[[i32; 3]; patch::MAX_VERTICES]; 2],
    visible: VisibleSet,
}
