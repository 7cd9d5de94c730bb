; Has one of everything that an object stores: each kind of section, relocation and constraint.
        .basic_start main
        .include "settings.inc"
        .import copy_font, __font_LOAD__, scale, SCREEN
        .importzp pointer
        .export main, table
        .zp count
        .var buffer, 8, align=8

.proc main
        lda #LIVES
        sta count
        sta buffer
        lda #<__font_LOAD__
        sta pointer
        lda #>__font_LOAD__
        sta pointer+1
        jsr copy_font
        lda #BORDER
        sta $d020
        lda #8
        sta SCREEN
        lda #%00000001
        sta $d015
        lda #100
        sta $d000
        sta $d001
        lda #ship / 64
        sta $07f8
idle:   jmp idle
.endproc

        .segment "tables"
        .samepage
table:  .byte <((ship - table) / 3), DEBUG
        .word scale
        .endsamepage
        .assert table > main, "the table follows the code"

        .segment "sprites", align=64, vic_bank=0
ship:   .fill 63, %10101010
