//! What lies in the flash after the firmware.

#![allow(unsafe_code)]

use crate::chip::{self, CHIP, hal::pac, registers};
use crate::dma::Channel;
use core::sync::atomic::AtomicU32;
use luxel_board::{Board, FLASH_BASE, PACK_OFFSET, SETTINGS_OFFSET, Settings};
use luxel_pack::Pack;

pub fn settings() -> Option<Settings> {
    Settings::from_bytes(bytes(SETTINGS_OFFSET, Settings::BYTES))
}

pub fn pack(board: &Board) -> Result<Pack<'static>, luxel_pack::Error> {
    Pack::open_with(bytes(PACK_OFFSET, board.pack_capacity(CHIP)), crc32)
}

fn bytes(offset: u32, length: usize) -> &'static [u8] {
    // SAFETY: the first 16 MiB are mapped, and nothing writes the flash.
    unsafe { core::slice::from_raw_parts((FLASH_BASE + offset) as *const u8, length) }
}

/// The standard CRC-32 of whole, aligned words, by the DMA sniffer, at the speed of the flash.
fn crc32(bytes: &[u8]) -> u32 {
    static SINK: AtomicU32 = AtomicU32::new(0);
    const CHANNEL: Channel = Channel::Checksum;
    let dma = registers().DMA;
    CHANNEL.enable_interrupt();
    // SAFETY: DMA writes only `SINK`, and has finished with `bytes` before this returns.
    unsafe {
        dma.sniff_data().write(|seed| seed.bits(u32::MAX));
        dma.sniff_ctrl().write(|sniffer| {
            sniffer.calc().crc32r().out_rev().set_bit().out_inv().set_bit();
            sniffer.dmach().bits(CHANNEL as u8).en().set_bit()
        });
        CHANNEL.start(bytes.as_chunks::<4>().0, SINK.as_ptr(), |control| {
            control.data_size().size_word().treq_sel().permanent().sniff_en().set_bit()
        });
    }
    chip::sleep_until(pac::Interrupt::DMA_IRQ_1, || !CHANNEL.is_busy());
    dma.sniff_data().read().bits()
}
