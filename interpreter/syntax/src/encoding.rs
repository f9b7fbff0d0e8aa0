//! Source is UTF-8, but older files have Latin-1 in their comments and strings.
//!
//! A byte that is not UTF-8 travels as one of the last private-use characters, and is itself again inside a string.

const STAND_INS: u32 = 0x10_FF00;

pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().filter_map(|byte| char::from_u32(STAND_INS + u32::from(*byte))));
    }
    text
}

/// Appends the bytes that `decode` made `text` from.
pub(crate) fn encode(text: &str, bytes: &mut Vec<u8>) {
    for character in text.chars() {
        match u32::from(character).checked_sub(STAND_INS) {
            Some(byte @ 0x80..) => bytes.push(byte as u8),
            _ => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
}
