// Collections made from later labels are made again.
        .struct Point {x, y}
        .var point = Point(late + 1, %1_0)
        .const names = List().add(3, 1, 2).sort().reverse()
        .word point.x, point.get("y"), names.get(0), "1f".asNumber(16)
        .text "Hello".substring(1, 3).toUpperCase() + names + Vector(1, 2, 3).X(Vector(0, 1, 0))
late:
