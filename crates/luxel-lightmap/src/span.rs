//! A lightmap along a row of texels.

use crate::{Coordinate, Formula, Gradient, Light, Lightmap};

/// How many texels apart the luxels are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[allow(missing_docs)]
pub enum Spacing {
    Two = 1,
    Four,
    Eight,
    Sixteen,
}

impl Spacing {
    /// Every spacing, finest first.
    pub const ALL: [Self; 4] = [Self::Two, Self::Four, Self::Eight, Self::Sixteen];

    /// The distance from one luxel to the next.
    pub const fn texels(self) -> u16 {
        1 << self as u32
    }

    /// How many luxels reach along a side of `texels`, from its first texel to its last.
    pub const fn luxels_for(self, texels: u16) -> u16 {
        let cells = texels.saturating_sub(1).div_ceil(self.texels());
        if cells == 0 { 2 } else { cells + 1 }
    }

    /// Where a texel is on the lightmap.
    #[inline]
    pub const fn coordinate(self, texel: u16) -> Coordinate {
        Coordinate::from_bits((texel as i32) << (Coordinate::FRAC_NBITS - self as u32))
    }
}

/// The light on one texel after another along a row, without end. See [`Lightmap::span`].
#[derive(Clone, Debug)]
pub struct Span<F> {
    sample: F,
    spacing: Spacing,
    /// The luxel that `cell` is heading for, and the light there.
    s: Coordinate,
    t: Coordinate,
    target: Light,
    cell: Gradient,
}

impl<F: FnMut(Coordinate, Coordinate) -> Light> Span<F> {
    /// Starts at texel `x` of row `y`, and calls `sample` once for each luxel that it passes.
    /// Pass a call of [`sample_layers`](crate::sample_layers) for animated light.
    #[inline]
    pub fn new(spacing: Spacing, x: u16, y: u16, mut sample: F) -> Self {
        let (s, t) = (spacing.coordinate(x).floor(), spacing.coordinate(y));
        let target = sample(s, t);
        let cell = Gradient::over(target, target, spacing);
        let mut span = Self { sample, spacing, s, t, target, cell };
        span.cell = span.next_cell();
        span.cell.pass(x & (spacing.texels() - 1));
        span
    }

    /// Lights the next RGB565 `texels` as [`Formula::shade`] would, a cell at a time.
    #[inline]
    pub fn shade(&mut self, formula: Formula, mut texels: &mut [u16]) {
        // Lending only a copy lets the compiler keep what is the same along the row.
        let mut cell = self.cell.clone();
        while !texels.is_empty() {
            if cell.len() == 0 {
                cell = self.next_cell();
            }
            texels = cell.shade(formula, texels);
        }
        self.cell = cell;
    }

    #[inline(always)]
    fn next_cell(&mut self) -> Gradient {
        let light = self.target;
        self.s = self.s.saturating_add(Coordinate::ONE);
        self.target = (self.sample)(self.s, self.t);
        Gradient::over(light, self.target, self.spacing)
    }
}

impl<F: FnMut(Coordinate, Coordinate) -> Light> Iterator for Span<F> {
    type Item = Light;

    #[inline(always)]
    fn next(&mut self) -> Option<Light> {
        if self.cell.len() == 0 {
            self.cell = self.next_cell();
        }
        self.cell.next()
    }
}

impl Lightmap<'_> {
    /// The bilinear light from texel `x` of row `y` onwards, on a texture that has a luxel every
    /// `spacing` texels. Between luxels it costs three additions a texel.
    #[inline]
    pub fn span(
        &self,
        spacing: Spacing,
        x: u16,
        y: u16,
    ) -> Span<impl FnMut(Coordinate, Coordinate) -> Light + Clone> {
        let columns = self.columns_at(spacing.coordinate(y));
        Span::new(spacing, x, y, move |s, _| columns(s))
    }
}

#[cfg(feature = "defmt")]
impl<F> defmt::Format for Span<F> {
    fn format(&self, formatter: defmt::Formatter) {
        defmt::write!(formatter, "Span({}, {})", self.spacing, self.cell);
    }
}
