// A later label is sorted as 0, and the list is not sorted again.
        * = $1000
        .const values = List().add(20, -2)
        .eval values.add(late, 1)
        .eval values.sort()
        .byte values.get(0), values.get(2), values.get(3)
        .byte values.get(1)
        .label late = $10
