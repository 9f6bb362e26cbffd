//! Smooth curves through points, for the tour and for moving objects.

use luxel_math::{Angle, Length, Point, Ratio, scale};

use crate::turns::{Turns, signed, wrapped};

/// A place on the leg between the middle two of four points.
#[derive(Clone, Copy)]
pub struct Leg {
    /// From 0 to 1.
    pub progress: Ratio,
    /// The leg's share of the time that it and the leg before take, and of it and the next.
    pub shares: [Ratio; 2],
}

impl Leg {
    /// The share of a leg that takes as long as its neighbour.
    pub const EVEN: Ratio = Ratio::lit("0.5");

    pub fn point(self, points: [Point; 4]) -> Point {
        let along = |axis: usize| {
            let [a, b, c, d] = points.map(|point| point.to_array()[axis].to_bits());
            Length::from_bits(b.wrapping_add(self.offset([b - a, c - b, d - c])))
        };
        [0, 1, 2].map(along).into()
    }

    /// Turns the shorter way between angles.
    pub fn angle(self, [a, b, c, d]: [Angle; 4]) -> Angle {
        let spans = [b - a, c - b, d - c].map(|span| signed(span).to_bits());
        b + wrapped(Turns::from_bits(self.offset(spans)))
    }

    /// The cubic whose speed at each end is the mean speed of the two legs that meet there.
    /// It works on the bits of any format, and answers in the same.
    #[inline(never)]
    fn offset(self, [before, span, after]: [i32; 3]) -> i32 {
        let start = scale(before + span, self.shares[0]);
        let end = scale(span + after, self.shares[1]);
        let cubic = start + end - 2 * span;
        let square = span - start - cubic;
        let terms = [cubic, square, start];
        terms.into_iter().fold(0, |sum, term| scale(term.wrapping_add(sum), self.progress))
    }
}
