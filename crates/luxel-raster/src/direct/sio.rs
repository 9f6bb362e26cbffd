//! The direct kernel on an RP2040 or RP2350. It gives the same pixels as the portable one.
#![allow(unsafe_code)]

use core::mem::offset_of;

use luxel_texture::Size;

use super::Tint;
use super::job::{DITHERS, Job, RED_AND_BLUE};
use super::lanes::Lanes;
use super::sampler::{Sampler, Texels};
use crate::interpolator::{INTERPOLATORS, IS_M33, control};

/// What the loop needs to read one level. It knows this layout.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Setup {
    /// The address of the texels, and the controls that keep inside them.
    texels: usize,
    controls: [u32; 2],
    palette: usize,
    run: unsafe extern "C" fn(&mut Job, &Setup, depths: *mut u16, pixels: *mut u16),
}

impl Setup {
    #[inline(always)]
    pub fn new(texels: Texels, size: Size, tint: Tint) -> Self {
        /// Makes the second lane read the first's accumulator.
        const CROSS_INPUT: u32 = 1 << 16;
        let (texels, unit, palette, loops) = match texels {
            Texels::Rgb565(texels) => {
                (texels.as_ptr().expose_provenance(), 1, 0, [run::<0, 0>, run::<0, 1>])
            }
            Texels::Palette64 { colours, offsets } => (
                offsets.as_ptr().expose_provenance(),
                0,
                colours.as_ptr().expose_provenance(),
                [run::<1, 0>, run::<1, 1>],
            ),
        };
        let (width, height) = (u32::from(size.width_log2), u32::from(size.height_log2));
        let lane = |end: u32, side: u32, low: u32| control(end - side - low, low, low + side - 1);
        let controls = [lane(16, width, unit), lane(32, height, unit + width) + CROSS_INPUT];
        Self { texels, controls, palette, run: loops[usize::from(tint == Tint::Coloured)] }
    }
}

impl Job {
    /// Draws each pixel that is nearer than what is there. Draws nothing, and says so, unless the
    /// job [`fits`](Job::fits).
    #[inline(always)]
    pub fn fill(
        &mut self,
        sampler: &Sampler,
        depths: &mut [u16],
        pixels: &mut [u16],
    ) -> Option<()> {
        self.fits(depths, pixels).then_some(())?;
        // SAFETY: the loop keeps to the job's window and lines, which fit. The controls keep
        // addresses inside the level that the sampler borrows, and offsets are masked to the
        // palette. The `interpolator` feature gives this crate the interpolators.
        unsafe {
            (sampler.chip.run)(self, &sampler.chip, depths.as_mut_ptr(), pixels.as_mut_ptr())
        };
        Some(())
    }
}

const _: () =
    assert!(offset_of!(Job, lanes) == 24 && offset_of!(Job, top) == 76 && size_of::<Job>() == 108);

/// Adds the product of two low registers to a third. The sum replaces the first.
#[rustfmt::skip]
macro_rules! multiply_add {
    ($into:literal, $factor:literal, $term:literal) => {
        concat!(
            ".if {m33}\n mla ", $into, ", ", $into, ", ", $factor, ", ", $term, "\n",
            ".else\n muls ", $into, ", ", $factor, ", ", $into, "\n add ", $into, ", ", $term, "\n",
            ".endif\n",
        )
    };
}

/// Gives the base at this offset a lane's step, and a register its value at pixel 0. `r0` is the job
/// and `r1` its anchor.
#[rustfmt::skip]
macro_rules! enter_lane {
    ($lane:literal, $base:literal, $start:literal) => {
        concat!(
            "ldr r4, [r0, #", $lane, "]\n ldr r5, [r0, #", $lane, " + 4]\n str r5, [r7, #", $base, "]\n",
            "muls r5, r1, r5\n subs r4, r5\n mov ", $start, ", r4",
        )
    };
}

/// Gives the accumulator at this offset a lane's value at the pixel `r0`, and moves the lane down.
/// It leaves the value in `r2`.
#[rustfmt::skip]
macro_rules! start_lane {
    ($start:literal, $accumulator:literal) => {
        concat!(
            "ldm r6!, {{r1-r3}}\n", multiply_add!("r2", "r0", $start),
            "str r2, [r7, #", $accumulator, "]\n add ", $start, ", r3",
        )
    };
}

/// Draws the pixel at `r0`, and goes on. If it is hidden, it goes to `$hidden`, which comes back to
/// `$next`.
#[rustfmt::skip]
macro_rules! pixel {
    ($dither:literal, $hidden:literal, $next:literal) => {
        concat!(
            "ldr r1, [r7, #0x5c]\n uxth r2, r1\n ldrh r3, [r4, r0]\n cmp r2, r3\n bls ", $hidden, "f\n",
            "strh r2, [r4, r0]\n ldr r2, [r7, #0x1c]\n",
            ".if {palette}\n",
            "ldrb r2, [r2]\n movs r3, #0x7e\n ands r2, r3\n ldr r3, [sp, #16]\n ldrh r2, [r3, r2]\n",
            ".else\n ldrh r2, [r2]\n .endif\n",
            "lsrs r1, r1, #16\n",

            ".if {coloured}\n",
            "movs r3, #0x3f\n lsls r3, r3, #5\n ands r3, r2\n", multiply_add!("r1", "r3", $dither),
            // The texel moves to the upper half, and the pixel gathers in the lower.
            "lsrs r1, r1, #17\n lsls r1, r1, #5\n lsls r2, r2, #16\n orrs r2, r1\n",
            "lsrs r3, r2, #27\n lsls r3, r3, #2\n lsrs r1, r6, #16\n", multiply_add!("r1", "r3", $dither),
            "lsrs r1, r1, #17\n lsls r1, r1, #11\n",
            "lsls r3, r2, #11\n orrs r2, r1\n lsrs r3, r3, #27\n lsls r3, r3, #2\n uxth r1, r6\n",
            multiply_add!("r1", "r3", $dither),
            "lsrs r3, r1, #17\n orrs r3, r2\n",
            ".else\n",
            ".if {m33}\n and r3, r2, r6\n .else\n movs r3, r2\n ands r3, r6\n .endif\n",
            "subs r2, r3\n", multiply_add!("r2", "r1", $dither),
            "adds r1, #32\n lsrs r1, r1, #6\n", multiply_add!("r3", "r1", $dither),
            "lsrs r3, r3, #6\n lsrs r2, r2, #17\n",
            ".if {m33}\n bfi r3, r2, #5, #6\n .else\n ands r3, r6\n lsls r2, r2, #5\n orrs r3, r2\n .endif\n",
            ".endif\n",

            "strh r3, [r5, r0]\n",
            $next, ":\n",
            ".if {coloured}\n ldr r3, [sp, #20]\n adds r6, r3\n .endif\n",
            "adds r0, #2\n cmp r0, r12",
        )
    };
}

/// `r4` and `r5` are a line's depths and pixels, `r0` the offset of a pixel in them and `r12` where
/// to stop. `r7` is the interpolators: the first finds texels, and the second yields green's gain
/// above the depth. `r8`, `r9` and `lr` are those three lanes at the start of the line. `r10` and
/// `r11` are the dithers. `r6` has the other gains, or in grey light their fields.
///
/// The stack holds the two strides, the line of pixels where an edge ends, the job, the palette,
/// and `r6`'s step.
#[rustfmt::skip]
#[unsafe(naked)]
unsafe extern "C" fn run<const PALETTE: u32, const COLOURED: u32>(job: &mut Job, setup: &Setup, depths: *mut u16, pixels: *mut u16) {
    core::arch::naked_asm!(
        ".if {m33}", "push {{r4-r11, lr}}", ".else",
        "push {{r4-r7, lr}}", "mov r4, r8", "mov r5, r9", "mov r6, r10", "mov r7, r11", "push {{r4-r7}}",
        ".endif",
        "ldr r7, ={interpolators}",
        "ldm r1, {{r1, r4, r5, r6}}", "str r1, [r7, #0x10]", "str r4, [r7, #0x2c]", "str r5, [r7, #0x30]",
        "ldr r1, ={depth_control}", "str r1, [r7, #0x6c]", "ldr r1, ={green_control}", "str r1, [r7, #0x70]",
        "movs r1, #0", "str r1, [r7, #0x50]",
        "ldr r1, [r0, #72]",
        ".if {coloured}",
        "ldr r4, [r0, #64]", "push {{r4}}", "muls r4, r1, r4", "ldr r5, [r0, #60]", "subs r5, r4", "str r5, [r0, #60]",
        ".endif",
        ".if {palette} || {coloured}", "push {{r0, r6}}", ".else", "push {{r0}}", ".endif",
        enter_lane!("24", "0x08", "r8"), enter_lane!("36", "0x48", "r9"), enter_lane!("48", "0x4c", "lr"),
        "ldr r4, ={low_dither}", "ldr r5, ={high_dither}", "mov r10, r4", "mov r11, r5",
        // Each line starts by stepping the pointers.
        "ldr r6, [r0, #76]", "subs r6, #1",
        "ldr r4, [r0, #100]", "ldr r5, [r0, #104]", "lsls r4, r4, #1", "lsls r5, r5, #1",
        "ldr r1, [r0, #80]", "muls r1, r5, r1", "adds r1, r3", "push {{r1}}", "push {{r4, r5}}",
        "muls r4, r6, r4", "adds r4, r2", "muls r5, r6, r5", "adds r5, r3",

        // A line.
        "2:",
        ".if {m33}", "ldm sp, {{r1-r3, r6}}", ".else", "mov r1, sp", "ldm r1, {{r1-r3, r6}}", ".endif",
        "adds r4, r1", "adds r5, r2", "cmp r5, r3", "beq 8f",
        "25: ldm r6!, {{r0-r3}}", "adds r0, r2", "adds r1, r3", "subs r6, #8", "stm r6!, {{r0, r1}}",
        "asrs r0, r2, #16", "asrs r3, r3, #16",
        "ldm r6!, {{r1, r2}}", "cmp r0, r1", "blt 20f",
        "21: cmp r3, r2", "bgt 22f",
        "23: lsls r3, r3, #1", "mov r12, r3",
        start_lane!("r8", "0x00"), start_lane!("r9", "0x40"), start_lane!("lr", "0x44"),
        ".if {coloured}",
        "ldr r1, [r6]", "ldr r3, [r6, #8]", "adds r3, r1", "str r3, [r6]",
        "ldr r6, [r6, #4]", "muls r6, r0, r6", "adds r6, r1",
        ".elseif {m33}", "movw r6, #{red_and_blue}",
        ".else", "ldr r6, ={red_and_blue}",
        ".endif",
        "lsls r0, r0, #1", "cmp r0, r12", "bge 2b",
        "lsrs r2, r2, #1", "bcs 4f",
        ".if {coloured}",
        // This loop is too long for a conditional branch to cross.
        "b 3f", "24: b 2b", "20: movs r0, r1", "b 21b", "22: movs r3, r2", "b 23b", "8: b 8f",
        ".endif",

        // A pixel with each dither.
        "3:", pixel!("r10", "30", "31"), ".if {coloured}", "beq 24b", ".else", "beq 2b", ".endif",
        "4:", pixel!("r11", "40", "41"), "bne 3b",
        ".if {m33}", "beq 2b", ".else", "b 2b", ".endif",

        "30: ldr r2, [r7, #0x1c]", "b 31b",
        "40: ldr r2, [r7, #0x1c]", "b 41b",
        ".if !{coloured}", "20: movs r0, r1", "b 21b", "22: movs r3, r2", "b 23b", ".endif",

        // An edge ends. Unless this is the bottom, the bend takes its place.
        "8: movs r0, r6", "adds r0, #80", "ldm r0!, {{r1, r3}}", "subs r3, r3, r1", "beq 9f",
        "adds r1, r3", "str r1, [r6, #80]", "muls r3, r2, r3", "adds r3, r5", "str r3, [sp, #8]",
        "ldm r0, {{r0-r2}}", "lsls r0, r0, #2", "adds r0, r6", "str r1, [r0]", "str r2, [r0, #8]",
        "b 25b",

        "9: add sp, #16 + 4 * (({palette} | {coloured}) + {coloured})",
        ".if {m33}", "pop {{r4-r11, pc}}", ".else",
        "pop {{r4-r7}}", "mov r8, r4", "mov r9, r5", "mov r10, r6", "mov r11, r7", "pop {{r4-r7, pc}}",
        ".endif",
        ".ltorg",
        palette = const PALETTE,
        coloured = const COLOURED,
        m33 = const IS_M33 as u32,
        interpolators = const INTERPOLATORS,
        depth_control = const control(Lanes::DEPTH_BITS, 0, 14),
        green_control = const control(Lanes::GREEN_BITS - 12 - 16, 16, 28),
        low_dither = const DITHERS[0],
        high_dither = const DITHERS[1],
        red_and_blue = const RED_AND_BLUE,
    );
}
