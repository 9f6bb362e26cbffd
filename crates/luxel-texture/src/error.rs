//! What can go wrong.

/// Why some data is not a usable texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// A side is not a power of two, or is longer than 1,024 texels.
    #[error("each side of a texture must be a power of two from 1 to 1024")]
    Size,
    /// There are no mip levels, or more than [`Size::levels`](crate::Size::levels).
    #[error("the number of mip levels does not suit the size")]
    Levels,
    /// The data is shorter than its format and size demand.
    #[error("the texture's data ends early")]
    Truncated,
    /// The format is FXT1, and the `fxt1` feature is off.
    #[error("FXT1 textures need the `fxt1` feature of luxel-texture")]
    Fxt1Disabled,
    /// The signature is not a DDS file's.
    #[error("not a DDS file")]
    NotDds,
    /// The DDS file holds another format than BC1.
    #[error("only DDS files of BC1 (DXT1) blocks are supported")]
    DdsNotBc1,
    /// The DDS file holds several images.
    #[error("DDS cube maps, volumes and arrays are not supported")]
    DdsNotFlat,
    /// A side of the DDS file is 0, or past [`Dds::MAX_SIDE`](crate::Dds::MAX_SIDE).
    #[error("each side of a DDS file must be from 1 to 16384")]
    DdsSize,
    /// The signature, version or format is not that of an `.lxt` file known to this release.
    #[error("not an .lxt file, or one from a newer release")]
    NotLxt,
    /// The `.lxt` file does not start at a multiple of 4 bytes.
    #[error("an .lxt file must be aligned to 4 bytes")]
    Misaligned,
    /// The `.lxt` file has changed since it was written.
    #[error("the .lxt file is damaged: its checksum is wrong")]
    Checksum,
}
