use luxel_rle::{Decoder, Error, Form, Reader, Rows};
use proptest::collection::vec;
use proptest::prelude::*;

fn form() -> impl Strategy<Value = Form> {
    prop_oneof![Just(Form::Escape), Just(Form::Pcx)]
}

fn byte() -> impl Strategy<Value = u8> {
    prop_oneof![Just(b'!'), Just(0), 191..=193u8, any::<u8>()]
}

/// Short runs, and runs about the longest that each form can write.
fn runs() -> impl Strategy<Value = Vec<u8>> {
    let count = prop_oneof![8 => 1..7usize, 1 => 62..66usize, 1 => 254..259usize];
    vec((byte(), count), 0..30)
        .prop_map(|runs| runs.into_iter().flat_map(|(value, count)| vec![value; count]).collect())
}

fn encoded(form: Form, input: &[u8]) -> Vec<u8> {
    let mut out = vec![0; form.max_encoded_len(input.len())];
    let len = form.encode(input, &mut out).unwrap();
    out[..len].to_vec()
}

/// The definition of each form.
fn defined(form: Form, coded: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut bytes, mut out) = (coded.iter().copied(), Vec::new());
    while let Some(first) = bytes.next() {
        let (value, count) = match (form, first) {
            (Form::Escape, b'!') => bytes.next().zip(bytes.next()),
            (Form::Pcx, 192..) => bytes.next().zip(Some(first & 63)),
            _ => Some((first, 1)),
        }
        .ok_or(Error::Truncated)?;
        out.extend(vec![value; count.into()]);
    }
    Ok(out)
}

#[test]
fn known_codes() {
    assert_eq!(encoded(Form::Escape, &[0; 10]), [b'!', 0, 10]);
    assert_eq!(encoded(Form::Escape, b"hi!"), b"hi!!\x01");
    assert_eq!(encoded(Form::Escape, b"!a!").len(), Form::Escape.max_encoded_len(3));
    assert_eq!(encoded(Form::Pcx, &[7, 7, 7, 1, 200]), [0xC3, 7, 1, 0xC1, 200]);
}

#[test]
fn a_run_across_rows_cannot_be_indexed() {
    assert_eq!(Rows::index(Form::Pcx, &[0xC8, 1], 4, &mut [0; 2]).err(), Some(Error::Rows));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn encoding_meets_the_definition(form in form(), input in runs()) {
        prop_assert_eq!(defined(form, &encoded(form, &input)), Ok(input));
    }

    #[test]
    fn encoding_takes_the_fewest_bytes(form in form(), input in runs()) {
        let (longest, code, special) = match form {
            Form::Escape => (255, 3, b'!'..=b'!'),
            Form::Pcx => (63, 2, 192..=255),
        };
        let pieces = input.chunk_by(PartialEq::eq).flat_map(|run| run.chunks(longest));
        let cost = |run: &[u8]| if special.contains(&run[0]) { code } else { run.len().min(code) };
        prop_assert_eq!(encoded(form, &input).len(), pieces.map(cost).sum::<usize>());
    }

    #[test]
    fn a_run_is_measured_from_any_address(lengths in vec(0..30usize, 0..4), values: [u8; 4]) {
        let bytes: Vec<_> = lengths.iter().zip(values).flat_map(|(&len, value)| vec![value; len]).collect();
        for rest in (0..=bytes.len()).map(|start| &bytes[start..]) {
            let run = rest.chunk_by(PartialEq::eq).next().unwrap_or_default();
            prop_assert_eq!(luxel_rle::run_length(rest), run.len());
        }
    }

    #[test]
    fn any_bytes_decode_as_defined(form in form(), coded in vec(byte(), 0..60)) {
        let mut out = [0; 6000];
        let decoded = form.decode(&coded, &mut out).map(|len| out[..len].to_vec());
        prop_assert_eq!(&decoded, &defined(form, &coded));
        prop_assert_eq!(form.decoded_len(&coded), decoded.map(|bytes| bytes.len()));
    }

    #[test]
    fn buffers_must_be_just_long_enough(form in form(), input in runs()) {
        prop_assume!(!input.is_empty());
        let coded = encoded(form, &input);
        let (mut plain, mut code) = (vec![0; input.len()], vec![0; coded.len()]);
        prop_assert_eq!(form.decode(&coded, &mut plain), Ok(input.len()));
        prop_assert_eq!(form.decode(&coded, &mut plain[1..]), Err(Error::OutputFull));
        prop_assert_eq!(form.encode(&input, &mut code), Ok(coded.len()));
        prop_assert_eq!(form.encode(&input, &mut code[1..]), Err(Error::OutputFull));
    }

    #[test]
    fn a_stream_may_be_cut_anywhere(
        form in form(), coded in vec(byte(), 0..60), piece_len in 1..9usize, out_len in 1..40usize,
    ) {
        let (mut decoder, mut out, mut all) = (Decoder::new(form), vec![0; out_len], Vec::new());
        for mut piece in coded.chunks(piece_len) {
            while let len @ 1.. = decoder.decode(&mut piece, &mut out) {
                all.extend(&out[..len]);
            }
            prop_assert!(piece.is_empty());
        }
        prop_assert_eq!(decoder.finish().map(|()| all), defined(form, &coded));
    }

    #[test]
    fn skipping_equals_reading(form in form(), input in runs(), skipped in 0..300usize) {
        let coded = encoded(form, &input);
        let mut reader = Reader::new(form, &coded);
        let rest = reader.skip_bytes(skipped).ok().map(|()| {
            reader.flat_map(|run| vec![run.value; run.count.into()]).collect::<Vec<_>>()
        });
        prop_assert_eq!(rest.as_deref(), input.get(skipped..));
    }

    #[test]
    fn any_row_is_reached(form in form(), input in runs(), row_len in 1..70usize) {
        let (mut offsets, mut out) = (vec![0; input.len()], vec![0; 3 * input.len()]);
        let rows = Rows::encode(form, &input, row_len, &mut offsets, &mut out).unwrap();
        for (index, expected) in input.chunks(row_len).enumerate().rev() {
            let mut row = vec![0; expected.len()];
            rows.row(index).unwrap().read_exact(&mut row).unwrap();
            prop_assert_eq!(row, expected);
        }
        prop_assert!(rows.row(rows.offsets().len()).is_none());

        let mut found = vec![0; input.len() / row_len];
        Rows::index(form, rows.data(), row_len, &mut found).unwrap();
        prop_assert!(rows.offsets().starts_with(&found));
    }
}
