//! Panics and faults: shown on the panel, and logged.

use crate::card::Card;
use crate::dma::Channel;
use crate::link::Link;
use crate::{chip, flash};
use core::fmt::Arguments;
use core::panic::PanicInfo;
use core::sync::atomic::{AtomicBool, Ordering};
use cortex_m::asm::{sev, wfe};
use luxel_board::Controller;

static PANEL_IS_READY: AtomicBool = AtomicBool::new(false);

/// From now on the panel takes frames.
pub fn show_on_panel() {
    PANEL_IS_READY.store(true, Ordering::Relaxed);
    sev();
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    let (file, line) = info.location().map_or(("", 0), |place| (place.file(), place.line()));
    let file = file.rsplit(['/', '\\']).next().unwrap_or(file);
    stop(format_args!("Panic at {file}:{line}: {}", info.message()))
}

/// Starts the core's stack afresh, since the fault may be its overflow.
#[allow(unsafe_code)]
#[unsafe(naked)]
#[unsafe(no_mangle)]
extern "C" fn HardFault() -> ! {
    core::arch::naked_asm!(
        "mov r1, sp",
        "ldr r0, [r1, #24]",
        "ldr r2, ={cpu_id}",
        "ldr r2, [r2]",
        "ldr r3, =_stack_start",
        "cmp r2, #0",
        "beq 2f",
        "ldr r3, =_core1_stack_start",
        "2: mov sp, r3",
        "bl {report}",
        ".ltorg",
        cpu_id = const 0xd000_0000_u32,
        report = sym report_fault,
    )
}

extern "C" fn report_fault(pc: u32, sp: u32) -> ! {
    stop(format_args!("Hard fault on core {} at {pc:#010x}, stack at {sp:#010x}", chip::core()))
}

fn stop(message: Arguments) -> ! {
    // Core 0 may still be waking the panel.
    while chip::core() == 1 && !PANEL_IS_READY.load(Ordering::Relaxed) {
        wfe();
    }
    // The lock is never given back, so the other core stops when it next wants the pipeline.
    critical_section::with(|_| {
        let card = Card::saying(message);
        if PANEL_IS_READY.load(Ordering::Relaxed) {
            // A panic in `draw` must not lead back into it.
            PANEL_IS_READY.store(false, Ordering::Relaxed);
            draw(&card);
        }
        defmt::error!("{=str}", card.message());
        loop {
            wfe();
        }
    })
}

/// Trusts nothing in RAM, and needs little of it.
fn draw(card: &Card) {
    let board = flash::settings().unwrap_or_default().board;
    let (link, screen) = (Link::new(&board.pins), board.screen());
    while Channel::Wire.is_busy() {}
    link.begin_rows(board.panel.window().rows);
    let mut buffer = [0; Controller::COLUMNS as usize];
    let pixels = &mut buffer[..screen.line_length().into()];
    for line in 0..screen.lines() {
        card.draw_band(screen, line, pixels);
        pixels.iter().for_each(|&pixel| link.send(pixel));
    }
    link.light();
}
