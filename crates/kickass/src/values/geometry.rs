//! Vectors of three numbers, and matrices of four by four.

use std::array::from_fn;

use super::java::double_text;
use super::{Collection, Kind, Value};

pub(crate) type Vector = [f64; 3];
/// By rows.
pub(crate) type Matrix = [[f64; 4]; 4];

pub(crate) const IDENTITY: Matrix = scale([1.0; 3]);

pub(crate) const fn scale([x, y, z]: Vector) -> Matrix {
    [[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [0.0, 0.0, z, 0.0], [0.0, 0.0, 0.0, 1.0]]
}

pub(crate) fn translation([x, y, z]: Vector) -> Matrix {
    [[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z], IDENTITY[3]]
}

pub(crate) fn perspective(distance: f64) -> Matrix {
    [IDENTITY[0], IDENTITY[1], [0.0; 4], [0.0, 0.0, 1.0 / distance, 0.0]]
}

/// About x, then y, then z. The order of the factors decides the last digit.
pub(crate) fn rotation(angles: Vector) -> Matrix {
    let [(sin_x, cos_x), (sin_y, cos_y), (sin_z, cos_z)] = angles.map(f64::sin_cos);
    [
        [cos_y * cos_z, cos_z * sin_y * sin_x - cos_x * sin_z, cos_z * sin_y * cos_x + sin_x * sin_z, 0.0],
        [cos_y * sin_z, cos_x * cos_z + sin_z * sin_y * sin_x, sin_z * sin_y * cos_x - sin_x * cos_z, 0.0],
        [-sin_y, sin_x * cos_y, cos_x * cos_y, 0.0],
        IDENTITY[3],
    ]
}

pub(crate) fn product(left: &Matrix, right: &Matrix) -> Matrix {
    from_fn(|row| from_fn(|column| (0..4).fold(0.0, |sum, at| sum + left[row][at] * right[at][column])))
}

pub(crate) fn transform(matrix: &Matrix, [x, y, z]: Vector) -> Vector {
    let image: [f64; 4] = matrix.map(|row| row[0] * x + row[1] * y + row[2] * z + row[3]);
    from_fn(|axis| image[axis] / image[3])
}

pub(crate) fn dot(left: Vector, right: Vector) -> f64 {
    left[0] * right[0] + left[1] * right[1] + left[2] * right[2]
}

pub(crate) fn cross(left: Vector, right: Vector) -> Vector {
    from_fn(|axis| left[(axis + 1) % 3] * right[(axis + 2) % 3] - left[(axis + 2) % 3] * right[(axis + 1) % 3])
}

pub(crate) fn matrix_value(matrix: Matrix) -> Value {
    Collection::of(Kind::Matrix, matrix.as_flattened().iter().copied().map(Value::Number).collect())
}

/// `None` if any of its numbers is not known yet.
pub(crate) fn matrix_of(collection: &Collection) -> Option<Matrix> {
    let items = collection.items.borrow();
    let number = |at: usize| if let Value::Number(number) = items[at] { number } else { f64::NAN };
    (!collection.is_spoiled.get()).then(|| from_fn(|row| from_fn(|column| number(row * 4 + column))))
}

pub(crate) fn numbers_text(numbers: &[f64]) -> String {
    numbers.iter().copied().map(double_text).collect::<Vec<String>>().join(",")
}
