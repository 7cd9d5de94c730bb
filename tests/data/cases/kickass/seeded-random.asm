// A seed gives the numbers of Java's generator.
        .eval setSeed(1)
        .fill 8, random() * 256
