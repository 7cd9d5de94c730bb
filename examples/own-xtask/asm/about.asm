; The disk's first file: says which of the others to load.

        .include "c64.inc"
        .basic_start main

.proc main
        ldx #0
@print  lda advice,x
        jsr CHROUT
        inx
        cpx #advice_end - advice
        bne @print
        rts
.endproc

advice: .text "LOAD PAL OR NTSC"
advice_end:
