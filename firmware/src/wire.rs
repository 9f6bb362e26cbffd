//! Sending bands to the panel by DMA.

use crate::dma::Channel;
use crate::gpio::Pin;
use crate::link::Link;
use crate::time::microseconds;
use core::ops::Range;
use core::sync::atomic::{Ordering, fence};

/// Two refreshes, in microseconds. A frame that takes longer to send tears wherever it starts, so
/// waiting for TE would only slow it further.
const LONGEST_UNTORN_FRAME: u32 = 33_000;

/// A band of the picture, and the buffer that holds it.
pub struct Band {
    pub buffer: &'static mut [u16],
    /// How much of the buffer it fills.
    pub pixels: usize,
    pub lines: Range<u16>,
    /// The frame's number, which wraps.
    pub frame: u8,
    /// Visible surfaces that were left out.
    pub dropped: u32,
}

/// Owns a band for as long as DMA reads it.
pub struct Wire {
    link: Link,
    tearing: Option<Pin>,
    state: State,
    /// The first and last row of the panel's memory that a frame fills.
    rows: [u16; 2],
    /// The line that the panel expects next, unless it must be told.
    next_line: Option<u16>,
    /// How many lines of the present frame have gone.
    lines_sent: u16,
    /// When the latest frame started, in microseconds.
    frame_start: u32,
    /// How long the latest whole frame took from its first pixel to its last.
    frame_span: u32,
}

enum State {
    Idle,
    /// With a frame's first band, until the panel starts a refresh. The frame then follows the
    /// refresh down the glass, and does not tear unless the next refresh overtakes it.
    Waiting(Band),
    Sending(Band),
}

impl Wire {
    /// `DMA_IRQ_0` must then call [`Wire::finish`], and `IO_IRQ_BANK0` [`Wire::refresh_began`].
    pub fn new(link: Link, tearing: Option<Pin>, rows: [u16; 2]) -> Self {
        Channel::Wire.enable_interrupt();
        let state = State::Idle;
        Self {
            link,
            tearing,
            state,
            rows,
            next_line: None,
            lines_sent: 0,
            frame_start: 0,
            frame_span: 0,
        }
    }

    /// Whether a band of the present frame can go now. One that comes before its turn can only if
    /// `is_urgent`, since it adds a tear for a moment, and never while frames follow the refresh.
    pub fn takes(&self, band: &Band, is_urgent: bool) -> bool {
        let is_its_turn = band.lines.start <= self.lines_sent;
        matches!(self.state, State::Idle) && (is_its_turn || is_urgent && self.pacer().is_none())
    }

    /// Whether `band` is all that the present frame lacks.
    pub fn ends_frame(&self, band: &Band) -> bool {
        self.rows[0] + self.lines_sent + band.lines.len() as u16 > self.rows[1]
    }

    /// The wire must take it.
    pub fn send(&mut self, band: Band) {
        match self.pacer() {
            Some(tearing) if self.lines_sent == 0 => {
                tearing.interrupt_on_fall(true);
                self.state = State::Waiting(band);
            }
            _ => self.start(band),
        }
    }

    /// The TE pin, if waiting for it is of use.
    fn pacer(&self) -> Option<Pin> {
        self.tearing.filter(|_| self.frame_span < LONGEST_UNTORN_FRAME)
    }

    pub fn refresh_began(&mut self) {
        match (core::mem::replace(&mut self.state, State::Idle), self.tearing) {
            (State::Waiting(band), Some(tearing)) => {
                tearing.interrupt_on_fall(false);
                self.start(band);
            }
            (state, _) => self.state = state,
        }
    }

    /// Gives back the band, if DMA is done with it.
    pub fn finish(&mut self) -> Option<Band> {
        Channel::Wire.lower_interrupt();
        match core::mem::replace(&mut self.state, State::Idle) {
            State::Sending(band) if !Channel::Wire.is_busy() => {
                if self.ends_frame(&band) {
                    self.lines_sent = 0;
                    self.frame_span = microseconds().wrapping_sub(self.frame_start);
                    self.link.light();
                } else {
                    self.lines_sent += band.lines.len() as u16;
                }
                Some(band)
            }
            state => {
                self.state = state;
                None
            }
        }
    }

    #[allow(unsafe_code)]
    fn start(&mut self, band: Band) {
        if self.lines_sent == 0 {
            self.frame_start = microseconds();
        }
        if self.next_line.replace(band.lines.end) != Some(band.lines.start) {
            self.link.begin_rows([self.rows[0] + band.lines.start, self.rows[1]]);
        }
        let pixels = &band.buffer[..band.pixels];
        let (target, request) = self.link.dma_target();
        fence(Ordering::Release);
        // SAFETY: the band stays in `state` until DMA is done, and the target is a register.
        unsafe {
            Channel::Wire.start(pixels, target, |control| {
                control.data_size().size_halfword().treq_sel().variant(request)
            });
        }
        self.state = State::Sending(band);
    }
}
