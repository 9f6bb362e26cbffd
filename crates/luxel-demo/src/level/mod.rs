//! The description of the level. X runs east along the hall, and its floor is at height 0.
//!
//! ```text
//!            mirror                      portal
//!          +---==--------+--+---------------==-------+
//!   +------+  o   o   o  |  |                        :
//!   = pit                gate        [ pool ]        :  <- sun
//!   +------+  o   o   o  |  |                        :
//!          +-------------+--+------------------------+
//!     apse      hall                courtyard
//! ```

mod apse;
mod courtyard;
mod fittings;
mod hall;
mod tour;
pub mod views;

use glam::Vec3;
use luxel_bake::light::{Lamp, to_linear};

use crate::art::{HEADROOM, Palette, sky};
use crate::kit::Builder;

pub fn build() -> Builder {
    let mut builder = Builder::default();
    let b = &mut builder;
    let palette = Palette::new(b);
    b.scene.name = "demo".into();
    b.rig.brightest = 0.98;
    b.rig.exposure = Some(to_linear(Vec3::splat(1.1 / HEADROOM)).x);
    b.rig.sky = Vec3::new(0.2, 0.22, 0.42);
    b.rig.ambient = Vec3::new(0.02, 0.02, 0.032);
    b.rig.lamps.push(Lamp::sun(sky::SUNLIGHT, Vec3::new(3.6, 2.1, 0.95)));

    sky::build(b);
    fittings::prepare(b, &palette);
    hall::build(b, &palette);
    apse::build(b, &palette);
    courtyard::build(b, &palette);
    tour::build(b);
    builder
}
