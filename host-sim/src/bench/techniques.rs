//! The technique crates and the rasteriser, each alone and beside its rivals.

use anyhow::Result;
use image::{Rgba, RgbaImage};
use luxel_bake::texture::{Alpha, encode};
use luxel_bench::{Entrant, Input, Job, RASTER, TECHNIQUES, noise};
use luxel_texture::{Format, Size};
use zerocopy::FromZeros;

use super::figures::{Figure, Findings};
use super::program::{BenchProgram, on_host};

/// A job with the format of its texture, if it has one.
pub struct Case {
    pub name: String,
    job: &'static Job,
    format: Option<Format>,
}

pub fn cases() -> impl Iterator<Item = Case> {
    let techniques = TECHNIQUES.iter().map(|job| {
        let words = job.name.strip_prefix("texture_");
        let format = words.and_then(|words| Format::from_name(words.split('_').next()?));
        Case { name: job.name.into(), job, format }
    });
    // The rasteriser has kernels of its own for the first three, and one path for all the rest.
    let raster = [Format::Grey, Format::Palette64, Format::Rgb565, Format::Bc1].map(|format| {
        Case { name: format!("{}_{format}", RASTER.name), job: &RASTER, format: Some(format) }
    });
    techniques.chain(raster)
}

/// Bricks with a grain. Where the format has alpha, the mortar is clear or half so.
pub fn bricks(format: Format) -> Result<Box<Input>> {
    let (alpha, clearest) = match format {
        Format::Grey | Format::Rgb565 | Format::Rgb888 => (Alpha::Ignored, 255),
        Format::Bc1 => (Alpha::Cutout, 0),
        _ => (Alpha::Premultiplied, 100),
    };
    let image = RgbaImage::from_fn(64, 64, |x, y| {
        let (row, along) = (y / 16, (x + y / 16 * 16) % 64);
        let [red, green, blue, _] = noise((row * 2 + along / 32) as usize).to_le_bytes();
        let grain = noise((y * 64 + x / 3) as usize) as u8 % 4 * 12;
        match y % 16 < 2 || along % 32 < 2 {
            true => Rgba([90, 90, 80, clearest]),
            false => Rgba([150 + red / 4 + grain, 60 + green / 4 + grain, blue / 2 + grain, 255]),
        }
    });
    let mut input = Box::new(Input::new_zeroed());
    input.image.set(&encode(&image, Size::nearest(64, 64), format, alpha).texture()?);
    Ok(input)
}

impl Case {
    /// Does nothing if the program was built without the job.
    pub fn measure(
        &self,
        program: &BenchProgram,
        with_rivals: bool,
        findings: &mut Findings,
    ) -> Result<()> {
        let Self { name, job, format } = self;
        let input = format.map_or_else(|| Ok(Box::new(Input::new_zeroed())), bricks)?;
        let Some(timing) = program.run(job, Entrant::Luxel, &input)? else { return Ok(()) };
        if timing.output != on_host(job, &input) {
            findings.faults.push(format!("{name}: the chip's output is not the host's"));
        }
        let mut figure =
            Figure::new(name, timing.cycles_per_unit, format!("cycles a {}", job.unit));
        figure.code_bytes = Some(program.code_bytes(&timing));
        let rivals =
            [(Entrant::Obvious, job.obvious.and(Some("obvious"))), (Entrant::Peer, job.peer)];
        for (entrant, rival) in rivals {
            if let Some(rival) = rival.filter(|_| with_rivals)
                && let Some(theirs) = program.run(job, entrant, &input)?
            {
                if !job.agreement.holds(&timing.output, &theirs.output) {
                    findings.faults.push(format!("{name}: the output is not that of `{rival}`"));
                }
                figure.rivals.push((rival, theirs.cycles_per_unit));
            }
        }
        findings.figures.push(figure);
        program.add_profile(name, timing.profile, findings);
        if job.name == RASTER.name {
            findings.add_frame(name, &timing.output);
        }
        Ok(())
    }
}
