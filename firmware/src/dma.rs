//! The two DMA channels in use.

#![allow(unsafe_code)]

use crate::chip::{hal::pac, registers};
use pac::dma::ch::ch_ctrl_trig::W as Control;

/// Each raises the DMA interrupt of its own number.
#[derive(Clone, Copy)]
pub enum Channel {
    Wire = 0,
    Checksum = 1,
}

impl Channel {
    /// Writes each of `items` in turn to `target`. `configure` sets their size and their pace.
    ///
    /// # Safety
    /// Until the channel is idle again, `items` must stay as they are and `target` be writable.
    #[inline(always)]
    pub unsafe fn start<T>(
        self,
        items: &[T],
        target: *mut u32,
        configure: impl FnOnce(&mut Control) -> &mut Control,
    ) {
        let dma = registers().DMA;
        let channel = dma.ch(self as usize);
        // SAFETY: the caller vouches for both ends. A channel that chains to itself does not chain.
        unsafe {
            channel.ch_read_addr().write(|address| address.bits(items.as_ptr() as u32));
            channel.ch_write_addr().write(|address| address.bits(target as u32));
            channel.ch_trans_count().write(|count| count.bits(items.len() as u32));
            channel.ch_ctrl_trig().write(|control| {
                configure(control).incr_read().set_bit().chain_to().bits(self as u8).en().set_bit()
            });
        }
    }

    #[inline(always)]
    pub fn is_busy(self) -> bool {
        registers().DMA.ch(self as usize).ch_ctrl_trig().read().busy().bit_is_set()
    }

    pub fn enable_interrupt(self) {
        let (dma, mask) = (registers().DMA, 1 << self as u32);
        // SAFETY: no other channel has this interrupt.
        unsafe {
            match self {
                Self::Wire => dma.inte0().write(|channels| channels.bits(mask)),
                Self::Checksum => dma.inte1().write(|channels| channels.bits(mask)),
            };
        }
    }

    #[inline(always)]
    pub fn lower_interrupt(self) {
        // SAFETY: the register changes only the channels whose bits are set.
        registers().DMA.intr().write(|channels| unsafe { channels.bits(1 << self as u32) });
    }
}
