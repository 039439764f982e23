//! Identity files and recipient files. Whatever is read must survive being written and read again.

use goppa_age::{Identity, Kem, Recipient};

use crate::{explained, runs};

/// Tries one input.
pub fn run(input: &[u8]) {
    let file = runs::unfold(input);
    let all = explained(Identity::decode_all(&file)).unwrap_or_default();
    assert_eq!(explained(Identity::decode(&file)).is_some(), all.len() == 1);
    for line in all.iter().map(Identity::encode) {
        let again = Identity::decode(line.as_ref()).unwrap().encode();
        assert_eq!(again.as_ref(), line.as_ref());

        // The checksum leaves no other spelling.
        let text: Vec<u8> = file.iter().copied().filter(|&byte| byte != 0).collect();
        let line = line.as_ref().trim_ascii_end();
        assert!(
            text.windows(line.len())
                .any(|word| word.eq_ignore_ascii_case(line))
        );
    }
    if let Some(recipient) = explained(Recipient::decode(&file)) {
        assert_eq!(Recipient::decode(&recipient.encode()).unwrap(), recipient);
    }
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let identity = Identity::from_seed(&[1; 32]);
    let (line, recipient) = (identity.encode(), identity.recipient().unwrap());
    let line = line.as_ref();
    // Three bytes over and over are valid keys, and one character over and over in Base64, which folds.
    let label = "GOPPA RECIPIENT V1-----";
    let keys = "B".repeat(1_046_208 / 3 * 4);
    let version_1 = format!("-----BEGIN {label}\n{keys}\n-----END {label}\n").into_bytes();
    let version_2 = runs::on_one_line(&Recipient::decode(&version_1).unwrap().encode());
    let frodo = Identity::from_seed_for(Kem::FrodoKem, &[1; 32]);
    vec![
        [frodo.encode().as_ref(), line].concat(),
        frodo.recipient().unwrap().encode(),
        line.to_vec(),
        [b"# a comment\r\n", line, &line.to_ascii_lowercase()].concat(),
        line.iter().flat_map(|&byte| [byte, 0]).collect(),
        recipient.to_string().into_bytes(),
        runs::fold(&version_1),
        runs::fold(&version_2),
    ]
}
