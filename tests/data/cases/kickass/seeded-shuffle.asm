// A seed also fixes the order of a shuffle.
        .eval setSeed(7)
        .const order = List().add(0, 1, 2, 3, 4, 5, 6, 7, 8, 9).shuffle()
        .fill order.size(), order.get(i)
