//! Angles with a sign, which can be scaled and compared.

use luxel_math::fixed::types::I16F16;
use luxel_math::{Angle, Length};
use micromath::F32Ext;

/// Its fraction has the steps of an [`Angle`].
pub type Turns = I16F16;

/// The shorter way round.
pub const fn signed(angle: Angle) -> Turns {
    Turns::from_bits(angle.0 as i16 as i32)
}

/// Drops whole turns.
pub const fn wrapped(turns: Turns) -> Angle {
    Angle(turns.to_bits() as u16)
}

/// The angle from the first axis towards the second, to within a fifth of a degree.
#[inline(never)]
pub fn bearing(first: Length, second: Length) -> Option<Angle> {
    let float = |length: Length| length.to_bits() as f32;
    (first != 0 || second != 0).then(|| {
        let quarter_turns = F32Ext::atan2_norm(float(second), float(first));
        Angle((quarter_turns * f32::from(Angle::QUARTER_TURN.0)) as i32 as u16)
    })
}
