// With a later label on its right, `+=` takes effect once that is known. With one only in its variable, it never does.
        * = $1000
        .var both = late
        .eval both += late
        .byte both
        .var right = 1
        .eval right += late
        .byte right
        .byte right + late
        .var left = late + 0
        .eval left += 2
        .eval left++
        .byte left
        .byte left += 2
        .byte left
        .struct Point {x}
        .const point = Point(1)
        .eval point.x += late
        .byte point.x
        .byte point.x + late
        .function sum(a) {
            .var total = 1
            .eval total += a
            .return total
        }
        .byte sum(late)
        lda sum(late)
        .fill 2, sum(late)
        .label late = $10
