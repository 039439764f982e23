//! FrodoKEM's kernels, which only a module beside them can call.

use super::encoding;
use super::params::{Generator, Params, Size};
use crate::calls::{Kernel, Rest};

pub fn run(kernel: Kernel, size: usize, mut rest: Rest) {
    let params = Params {
        size: [Size::N640, Size::N976, Size::N1344][size],
        generator: Generator::Aes,
        salted: true,
    };
    match kernel {
        Kernel::FrodoSample => {
            params.noise().sample_four(&mut rest.take(1)[0]);
            let word: &mut u16 = &mut rest.take(1)[0];
            *word = params.noise().sample(*word >> 1, *word);
        }
        Kernel::FrodoPacking => {
            let len = 64 * params.log_q() / 8;
            encoding::pack(params, rest.take(64), rest.take(len));
            encoding::unpack(params, rest.take(len), rest.take(64));
        }
        _ => {
            let len = params.shared_secret_len();
            encoding::decode(params, rest.take(64), rest.take(len));
            encoding::add_encoded(params, rest.take(len), rest.take(64));
        }
    }
}
