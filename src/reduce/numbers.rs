//! Makes sizes, bounds and constants smaller, in the text of a program. One size stands in many
//! types and attributes of any dialect, and the text is the one place that has them all.

use itertools::Itertools;
use std::ops::Range;

/// A change to the whole numbers of a text.
#[derive(Clone, Copy)]
pub enum Change {
    /// None is above this.
    Clamp(u64),
    /// A number becomes another wherever it stands. Those within `reach` keep their distance from
    /// it, as the bounds of a stencil must.
    All { old: u64, new: u64, reach: u64 },
    /// The one at a position.
    One(usize, u64),
}

/// The cheap first try at making every run short.
pub const CLAMPS: [Change; 3] = [Change::Clamp(4), Change::Clamp(16), Change::Clamp(128)];

/// The boldest come first.
pub fn changes(text: &str) -> Vec<Change> {
    let values = numbers(text).into_iter().map(|(_, value)| value).collect_vec();
    let smaller = |old: u64| {
        [1, 2, 3, 4, old / 2, old - old / 4].into_iter().filter(move |new| (1..old).contains(new))
    };
    let all = values.iter().copied().sorted().rev().dedup().flat_map(|old| {
        smaller(old).cartesian_product([0, 2]).map(move |(new, reach)| Change::All {
            old,
            new,
            reach,
        })
    });
    let one = values
        .iter()
        .enumerate()
        .flat_map(|(at, &old)| smaller(old).take(2).map(move |new| Change::One(at, new)));
    all.chain(one).collect()
}

pub fn apply(text: &str, change: Change) -> String {
    let (mut changed, mut done) = (String::new(), 0);
    for (position, (range, value)) in numbers(text).into_iter().enumerate() {
        let new = match change {
            Change::Clamp(most) if value > most => most,
            Change::All { old, new, reach } if value > 1 && value.abs_diff(old) <= reach => {
                value.saturating_sub(old - new)
            }
            Change::One(at, new) if at == position => new,
            _ => continue,
        };
        changed += &format!("{}{new}", &text[done..range.start]);
        done = range.end;
    }
    changed + &text[done..]
}

pub fn sum(text: &str) -> u128 {
    numbers(text).into_iter().map(|(_, value)| u128::from(value)).sum()
}

/// Those that stand alone or in a shape, and not those in a name, a type, a float or a string.
fn numbers(text: &str) -> Vec<(Range<usize>, u64)> {
    let (mut found, mut start, mut in_string) = (Vec::new(), 0, false);
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_.$%#@^!?".contains(c);
    for piece in text.split_inclusive(|c| !is_word(c)) {
        let is_exponent = text[..start].ends_with("e+") || text[..start].ends_with("e-");
        let is_read = !in_string && !is_exponent && !piece.starts_with("0x");
        let mut at = start;
        for part in piece.trim_end_matches(|c| !is_word(c)).split('x').filter(|_| is_read) {
            match part.parse() {
                Ok(value) => found.push((at..at + part.len(), value)),
                Err(_) if part == "?" || part.is_empty() => {}
                Err(_) => break,
            }
            at += part.len() + 1;
        }
        in_string ^= piece.ends_with('"');
        start += piece.len();
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_numbers_change() {
        let text = r#"%12 = f(%a#10, d10, 9, -9, 9.0e+10, 0x70, "9") : vector<8x?x[9]x9xi32>, i64"#;
        let small =
            r#"%12 = f(%a#10, d10, 4, -4, 9.0e+10, 0x70, "9") : vector<4x?x[4]x4xi32>, i64"#;
        assert_eq!(apply(text, Change::Clamp(4)), small);
    }

    #[test]
    fn neighbors_keep_their_distance() {
        let change = Change::All { old: 56, new: 4, reach: 2 };
        assert_eq!(apply("1 to 55 : memref<56x40xf32>", change), "1 to 3 : memref<4x40xf32>");
    }
}
