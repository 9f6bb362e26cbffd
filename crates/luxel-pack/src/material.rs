//! What surfaces look like.

use fixed::types::{I16F16, U1F7, U8F8};
use luxel_math::Wave;

use crate::{Run, StoredWave};

/// A material is a run of [`Stage`]s, each a pass over the pixels.
pub type Material = Run;

code! {
    /// How a stage's colour `s` meets the frame's colour `d`.
    pub enum Blend {
        /// `s`.
        Replace,
        /// `s` where alpha is at least a half.
        Cutout,
        /// `s + d * (1 - alpha)`.
        Over,
        /// `s + d`.
        Add,
        /// `s * d`.
        Multiply,
    }
}

code! {
    /// What a stage's texels are multiplied by.
    pub enum LightSource {
        /// Nothing.
        None,
        /// The face's chart, or its vertex colours if it has none.
        Lightmap,
        /// The vertex colours.
        Vertex,
    }
}

code! {
    /// What a stage's opacity is multiplied by.
    pub enum OpacitySource {
        /// Nothing.
        None,
        /// The vertices' alpha.
        Vertex,
        /// One minus the vertices' alpha.
        InverseVertex,
    }
}

record! {
    /// One pass over a surface's pixels.
    pub struct Stage {
        /// The index of its texture, or of the first frame.
        pub texture: u16,
        /// A [`Blend`].
        pub blend: u8,
        /// A [`LightSource`].
        pub light: u8,
        /// See [`Stage::tint`].
        pub tint_bits: [u8; 3],
        /// In 255ths.
        pub opacity: u8,
        /// Applied in order.
        pub effects: Run,
        /// An [`OpacitySource`].
        pub opacity_source: u8,
        /// Whether the texture's edge continues outside it.
        pub clamp: u8,
        /// Zero.
        pub reserved: u16,
    }
}

impl Stage {
    /// What red, green and blue are multiplied by.
    #[inline(always)]
    pub fn tint(&self) -> [U1F7; 3] {
        self.tint_bits.map(U1F7::from_bits)
    }
}

code! {
    /// What an [`Effect`] does with its numbers `n` and its wave.
    pub enum EffectKind {
        /// `(u, v)` becomes `(n0 u + n2 v + n4, n1 u + n3 v + n5)`.
        Transform,
        /// Adds `(n0, n1)` to the coordinates each second.
        Scroll,
        /// Turns the coordinates about (0.5, 0.5), `n0` times a second.
        Rotate,
        /// Divides their offset from (0.5, 0.5) by the wave.
        Stretch,
        /// Adds the wave, with a phase that depends on the position.
        Turbulence,
        /// Takes them from the reflected direction to the eye.
        Environment,
        /// Takes them from the position over 256, dotted with `n0..n3` and `n3..n6`.
        Project,
        /// Shows `n1` consecutive textures, going round `n0` times a second.
        Animate,
        /// Multiplies the tint by the wave.
        Pulse,
        /// Multiplies the opacity by the wave.
        Fade,
        /// Multiplies the opacity by the distance from the eye over `n0`.
        FadeWhenNear,
        /// Multiplies the opacity by the fourth power of the normal dotted with the way to the eye.
        FadeWhenTurned,
        /// Moves vertices along their normals by the wave, ahead by `n0` cycles every 256 units.
        Ripple,
        /// Moves vertices by the wave times `n0..n3`.
        Move,
    }
}

record! {
    /// Something that changes with time or with the view.
    pub struct Effect {
        /// An [`EffectKind`].
        pub kind: u32,
        /// See [`Effect::number`].
        pub number_bits: [i32; 6],
        /// See [`Effect::wave`].
        pub stored_wave: StoredWave,
    }
}

impl Effect {
    /// One of its six numbers.
    #[inline(always)]
    pub fn number(&self, index: usize) -> I16F16 {
        I16F16::from_bits(self.number_bits[index])
    }

    /// Its wave.
    pub fn wave(&self) -> Wave {
        self.stored_wave.get()
    }
}

record! {
    /// Where a texture is and how it is laid out.
    pub struct TextureEntry {
        /// The offset of its data among the texels, in words.
        pub start: u32,
        /// The size of its data in words.
        pub words: u32,
        /// A `luxel_texture::Format`.
        pub format: u8,
        /// The base-2 logarithm of its width.
        pub width_log2: u8,
        /// The base-2 logarithm of its height.
        pub height_log2: u8,
        /// The number of mip levels.
        pub levels: u8,
        /// See [`TextureEntry::gain`].
        pub gain_codes: [u8; 3],
        /// [`TextureEntry::OPAQUE`], plus [`TextureEntry::smoothness`].
        pub traits: u8,
    }
}

impl TextureEntry {
    /// Every texel's alpha is 1.
    pub const OPAQUE: u8 = 4;

    /// From 0 to 3. Neighbouring texels differ so little that they may be out of place by 2 to
    /// this power half pixels.
    #[inline(always)]
    pub fn smoothness(&self) -> u8 {
        self.traits % Self::OPAQUE
    }

    /// What red, green and blue are multiplied by. A dark image is stored brighter, so that it
    /// keeps its shades in RGB565.
    #[inline(always)]
    pub fn gain(&self) -> [U8F8; 3] {
        self.gain_codes.map(|code| U8F8::from_bits(u16::from(code) + 1))
    }
}
