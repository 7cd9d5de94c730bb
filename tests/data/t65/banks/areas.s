.import __A_LOAD__, __B_LOAD__

.segment "CODE"
copy_a: ldx #2
:       lda __A_LOAD__,x
        sta $c000,x
        dex
        bpl :-
        rts
copy_b: ldx #2
:       lda __B_LOAD__,x
        sta $c000,x
        dex
        bpl :-
        rts
calls_zero:
        jsr zero
        rts
calls_one:
        jsr one
        rts

.segment "S0"
zero:   lda #0
        rts
shared0: ldx #7
        rts
reads0: lda table0
        rts
table0: .byte 10
beyond: lda #3
        rts

.segment "S1"
one:    lda #1
        rts
shared1: ldx #7
        rts
reads1: lda table1
        rts
table1: .byte 11

.segment "UNDER"
under:  lda #4
        rts
.segment "OVER"
over:   lda #5
        rts

.segment "A"
in_a:   lda #6
        rts
.segment "B"
in_b:   lda #7
        rts
