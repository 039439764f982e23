use super::{dirty, elements, plain, random};
use crate::field::Gf;
use crate::field::extension::{self, minimal_polynomial_room};
use crate::field::sliced::{self, Sliced};
use crate::params::MAX_T;
use goppa_arch::Vector;
use goppa_base::workspace::Workspace;
use std::{vec, vec::Vec};

twin_test! {
    fn scalar_arithmetic(_params, rng) {
        for a in (0..1 << M).map(Gf::<M>) {
            for b in [Gf(Gf::<M>::MASK), Gf(rng.u16(..1 << M))] {
                assert_eq!(a * b, plain::times(a, b));
            }
            assert_eq!(plain::times(a, a.inverse()).0, a.0.min(1));
        }
    }
}

twin_test! {
    fn bitsliced_arithmetic(_params, rng) {
        for _ in 0..20 {
            let [a, b, c]: [Sliced<K::V, M>; 3] = random(rng, 3 * M * K::V::BYTES)[0];
            let (mut product, mut sum, mut inverse) = (a, c, a);
            let mut multiplier = bytemuck::Zeroable::zeroed();
            sliced::multiply::<K, M>(&mut product, &b, &mut multiplier);
            K::add_scaled(&mut sum, &a, &multiplier);
            sliced::invert::<K, M>(&mut inverse, &mut multiplier);
            let [a, b, c, product, sum, square, inverse] =
                [a, b, c, product, sum, sliced::square(&a), inverse].map(|x| plain::unslice(&[x]));
            for i in 0..a.len() {
                assert_eq!(product[i], plain::times(a[i], b[i]));
                assert_eq!(sum[i], product[i] + c[i]);
                assert_eq!(square[i], plain::times(a[i], a[i]));
                assert_eq!(inverse[i], a[i].inverse());
            }
        }
    }
}

twin_test! {
    fn slicing_and_batch_inversion(_params, rng) {
        let values: Vec<Gf<M>> = (0..5 * K::V::BITS).map(|_| Gf(rng.u16(1..1 << M))).collect();
        let mut blocks = [[K::V::zero(); M]; 5];
        for (block, values) in blocks.iter_mut().zip(values.chunks(K::V::BITS)) {
            sliced::slice(values, block);
        }
        assert_eq!(plain::unslice(&blocks), values);

        let mut inverses = blocks;
        sliced::invert_all::<K, M>(&blocks, &mut inverses);
        for (block, values) in inverses.iter().zip(values.chunks(K::V::BITS)) {
            let mut read = vec![Gf::ZERO; K::V::BITS];
            sliced::unslice(block, &mut read);
            assert!(read.iter().zip(values).all(|(&a, &b)| plain::times(a, b) == Gf::ONE));
        }
    }
}

fn extension_element<const M: usize>(coefficients: &[Gf<M>]) -> [Gf<M>; MAX_T] {
    core::array::from_fn(|i| coefficients.get(i).copied().unwrap_or(Gf::ZERO))
}

twin_test! {
    fn extension_multiplication(params, rng) {
        let [a, b] = [(); 2].map(|()| extension_element(&elements(rng, params.t())));
        let mut bytes = dirty(minimal_polynomial_room(params));
        let product = extension::multiply::<K, M>(params, &a, &b, Workspace::new(&mut bytes));
        assert_eq!(product, extension_element(&plain::extension_product(params, &a, &b)));
    }
}

twin_test! {
    fn minimal_polynomial_has_its_element_as_a_root(params, rng) {
        let t = params.t();
        let mut bytes = dirty(minimal_polynomial_room(params));
        let mut find = |b: &[Gf<M>], g: &mut [Gf<M>]| {
            let (b, workspace) = (extension_element(b), Workspace::new(&mut bytes));
            extension::minimal_polynomial::<K, M>(params, &b, g, workspace).declassify()
        };

        let (b, mut g) = (elements(rng, t), vec![Gf::ZERO; t + 1]);
        assert!(find(&b, &mut g));
        assert_eq!(g[t], Gf::ONE);
        let mut value = vec![Gf::ZERO; t];
        for &coefficient in g.iter().rev() {
            value = plain::extension_product(params, &value, &b);
            value[0] += coefficient;
        }
        assert_eq!(value, vec![Gf::ZERO; t]);

        assert!(!find(&[], &mut g));
        assert!(!find(&b[..1], &mut g));
        if t.is_multiple_of(2) {
            // b + b^(q^(t/2)) lies in the subfield of half the degree.
            let mut conjugate = extension_element(&b);
            let mut bytes = dirty(minimal_polynomial_room(params));
            for _ in 0..M * t / 2 {
                let workspace = Workspace::new(&mut bytes);
                conjugate = extension::multiply::<K, M>(params, &conjugate, &conjugate, workspace);
            }
            let trace: Vec<_> = b.iter().zip(conjugate).map(|(&a, b)| a + b).collect();
            assert!(!find(&trace, &mut g));
        }
    }
}
