//! The methods of the vector traits by name, each from three vectors to two.

use goppa_arch::{Gfni, Shuffle, Vector, ct::Mask};

numbered! {
    /// Those of `Vector`, of `Shuffle` from `Repeat` on, and of `Gfni` from `Transform` on.
    Primitive:
    And Or Xor Not Splat ShiftUp ShiftDown Spread Minus Equal EqualHalves Below MinMax TopBits
    Exchange Select SelectLanes AddMasked
    Repeat SplatByte SplatU64 Rotate LookUp LookUpFiveBits Nibbles EqualBytes FoldParts Slide Zip
    FirstByte
    Transform PermuteBytes ShiftEachUp
}

use Primitive::*;

fn first<T: bytemuck::Pod>(vector: &impl Vector) -> T {
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(vector)[..size_of::<T>()])
}

/// A scalar operand is the start of `a`, and a scalar result fills a vector.
pub fn of_words<V: Vector>(primitive: Primitive, count: usize, [a, b, c]: [V; 3]) -> [V; 2] {
    let result = match primitive {
        And => a & b,
        Or => a | b,
        Xor => a.settle() ^ b,
        Not => !a,
        Splat => V::splat(first(&a)),
        ShiftUp => a.shift_up(count),
        ShiftDown => a.shift_down(count),
        Spread => a.spread(count),
        Minus => a.minus(b),
        Equal => a.equal(b),
        // Its contract says only whether some half has its top bit set.
        EqualHalves => {
            let halves = a.equal_halves(b);
            !V::splat(Mask::zero((halves | halves.shift_up(16)).top_bits()).bits())
        }
        Below => a.below(b),
        MinMax => return a.min_max(b).into(),
        TopBits => V::splat(a.top_bits()),
        Exchange => return a.exchange(b, count).into(),
        Select => a.select(b, c),
        SelectLanes => a.select_lanes(b, c),
        AddMasked => a.add_masked(b, c.as_mask()),
        _ => panic!("this vector lacks the primitive"),
    };
    [result, V::zero()]
}

pub fn of_shuffles<V: Shuffle>(primitive: Primitive, count: usize, [a, b, c]: [V; 3]) -> [V; 2] {
    let result = match primitive {
        Repeat => V::repeat(&first(&a)),
        SplatByte => V::splat_byte(first(&a)),
        SplatU64 => V::splat_u64(first(&a)),
        Rotate => a.rotate_u64(count as u32),
        LookUp => a.look_up(b),
        LookUpFiveBits => a.look_up_five_bits(b, c),
        Nibbles => return a.nibbles(),
        EqualBytes => a.equal_bytes(b),
        FoldParts => a.fold_parts(),
        Slide => a.slide(b),
        Zip => return a.zip_bytes(b).into(),
        FirstByte => V::splat_byte(a.first_byte()),
        _ => return of_words(primitive, count, [a, b, c]),
    };
    [result, V::zero()]
}

pub fn of_gfni<V: Gfni>(primitive: Primitive, count: usize, [a, b, c]: [V; 3]) -> [V; 2] {
    let result = match primitive {
        Transform => a.transform(b),
        PermuteBytes => a.permute_bytes(b),
        ShiftEachUp => a.shift_each_up(b),
        _ => return of_shuffles(primitive, count, [a, b, c]),
    };
    [result, V::zero()]
}
