//! Lists of numbers and of bytes, written as their differences from lists that the reader has.

use crate::bits::{Malformed, Reader, Writer, ensure, fold, unfold};

/// The longest list of bytes.
pub(crate) const BLOB_BYTES: usize = 1 << 18;

/// Writes the words that differ. The lists have the same length.
#[inline]
pub(crate) fn write_words(writer: &mut Writer, old: &[i32], new: &[i32]) {
    let mut next = 0;
    for (place, (old, new)) in old
        .iter()
        .zip(new)
        .enumerate()
        .filter(|(_, (old, new))| old != new)
    {
        writer.flag(true);
        writer.count(place - next);
        writer.wide(fold(new.wrapping_sub(*old)) - 1);
        next = place + 1;
    }
    writer.flag(false);
}

/// Turns the old words into the new ones.
pub(crate) fn read_words(reader: &mut Reader, words: &mut [i32]) -> Result<(), Malformed> {
    let mut next = 0;
    while reader.flag()? {
        next += reader.count(words.len())?;
        let word = words
            .get_mut(next)
            .ok_or(Malformed("a field does not exist"))?;
        *word = word.wrapping_add(unfold(reader.wide()?.wrapping_add(1)));
        next += 1;
    }
    Ok(())
}

/// Old bytes, lined up with a list of another length: at the front up to `split`, and at the end
/// from there on. So what follows a part that has grown still matches.
fn lined_up(old: &[u8], length: usize, split: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    let split = split.min(length);
    let front = split.min(old.len());
    let end = (length - split).min(old.len());
    bytes[..front].copy_from_slice(&old[..front]);
    bytes[length - end..].copy_from_slice(&old[old.len() - end..]);
    bytes
}

/// How many bytes two lists begin with alike.
#[inline]
fn common(old: &[u8], new: &[u8]) -> usize {
    let chunks = old.as_chunks::<8>().0.iter().zip(new.as_chunks::<8>().0);
    let whole = chunks.take_while(|(old, new)| old == new).count() * 8;
    whole
        + old[whole..]
            .iter()
            .zip(&new[whole..])
            .take_while(|(old, new)| old == new)
            .count()
}

fn best_split(old: &[u8], new: &[u8]) -> usize {
    let [front, end] = [new.len(), 0].map(|split| lined_up(old, new.len(), split));
    let start = common(&front, new);
    let (mut lead, mut best) = (0, (0, start));
    for (place, ((byte, front), end)) in new.iter().zip(&front).zip(&end).enumerate().skip(start) {
        lead += i32::from(front == byte) - i32::from(end == byte);
        if lead > best.0 {
            best = (lead, place + 1);
        }
    }
    best.1
}

/// Writes runs of bytes that are kept, each followed by a run of new ones.
pub(crate) fn write_bytes(writer: &mut Writer, old: &[u8], new: &[u8]) {
    let moved;
    let old = if writer.flag(old.len() != new.len()) {
        let split = best_split(old, new);
        writer.wide(new.len() as u32);
        writer.wide(split as u32);
        moved = lined_up(old, new.len(), split);
        &moved
    } else {
        old
    };
    let mut at = 0;
    loop {
        let kept = common(&old[at..], &new[at..]);
        at += kept;
        if !writer.flag(at < new.len()) {
            return;
        }
        let changed = old[at..]
            .iter()
            .zip(&new[at..])
            .take_while(|(old, new)| old != new)
            .count();
        writer.golomb(kept as u32, 2);
        writer.golomb(changed as u32 - 1, 1);
        writer.bytes(&new[at..at + changed]);
        at += changed;
    }
}

/// Reads new bytes. Their length is taken from `room`, which bounds what one packet can allocate.
pub(crate) fn read_bytes(
    reader: &mut Reader,
    old: &[u8],
    room: &mut usize,
) -> Result<Vec<u8>, Malformed> {
    let resized = if reader.flag()? {
        Some((reader.wide()? as usize, reader.wide()? as usize))
    } else {
        None
    };
    let length = resized.map_or(old.len(), |(length, _)| length);
    ensure(length <= BLOB_BYTES.min(*room), "a value is too long")?;
    *room -= length;
    let mut bytes = resized.map_or_else(|| old.to_vec(), |(_, split)| lined_up(old, length, split));
    let mut at = 0_usize;
    while reader.flag()? {
        at = at.saturating_add(reader.golomb(2)? as usize);
        let end = at
            .saturating_add(reader.golomb(1)? as usize)
            .saturating_add(1);
        for byte in bytes
            .get_mut(at..end)
            .ok_or(Malformed("a change lies outside its value"))?
        {
            *byte = reader.bits(8)? as u8;
        }
        at = end;
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn written(old: &[u8], new: &[u8]) -> Vec<u8> {
        let mut writer = Writer::default();
        write_bytes(&mut writer, old, new);
        writer.finish()
    }

    proptest! {
        #[test]
        fn bytes_read_back(old in prop::collection::vec(0..3_u8, 0..40), new in prop::collection::vec(0..3_u8, 0..40)) {
            prop_assert_eq!(read_bytes(&mut Reader::new(&written(&old, &new)), &old, &mut 40), Ok(new));
        }

        #[test]
        fn words_read_back(pairs in prop::collection::vec((any::<i32>(), any::<Option<i32>>()), 0..40)) {
            let (mut words, new): (Vec<_>, Vec<_>) = pairs.into_iter().map(|(old, new)| (old, new.unwrap_or(old))).unzip();
            let mut writer = Writer::default();
            write_words(&mut writer, &words, &new);
            prop_assert_eq!(read_words(&mut Reader::new(&writer.finish()), &mut words), Ok(()));
            prop_assert_eq!(words, new);
        }
    }

    #[test]
    fn an_insertion_costs_little_more_than_its_own_bytes() {
        let old: Vec<u8> = (1..=250).collect();
        let new = [&old[..100], &[7; 10], &old[100..]].concat();
        assert!(written(&old, &new).len() <= 17);
    }
}
