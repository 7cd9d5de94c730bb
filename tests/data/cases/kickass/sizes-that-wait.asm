// Text, alignment and an origin may wait for a label, and what follows them learns its address later.
        * = start
        .text "a" + toHexString(start)
        .align 4
after:  lda after
        .pseudopc after + 1 { .word * }
        .label start = $41
