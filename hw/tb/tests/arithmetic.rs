//! The field's modules against plain arithmetic.

use goppa_hardware::{field::Field, simulation::Simulation};

#[test]
fn the_multiplier_is_right_on_a_basis_and_on_random_pairs() {
    for m in [12, 13] {
        let (field, mut random) = (Field { m }, fastrand::Rng::with_seed(1));
        let mut multiplier = Simulation::new("goppa_gf_mul", &[("M", m)]);
        let basis = (0..m).flat_map(|i| (0..1 << m).map(move |b| (1 << i, b)));
        let others = (0..50_000).map(|_| (field.random(&mut random), field.random(&mut random)));
        for (a, b) in basis.chain(others) {
            multiplier.set("a_i", a);
            multiplier.set("b_i", b);
            assert_eq!(multiplier.element("product_o"), field.multiply(a, b));
        }
    }
}

#[test]
fn the_squarer_is_right_on_every_element() {
    let mut squarer = Simulation::new("goppa_gf_linear", &[("M", 13)]);
    for x in 0..1 << 13 {
        squarer.set("x_i", x);
        assert_eq!(squarer.element("image_o"), Field { m: 13 }.multiply(x, x));
    }
}

#[test]
fn the_inverter_is_right_on_every_element() {
    for (m, squared, latency) in [(12, 0, 11), (13, 1, 9)] {
        let field = Field { m };
        let parameters = [("M", m), ("Squared", squared), ("TagBits", m)];
        let mut inverter = Simulation::new("goppa_gf_inverse", &parameters);
        for cycle in 0..(1u16 << m) + latency {
            if let Some(x) = cycle.checked_sub(latency) {
                let power = if squared == 1 {
                    field.multiply(x, x)
                } else {
                    x
                };
                assert_eq!(inverter.element("tag_o"), x);
                assert_eq!(inverter.element("inverse_o"), field.invert(power));
            }
            inverter.set("x_i", cycle);
            inverter.set("tag_i", cycle);
            inverter.tick();
        }
    }
}
