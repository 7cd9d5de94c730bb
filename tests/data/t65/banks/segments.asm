        .import __menu_LOAD__, __game_LOAD__
        .word __menu_LOAD__, __game_LOAD__

start:  jmp start
tape_load:
        .relocate $0340
in_tape: lda #3
        rts
        .endrelocate

        .segment "menu"
menu:   lda #1
        rts
        .segment "game"
game:   lda #2
        rts
        .segment "hidden"
hidden: lda #4
        rts
