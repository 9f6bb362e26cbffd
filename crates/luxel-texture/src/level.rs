//! Sampling one mip level.

use luxel_math::keep_rolled;
use luxel_rle::{Form, Rows};
use zerocopy::{FromBytes, Immutable, KnownLayout};

use crate::walk::{Walk, Walks};
use crate::{Coordinate, Format, Line, Palette64, Size, Texel, Texture, Wrap, bc1, rle};

/// One mip level of a [`Texture`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Level<'a> {
    /// The whole texture's data.
    bytes: &'a [u8],
    /// The offset of this level's texels or, for [`Format::Rle`], of the runs of all levels.
    start: usize,
    /// For [`Format::Rle`], the number of texels in the levels before.
    texels_before: usize,
    size: Size,
    format: Format,
}

/// A level's own data, for samplers written elsewhere. Slices hold exactly width times height.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Raw<'a> {
    /// See [`Format::Palette64`].
    Palette64 {
        /// The colours.
        palette: &'a Palette64,
        /// Byte offsets into either half of it. They are unchecked: ignore their top and bottom bits.
        offsets: &'a [u8],
    },
    /// See [`Format::Rgb565`].
    Rgb565(&'a [u16]),
    /// See [`Format::Grey`].
    Grey(&'a [u8]),
    /// Any other format: use [`Level::sample_span`].
    Other,
}

impl<'a> Level<'a> {
    #[inline(always)]
    pub(crate) fn new(texture: &Texture<'a>, number: u8) -> Self {
        let (format, whole) = (texture.format(), texture.size());
        let (start, texels_before) = match format {
            Format::Rle => {
                (format.bytes_before(whole, texture.levels()), whole.texels_before(number))
            }
            _ => (format.bytes_before(whole, number), 0),
        };
        Self { bytes: texture.bytes(), start, texels_before, size: whole.at_level(number), format }
    }

    /// The level's own size.
    #[inline]
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The texel in column `x` of row `y`. Both wrap.
    ///
    /// For more than a few texels, [`Level::sample_span`] is several times faster.
    pub fn texel(&self, x: u32, y: u32) -> Texel {
        let Size { width_log2, height_log2 } = self.size();
        let start = [x << (16 - width_log2), y << (16 - height_log2)];
        let start = start.map(|bits| Coordinate::from_bits(bits as i32));
        let mut texel = [Texel::CLEAR];
        self.sample_line(&Line { start, step: [Coordinate::ZERO; 2] }, &mut texel);
        texel[0]
    }

    /// Fills `out` with the texels under `start`, `start + step`, `start + 2 * step` and so on.
    #[inline]
    pub fn sample_span(
        &self,
        start: [Coordinate; 2],
        step: [Coordinate; 2],
        wrap: Wrap,
        out: &mut [Texel],
    ) {
        let line = Line { start, step };
        match wrap {
            Wrap::Repeat => self.sample_line(&line, out),
            Wrap::Clamp => line.clamped(out, |line, piece| self.sample_line(&line, piece)),
        }
    }

    /// Fills many spans of `N` texels on a repeating image, as when perspective is corrected at
    /// every `N`th pixel. It chooses the format's loop once, and that loop is made for `N`.
    ///
    /// `N` over 63 does not compile.
    #[inline]
    pub fn sample_spans<'o, const N: usize>(
        &self,
        spans: impl IntoIterator<Item = (Line, &'o mut [Texel; N])>,
    ) {
        const { assert!(N <= Walk::MAX_TEXELS, "a span may have up to 63 texels") };
        let size = self.size;
        self.sample::<true>(spans.into_iter().map(move |(line, out)| Walk::new(line, size, out)));
    }

    /// The level's data, if its format is one of the three simplest to sample.
    #[inline]
    pub fn raw(&self) -> Raw<'a> {
        let raw = match self.format {
            Format::Palette64 => self
                .palette::<Palette64>()
                .zip(self.units())
                .map(|(palette, offsets)| Raw::Palette64 { palette, offsets }),
            Format::Rgb565 => self.units().map(Raw::Rgb565),
            Format::Grey => self.units().map(Raw::Grey),
            _ => None,
        };
        raw.unwrap_or(Raw::Other)
    }

    /// The options here and below are never `None`, as `Texture` has checked length and alignment.
    /// They keep panicking code out of the firmware.
    #[inline(always)]
    fn palette<T: FromBytes + Immutable + KnownLayout>(&self) -> Option<&'a T> {
        Some(T::ref_from_prefix(self.bytes).ok()?.0)
    }

    /// The data from this level on.
    #[inline(always)]
    fn data(&self) -> Option<&'a [u8]> {
        self.bytes.get(self.start..)
    }

    #[inline(always)]
    fn units<T: FromBytes + Immutable>(&self) -> Option<&'a [T]> {
        <[T]>::ref_from_bytes(self.data()?.get(..self.size.texels() * size_of::<T>())?).ok()
    }

    #[inline(never)]
    fn sample_line(&self, line: &Line, out: &mut [Texel]) {
        if out.len() > Walk::MAX_TEXELS {
            return self.sample_in_pieces(line, out);
        }
        self.sample::<false>(core::iter::once(Walk::new(*line, self.size, out)));
    }

    #[cold]
    #[inline(never)]
    fn sample_in_pieces(&self, line: &Line, out: &mut [Texel]) {
        let mut line = *line;
        for piece in out.chunks_mut(Walk::MAX_TEXELS) {
            self.sample_line(&line, piece);
            line = line.advanced(Walk::MAX_TEXELS as i32);
        }
    }

    /// `IS_FIXED` says that the compiler knows the walks' length.
    #[inline(always)]
    fn sample<'o, const IS_FIXED: bool>(&self, walks: impl Walks<'o>) {
        let sampled = self.try_sample::<IS_FIXED>(walks);
        debug_assert!(sampled.is_some());
    }

    #[inline(always)]
    fn try_sample<'o, const IS_FIXED: bool>(&self, walks: impl Walks<'o>) -> Option<()> {
        let size = self.size();
        match self.format {
            Format::Palette64 => {
                let palette = self.palette::<Palette64>()?;
                plain::<IS_FIXED, _>(size, self.units()?, walks, |at: u8| palette.at(at));
            }
            Format::Palette256 => {
                let palette = self.palette::<[Texel; 256]>()?;
                plain::<IS_FIXED, _>(size, self.units()?, walks, |at: u8| palette[usize::from(at)]);
            }
            Format::Rgb565 => {
                plain::<IS_FIXED, _>(size, self.units()?, walks, Texel::from_rgb565);
            }
            Format::Rgb888 => {
                let opaque =
                    |[blue, green, red]: [u8; 3]| Texel::from_rgba([red, green, blue, 255]);
                plain::<IS_FIXED, _>(size, self.units()?, walks, opaque);
            }
            Format::Grey => {
                let opaque = |grey: u8| Texel::from_rgba([grey, grey, grey, 255]);
                plain::<IS_FIXED, _>(size, self.units()?, walks, opaque);
            }
            Format::Rgba8888 => plain::<IS_FIXED, _>(size, self.units()?, walks, Texel),
            Format::Bc1 => bc1::sample(size, self.data()?, walks),
            Format::Rle => {
                let (tables, runs) = self.bytes.split_at_checked(self.start)?;
                let (palette, offsets) = <[Texel; 64]>::ref_from_prefix(tables).ok()?;
                let strips = Rows::new(Form::Pcx, <[u32]>::ref_from_bytes(offsets).ok()?, runs);
                rle::sample(size, self.texels_before, palette, strips, walks);
            }
            #[cfg(feature = "fxt1")]
            Format::Fxt1 => {
                let (blocks, _) = <[[u32; 4]]>::ref_from_prefix(self.data()?).ok()?;
                crate::fxt1::sample(size, blocks, walks);
            }
            #[cfg(not(feature = "fxt1"))]
            Format::Fxt1 => return None,
        }
        Some(())
    }
}

/// A function of its own for each format, so that each loop has all the registers.
#[inline(never)]
fn plain<'o, const IS_FIXED: bool, T: Copy>(
    size: Size,
    units: &[T],
    walks: impl Walks<'o>,
    decode: impl Fn(T) -> Texel,
) {
    // The length is a power of two, so one mask both wraps the row and stands for a bounds check.
    let Some(mask) = units.len().checked_sub(1) else { return };
    let fetch = |index: usize| decode(units[index & mask]);
    for walk in walks {
        if IS_FIXED && !cfg!(target_has_atomic = "32") {
            // Unrolled, two passes each fit Armv6-M's eight registers, where one does not.
            let indices = walk.fill(|place| Texel(place.index(size) as u32));
            keep_rolled();
            indices.iter_mut().for_each(|texel| *texel = fetch(texel.0 as usize));
        } else {
            walk.fill(|place| {
                keep_rolled();
                fetch(place.index(size))
            });
        }
    }
}
