//! Models that move by themselves. Where they are depends on the time alone.

use luxel_math::fixed::types::U16F16;
use luxel_math::{Angle, Point, Ratio, Seconds, cycle_position};
use luxel_pack::{Mover, Play};
use luxel_render::{Object, Shape};

use crate::curve::Leg;
use crate::turns::bearing;

/// It faces the point that is this much farther round its loop.
const LOOK_AHEAD: Angle = Angle::from_degrees(360.0 / 256.0);

/// `None` if it has no path.
pub fn object(mover: &Mover, play: &Play, time: Seconds) -> Option<Object<'static>> {
    let path = play.path_points.get(mover.path.range()).filter(|path| !path.is_empty())?;
    let phase = cycle_position(mover.rate(), time);
    let position = point_on(path, phase);
    let yaw = if mover.spin() == 0 && path.len() > 2 {
        let ahead = point_on(path, phase + LOOK_AHEAD) - position;
        bearing(ahead.x, ahead.y).unwrap_or_default()
    } else {
        cycle_position(mover.spin(), time)
    };
    Some(Object { shape: Shape::Model(mover.model), position, yaw, pitch: Angle(0) })
}

#[inline(never)]
fn point_on(path: &[[i16; 3]], phase: Angle) -> Point {
    let legs = U16F16::from_bits(phase.0.into()) * path.len() as u32;
    let mut index = legs.to_num::<usize>().checked_sub(1).unwrap_or(path.len() - 1);
    let points = [(); 4].map(|()| {
        let [x, y, z] = path[index];
        index = if index + 1 < path.len() { index + 1 } else { 0 };
        Point::from_units(x, y, z)
    });
    Leg { progress: Ratio::wrapping_from_num(legs.frac()), shares: [Leg::EVEN; 2] }.point(points)
}
