// A rotation turns about x, then y, then z; a product with a vector divides by its fourth row.
        .var view = ScaleMatrix(100, 100, 0) * PerspectiveMatrix(2) * MoveMatrix(0, 0, 6) * RotationMatrix(0.3, 1.1, -2)
        .fill 2, round((view * Vector(1, 2, 3)).get(i))
