// A later segment patches an earlier one, and a fill covers what is unused between min and max.
        .segmentout [segments="Base, Patch", allowOverlap, min=$10, max=$16, fill, fillByte=7]
        .segment Base [start=$11]
        .byte 1, 2, 3
        .segment Patch [start=$12]
        nop
