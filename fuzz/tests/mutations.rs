//! A seeded sample of what the fuzzer tries.

use fastrand::Rng;
use luxel_fuzz::{Target, mutate};

fn sample(name: &str, inputs: u64) {
    let target = Target::named(name).unwrap();
    let seeds = (target.seeds)();
    assert!(seeds.iter().all(|seed| (target.run)(seed)), "a seed is refused");
    let is_accepted = |&number: &u64| {
        let mut random = Rng::with_seed(number);
        let mut input = seeds[random.usize(..seeds.len())].clone();
        (0..random.u8(1..6)).for_each(|_| mutate(&mut input, &seeds, &mut random));
        std::panic::catch_unwind(|| (target.run)(&input)).unwrap_or_else(|_| {
            let path = format!("{}/{name}-{number}", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, &input).unwrap();
            panic!("to repeat this: fuzz/run {name} {path}")
        })
    };
    let accepted = (0..inputs).filter(is_accepted).count() as u64;
    assert!(accepted > inputs / 100, "only {accepted} inputs got past the first checks");
}

macro_rules! samples {
    ($($name:ident: $inputs:expr,)*) => {$(
        #[test]
        fn $name() {
            sample(stringify!($name), $inputs);
        }
    )*};
}

samples! {
    bsp: 150,
    entities: 60,
    shaders: 150,
    pack: 2000,
    renderer: 2000,
    pcx: 5000,
    rle: 5000,
    dds: 5000,
    board: 2000,
}
