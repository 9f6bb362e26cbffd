//! What a panel refuses.

/// A breach of the display controller's datasheet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PanelFault {
    /// SCK is faster than the panel allows.
    #[error("its clock is {hz} Hz, and its limit is {limit} Hz")]
    TooFast {
        /// The clock's frequency.
        hz: u32,
        /// [`Panel::max_clock_hz`](crate::Panel::max_clock_hz).
        limit: u32,
    },
    /// The panel samples on the rising edge, and without CS needs a clock that idles high.
    #[error("SPI mode {0} does not work with this wiring")]
    SpiMode(u8),
    /// A word that is neither one byte nor two.
    #[error("SPI words of {0} bits")]
    WordSize(u32),
    /// CS or DC moved before the last bit had left.
    #[error("{0} changed while SPI was still sending")]
    PinMoved(&'static str),
    /// CS was high too briefly.
    #[error("CS was high for {0} ns, and needs 40")]
    ShortDeselect(u64),
    /// DC is not an output.
    #[error("a byte came while DC was not driven")]
    FloatingDataCommand,
    /// RST was low too briefly.
    #[error("RST was low for {0} ns, and needs 10 us")]
    ShortReset(u64),
    /// A byte came while RST was low.
    #[error("a byte came while RST was low")]
    InReset,
    /// A command came too soon after a reset or a change of sleep mode.
    #[error(
        "command {command:#04x} came {early_us} us too soon after a reset or a change of sleep mode"
    )]
    TooSoon {
        /// The command.
        command: u8,
        /// How much longer the firmware had to wait.
        early_us: u64,
    },
    /// A command that this controller lacks, or that the model does not know.
    #[error("command {0:#04x} is unknown")]
    UnknownCommand(u8),
    /// A command had too few or too many parameters, or half a pixel.
    #[error("command {0:#04x} had the wrong number of data bytes")]
    ParameterCount(u8),
    /// A window that is reversed, or reaches outside the controller's memory.
    #[error("the window's {axis} run from {first} to {last}, and there are {count}")]
    Window {
        /// "columns" or "rows".
        axis: &'static str,
        /// The first address.
        first: u16,
        /// The last address.
        last: u16,
        /// How many there are under the current MADCTL.
        count: u16,
    },
    /// More pixels came than the window holds.
    #[error("more pixels came than the window holds")]
    WindowOverrun,
    /// Pixels came in a colour mode other than RGB565.
    #[error("pixels came while COLMOD was {0:#04x}, which is not 16 bits a pixel")]
    ColourMode(u8),
}
