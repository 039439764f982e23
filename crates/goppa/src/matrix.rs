//! The matrix arithmetic of LWE schemes: transposing and E += A S, on integers modulo 2^16.
//!
//! Any shape works, from 0 upward. No branch or address depends on an entry, nothing is allocated,
//! and each call wipes the stack that it used.
//!
//! ```
//! use goppa::matrix::{Kernels, Matrix};
//!
//! let a = Matrix::new(&[1, 2, 3, 4, 5, 6], 2, 3)?;
//! let s = Matrix::new(&[1, 0, u16::MAX], 3, 1)?;
//! let mut e = [10, 20];
//! Kernels::default().multiply_add(Matrix::new_mut(&mut e, 2, 1)?, a, s)?;
//! assert_eq!(e, [8, 18]);
//! # Ok::<(), goppa::matrix::ShapeError>(())
//! ```

use core::fmt;

use goppa_arch::Cpu;
use goppa_lwe::matrix as inner;

use crate::{Backend, Error};

/// A matrix in borrowed words, row after row. It prints its shape, never its entries.
#[derive(Clone, Copy)]
pub struct Matrix<Words>(inner::Matrix<Words>);

impl<'a> Matrix<&'a [u16]> {
    /// A matrix to read. `words` has exactly `rows * columns` entries.
    pub fn new(words: &'a [u16], rows: usize, columns: usize) -> Result<Self, ShapeError> {
        check_len(words.len(), rows, columns)?;
        Ok(Self(inner::Matrix::new(words, rows, columns)))
    }
}

impl<'a> Matrix<&'a mut [u16]> {
    /// A matrix to write. `words` has exactly `rows * columns` entries.
    pub fn new_mut(words: &'a mut [u16], rows: usize, columns: usize) -> Result<Self, ShapeError> {
        check_len(words.len(), rows, columns)?;
        Ok(Self(inner::Matrix::new(words, rows, columns)))
    }
}

fn check_len(len: usize, rows: usize, columns: usize) -> Result<(), ShapeError> {
    let fits = rows.checked_mul(columns) == Some(len);
    require(fits, Mismatch::Words(len, Shape(rows, columns)))
}

impl<Words> Matrix<Words> {
    fn shape(&self) -> Shape {
        Shape(self.0.rows, self.0.columns)
    }
}

impl<Words> fmt::Debug for Matrix<Words> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Matrix({})", self.shape())
    }
}

/// The kernels on one back end. The default is the best that this CPU runs.
#[derive(Clone, Copy, Debug)]
pub struct Kernels(Cpu);

impl Default for Kernels {
    fn default() -> Self {
        Self(Cpu::best())
    }
}

impl Kernels {
    /// The kernels on a chosen back end, or [`Error::BackendUnavailable`] if this CPU lacks it.
    pub fn with_backend(backend: Backend) -> Result<Self, Error> {
        backend.require().map(Self)
    }

    /// `e += a * s`. On an error `e` is untouched.
    pub fn multiply_add(
        self,
        e: Matrix<&mut [u16]>,
        a: Matrix<&[u16]>,
        s: Matrix<&[u16]>,
    ) -> Result<(), ShapeError> {
        let (left, right) = (a.shape(), s.shape());
        require(left.1 == right.0, Mismatch::Factors(left, right))?;
        check_result(Shape(left.0, right.1), e.shape())?;
        inner::multiply_add(self.0, e.0, a.0, s.0);
        Ok(())
    }

    /// Overwrites `to` with the transpose of `from`. On an error `to` is untouched.
    pub fn transpose(self, from: Matrix<&[u16]>, to: Matrix<&mut [u16]>) -> Result<(), ShapeError> {
        let Shape(rows, columns) = from.shape();
        check_result(Shape(columns, rows), to.shape())?;
        inner::transpose(self.0, from.0, to.0);
        Ok(())
    }
}

fn check_result(expected: Shape, actual: Shape) -> Result<(), ShapeError> {
    require(expected == actual, Mismatch::Result(expected, actual))
}

fn require(condition: bool, otherwise: Mismatch) -> Result<(), ShapeError> {
    condition.then_some(()).ok_or(ShapeError(otherwise))
}

/// Shapes do not fit each other, or a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShapeError(Mismatch);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mismatch {
    Words(usize, Shape),
    Factors(Shape, Shape),
    Result(Shape, Shape),
}

/// Rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Shape(usize, usize);

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {}", self.0, self.1)
    }
}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Mismatch::Words(len, shape) => write!(f, "{len} words are not a matrix of {shape}"),
            Mismatch::Factors(left, right) => {
                write!(f, "a matrix of {left} cannot multiply one of {right}")
            }
            Mismatch::Result(expected, actual) => {
                write!(f, "the result is {expected}, but its target is {actual}")
            }
        }
    }
}

impl core::error::Error for ShapeError {}
