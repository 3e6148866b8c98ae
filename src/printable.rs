//! Keeps names from the input from giving orders to a terminal.

/// `text` with each control character other than a tab or a line feed written as `\u001b`, which
/// inside a JSON string means the same.
///
/// ```
/// assert_eq!(hec::printable("@\x1b[2Jé\u{9b}\n"), "@\\u001b[2Jé\\u009b\n");
/// ```
pub fn printable(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\t' | '\n') {
            result += &format!("\\u{:04x}", u32::from(character));
        } else {
            result.push(character);
        }
    }
    result
}
