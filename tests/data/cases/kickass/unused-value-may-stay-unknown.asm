// The list's first item is never known. That is no error while only variables take it.
        * = $1000
        .const list = List()
        .eval list.add(late + 0)
        .var unused = list.get(0)
        .const pair = List().add(list.get(0), 2)
        .var sum = 1
        .eval sum += list.get(0)
        .byte pair.get(1) + late, sum
        .label late = $10
