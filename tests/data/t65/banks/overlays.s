.import __MOVED_LOAD__

.segment "LOADADDR"
        .word $1000
.segment "CODE"
start:  jmp one
copy:   ldx #2
:       lda __MOVED_LOAD__,x
        sta moved,x
        dex
        bpl :-
        rts
.segment "MOVED"
moved:  lda #3
        rts

.segment "ADDRESS1"
        .word $4000
.segment "OV1"
one:    lda #1
        rts

.segment "ADDRESS2"
        .word $4000
.segment "OV2"
two:    lda #2
        rts
