//! libFuzzer on the target that `FUZZ_TARGET` names. Seeds are written to `FUZZ_CORPUS` first.
#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, process};

use anyhow::{Context, Result};
use fastrand::Rng;
use luxel_fuzz::{Target, mutate};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    prepare().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        process::exit(2)
    })
});

static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| (TARGET.seeds)());

fn prepare() -> Result<&'static Target> {
    let target = env::var("FUZZ_TARGET").ok().and_then(|name| Target::named(&name));
    let target = target.with_context(|| {
        format!("the targets are: {}", Target::ALL.map(|target| target.name).join(", "))
    })?;
    let corpus = PathBuf::from(env::var_os("FUZZ_CORPUS").context("use fuzz/run")?);
    fs::create_dir_all(&corpus)?;
    for (index, seed) in (target.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed)?;
    }
    Ok(target)
}

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TARGET), |input: &[u8]| {
    (TARGET.run)(input);
});

libfuzzer_sys::fuzz_mutator!(|room: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = Rng::with_seed(seed.into());
    if random.bool() {
        return libfuzzer_sys::fuzzer_mutate(room, size, max_size);
    }
    let mut input = room[..size].to_vec();
    mutate(&mut input, &SEEDS, &mut random);
    input.truncate(max_size);
    room[..input.len()].copy_from_slice(&input);
    input.len()
});
