; What a fuzzed ld65 configuration has to place.
        .export main
        .constructor main
        .zeropage
count:  .res 1
        .code
main:   lda table
        sta count
        sta buffer
        rts
        .rodata
table:  .byte <main, >main
        .data
        .word table
        .bss
buffer: .res 8
