//! Luxel on a Pico: both cores draw bands of the picture while DMA sends them to the panel.

#![no_std]
#![no_main]

mod buttons;
mod card;
mod chip;
mod clocks;
mod crash;
mod dma;
mod flash;
mod gpio;
mod link;
mod panel;
mod pipeline;
mod show;
mod stacks;
mod time;
mod wire;

use chip::hal::{self, multicore::Multicore, pac};
use defmt_rtt as _;
use link::Link;
use luxel_board::{Settings, SpiClock};
use show::Show;
use wire::Wire;

#[hal::entry]
fn main() -> ! {
    let mut parts = pac::Peripherals::take().expect("nothing has run yet");
    // After a debugger's reset core 1 may still be running the earlier program.
    parts.PSM.frce_off().modify(|_, off| off.proc1().set_bit());
    stacks::guard_own();
    let settings = flash::settings().unwrap_or_else(|| {
        defmt::warn!("the flash has no board settings: assuming a pico-display-2");
        Settings::default()
    });
    let board = settings.board;

    let spi_clock = SpiClock::at_most(board.panel.spi_mhz);
    let sources = clocks::Sources {
        crystal: parts.XOSC,
        system_pll: parts.PLL_SYS,
        usb_pll: parts.PLL_USB,
        watchdog: parts.WATCHDOG,
    };
    clocks::start(sources, parts.CLOCKS, &mut parts.RESETS, spi_clock);
    chip::restart_peripherals(&mut parts.RESETS);
    buttons::connect(&board.buttons);
    pipeline::create(board.screen());

    // Core 1 checks the pack and starts drawing while core 0 waits for the panel to wake.
    let mut sio = hal::Sio::new(parts.SIO);
    Multicore::new(&mut parts.PSM, &mut parts.PPB, &mut sio.fifo).cores()[1]
        .spawn(stacks::of_core1(), move || {
            stacks::guard_own();
            pipeline::play(Show::open(&settings));
            pipeline::work()
        })
        .expect("core 1 answers");

    let mut link = Link::new(&board.pins);
    link.connect(spi_clock);
    let tearing = panel::start(&mut link, &board);
    crash::show_on_panel();
    pipeline::connect(Wire::new(link, tearing, board.panel.window().rows));
    pipeline::work()
}
