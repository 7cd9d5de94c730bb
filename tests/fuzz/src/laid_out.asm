; What a fuzzed layout has to place: each kind of section and constraint.
        .basic_start main
        .export main
        .zp count
        .var buffer, 8, align=8
main:   lda table
        sta count
        sta buffer
        jmp irq
        .segment "tables"
        .samepage
table:  .byte <((ship - table) / 3), >glyphs
        .endsamepage
        .segment "sprites", align=64, vic_bank=0
ship:   .fill 63, 1
        .segment "font", align=2048
glyphs: .fill 16, 2
        .segment "irq"
irq:    rti
