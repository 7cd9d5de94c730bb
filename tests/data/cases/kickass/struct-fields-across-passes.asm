// Unlike a list's items, a field is read in a later pass as it was last set above. If it was not, it is as it ended.
        * = $1000
        .struct Point {x, y}
        .const p = Point(1, 2)
        .byte p.y + late, p.y + later
        .for (var i = 0; i < 3; i++) {
            .eval p.y = i
            .byte p.y + late
        }
        .eval p.set("y", 5)
        .byte p.y + later
        .eval p.y = p.y + late
        .byte p.y
        .eval p.y = 7
        .label later = late + $10
        .label late = $10
