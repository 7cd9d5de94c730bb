 .zp p
 .segment "EXEHDR"
 .byte 1
 .segment "code"
 lda p
 rts
